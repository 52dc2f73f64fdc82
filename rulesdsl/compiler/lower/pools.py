"""Lowers `create`. Each sort of thing has spare copies, which exist only while in a zone."""

from __future__ import annotations

from functools import partial
from itertools import groupby

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, negation
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower import cells, changes, lists, secrets, values
from rulesdsl.compiler.lower.builder import Code, entry, plus, within
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Field, Kind
from rulesdsl.language.model.types import thing_of

NO_POOL = "{value} cannot be copied: neither it nor its kind has `made in play`."
USED_UP = (
    "There is no copy of {value} left to make: `made in play` allows no more at once. "
    "Raise that limit, or end this line with `if able`."
)


def has_spares(code: Code, kind: Kind) -> bool:
    return code.unit.remembered(
        ("has spares", kind), lambda: any(thing.pool for thing in code.rules.things_of(kind))
    )


def existing(code: Code, kind: Kind, consume: lists.Consumer) -> lists.Consumer:
    """Passes over the spare copies that have not been made."""
    if not has_spares(code, kind):
        return consume

    def if_made(thing: ir.Expr) -> None:
        with code.when(
            binary("|", negation(_pool(code, thing)), values.zone_of(code, thing, kind))
        ):
            consume(thing)

    return if_made


def _pool(code: Code, thing: ir.Expr) -> ir.Expr:
    """For a spare copy, the number of its pool; else 0."""
    numbers: dict[object, int] = {None: 0}
    table = code.memory.by_thing("pool", lambda t: numbers.setdefault(t.pool, len(numbers)))
    return entry(table, thing)


def _first_spare(code: Code, model: ir.Expr) -> ir.Expr:
    table = code.memory.by_thing("spares", lambda t: THING + t.spares[0].index if t.spares else 0)
    return entry(table, model)


def _find_free(kind: Kind, code: Code) -> None:
    """Gives a spare copy of its argument that is not in use, or 0 if the pool is used up."""
    model, most = code.parameters[0], code.memory.by_thing("pool size", lambda t: len(t.spares))
    spare, left = code.local(_first_spare(code, model)), code.local(entry(most, model))
    pool = code.local(_pool(code, spare))

    def count(thing: ir.Expr) -> None:
        with code.when(binary("==", _pool(code, thing), pool)):
            code.set(left, binary("-", left, binary("!=", values.zone_of(code, thing, kind), ZERO)))

    lists.each_index(code, const(kind.first), const(kind.end), kind.size, count)
    with code.when(binary("<=", left, ZERO)):
        code.add(ir.Return(ZERO))
    with code.loop(None) as free:
        code.leave_if(negation(values.zone_of(code, spare, kind)), free)
        code.set(spare, plus(spare, 1))
    code.add(ir.Return(spare))


def _free(code: Code, model: ir.Expr, kind: Kind) -> ir.Expr:
    family = kind.family
    built = code.unit.function(("free", family), 1, code.span, partial(_find_free, family))
    return code.call(built, [model])


def can_create(code: Code, expr: tree.Builtin) -> ir.Expr:
    model = values.kept(code, expr.arguments[0])
    return values.either(code, model, lambda: _free(code, model, expr.type.of), lambda: ONE)


def _start_field(code: Code, field: Field, thing: ir.Expr) -> None:
    memory, owners = code.memory, code.rules.things_of(field.owner)
    starts = memory.table(
        ("start", field), lambda: [memory.encode(t.values.get(field), field.type) for t in owners]
    )
    for formula, group in groupby(owners, lambda owner: owner.formulas.get(field)):
        ids = [THING + owner.index for owner in group]
        with code.when(within(thing, ids[0], ids[-1] + 1)), code.freeing():
            start = entry(starts - field.owner.first, thing)
            if formula:
                start = cells.work_out(code, formula, thing, f"`{field.name}`")
            changes.write(code, field, thing, code.keep(start))
    if field.seen_by:
        secrets.note_plain_value(code, field, thing)


def _start_afresh(kind: Kind, code: Code) -> None:
    """Gives a spare copy's variables their first values, and forgets its `once per` lines."""
    thing = code.parameters[0]
    code.present.add(thing)
    for owner in code.rules.kinds.values():
        for field in owner.fields.values() if owner.is_a(kind) or kind.is_a(owner) else ():
            if field.changeable:
                _start_field(code, field, thing)
    changes.reset_limits(code, thing)


def create(code: Code, expr: tree.Builtin) -> ir.Expr:
    model, kind = values.kept(code, expr.arguments[0]), expr.type.of
    made, anything = code.local(ZERO), thing_of(code.rules.root)
    with code.when(model):
        code.fault_if(negation(_first_spare(code, model)), NO_POOL, model, anything)
        code.set(made, _free(code, model, kind))
        code.fault_if(negation(made), USED_UP, model, anything)
        # All can tell which spare copy is taken, and so what it is a copy of.
        for thing in (model, made):
            code.kernel("reveal", thing, values.EVERYONE)
        afresh = code.unit.function(("afresh", kind), 1, code.span, partial(_start_afresh, kind))
        code.call(afresh, [made])
        copy = tree.Constant(expr.span, expr.type, None)
        code.values[copy] = made
        changes.VERBS["put"](
            code, tree.Builtin(expr.span, expr.type, "put", [copy, expr.arguments[1]])
        )
    return made
