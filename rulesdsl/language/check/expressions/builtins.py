"""The built-in phrases: their words, and the types that they take and give."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.environment import mistake, words_of
from rulesdsl.language.check.expressions import convert as c
from rulesdsl.language.check.expressions.constants import builtin
from rulesdsl.language.check.expressions.operators import without
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Kind, Thing
from rulesdsl.language.model.tree import Constant, Expr
from rulesdsl.language.model.types import FLAG, NONE, NOTHING, NUMBER, TEXT, Type, list_of, thing_of

Build = Callable[..., Expr | None]
"""Takes the scope, the span and the slots' values. None if the types do not fit."""


@dataclass(frozen=True)
class Want:
    """A built-in slot: a type's shape, or `things`, `players`, `player`, `kind`, `key`, `value`."""

    name: str


@dataclass(frozen=True)
class BuiltinPhrase:
    name: str
    pattern: list[str | Want]
    build: Build
    verb: bool


PHRASES: list[BuiltinPhrase] = []


def define(heading: str, build: Build, *, verb: bool = False) -> None:
    pattern = [Want(part[1:-1]) if part[0] == "(" else part for part in heading.split()]
    PHRASES.append(BuiltinPhrase(heading, pattern, build, verb))


def phrase(*headings: str, verb: bool = False) -> Callable[[Build], Build]:
    def register(build: Build) -> Build:
        for heading in headings:
            define(heading, build, verb=verb)
        return build

    return register


def operation(op: str, result: Type | Callable[..., Type | None]) -> Build:
    """A phrase that is one operation. `result` may depend on the types of the slots."""

    def build(scope: Scope, span: Span, *values: Expr) -> Expr | None:
        type = result(*(value.type for value in values)) if callable(result) else result
        return builtin(span, type, op, *values) if type else None

    return build


def fit(want: Want, reading: c.Reading, scope: Scope) -> c.Reading | None:
    """A reading, converted for a built-in slot."""
    expr, rules = reading.expr, scope.world.rules
    match want.name:
        case "value":
            return reading
        case "kind":
            return c.Reading(expr, 0, reading.uses) if c.is_every(expr) else None
        case "list":
            listed = c.as_list(expr)
            return c.Reading(listed, reading.cost, reading.uses, reading.rival) if listed else None
        case "things":
            return reading if c.item_type(expr.type).shape == "thing" else None
        case "player":
            return reading.to(thing_of(rules.player))
        case "players":
            return reading.to(list_of(thing_of(rules.player)))
    return reading if expr.type.shape == want.name else None


def _players(scope: Scope) -> Type:
    return list_of(thing_of(scope.world.rules.player))


def _element(*types: Type) -> Type:
    return types[-1].element


def _held(*types: Type) -> Type:
    return thing_of(types[-1].of)


def _of_numbers(items: Type) -> Type | None:
    return NUMBER if items.element == NUMBER else None


def _summable(items: Type) -> Type | None:
    return items.element if items.element.shape in ("number", "bag") else None


def _holding(items: Expr, *, holds: bool = True) -> Expr:
    """Of a list of flags, those that hold; any other list as it is."""
    if items.type.element != FLAG:
        return items
    item = c.item_of(items)
    test = c.read(item, items.span)
    return c.where(items, item, test if holds else builtin(items.span, FLAG, "not", test))


@phrase("count (value)")
def count(scope: Scope, span: Span, value: Expr) -> Expr | None:
    if items := c.as_list(value):
        return builtin(span, NUMBER, "count", _holding(items))
    if value.type.shape == "bag":
        return builtin(span, NUMBER, "total", value)
    return value if value.type == NUMBER else None


@phrase("any (value)")
def any_(scope: Scope, span: Span, value: Expr) -> Expr | None:
    if items := c.as_list(value):
        return builtin(span, FLAG, "any", _holding(items))
    total = count(scope, span, value)
    return total and builtin(span, FLAG, ">", total, Constant(span, NUMBER, 0))


@phrase("no (value)")
def no(scope: Scope, span: Span, value: Expr) -> Expr | None:
    some = any_(scope, span, value)
    return some and builtin(span, FLAG, "not", some)


@phrase("all (list)")
def all_(scope: Scope, span: Span, flags: Expr) -> Expr | None:
    if flags.type.element != FLAG:
        return None
    return builtin(span, FLAG, "not", builtin(span, FLAG, "any", _holding(flags, holds=False)))


@phrase("(value) in (list)")
def in_(scope: Scope, span: Span, item: Expr, items: Expr) -> Expr | None:
    if c.is_every(item) and c.can_be_equal(item.type.element, items.type.element):
        return c.only(item.type.element.of, items)
    return c.membership(span, item, items)


