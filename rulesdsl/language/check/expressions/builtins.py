"""Builds the built-in phrases for which a record in `model/builtins.py` is not enough."""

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
from rulesdsl.language.model.builtins import BUILT_INS, BuiltIn
from rulesdsl.language.model.secrecy import holder_of
from rulesdsl.language.model.symbols import Cell, Thing
from rulesdsl.language.model.tree import Constant, Expr
from rulesdsl.language.model.types import (
    FLAG,
    NONE,
    NOTHING,
    NUMBER,
    TEXT,
    Type,
    bag_of,
    item_type,
    list_of,
    thing_of,
)
from rulesdsl.language.model.wording import PRINTED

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
    record: BuiltIn

    @property
    def verb(self) -> bool:
        return self.record.is_verb

    def build(self, scope: Scope, span: Span, *values: Expr) -> Expr | None:
        record = self.record
        if record.effect == "chance" and scope.pure:
            advice = "Draw it in a verb first, with `let`."
            raise mistake("impure", span, f"Chance cannot be used {scope.pure}.", advice)
        if record.only_in_scenarios and not scope.in_scenario:
            raise mistake("misplaced", span, "These words have a meaning only in a scenario.")
        if (gives := record.gives) is None:
            return _BUILDERS[record.name](scope, span, *values)
        type = gives(*(value.type for value in values)) if callable(gives) else gives
        return builtin(span, type, record.name, *values) if type else None


_DECORATED: dict[str, Build] = {}


def builds(name: str) -> Callable[[Build], Build]:
    return lambda build: _DECORATED.setdefault(name, build)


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
            return reading if item_type(expr.type).shape == "thing" else None
        case "places":
            item = item_type(expr.type)
            return reading.to(list_of(item)) if item.shape == "thing" else None
        case "player":
            return reading.to(thing_of(rules.player))
        case "players":
            return reading.to(list_of(thing_of(rules.player)))
    return reading if expr.type.shape == want.name else None


def _players(scope: Scope) -> Type:
    return list_of(thing_of(scope.world.rules.player))


def _holding(items: Expr, *, holds: bool = True) -> Expr:
    """Of a list of flags, those that hold; any other list as it is."""
    if items.type.element != FLAG:
        return items
    item = c.item_of(items)
    test = c.read(item, items.span)
    return c.where(items, item, test if holds else builtin(items.span, FLAG, "not", test))


@builds("count")
def count(scope: Scope, span: Span, value: Expr) -> Expr | None:
    if items := c.as_list(value):
        return builtin(span, NUMBER, "count", _holding(items))
    if value.type.shape == "bag":
        return builtin(span, NUMBER, "total", value)
    return value if value.type == NUMBER else None


@builds("any")
def any_(scope: Scope, span: Span, value: Expr) -> Expr | None:
    if items := c.as_list(value):
        return builtin(span, FLAG, "any", _holding(items))
    total = count(scope, span, value)
    return total and builtin(span, FLAG, ">", total, Constant(span, NUMBER, 0))


@builds("not any")
def no(scope: Scope, span: Span, value: Expr) -> Expr | None:
    some = any_(scope, span, value)
    return some and builtin(span, FLAG, "not", some)


@builds("all")
def all_(scope: Scope, span: Span, flags: Expr) -> Expr | None:
    if flags.type.element != FLAG:
        return None
    return builtin(span, FLAG, "not", builtin(span, FLAG, "any", _holding(flags, holds=False)))


@builds("in")
def in_(scope: Scope, span: Span, item: Expr, items: Expr) -> Expr | None:
    if c.is_every(item) and c.can_be_equal(item.type.element, items.type.element):
        return c.only(item.type.element.of, items)
    return c.membership(span, item, items)


@builds("is a")
def is_a(scope: Scope, span: Span, thing: Expr, kind: Expr) -> Expr | None:
    return c.membership(span, thing, kind)


@builds("position")
def position(scope: Scope, span: Span, item: Expr, items: Expr) -> Expr | None:
    if not c.membership(span, item, items):
        return None
    if isinstance(item, Constant) and isinstance(item.value, Thing) and item.value.copies[1:]:
        items = c.originals(items)
    return builtin(span, NUMBER, "position", item, items)


@builds("copies")
def copies(scope: Scope, span: Span, thing: Expr) -> Expr | None:
    if isinstance(thing, Constant) and isinstance(thing.value, Thing) and not thing.value.spares:
        return Constant(span, list_of(thing.type), tuple(thing.value.copies))
    return builtin(span, list_of(thing.type), "copies", thing)


@builds("copy from")
def copy_from(scope: Scope, span: Span, thing: Expr, items: Expr) -> Expr | None:
    named, item = copies(scope, span, thing), c.item_of(items)
    test = None
    if isinstance(thing, Constant):
        test = named and c.membership(span, c.read(item, span), named)
    elif c.can_be_equal(thing.type, item.type):
        both = (builtin(span, side.type, "original", side) for side in (c.read(item, span), thing))
        test = builtin(span, FLAG, "==", *both)
    return builtin(span, thing.type, "first", c.where(items, item, test)) if test else None


@builds("active")
def active(scope: Scope, span: Span, items: Expr) -> Expr | None:
    item, field = c.item_of(items), scope.world.rules.root.fields["active"]
    test = tree.ReadField(span, FLAG, c.read(item, span), field)
    return c.where(items, item, test) if item.type.shape == "thing" else None


@builds("of any")
def of_any(scope: Scope, span: Span, amount: Expr, things: Expr) -> Expr | None:
    item = c.item_of(things)
    if item.type.shape != "thing":
        return None
    bag = builtin(span, bag_of(item.type.of), "bag", amount, c.read(item, span))
    return c.each(things, item, bag)


