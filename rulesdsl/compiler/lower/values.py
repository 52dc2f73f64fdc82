"""Lowers expressions. A list or a bag comes out as its address."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import assert_never

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, is_harmless, load, negation, select
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower import (
    aggregates,
    bags,
    cells,
    effects,
    lists,
    maps,
    pools,
    routines,
    secrets,
    sorts,
)
from rulesdsl.compiler.lower.builder import Code, entry, plus, within
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import capitalised, with_article
from rulesdsl.language.model.symbols import Kind
from rulesdsl.language.model.types import LARGEST, NUMBER, thing_of

Operation = Callable[[Code, tree.Builtin], ir.Expr]
EVERYONE = const(-1)


def value(code: Code, expr: tree.Expr) -> ir.Expr:
    if expr in code.values:
        return code.values[expr]
    if not sorts.is_converted(code, expr):
        return as_it_is(code, expr)
    if not expr.type.item:
        return sorts.convert(code, expr, as_it_is(code, expr))
    with lists.building(code) as (address, append):
        lists.each(code, expr, append)
    return address


def as_it_is(code: Code, expr: tree.Expr) -> ir.Expr:
    """A value, before things are made names or names things."""
    if isinstance(expr, tree.Constant):
        return const(code.memory.encode(expr.value, expr.type))
    if isinstance(expr, tree.ReadLocal):
        word = code.values[expr.local]
        is_secret = secrets.holds_secret(code, expr.local)
        return secrets.opened(code, word, expr.type) if is_secret else word
    outer, code.span = code.span, expr.span
    if expr.type.is_collection:
        result = _value(code, expr)
    else:
        result = code.scalar(lambda: _value(code, expr))
    code.span = outer
    return result


def kept(code: Code, expr: tree.Expr) -> ir.Expr:
    return code.keep(value(code, expr))


def own(code: Code, expr: tree.Expr) -> ir.Expr:
    """A value that stays as it is, whatever changes afterwards."""
    found = value(code, expr)
    if expr.type.shape == "bag" and _may_change(code, expr):
        return bags.copy(code, found, expr.type)
    return found


def _may_change(code: Code, bag: tree.Expr) -> bool:
    """Whether a bag may be one that is assigned to in place."""
    match bag:
        case tree.Constant() | tree.Builtin():
            return False
        case tree.ReadField(field=field) if not field.changeable:
            return any(field in thing.formulas for thing in code.rules.things_of(field.owner))
    return True


def _value(code: Code, expr: tree.Expr) -> ir.Expr:
    match expr:
        case tree.ReadVariable() | tree.ReadField():
            found = cells.read(code, expr)
            return lists.copy(code, found) if cells.is_stored_list(expr) else found
        case tree.Call():
            return routines.call(code, expr)
        case tree.Conditional():
            condition = value(code, expr.condition)
            return either(
                code, condition, lambda: value(code, expr.then), lambda: value(code, expr.otherwise)
            )
        case tree.Builtin() if expr in code.rules.sorts.loose and expr.op != "without":
            return sorts.compare(code, expr)
        case tree.Builtin():
            return operations().get(expr.op, lists.make)(code, expr)
        case tree.Over():
            return lists.make(code, expr)
        case tree.Constant() | tree.ReadLocal():
            return as_it_is(code, expr)
        case _:
            assert_never(expr)


@cache
def operations() -> dict[str, Operation]:
    """By name, each built-in that gives a value, but for those that `lists` yields one by one."""
    return _OPERATIONS | aggregates.OPERATIONS | bags.OPERATIONS | maps.OPERATIONS


def either(
    code: Code, condition: ir.Expr, then: Callable[[], ir.Expr], otherwise: Callable[[], ir.Expr]
) -> ir.Expr:
    if isinstance(condition, ir.Const):
        return then() if condition.value else otherwise()
    with code.capture() as first:
        a = then()
    with code.capture() as second:
        b = otherwise()
    if not first and not second and is_harmless(a) and is_harmless(b):
        return select(condition, a, b)
    result = code.local(ZERO)
    code.add(
        ir.If(condition, [*first, ir.Set(result.index, a)], [*second, ir.Set(result.index, b)])
    )
    return result


def in_range(code: Code, number: ir.Expr) -> ir.Expr:
    number = code.keep(number)
    message = f"This comes to more than {LARGEST:,}, either way from 0."
    code.fault_if(binary("<u", const(2 * LARGEST), plus(number, LARGEST)), message)
    return number


def is_of_kind(thing: ir.Expr, kind: Kind) -> ir.Expr:
    return within(thing, THING + kind.first, THING + kind.end)


def seat_of(code: Code, player: tree.Expr) -> ir.Expr:
    found = code.needed(value(code, player), "A player is needed here, and this is `none`.")
    return plus(found, -code.links.first_player)


def player_count(code: Code) -> ir.Expr:
    rules = code.rules
    fixed = rules.min_players == rules.max_players
    return const(rules.max_players) if fixed else load(const(at.PLAYERS))


def seats(code: Code, players: tree.Expr) -> ir.Expr:
    """A list of players, as one bit for each seat."""

    def work_out() -> ir.Expr:
        bits = code.local(ZERO)

        def add(player: ir.Expr) -> None:
            with code.when(player):
                code.set(
                    bits,
                    binary("|", bits, binary("<<", ONE, plus(player, -code.links.first_player))),
                )

        lists.each(code, players, add)
        return bits

    return code.scalar(work_out)


def audience(code: Code, players: tree.Expr | None) -> ir.Expr:
    """As `seats`; with no list, everyone."""
    return seats(code, players) if players else EVERYONE


def zone_of(code: Code, thing: ir.Expr, kind: Kind) -> ir.Expr:
    code.unit.reads.add("zones")
    if kind.end - 1 <= code.rules.movable:
        return entry(code.links.zone_of, thing)
    thing = code.keep(thing)
    movable = binary("<=", thing, const(THING + code.rules.movable))
    return entry(code.links.zone_of, select(movable, thing, ZERO))


def _arithmetic(code: Code, expr: tree.Builtin) -> ir.Expr:
    a, b = (value(code, argument) for argument in expr.arguments)
    if expr.op in "/%":
        b = code.keep(b)
        code.fault_if(negation(b), "This divides by zero.")
        return ZERO if b == ZERO else code.keep(binary(expr.op, a, b))
    return in_range(code, binary("*sat" if expr.op == "*" else expr.op, a, b))


def _comparison(code: Code, expr: tree.Builtin) -> ir.Expr:
    return binary(expr.op, *(value(code, argument) for argument in expr.arguments))


def _logic(code: Code, expr: tree.Builtin) -> ir.Expr:
    left, right = expr.arguments
    if expr.op == "and":
        return either(code, value(code, left), lambda: value(code, right), lambda: ZERO)
    return either(code, value(code, left), lambda: ONE, lambda: value(code, right))


def _cast(code: Code, expr: tree.Builtin) -> ir.Expr:
    given, kind = kept(code, expr.arguments[0]), expr.type.of
    thing = sorts.first_copy(given) if expr.arguments[0] in code.rules.sorts.passed else given
    wrong = binary("&", binary("!=", thing, ZERO), negation(is_of_kind(thing, kind)))
    message = f"{capitalised(with_article(kind.name))} is needed here, and {{value}} is not one."
    code.fault_if(wrong, message, thing, thing_of(code.rules.root))
    return given


def _seat(code: Code, expr: tree.Builtin) -> ir.Expr:
    number = kept(code, expr.arguments[0])
    absent = negation(binary("<u", plus(number, -1), player_count(code)))
    code.fault_if(absent, "There is no player {value} in this game.", number, NUMBER)
    return plus(number, code.links.first_player - 1)


def _roll(code: Code, expr: tree.Builtin) -> ir.Expr:
    sides = kept(code, expr.arguments[0])
    code.fault_if(binary("<", sides, ONE), "A die cannot have {value} sides.", sides, NUMBER)
    return code.kernel("roll", sides)


def _random(code: Code, expr: tree.Builtin) -> ir.Expr:
    """A companion can ask only about numbers and things."""
    items = value(code, expr.arguments[0])
    is_asked = expr.type.shape in ("number", "thing") or code.is_recipe
    name = "pick_unasked" if code.links.is_companion and not is_asked else "pick"
    return aggregates.or_empty(code, code.kernel(name, items), expr.type)


def _zone(code: Code, expr: tree.Builtin) -> ir.Expr:
    thing = expr.arguments[0]
    zone = zone_of(code, value(code, thing), thing.type.of)
    if expr.op == "zone":
        return zone
    holders = (THING + zone.holder.index if zone.holder else 0 for zone in code.rules.zones)
    return entry(code.memory.table("holders", lambda: [0, *holders]), zone)


def _end_of_zone(code: Code, expr: tree.Builtin) -> ir.Expr:
    code.unit.reads.add("zones")
    table = code.links.top if expr.op == "top" else code.links.bottom
    return entry(table, value(code, expr.arguments[0]))


def _no_entry(code: Code, expr: tree.Builtin) -> ir.Expr:
    code.fault_if(ONE, "This table has no entry for the present values.")
    return const(code.memory.zeros) if expr.type.is_collection else ZERO


def _asked(code: Code, expr: tree.Builtin) -> ir.Expr:
    seat = load(const(at.ASK_SEAT))
    return select(binary("<", seat, ZERO), ZERO, plus(seat, code.links.first_player))


def _knows(code: Code, expr: tree.Builtin) -> ir.Expr:
    seat, known = code.keep(seat_of(code, expr.arguments[0])), expr.arguments[1]
    seats = secrets.value_knowers(code, known)
    if known.type.shape == "thing":
        thing = code.needed(value(code, known), "This is `none`.")
        seats = binary("&", seats, code.kernel("knowers", thing))
    return binary("&", binary(">>", seats, seat), ONE)


_OPERATIONS: dict[str, Operation] = {
    **dict.fromkeys(("+", "-", "*", "/", "%"), _arithmetic),
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), _comparison),
    "and": _logic,
    "or": _logic,
    "not": lambda code, expr: negation(value(code, expr.arguments[0])),
    "cast": _cast,
    "seat": _seat,
    "roll": _roll,
    "random": _random,
    "zone": _zone,
    "holder": _zone,
    "top": _end_of_zone,
    "bottom": _end_of_zone,
    "original": lambda code, expr: entry(code.links.original, value(code, expr.arguments[0])),
    "create": lambda code, expr: pools.create(code, expr),
    "can do": lambda code, expr: effects.can_do(code, expr.arguments[0]),
    "has effect": lambda code, expr: effects.has_effect(code, expr.arguments[0]),
    "no entry": _no_entry,
    "asked": _asked,
    "knows": _knows,
    "over": lambda code, expr: load(const(at.OVER)),
    "ending": lambda code, expr: load(const(at.REASON)),
}
