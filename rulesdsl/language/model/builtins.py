"""One record for each built-in phrase, sign and conversion."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from rulesdsl.language.model.types import (
    FLAG,
    NOTHING,
    NUMBER,
    TEXT,
    Type,
    bag_of,
    item_type,
    joined_by,
    linked_by,
    list_of,
    map_of,
    thing_of,
)

Effect = Literal["none", "chance", "change", "ending"]


@dataclass(frozen=True)
class BuiltIn:
    """An operation, which `tree.Builtin` names and `lower` compiles; or a shorthand for others.

    `headings` are the ways to write it. A slot is a type's shape, or `things`, `places`, `players`,
    `player`, `kind`, `key`, `trait` or `value`. `gives` is its type, which may depend on those of
    its slots; where that is not enough, `check/expressions/builtins.py` builds it. `usage` and
    `doc` are its row in docs/builtins.md. `english` says an operation on a card, with `{0}` for its
    first argument; a shorthand has none.
    """

    name: str
    english: str = ""
    headings: tuple[str, ...] = ()
    gives: Type | Callable[..., Type | None] | None = None
    usage: str = ""
    doc: str = ""
    effect: Effect = "none"
    only_in_scenarios: bool = False

    @property
    def is_verb(self) -> bool:
        return self.effect in ("change", "ending")


BUILT_INS: dict[str, BuiltIn] = {}


def _add(
    name: str,
    *headings: str,
    english: str = "",
    gives: Type | Callable[..., Type | None] | None = None,
    doc: tuple[str, str] = ("", ""),
    effect: Effect = "none",
    only_in_scenarios: bool = False,
) -> None:
    assert name not in BUILT_INS, f"`{name}` has two records"
    assert english or not gives, f"`{name}` needs its English"
    assert all(doc) or not headings, f"`{name}` needs its line in the manual"
    BUILT_INS[name] = BuiltIn(name, english, headings, gives, *doc, effect, only_in_scenarios)


def _element(*types: Type) -> Type:
    return types[-1].element


def _held(*types: Type) -> Type:
    return thing_of(types[-1].of)


def _of_numbers(items: Type) -> Type | None:
    return NUMBER if items.element == NUMBER else None


def _neighbours(place: Type) -> Type | None:
    kind = map_of(place)
    return list_of(thing_of(kind)) if kind else None


def _link(a: Type, b: Type) -> Type | None:
    kind = map_of(a)
    links = linked_by(kind) if kind and kind is map_of(b) else None
    return thing_of(links) if links else None


def _cell(cells: Type, *_: Type) -> Type | None:
    cell = item_type(cells)
    return cell if cell.of.grid and not cell.of.grid.of else None


def _line(start: Type, *others: Type) -> Type | None:
    fits = _cell(start) and all(other in (start, NUMBER) for other in others)
    return list_of(start) if fits else None


def _places(start: Type, *others: Type) -> Type | None:
    """All are places of one map, but that a list may have its links."""
    if (kind := map_of(start)) is None:
        return None
    links = linked_by(kind)
    for other in others:
        its = (other.item or other).kind
        if not (its and (its.is_a(kind) or (other.item and links and its.is_a(links)))):
            return None
    return list_of(thing_of(kind))


def _steps(*types: Type) -> Type | None:
    return NUMBER if _places(*types) else None


def _longest_along(links: Type, *avoided: Type) -> Type | None:
    kind = joined_by(links.element)
    fits = kind and all(a.element.kind and a.element.kind.is_a(kind) for a in avoided)
    return NUMBER if fits else None


# Signs, and what the checker puts in.

for _name, _english in {
    "+": "{0} plus {1}",
    "-": "{0} minus {1}",
    "*": "{0} times {1}",
    "/": "{0} divided by {1} (dropping fractions)",
    "%": "the remainder of {0} divided by {1}",
    "==": "{0} is {1}",
    "!=": "{0} is not {1}",
    "<": "{0} is less than {1}",
    "<=": "{0} is at most {1}",
    ">": "{0} is more than {1}",
    ">=": "{0} is at least {1}",
    "same": "{0} is {1}",
    "and": "{0} and {1}",
    "or": "{0} or {1}",
    "not": "it is not so that {0}",
    "bag+": "{0} plus {1}",
    "bag-": "{0} minus {1}",
    "bag*": "{1} times {0}",
    "at": "the number of {1} in {0}",
    "total": "the number of {0}",
    "list": "{0}",
    "items": "{0}",
    "cast": "{0}",
    "original": "{0}",
    "no entry": "nothing",
}.items():
    _add(_name, english=_english)

# Constants

_add("yes", "yes", doc=("yes", "The flag that holds."))
_add("no", "no", doc=("no", "The flag that does not."))
_add("none", "none", doc=("none", "No thing or zone; an empty list or bag."))

# Lists

_add(
    "every",
    "every (kind)",
    english="all of its kind",
    doc=(
        "every card",
        "All things of a kind, in order of definition. So are `card` and `cards`. "
        "For `player`, those in the game.",
    ),
)
_add("everyone", "everyone", doc=("everyone", "The players."))
_add("nobody", "nobody", doc=("nobody", "An empty list of players."))
_add(
    "range",
    "(number) to (number)",
    gives=list_of(NUMBER),
    english="{0} to {1}",
    doc=("1 to 5", "Numbers."),
)
_add(
    "without",
    "(list) without (value)",
    english="{0} except {1}",
    doc=("list without x", "With a value, or those of another list, left out."),
)
_add(
    "count",
    "count (value)",
    english="the number of {0}",
    doc=("count(x)", "Of a list, a bag or a number. Of flags, how many hold."),
)
_add(
    "any",
    "any (value)",
    english="there is any of {0}",
    doc=("any x", "Whether its count is above 0."),
)
_add("not any", "no (value)", doc=("no x", "The opposite."))
_add(
    "all",
    "all (list)",
    doc=("all(flags)", "Whether each holds: `all(card.cost > 0 for each card in hand)`."),
)
_add(
    "sum",
    "sum (list)",
    gives=lambda items: items.element if items.element.shape in ("number", "bag") else None,
    english="the sum of {0}",
    doc=("sum(list)", "Of numbers or of bags."),
)
_add(
    "highest",
    "highest (list)",
    gives=_of_numbers,
    english="the highest of {0}",
    doc=("highest(list)", "Of numbers; 0 if there are none."),
)
_add(
    "lowest",
    "lowest (list)",
    gives=_of_numbers,
    english="the lowest of {0}",
    doc=("lowest(list)", "Likewise."),
)
_add(
    "item",
    "item (number) of (list)",
    gives=_element,
    english="item {0} of {1}",
    doc=("item 2 of list", "From 1; `none` (or 0) if there is no such item."),
)
_add(
    "first",
    "first of (list)",
    gives=_element,
    english="the first of {0}",
    doc=("first of list", "Item 1."),
)
_add(
    "last",
    "last of (list)",
    gives=_element,
    english="the last of {0}",
    doc=("last of list", "The item at its end."),
)
_add(
    "position",
    "position of (value) in (list)",
    english="the position of {0} in {1}",
    doc=("position of x in list", "From 1; 0 if it is not there."),
)
_add(
    "in",
    "(value) in (list)",
    english="{0} is in {1}",
    doc=(
        "x in list",
        "Whether it is there. With a kind's name, `relic in list`: the things of that kind.",
    ),
)
_add("copy from", "(thing) from (list)", doc=("Wolf from list", "The first copy there."))
_add(
    "copies",
    "copies of (thing)",
    english="the copies of {0}",
    doc=("copies of card", "All its copies."),
)
_add(
    "most",
    "(list) with most (key)",
    doc=(
        "list with most key",
        "All that tie for it. The key uses `it`: `players with most it.coins`.",
    ),
)
_add("least", "(list) with least (key)", doc=("list with least key", "Likewise."))
_add(
    "sorted",
    "(list) sorted by (key)",
    doc=("list sorted by key", "Lowest first; ties keep their order."),
)
_add(
    "reversed",
    "reversed (list)",
    gives=lambda items: items,
    english="{0} in reverse order",
    doc=("reversed list", "Last first."),
)
_add(
    "distinct",
    "distinct (list)",
    gives=lambda items: None if items.element.shape == "bag" else items,
    english="{0} (each only once)",
    doc=("distinct list", "Each item only once."),
)
_add(
    "sorts",
    "sorts of (list)",
    gives=lambda items: items if items.element.shape == "thing" else None,
    english="the names of {0}",
    doc=("sorts of list", "The [name](secrets.md#names-and-copies) of each thing there, once."),
)
_add(
    "is a",
    "(thing) is a (kind)",
    "(thing) is an (kind)",
    doc=("x is a relic", "Whether a thing is of a kind. Also `x is an event`."),
)
_add(
    "active",
    "active (list)",
    doc=("active list", "The things that are active. One thing has `.active`."),
)

# Effects

_add(
    "do",
    "do (thing)",
    gives=NOTHING,
    effect="change",
    english="do the effect of {0}",
    doc=("do x", "Runs its effect."),
)
_add(
    "can do",
    "can do (thing)",
    gives=FLAG,
    english="the effect of {0} can be done",
    doc=("can do x", "Whether its effect can be carried out."),
)
_add(
    "has effect",
    "(thing) has an effect",
    gives=FLAG,
    english="{0} has an effect",
    doc=("x has an effect", "Whether it has one."),
)
_add(
    "reset limits",
    "reset the limits of (things)",
    effect="change",
    english="reset the limits of {0}",
    doc=(
        "reset the limits of x",
        "Lets the `once per` lines of a thing, or of each of a list, hold again.",
    ),
)

# Bags

_add(
    "bag",
    "(number) (thing)",
    gives=lambda _, thing: bag_of(thing.of),
    english="{0} of {1}",
    doc=("3 book", "A bag. Commas join bags: `2 wood, 1 glass`."),
)
_add(
    "covers",
    "(bag) covers (bag)",
    gives=lambda a, b: FLAG if a == b else None,
    english="{0} covers {1}",
    doc=("bag covers other", "Whether it has at least as many of each."),
)
_add(
    "types",
    "types in (bag)",
    gives=lambda bag: list_of(thing_of(bag.of)),
    english="the sorts in {0}",
    doc=("types in bag", "The things that it has any of."),
)
_add(
    "of any",
    "(number) of any (list)",
    doc=("4 of any color", "A list of bags, one for each thing. So is `bag or bag`."),
)

# Zones

_add(
    "put",
    "put (things) in (zone)",
    effect="change",
    english="put {0} in {1}",
    doc=("put x in zone", "Moves a thing, or each of a list, to the top. `none` moves nothing."),
)
_add(
    "put under",
    "put (things) under (zone)",
    effect="change",
    english="put {0} under {1}",
    doc=("put x under zone", "The same, to the bottom."),
)
_add(
    "remove",
    "remove (things) from play",
    effect="change",
    english="remove {0} from play",
    doc=("remove x from play", "Takes it out of its zone."),
)
_add(
    "create",
    "create a copy of (thing) in (zone)",
    effect="change",
    english="create a copy of {0} in {1}",
    doc=(
        "create a copy of x in zone",
        "[Makes a thing](language.md#things-made-in-play), and gives it.",
    ),
)
_add(
    "shuffle",
    "shuffle (zone)",
    gives=NOTHING,
    effect="change",
    english="shuffle {0}",
    doc=("shuffle zone", "Puts it in a random order."),
)
_add(
    "top",
    "top of (zone)",
    gives=_held,
    english="the top of {0}",
    doc=("top of zone", "`none` if it is empty."),
)
_add(
    "bottom",
    "bottom of (zone)",
    gives=_held,
    english="the bottom of {0}",
    doc=("bottom of zone", "Likewise."),
)
_add(
    "topmost",
    "top (number) of (zone)",
    gives=lambda *types: list_of(_held(*types)),
    english="the top {0} of {1}",
    doc=("top 2 of zone", "A list, from the top down."),
)
_add(
    "zone",
    "zone of (thing)",
    gives=lambda thing: Type("zone", thing.of.family),
    english="where {0} is",
    doc=("zone of x", "Its zone, or `none`."),
)
_add(
    "holder",
    "holder of (thing)",
    english="the holder of {0}",
    doc=("holder of x", "The thing that has that zone."),
)
_add("owner", "owner", doc=("owner", "Inside a kind or a thing: `owner of this`."))
_add(
    "reveal",
    "reveal (things)",
    "show (things) to (players)",
    effect="change",
    english="reveal {0}",
    doc=("reveal x", "Makes a thing or a list known to all; `show x to players`, to those."),
)
_add(
    "reveal value",
    "reveal (value)",
    "show (value) to (players)",
    effect="change",
    english="reveal {0}",
    doc=("reveal bid", "The same for a [secret value](secrets.md); also `show bid to players`."),
)
_add(
    "tell",
    "tell (players) which of (things) are (trait)",
    effect="change",
    english="tell {0} which of {1} are among {2}",
    doc=("tell mate which of hand are red", "Gives a [hint](secrets.md#hints) about each."),
)

# Maps and grids

_add(
    "neighbours",
    "neighbours of (thing)",
    gives=_neighbours,
    english="the neighbours of {0}",
    doc=("neighbours of x", "Along links, or next to it on a grid. In order of definition."),
)
_add(
    "distance",
    "distance from (thing) to (thing)",
    gives=lambda a, b: NUMBER if map_of(a) and map_of(a) is map_of(b) else None,
    english="the distance from {0} to {1}",
    doc=("distance from x to y", "The fewest steps; a million if there is no way."),
)
_add(
    "link",
    "link from (thing) to (thing)",
    gives=_link,
    english="the link from {0} to {1}",
    doc=("link from x to y", "The thing that joins them, or `none`."),
)
_add(
    "cell",
    "(kind) at column (number) row (number)",
    gives=_cell,
    english="the one at column {1}, row {2}",
    doc=("cell at column 2 row 3", "With the name of a grid's kind. `none` off the grid."),
)
_add(
    "shifted",
    "(thing) shifted (number) across (number) up",
    gives=_cell,
    english="{0} shifted {1} across and {2} up",
    doc=("x shifted 1 across 0 up", "The cell that far from `x`, or `none`."),
)
_add(
    "line",
    "line from (thing) going (number) across (number) up",
    gives=_line,
    english="the line from {0} going {1} across and {2} up",
    doc=(
        "line from x going 1 across 0 up",
        "The cells after `x` in such steps, nearest first, to the edge of the grid.",
    ),
)
_add(
    "line through",
    "line from (thing) through (thing)",
    gives=_line,
    english="the line from {0} through {1}",
    doc=("line from x through y", "The same, in steps like that from `x` to `y`."),
)
_add(
    "group among",
    "group of (thing) among (places)",
    gives=_places,
    english="the group of {0} among {1}",
    doc=(
        "group of x among list",
        "The places that `x` is connected to by these places or links, with itself, in order "
        "of definition. Empty if `x` is not among the places.",
    ),
)
_add(
    "path",
    "path from (thing) to (thing)",
    gives=_places,
    english="the shortest path from {0} to {1}",
    doc=(
        "path from x to y",
        "The places of a shortest way, without `x` and with `y`; empty if there is none. Of "
        "ways as short, the one by the first neighbours.",
    ),
)
_add(
    "path through",
    "path from (thing) to (thing) through (places)",
    gives=_places,
    english="the shortest path from {0} to {1} through {2}",
    doc=(
        "path from x to y through list",
        "The same, by only these places or links. `x` need not be one of them, but `y` must.",
    ),
)
_add(
    "path avoiding",
    "path from (thing) to (thing) avoiding (places)",
    gives=_places,
    english="the shortest path from {0} to {1} that avoids {2}",
    doc=(
        "path from x to y avoiding list",
        "The same, by none of these places or links. `x` may be one of them, but `y` may not.",
    ),
)
_add(
    "distance through",
    "distance from (thing) to (thing) through (places)",
    gives=_steps,
    english="the distance from {0} to {1} through {2}",
    doc=(
        "distance from x to y through list",
        "The steps of such a path; a million if there is none.",
    ),
)
_add(
    "distance avoiding",
    "distance from (thing) to (thing) avoiding (places)",
    gives=_steps,
    english="the distance from {0} to {1}, avoiding {2}",
    doc=("distance from x to y avoiding list", "Likewise."),
)
_add(
    "longest among",
    "longest path among (places)",
    gives=lambda places: _steps(places.element),
    english="the length of the longest path among {0}",
    doc=("longest path among places", "How many of these places one way can visit, each once."),
)
_add(
    "longest along",
    "longest path along (places)",
    gives=_longest_along,
    english="the length of the longest path along {0}",
    doc=(
        "longest path along links",
        "How many of these links one way can use, each once. It may cross itself.",
    ),
)
_add(
    "longest avoiding",
    "longest path along (places) avoiding (places)",
    gives=_longest_along,
    english="the length of the longest path along {0} that does not pass {1}",
    doc=(
        "longest path along links avoiding places",
        "The same. It may start or end at those places, but not pass them.",
    ),
)

# Players

_add("seat", "player (number)", english="player {0}", doc=("player 2", "By seat, from 1."))

# Chance

_add(
    "roll",
    "roll (number)",
    gives=NUMBER,
    effect="chance",
    english="a roll from 1 to {0}",
    doc=("roll 6", "A number from 1 to 6."),
)
_add(
    "random",
    "random (list)",
    gives=_element,
    effect="chance",
    english="a random one of {0}",
    doc=("random list", "One of them; `none` if it is empty."),
)

# Endings

_add(
    "finish",
    "(players) wins because (text)",
    effect="ending",
    english="{0} wins",
    doc=('x wins because "…"', 'One player or several; `everyone wins because "…"` for a team.'),
)
_add(
    "loses",
    "everyone loses because (text)",
    effect="ending",
    doc=('everyone loses because "…"', "Nobody wins."),
)
_add(
    "drawn",
    "the game is drawn because (text)",
    effect="ending",
    doc=('the game is drawn because "…"', "Nobody wins or loses."),
)
_add(
    "refuse",
    "refuse (text)",
    gives=NOTHING,
    effect="ending",
    english="the game cannot be set up: {0}",
    doc=('refuse "…"', "In `setup`: these settings do not make a game."),
)

# Text

_add("description", "description of (thing)", doc=("description of x", "Its `##` comment."))
_add(
    "printed text",
    "text of (thing)",
    doc=("text of x", "Its rules, [as they are printed](wording.md), on one line."),
)

# Scenarios

_add(
    "asked",
    "asked",
    only_in_scenarios=True,
    english="the player who is asked",
    doc=("asked", "The player who must choose, or `none`."),
)
_add(
    "winners",
    "winners",
    only_in_scenarios=True,
    english="the winners",
    doc=("winners", "A list of players."),
)
_add(
    "ending",
    "ending",
    gives=TEXT,
    only_in_scenarios=True,
    english="the ending",
    doc=("ending", "The text after `because`."),
)
_add(
    "over",
    "the game is over",
    gives=FLAG,
    only_in_scenarios=True,
    english="the game is over",
    doc=("the game is over", "Whether it has ended."),
)
_add(
    "knows",
    "(player) knows (value)",
    only_in_scenarios=True,
    english="{0} knows {1}",
    doc=(
        "player knows x",
        "Whether they can tell which thing it is, or read that secret `var`.",
    ),
)