@phrase("(thing) is a (kind)", "(thing) is an (kind)")
def is_a(scope: Scope, span: Span, thing: Expr, kind: Expr) -> Expr | None:
    return c.membership(span, thing, kind)


@phrase("position of (value) in (list)")
def position(scope: Scope, span: Span, item: Expr, items: Expr) -> Expr | None:
    if not c.membership(span, item, items):
        return None
    if isinstance(item, Constant) and isinstance(item.value, Thing) and item.value.copies[1:]:
        items = c.originals(items)
    return builtin(span, NUMBER, "position", item, items)


@phrase("copies of (thing)")
def copies(scope: Scope, span: Span, thing: Expr) -> Expr | None:
    if isinstance(thing, Constant) and isinstance(thing.value, Thing):
        return Constant(span, list_of(thing.type), tuple(thing.value.copies))
    return builtin(span, list_of(thing.type), "copies", thing)


@phrase("(thing) from (list)")
def copy_from(scope: Scope, span: Span, thing: Expr, items: Expr) -> Expr | None:
    named, item = copies(scope, span, thing), c.item_of(items)
    test = None
    if isinstance(thing, Constant):
        test = named and c.membership(span, c.read(item, span), named)
    elif c.can_be_equal(thing.type, item.type):
        both = (builtin(span, side.type, "original", side) for side in (c.read(item, span), thing))
        test = builtin(span, FLAG, "==", *both)
    return builtin(span, thing.type, "first", c.where(items, item, test)) if test else None


@phrase("active (list)")
def active(scope: Scope, span: Span, items: Expr) -> Expr | None:
    item, field = c.item_of(items), scope.world.rules.root.fields["active"]
    test = tree.ReadField(span, FLAG, c.read(item, span), field)
    return c.where(items, item, test) if item.type.shape == "thing" else None


@phrase("(number) of any (list)")
def of_any(scope: Scope, span: Span, amount: Expr, things: Expr) -> Expr | None:
    item = c.item_of(things)
    if item.type.shape != "thing":
        return None
    bag = builtin(span, c.bag_of(item.type.of), "bag", amount, c.read(item, span))
    return c.each(things, item, bag)


def _chance(op: str, result: Type | Callable[..., Type]) -> Build:
    def build(scope: Scope, span: Span, value: Expr) -> Expr | None:
        if scope.pure:
            advice = "Draw it in a verb first, with `let`."
            raise mistake("impure", span, f"Chance cannot be used {scope.pure}.", advice)
        return operation(op, result)(scope, span, value)

    return build


def _to_zone(op: str) -> Build:
    def build(scope: Scope, span: Span, things: Expr, zone: Expr) -> Expr | None:
        kind = c.item_type(things.type).of
        if not c.related(kind, zone.type.of):
            message = (
                f"This zone holds things of the kind `{zone.type.of.name}`, not `{kind.name}`."
            )
            raise mistake("wrong-type", things.span, message)
        return builtin(span, NOTHING, op, c.as_list(things) or things, zone)

    return build


@phrase("remove (things) from play", verb=True)
def remove(scope: Scope, span: Span, things: Expr) -> Expr:
    return builtin(span, NOTHING, "remove", c.as_list(things) or things)


@phrase("reveal (things)", "show (things) to (players)", verb=True)
def reveal(scope: Scope, span: Span, things: Expr, *audience: Expr) -> Expr:
    return builtin(span, NOTHING, "reveal", c.as_list(things) or things, *audience)


@phrase("holder of (thing)")
def holder(scope: Scope, span: Span, thing: Expr) -> Expr:
    return builtin(span, thing_of(scope.world.rules.root), "holder", thing)


@phrase("description of (thing)")
def description(scope: Scope, span: Span, thing: Expr) -> Expr:
    return tree.ReadField(span, TEXT, thing, scope.world.rules.root.fields["description of"])


@phrase("owner")
def owner(scope: Scope, span: Span) -> Expr | None:
    if scope.this is None:
        return None
    this, rules = c.read(scope.this, span), scope.world.rules
    if this.type.of is rules.player:
        return this
    return tree.Call(span, thing_of(rules.player), rules.standard["owner of"], [this])


def map_of(type: Type) -> Kind | None:
    """The kind that makes such things the places of a map or a grid."""
    return next((kind for kind in type.of.lineage() if kind.links or kind.grid), None)


def _neighbours(place: Type) -> Type | None:
    kind = map_of(place)
    return list_of(thing_of(kind)) if kind else None


