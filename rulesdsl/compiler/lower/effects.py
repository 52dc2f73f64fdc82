"""Lowers `do` and `can do`: one function for each effect, and one that picks among them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import groupby

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower import lookahead, messages, statements, twins, values
from rulesdsl.compiler.lower.builder import Built, Code, Frame, Unit, entry
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Definition, Kind, Rule
from rulesdsl.language.model.types import thing_of


def _begin(code: Code, rule: Rule) -> None:
    assert rule.this
    code.values[rule.this] = code.parameters[0]
    code.present.add(code.parameters[0])
    code.named(rule.name)


def _effect(made: Definition, rule: Rule, code: Code) -> None:
    _begin(code, rule)
    messages.trace(code, [(code.parameters[0], thing_of(code.rules.root)), " takes effect"])
    with (
        twins.rule_of(code, made, code.parameters[0]),
        code.freeing(),
        code.block() as end,
        code.in_frame(Frame(rule.name, end, end)),
    ):
        statements.block(code, rule.body)


def _look_ahead(made: Definition, rule: Rule, code: Code) -> None:
    _begin(code, rule)
    with twins.rule_of(code, made, code.parameters[0]):
        code.add(ir.Return(lookahead.possible(code, rule.body)))


def _dispatch(code: Code, kind: Kind, *, trying: bool) -> Built:
    unit = code.unit

    def wanted(rule: Rule | None) -> Rule | None:
        return rule if rule and (not trying or lookahead.can_fail(unit, rule.body)) else None

    def make(inner: Code) -> None:
        def case(rule: Rule | None, made: Definition) -> None:
            if rule is None:
                inner.add(ir.Return(ONE))
                return
            lower = partial(_look_ahead if trying else _effect, made, rule)
            built = unit.function((rule, trying), 1, rule.span, lower)
            inner.add(ir.Return(inner.call(built, inner.parameters)))

        runs = groupby(unit.rules.things_of(kind), lambda thing: wanted(thing.definition.effect))
        cases: list[tuple[int, Callable[[], None]]]
        firsts = ((rule, next(run)) for rule, run in runs)
        cases = [(THING + t.index, partial(case, rule, t.definition)) for rule, t in firsts]
        inner.switch(inner.parameters[0], cases)

    return unit.function(("effects", kind, trying), 1, code.span, make)


def _call(code: Code, thing: tree.Expr, *, trying: bool) -> ir.Expr:
    found = code.needed(values.value(code, thing), "There is nothing to do: this is `none`.")
    return code.call(_dispatch(code, thing.type.of, trying=trying), [found])


def do(code: Code, thing: tree.Expr) -> None:
    _call(code, thing, trying=False)


def can_fail(unit: Unit, kind: Kind) -> bool:
    def work_out() -> bool:
        rules = {thing.definition.effect: None for thing in unit.rules.things_of(kind)}
        return any(rule and lookahead.can_fail(unit, rule.body) for rule in rules)

    return unit.may_fail(kind, work_out)


def can_do(code: Code, thing: tree.Expr) -> ir.Expr:
    return _call(code, thing, trying=True)


def has_effect(code: Code, thing: tree.Expr) -> ir.Expr:
    table = code.memory.by_thing("has effect", lambda t: int(t.definition.effect is not None))
    return entry(table, values.value(code, thing))
