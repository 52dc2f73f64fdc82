"""Reads variables and fields: from the state, from a table of constants, or by their formulas."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from itertools import groupby

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ZERO, binary, const, load
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower import twins, values
from rulesdsl.compiler.lower.builder import Code, entry, plus
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Cell, Field, Formula, Thing, Value
from rulesdsl.language.model.wording import PRINTED
from rulesdsl.language.wording.wording import Wording

Read = tree.ReadVariable | tree.ReadField


def cell_of(expr: Read) -> Cell:
    return expr.variable if isinstance(expr, tree.ReadVariable) else expr.field


def is_stored_list(expr: Read) -> bool:
    """Whether this is a list in the state, which can change while its address is held."""
    return expr.type.shape == "list" and cell_of(expr).changeable


def holder(code: Code, expr: Read) -> ir.Expr | None:
    if isinstance(expr, tree.ReadVariable):
        return None
    message = f"This reads `{expr.field.name}` of `none`: there is no such thing."
    return code.needed(values.value(code, expr.target), message)


def address(code: Code, cell: Cell, thing: ir.Expr | None) -> tuple[ir.Expr, int]:
    """Where a stored cell lies, as an address and an offset."""
    place = code.memory.storage[cell]
    if thing is None or not isinstance(cell, Field):
        return twins.meant(code, cell, lambda meant: code.memory.storage[meant].address), 0
    if cell.type.is_collection or place.address < cell.owner.first:
        row = binary("*", plus(thing, -THING - cell.owner.first), const(place.words))
        return plus(row, place.address), 0
    return thing, place.address - cell.owner.first


def stored(code: Code, cell: Cell, thing: ir.Expr | None) -> ir.Expr:
    code.unit.reads.add(cell)
    where = address(code, cell, thing)
    return where[0] if cell.type.is_collection else load(*where)


def read(code: Code, expr: Read) -> ir.Expr:
    thing = holder(code, expr)
    if isinstance(expr, tree.ReadField):
        assert thing is not None
        kind = expr.target.type.of
        return field(code, expr.field, thing, code.rules.things_of(kind))
    variable = expr.variable
    if variable.zone:
        return twins.meant(code, variable, lambda meant: meant.zone.first if meant.zone else 0)
    return stored(code, variable, None)


def field(code: Code, field: Field, thing: ir.Expr, among: list[Thing]) -> ir.Expr:
    """A field of a thing that is one of `among`."""
    if field.zone:
        zone = code.keep(plus(thing, field.zone.first - THING - field.owner.first))
        code.present.add(zone)
        return zone
    if field.changeable:
        return stored(code, field, thing)
    if field is code.rules.player.fields["seat"]:
        return plus(thing, 1 - code.links.first_player)
    if isinstance(thing, ir.Const):
        among = [code.rules.things[thing.value - THING - 1]] if thing.value > THING else []
    runs = code.unit.remembered(
        ("runs", field, *among[:1], len(among)),
        lambda: [list(run) for _, run in groupby(among, partial(_source, code, field))],
    )
    if len(runs) <= 1:
        return _of_run(code, field, thing, runs[0]) if runs else ZERO

    def dispatch(inner: Code) -> None:
        def case(run: list[Thing]) -> Callable[[], None]:
            return lambda: inner.add(ir.Return(_of_run(inner, field, inner.parameters[0], run)))

        inner.switch(inner.parameters[0], [(THING + run[0].index, case(run)) for run in runs])

    built = code.unit.function((field, among[0], among[-1]), 1, field.span, dispatch)
    return code.call(built, [thing], allocates=field.type.is_collection)


def _parent(code: Code, field: Field, thing: Thing) -> Thing | None:
    """For `active`, the thing that must be active too."""
    parent = thing.definition.parent
    return parent.things[0] if parent and field is code.rules.root.fields["active"] else None


def _source(code: Code, field: Field, thing: Thing) -> Hashable:
    """Things with the same source have their value worked out by the same code."""
    return thing.formulas.get(field), _parent(code, field, thing)


def _constant(code: Code, field: Field, thing: Thing) -> Value:
    if field.name == PRINTED:
        return code.unit.remembered("wording", partial(Wording, code.rules)).face(thing).line
    return thing.values.get(field)


def _of_run(code: Code, field: Field, thing: ir.Expr, run: list[Thing]) -> ir.Expr:
    def own() -> ir.Expr:
        if formula := run[0].formulas.get(field):
            return work_out(code, formula, thing, f"`{field.name}`")
        memory, value = code.memory, partial(_constant, code, field)
        key = "alike", field, run[0], len(run)
        if code.unit.remembered(key, lambda: len(set(map(value, run))) == 1):
            return const(memory.encode(value(run[0]), field.type))
        owners = code.rules.things_of(field.owner)
        table = memory.table(field, lambda: [memory.encode(value(t), field.type) for t in owners])
        return entry(table - field.owner.first, thing)

    if parent := _parent(code, field, run[0]):
        return values.either(
            code, is_active(code, const(THING + parent.index), [parent]), own, lambda: ZERO
        )
    return own()


def is_active(code: Code, thing: ir.Expr, among: list[Thing]) -> ir.Expr:
    return field(code, code.rules.root.fields["active"], thing, among)


def work_out(code: Code, formula: Formula, thing: ir.Expr | None, rule: str) -> ir.Expr:
    if isinstance(formula.value, tree.Constant):
        return values.value(code, formula.value)

    def make(inner: Code) -> None:
        inner.named(rule)
        if formula.this:
            inner.values[formula.this] = inner.parameters[0]
            inner.present.add(inner.parameters[0])
        inner.add(ir.Return(values.value(inner, formula.value)))

    built = code.unit.function(formula, 1, formula.span, make)
    return code.call(built, [thing or ZERO], allocates=formula.value.type.is_collection)
