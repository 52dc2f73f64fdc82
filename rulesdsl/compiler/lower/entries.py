"""The functions through which the kernel and the engine enter a game's rules."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load, negation
from rulesdsl.compiler.kernel.layout import BETWEEN, NEXT_GAME, THING, Channel
from rulesdsl.compiler.lower import cells, changes, messages, routines, series, statements, values
from rulesdsl.compiler.lower.builder import Code, Frame, Unit, plus
from rulesdsl.compiler.lower.program import SETUP_ONLY, WHOLE_GAME
from rulesdsl.language.model import tree
from rulesdsl.language.model.rules import Series
from rulesdsl.language.model.scenario import Expect, Run, Script, Step
from rulesdsl.language.model.symbols import Cell, Field, Routine

Entries = dict[Step | Cell | Routine, int]
Case = tuple[int, Callable[[], None]]
Lower = Callable[[Code], None]
EXPORTS = ["evaluate", "viewers", "score", "outlook", "is_active", "show_table", "check_invariants"]
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "same", "in", "covers")


def define_entries(unit: Unit, *, scenarios: bool) -> Entries:
    rules = unit.rules
    entries = Entries()
    runs: list[Lower] = [partial(_game, whole=True), partial(_game, whole=False)]
    assert (WHOLE_GAME, SETUP_ONLY) == (0, 1)
    if rules.series:
        assert len(runs) == NEXT_GAME
        runs.append(partial(_next_game, rules.series))
    evaluations: list[Lower] = []

    def add(key: Step | Cell | Routine, to: list[Lower], lower: Lower) -> None:
        entries[key] = len(to)
        to.append(lower)

    for field in dict.fromkeys(
        f for thing in rules.things for f in thing.formulas if not f.changeable
    ):
        add(field, evaluations, partial(_field, field))
    for routine in rules.routines:
        slots = routine.parameters
        if (
            routine.sort == "query"
            and len(slots) <= 1
            and not any(s.type.is_collection for s in slots)
        ):
            add(routine, evaluations, partial(_query, routine))
    for scenario in rules.scenarios if scenarios else ():
        name = f'scenario "{scenario.name}"'
        for step in scenario.steps:
            if isinstance(step, Run):
                add(step, runs, partial(_step, name, step))
            elif isinstance(step, Expect):
                add(step, evaluations, partial(_expect, name, step))
            elif isinstance(step, Script) and step.zone:
                add(step, evaluations, partial(_give, step.zone))

    unit.function("run", 1, rules.span, partial(_choose, runs))
    unit.function("evaluate", 2, rules.span, partial(_choose, evaluations))
    unit.function("viewers", 1, rules.span, _viewers)
    unit.function("check_invariants", 0, rules.span, _invariants)
    unit.function("is_active", 1, rules.span, _is_active)
    for name, words in (
        ("score", "score of"),
        ("outlook", "outlook of"),
        ("show_table", "show the table to"),
    ):
        unit.function(name, 1, rules.span, partial(_for_seat, rules.standard[words]))
    return entries


def _choose(bodies: list[Lower], code: Code) -> None:
    number, *arguments = code.parameters

    def case(lower: Lower) -> None:
        built = code.unit.function(lower, len(arguments), code.span, lower)
        code.add(ir.Return(code.call(built, arguments)))

    code.switch(number, [(index, partial(case, lower)) for index, lower in enumerate(bodies)])


def _next_game(declared: Series, code: Code) -> None:
    series.between_games(code, declared)
    _game(code, whole=True, carried=frozenset(series.carried_cells(code.rules)))


def _game(code: Code, *, whole: bool, carried: frozenset[Cell] = frozenset()) -> None:
    def start(inner: Code) -> None:
        inner.named("setup")
        with inner.freeing():
            changes.start_values(inner, carried)

    code.call(code.unit.function(("start", carried), 0, code.span, start), [])
    code.call(routines.function(code.unit, code.rules.standard["setup"]), [])
    if whole:
        play = code.rules.standard["play"]
        code.call(routines.function(code.unit, play), [])
        code.span = play.reactions[-1].rule.span if play.reactions else code.rules.span
        code.named("on play")
        code.fault_if(ONE, "The rules have run out, but nothing has ended the game.")


def _step(name: str, step: Run, code: Code) -> None:
    with code.freeing(), code.block() as end, code.in_frame(Frame(name, end, end)):
        statements.block(code, step.body)


def _give(expr: tree.Expr, code: Code) -> None:
    code.add(ir.Return(values.value(code, expr)))


def _expect(name: str, step: Expect, code: Code) -> None:
    code.named(name)
    code.span, compared = step.span, step.condition
    if isinstance(compared, tree.Builtin) and compared.op == "not":
        compared = compared.arguments[0]
    if isinstance(compared, tree.Builtin) and compared.op in _COMPARISONS:
        left, right = (tree.Hole(side) for side in compared.arguments)
        template: tree.Template = ["the left side is ", left, ", and the right side is ", right]
        messages.emit(code, Channel.SHOWN, messages.text_site(code, template), template)
    _give(step.condition, code)


def _field(field: Field, code: Code) -> None:
    code.add(
        ir.Return(cells.field(code, field, code.parameters[0], code.rules.things_of(field.owner)))
    )


def _query(routine: Routine, code: Code) -> None:
    arguments = code.parameters[: len(routine.parameters)]
    code.add(ir.Return(code.call(routines.function(code.unit, routine), arguments)))


def _is_active(code: Code) -> None:
    code.add(ir.Return(cells.is_active(code, code.parameters[0], code.rules.things)))


def _for_seat(routine: Routine, code: Code) -> None:
    player = plus(code.parameters[0], code.links.first_player)
    code.add(ir.Return(code.call(routines.function(code.unit, routine), [player])))


def _viewers(code: Code) -> None:
    zone = code.parameters[0]

    def case(cell: Cell) -> None:
        assert cell.zone
        seen_by = cell.zone.seen_by
        if seen_by is None:
            code.add(ir.Return(values.EVERYONE))
            return
        code.span = seen_by.span
        code.named(f"zone {cell.name}")
        if seen_by.this and isinstance(cell, Field):
            code.values[seen_by.this] = code.local(
                plus(zone, THING + cell.owner.first - cell.zone.first)
            )
        code.add(ir.Return(values.seats(code, seen_by.value)))

    with code.when(binary("==", zone, ZERO)):
        code.add(ir.Return(values.EVERYONE))
    firsts = [z for z in code.rules.zones if z.cell.zone and z.number == z.cell.zone.first]
    code.switch(zone, [(z.number, partial(case, z.cell)) for z in firsts])


def _invariants(code: Code) -> None:
    """They speak of a game under way: its ending, and the rules that follow, may break them."""
    if code.rules.series:
        with code.when(load(const(BETWEEN))):
            code.add(ir.Return(ZERO))
    for invariant in code.rules.invariants:
        code.span = invariant.span
        code.named(f'invariant "{invariant.name}"')
        broken = negation(values.value(code, invariant.condition))
        code.fault_if(broken, invariant.name, role="invariant")
