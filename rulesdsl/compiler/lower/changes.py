"""Lowers what changes the game: assignments, and the built-in verbs."""

from __future__ import annotations

from collections.abc import Callable, Collection

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load, negation, select
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower import (
    bags,
    causes,
    cells,
    effects,
    lists,
    messages,
    pools,
    reactions,
    secrets,
    twins,
    values,
)
from rulesdsl.compiler.lower.builder import Code, entry, plus
from rulesdsl.language.model import tree
from rulesdsl.language.model.secrecy import has_chance
from rulesdsl.language.model.sizes import capacity
from rulesdsl.language.model.symbols import Cell, Formula
from rulesdsl.language.model.types import NUMBER, TEXT, Type, thing_of

SHUFFLE_STEPS = 2
"""For each thing."""


def changed(code: Code, part: object) -> None:
    """Lets `whenever` look at a part of the state that has just changed."""
    if part in code.unit.watched:
        reactions.settle(code)


def assign(code: Code, statement: tree.Assign) -> None:
    target = holder = statement.target
    counted = target.arguments[1] if isinstance(target, tree.Builtin) else None
    if isinstance(target, tree.Builtin):
        holder = target.arguments[0]
    if isinstance(holder, tree.ReadLocal):
        cell, thing, place = None, None, code.values[holder.local]
    else:
        assert isinstance(holder, tree.ReadVariable | tree.ReadField)
        cell, thing = cells.cell_of(holder), cells.holder(code, holder)
        place = cells.stored(code, cell, thing)
    if counted:
        address = code.keep(bags.count_address(code, place, counted, holder.type))
        place = load(address)
    # The target is worked out once, although `+=` also reads it.
    code.values[target] = place
    new = values.kept(code, statement.value)
    del code.values[target]
    with causes.changing(code, statement, cell, thing, place):
        if counted:
            code.fault_if(binary("<", new, ZERO), bags.NEGATIVE, new, NUMBER)
            code.store(address, new)
        elif cell:
            write(code, cell, thing, new)
        elif target.type.shape == "bag":
            code.add(ir.Copy(place, new, const(target.type.of.size)))
        else:
            assert isinstance(place, ir.Local)
            code.set(place, new)
    if cell:
        now = (cells.stored(code, cell, thing), cell.type, thing or ZERO)
        owner: list[messages.Piece] = [(thing, thing_of(code.rules.root)), "."] if thing else []
        messages.trace(code, [*owner, f"{cell.name} = ", "a secret" if cell.seen_by else now])
        changed(code, cell)


def write(code: Code, cell: Cell, thing: ir.Expr | None, new: ir.Expr) -> None:
    address, offset = cells.address(code, cell, thing)
    if cell.type.shape == "list":
        most = capacity(cell.type)
        code.fault_if(
            binary(">", load(new), const(most)), f"`{cell.name}` holds at most {most} items."
        )
        code.add(ir.Copy(address, new, plus(load(new), 1)))
    elif cell.type.shape == "bag":
        code.add(ir.Copy(address, new, const(cell.type.of.size)))
    else:
        code.store(address, _bounded(code, cell, thing, new), offset)


def _bounded(code: Code, cell: Cell, thing: ir.Expr | None, new: ir.Expr) -> ir.Expr:
    if cell.bounds is None:
        return new
    ends = cell.bounds.low, cell.bounds.high
    low, high = (code.keep(cells.work_out(code, end, thing, f"`{cell.name}`")) for end in ends)
    if cell.bounds.track:
        capped = code.keep(select(binary(">", new, high), high, new))
        return select(binary("<", capped, low), low, capped)
    outside = binary("|", binary("<", new, low), binary(">", new, high))
    code.fault_if(
        outside, f"`{cell.name}` cannot be {{value}}: that is out of its range.", new, NUMBER
    )
    return new


def _each_thing(code: Code, things: tree.Expr, act: Callable[[ir.Expr], None]) -> None:
    """Acts on a thing, or on each of a list as it is now. Things that no zone holds are left."""
    type = things.type.item or things.type

    def checked(thing: ir.Expr) -> None:
        surely = thing in code.present and type.of.end - 1 <= code.rules.movable
        movable = binary("<u", plus(thing, -THING - 1), const(code.rules.movable))
        with code.when(ONE if surely else movable):
            act(thing)

    if things.type.item:
        lists.each_at(code, values.value(code, things), checked)
    else:
        checked(values.kept(code, things))


def _zone(code: Code, expr: tree.Expr) -> ir.Expr:
    return code.needed(values.value(code, expr), "A zone is needed here, and this is `none`.")


def _is_named(things: tree.Expr) -> bool:
    """Whether these are things by who they are, and not by where they lie."""
    if isinstance(things, tree.ReadField):
        return things.field.automatic
    is_kind = isinstance(things, tree.Builtin) and things.op == "every"
    return is_kind or isinstance(things, tree.Constant)