def _to_zone(op: str) -> Build:
    def build(scope: Scope, span: Span, things: Expr, zone: Expr) -> Expr | None:
        kind = item_type(things.type).of
        if not c.related(kind, zone.type.of):
            message = (
                f"This zone holds things of the kind `{zone.type.of.name}`, not `{kind.name}`."
            )
            raise mistake("wrong-type", things.span, message)
        return builtin(span, NOTHING, op, c.as_list(things) or things, zone)

    return build


@builds("create")
def create(scope: Scope, span: Span, model: Expr, zone: Expr) -> Expr:
    _to_zone("put")(scope, span, model, zone)
    named = model.value if isinstance(model, Constant) else None
    models = [named] if isinstance(named, Thing) else scope.world.rules.things_of(model.type.of)
    if models and not any(thing.spares for thing in models):
        whose = f"`{named.definition.name}`" if isinstance(named, Thing) else f"`kind {model.type}`"
        advice = f"Under {whose}, write `made in play: 5`, with the most that there can be at once."
        raise mistake("missing-field", model.span, "Nothing says how many can be made.", advice)
    return builtin(span, model.type, "create", model, zone)


def _on_things(op: str) -> Build:
    def build(scope: Scope, span: Span, things: Expr, *others: Expr) -> Expr:
        return builtin(span, NOTHING, op, c.as_list(things) or things, *others)

    return build


@builds("reveal value")
def reveal_value(scope: Scope, span: Span, value: Expr, *audience: Expr) -> Expr | None:
    if item_type(value.type).shape in ("thing", "none"):
        return None
    return builtin(span, NOTHING, "reveal value", value, *audience)


@builds("knows")
def knows(scope: Scope, span: Span, player: Expr, value: Expr) -> Expr | None:
    cell = holder_of(value)
    is_secret = isinstance(cell, Cell) and cell.seen_by
    return (
        builtin(span, FLAG, "knows", player, value)
        if is_secret or value.type.shape == "thing"
        else None
    )


@builds("tell")
def tell(scope: Scope, span: Span, players: Expr, things: Expr, matching: Expr) -> Expr:
    listed = c.as_list(things) or builtin(span, list_of(things.type), "list", things)
    return builtin(span, NOTHING, "tell", players, listed, matching)


@builds("holder")
def holder(scope: Scope, span: Span, thing: Expr) -> Expr:
    return builtin(span, thing_of(scope.world.rules.root), "holder", thing)


@builds("description")
def description(scope: Scope, span: Span, thing: Expr) -> Expr:
    return tree.ReadField(span, TEXT, thing, scope.world.rules.root.fields["description of"])


@builds("printed text")
def printed_text(scope: Scope, span: Span, thing: Expr) -> Expr:
    return tree.ReadField(span, TEXT, thing, scope.world.rules.root.fields[PRINTED])


@builds("owner")
def owner(scope: Scope, span: Span) -> Expr | None:
    if scope.this is None:
        return None
    this, rules = c.read(scope.this, span), scope.world.rules
    if this.type.of is rules.player:
        return this
    return tree.Call(span, thing_of(rules.player), rules.standard["owner of"], [this])


def _ending(winners: Callable[[Span, Scope], Expr] | None, *, drawn: bool = False) -> Build:
    def build(scope: Scope, span: Span, *values: Expr) -> Expr:
        who = winners(span, scope) if winners else values[0]
        return builtin(span, NOTHING, "finish", who, Constant(span, FLAG, drawn), values[-1])

    return build


def _nobody(span: Span, scope: Scope) -> Expr:
    return Constant(span, _players(scope), ())


def _ranked(scope: Scope, span: Span, ranked: Expr) -> Expr:
    """The matcher has made it, since the key needs a scope of its own."""
    return ranked


def _about_players(op: str, *, several: bool = False) -> Build:
    def build(scope: Scope, span: Span, *values: Expr) -> Expr:
        return builtin(span, _players(scope) if several else _players(scope).element, op, *values)

    return build


_BUILDERS: dict[str, Build] = {
    **_DECORATED,
    "yes": lambda scope, span: Constant(span, FLAG, True),
    "no": lambda scope, span: Constant(span, FLAG, False),
    "none": lambda scope, span: Constant(span, NONE, None),
    "everyone": lambda scope, span: c.every(scope.world.rules.player, span),
    "nobody": lambda scope, span: _nobody(span, scope),
    "without": lambda scope, span, *values: without(span, *values),
    "every": lambda scope, span, kind: c.every(kind.type.element.of, span),
    "most": _ranked,
    "least": _ranked,
    "sorted": _ranked,
    "seat": _about_players("seat"),
    "asked": _about_players("asked"),
    "winners": _about_players("winners", several=True),
    "put": _to_zone("put"),
    "put under": _to_zone("put under"),
    **{op: _on_things(op) for op in ("remove", "reveal", "reset limits")},
    "finish": _ending(None),
    "loses": _ending(_nobody),
    "drawn": _ending(_nobody, drawn=True),
}

PHRASES = [
    BuiltinPhrase(
        heading, [Want(part[1:-1]) if part[0] == "(" else part for part in heading.split()], record
    )
    for record in BUILT_INS.values()
    for heading in record.headings
]
WORDS = {word for entry in PHRASES for word in words_of(entry.pattern)}
_UNTYPED = {entry.record.name for entry in PHRASES if not entry.record.gives} ^ set(_BUILDERS)
assert not _UNTYPED, f"A phrase needs either `gives` or a builder: {_UNTYPED}"