def _distance(a: Type, b: Type) -> Type | None:
    return NUMBER if map_of(a) and map_of(a) is map_of(b) else None


def _link(a: Type, b: Type) -> Type | None:
    kind = map_of(a)
    return thing_of(kind.links.owner) if kind and kind.links and kind is map_of(b) else None


def _cell(cells: Type, *_: Type) -> Type | None:
    cell = c.item_type(cells)
    return cell if cell.of.grid else None


def _ending(winners: Callable[[Span, Scope], Expr] | None, *, drawn: bool = False) -> Build:
    def build(scope: Scope, span: Span, *values: Expr) -> Expr:
        who = winners(span, scope) if winners else values[0]
        return builtin(span, NOTHING, "finish", who, Constant(span, FLAG, drawn), values[-1])

    return build


def _nobody(span: Span, scope: Scope) -> Expr:
    return Constant(span, _players(scope), ())


def _in_scenario(op: str, result: Callable[[Scope], Type]) -> Build:
    def build(scope: Scope, span: Span, *values: Expr) -> Expr | None:
        if not scope.in_scenario:
            raise mistake("misplaced", span, "These words have a meaning only in a scenario.")
        return builtin(span, result(scope), op, *values)

    return build


define("yes", lambda scope, span: Constant(span, FLAG, True))
define("no", lambda scope, span: Constant(span, FLAG, False))
define("none", lambda scope, span: Constant(span, NONE, None))
define("everyone", lambda scope, span: c.every(scope.world.rules.player, span))
define("nobody", lambda scope, span: _nobody(span, scope))
define("(list) without (value)", lambda scope, span, *values: without(span, *values))
define("every (kind)", lambda scope, span, kind: c.every(kind.type.element.of, span))
define("(number) to (number)", operation("range", list_of(NUMBER)))
define("sum (list)", operation("sum", _summable))
define("highest (list)", operation("highest", _of_numbers))
define("lowest (list)", operation("lowest", _of_numbers))
define("first of (list)", operation("first", _element))
define("last of (list)", operation("last", _element))
define("item (number) of (list)", operation("item", _element))
define("reversed (list)", operation("reversed", lambda items: items))
define("distinct (list)", operation("distinct", lambda t: None if t.element.shape == "bag" else t))
define("(list) with most (key)", lambda scope, span, ranked: ranked)
define("(list) with least (key)", lambda scope, span, ranked: ranked)
define("(list) sorted by (key)", lambda scope, span, ranked: ranked)
define("can do (thing)", operation("can do", FLAG))
define("(thing) has an effect", operation("has effect", FLAG))
define("(number) (thing)", operation("bag", lambda _, thing: c.bag_of(thing.of)))
define("(bag) covers (bag)", operation("covers", lambda a, b: FLAG if a == b else None))
define("types in (bag)", operation("types", lambda bag: list_of(thing_of(bag.of))))
define("top of (zone)", operation("top", _held))
define("bottom of (zone)", operation("bottom", _held))
define("top (number) of (zone)", operation("topmost", lambda *types: list_of(_held(*types))))
define("zone of (thing)", operation("zone", lambda thing: Type("zone", thing.of.family)))
define("neighbours of (thing)", operation("neighbours", _neighbours))
define("distance from (thing) to (thing)", operation("distance", _distance))
define("link from (thing) to (thing)", operation("link", _link))
define("(kind) at column (number) row (number)", operation("cell", _cell))
define("(thing) shifted (number) across (number) up", operation("shifted", _cell))
define("player (number)", lambda scope, span, n: builtin(span, _players(scope).element, "seat", n))
define("roll (number)", _chance("roll", NUMBER))
define("random (list)", _chance("random", _element))
define("asked", _in_scenario("asked", lambda scope: _players(scope).element))
define("winners", _in_scenario("winners", _players))
define("ending", _in_scenario("ending", lambda scope: TEXT))
define("the game is over", _in_scenario("over", lambda scope: FLAG))
define("(player) knows (thing)", _in_scenario("knows", lambda scope: FLAG))

define("put (things) in (zone)", _to_zone("put"), verb=True)
define("put (things) under (zone)", _to_zone("put under"), verb=True)
define("shuffle (zone)", operation("shuffle", NOTHING), verb=True)
define("do (thing)", operation("do", NOTHING), verb=True)
define("(players) wins because (text)", _ending(None), verb=True)
define("everyone loses because (text)", _ending(_nobody), verb=True)
define("the game is drawn because (text)", _ending(_nobody, drawn=True), verb=True)
define("refuse (text)", operation("refuse", NOTHING), verb=True)

WORDS = {word for entry in PHRASES for word in words_of(entry.pattern)}