def _put(code: Code, expr: tree.Builtin) -> None:
    things, target = expr.arguments
    zone, kind = _zone(code, target), (things.type.item or things.type).of
    declared = isinstance(target, tree.ReadVariable | tree.ReadField) and cells.cell_of(target).zone
    anything = thing_of(code.rules.root)

    def fits(thing: ir.Expr) -> None:
        held = [zone.cell.type.of for zone in code.rules.zones]
        first = code.memory.table("first held", lambda: [0, *(THING + k.first for k in held)])
        sizes = code.memory.table("most held", lambda: [0, *(k.size for k in held)])
        inside = binary("<u", binary("-", thing, entry(first, zone)), entry(sizes, zone))
        wrong = binary("&", binary("!=", thing, ZERO), negation(inside))
        code.fault_if(wrong, "This zone cannot hold {value}.", thing, anything)

    def put(thing: ir.Expr) -> None:
        if code.links.is_companion and _is_named(things):
            code.kernel("pick_out", thing)
        code.kernel("put", thing, zone, const(expr.op == "put under"))
        messages.trace(code, [(thing, anything), " goes to ", (zone, target.type)])

    found = code.values[things] = values.kept(code, things)
    if not (declared and kind.is_a(target.type.of)):
        if things.type.item:
            lists.each_at(code, found, fits)
        else:
            fits(found)
    _each_thing(code, things, put)
    del code.values[things]
    changed(code, "zones")


def _remove(code: Code, expr: tree.Builtin) -> None:
    def remove(thing: ir.Expr) -> None:
        code.kernel("put", thing, ZERO, ZERO)
        messages.trace(code, [(thing, thing_of(code.rules.root)), " leaves play"])

    _each_thing(code, expr.arguments[0], remove)
    changed(code, "zones")


def _shuffle(code: Code, expr: tree.Builtin) -> None:
    zone = _zone(code, expr.arguments[0])
    code.kernel("shuffle", zone)
    code.increase(at.FUEL, binary("*", entry(code.links.count, zone), const(-SHUFFLE_STEPS)))
    code.charge(1)
    messages.trace(code, [(zone, Type("zone", code.rules.root)), " is shuffled"])
    changed(code, "zones")


def _reveal(code: Code, expr: tree.Builtin) -> None:
    things, *audience = expr.arguments
    seats = code.keep(values.audience(code, audience[0] if audience else None))

    def reveal(thing: ir.Expr) -> None:
        code.kernel("reveal", thing, seats)
        messages.trace(code, [(thing, thing_of(code.rules.root)), " is shown"])

    def recognise(thing: ir.Expr) -> None:
        code.kernel("recognise", thing, seats)

    code.values[things] = values.kept(code, things)
    if code.links.hides_copies:
        _each_thing(code, things, recognise)
    _each_thing(code, things, reveal)
    del code.values[things]


def _reveal_value(code: Code, expr: tree.Builtin) -> None:
    """`secrets.noting` has done all, if it is a secret."""
    for argument in expr.arguments:
        values.value(code, argument)


def _tell(code: Code, expr: tree.Builtin) -> None:
    players, things, matching = expr.arguments
    drawn = [each for each in (players, things) if has_chance(each) and each not in code.values]
    code.values.update({each: values.kept(code, each) for each in drawn})
    with code.when(secrets.TRACKED if code.links.hinted else ZERO), code.freeing():
        seats = code.keep(values.seats(code, players))
        code.kernel("tell", values.kept(code, things), values.kept(code, matching), seats)
    for each in drawn:
        del code.values[each]


def reset_limits(code: Code, thing: ir.Expr) -> None:
    for once in code.rules.onces:
        if once.this:
            kind, start = once.this.type.of, code.memory.marks[once]
            with code.when(values.is_of_kind(thing, kind)):
                code.store(plus(thing, start - THING - kind.first), ZERO)


def _reset_limits(code: Code, expr: tree.Builtin) -> None:
    things = expr.arguments[0]
    if things.type.item:
        lists.each(code, things, lambda thing: reset_limits(code, thing))
    else:
        reset_limits(code, values.kept(code, things))
    changed(code, "onces")


def _finish(code: Code, expr: tree.Builtin) -> None:
    winners, drawn, reason = expr.arguments
    arguments = values.seats(code, winners), values.value(code, drawn), values.kept(code, reason)
    messages.trace(code, ["the game ends: ", (arguments[2], TEXT)])
    twins.reset(code)
    code.kernel("finish", *arguments)


def _refuse(code: Code, expr: tree.Builtin) -> None:
    code.fault_if(ONE, "{value}", values.value(code, expr.arguments[0]), TEXT, "refusal")


def start_values(code: Code, carried: Collection[Cell]) -> None:
    """Sets the variables whose first value is not a constant, but for those `carried`."""
    for variable in code.rules.variables:
        if variable.formula and variable not in carried:
            _start(code, variable, None, variable.formula)
    for thing in code.rules.things:
        for field, formula in thing.formulas.items():
            if field.changeable and field not in carried:
                seat = thing.index - code.rules.player.first
                playing = binary(">", values.player_count(code), const(seat))
                with code.when(playing if thing.kind is code.rules.player else ONE), code.freeing():
                    _start(code, field, const(THING + thing.index), formula)


def _start(code: Code, cell: Cell, thing: ir.Expr | None, formula: Formula) -> None:
    code.span = formula.span
    write(code, cell, thing, code.keep(cells.work_out(code, formula, thing, "setup")))


VERBS: dict[str, Callable[[Code, tree.Builtin], object]] = {
    "create": lambda code, expr: pools.create(code, expr),
    "put": _put,
    "put under": _put,
    "remove": _remove,
    "shuffle": _shuffle,
    "reveal": _reveal,
    "reveal value": _reveal_value,
    "tell": _tell,
    "do": lambda code, expr: effects.do(code, expr.arguments[0]),
    "reset limits": _reset_limits,
    "finish": _finish,
    "refuse": _refuse,
}
