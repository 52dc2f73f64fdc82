"""Which things go with winning, and which things and options are never used."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rulesdsl.compiler.lower.program import Site
from rulesdsl.language.model.symbols import Definition, Kind, Thing
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.names import title_of
from rulesdsl.tools.balance import statistics
from rulesdsl.tools.balance.numbers import owner_at
from rulesdsl.tools.balance.observations import OPTION, Exposure, Notes, subject_of

FEWEST_SIDES = 10
"""An effect is given only if so many sides had the thing, and so many lacked it."""
EARLY = 0.1
"""A thing turns up early if no more than this share of the games has ended by then."""

Groups = dict[int, list[Counter[Exposure]]]


def effects(game: Game, groups: Sequence[Notes], whole: Notes) -> list[dict[str, Any]]:
    """The strongest first. A thing gets the first measure for which it has enough sides."""
    measured = {}
    if whole.contested:
        measures = {"chosen": [n.by_seat for n in groups], "used": [n.by_table for n in groups]}
    else:
        early = [_early(notes, whole) for notes in groups]
        measures = {"chosen": [notes.by_team for notes in groups], "early": early}
    for measure, counts in measures.items():
        for index, exposures in _by_thing(counts).items():
            thing = game.program.rules.things[index - 1]
            total = statistics.summed(sum(exposures, Counter()))
            if not _is_content(game, thing) or min(total.had, total.lacked) < FEWEST_SIDES:
                continue
            if index not in measured and (estimate := statistics.effect(exposures)):
                sides = {"measure": measure, "with": total.had, "without": total.lacked}
                measured[index] = estimate, _named(thing) | sides
    rows = [measured[index] for index in sorted(measured)]
    rows.sort(key=lambda row: (-abs(row[0].value) / (row[0].high - row[0].low), row[1]["name"]))
    return [
        row | estimate.json("effect") | {"clear": statistics.stands_out(estimate, len(rows))}
        for estimate, row in rows
    ]


def early_cutoff(whole: Notes) -> int:
    """A power of 2. What turns up only in long games would seem to cause their result."""
    return 1 << max(statistics.quantile(whole.lengths, EARLY).bit_length() - 1, 0)


def unused(game: Game, whole: Notes) -> list[dict[str, Any]]:
    """What was never chosen, of what belongs to the games played.

    A thing that was never even offered counts only if others of its sort were.
    """
    things = game.program.rules.things
    offered_kinds = {_sort(things[index - 1]) for index in whole.offered if index > 0}
    rows = [
        _named(thing) | {"offered": whole.offered[thing.index]}
        for thing in things
        if subject_of(thing) == thing.index
        and _sort(thing) in offered_kinds
        and _is_content(game, thing)
        and not whole.chosen[thing.index]
        and (whole.offered[thing.index] or _took_part(game, thing.definition, whole))
    ]
    for site, numbers in _options(game):
        owner = owner_at(game, site.span)
        offered = max(whole.offered[number * OPTION] for number in numbers)
        if any(whole.chosen[number * OPTION] for number in numbers):
            continue
        if offered or owner is None or _took_part(game, owner, whole):
            label = "".join(part if isinstance(part, str) else "…" for part in site.template)
            where = {"file": site.span.file, "line": site.span.line}
            rows.append({"name": label, "kind": "option", **where, "offered": offered})
    return sorted(rows, key=lambda row: -row["offered"])


def _sort(thing: Thing) -> tuple[Kind, bool]:
    """A kind may hold things that are chosen for their effect, and others that only react."""
    return thing.kind, thing.definition.effect is not None


def _is_content(game: Game, thing: Thing) -> bool:
    """Whether it can lie in a zone or does something, unlike a place or a seat."""
    return thing.index <= game.program.rules.movable or thing.definition.effect is not None


def _took_part(game: Game, definition: Definition, whole: Notes) -> bool:
    """A thing inside another belongs to the games of that one. Any other belongs to all."""
    outer = definition
    while outer.parent:
        outer = outer.parent
    if outer is definition and not outer.children and _is_movable(game, outer):
        return True
    return any(whole.present[subject_of(thing)] for thing in outer.things)


def _is_movable(game: Game, definition: Definition) -> bool:
    return any(thing.index <= game.program.rules.movable for thing in definition.things)


def _named(thing: Thing) -> dict[str, Any]:
    span, name = thing.definition.span, title_of(thing)
    return {"name": name, "kind": thing.kind.name, "file": span.file, "line": span.line}


def _options(game: Game) -> Iterator[tuple[Site, list[int]]]:
    """Each menu option of the source, with the numbers of its sites."""
    numbers = defaultdict(list)
    for number, site in enumerate(game.program.sites):
        if site.role == "text" and site.message == "option":
            numbers[site.span].append(number)
    return ((game.program.sites[found[0]], found) for found in numbers.values())


def _by_thing(groups: Iterable[Counter[tuple[int, Exposure]]]) -> Groups:
    found: Groups = defaultdict(list)
    for sides in groups:
        by_thing: dict[int, Counter[Exposure]] = defaultdict(Counter)
        for (thing, exposure), games in sides.items():
            by_thing[thing][exposure] = games
        for thing, exposures in by_thing.items():
            found[thing].append(exposures)
    return found


def _early(notes: Notes, whole: Notes) -> Counter[tuple[int, Exposure]]:
    """For the things of a deck, where all players win or lose together."""
    sides: Counter[tuple[int, Exposure]] = Counter()
    cutoff = early_cutoff(whole)
    for (thing, stage, won), games in notes.turned_up.items():
        is_early = stage is not None and stage <= cutoff
        sides[thing, Exposure(1, won, 0, 0) if is_early else Exposure(0, 0, 1, won)] += games
    return sides
