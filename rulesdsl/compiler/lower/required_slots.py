"""Finds the slots that a verb or a query cannot do without.

Giving `none` for one is a fault in any case. Checking it at the call names the caller's line,
which is the one that an add-on's author can mend.
"""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.compiler.lower.builder import Unit
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Local, Routine
from rulesdsl.language.model.walk import locals_read

DEEPEST_LOOK = 4


def needed_slots(unit: Unit, routine: Routine, depth: int = 0) -> set[Local]:
    """Those whose fields the rule's first line always reads."""
    if routine not in unit.needs:
        unit.needs[routine] = set()
        if not any(reaction.timing in ("before", "instead") for reaction in routine.reactions):
            unit.needs[routine] = locals_read(
                expr
                for first in routine.body[:1]
                for start in _first_values(first)
                for expr in _needed(unit, start, depth)
            )
    return unit.needs[routine]


def _first_values(statement: tree.Stmt) -> list[tree.Expr]:
    match statement:
        case tree.Assign():
            return [statement.target, statement.value]
        case tree.Let(value=value) | tree.Answer(value=value) | tree.Perform(action=value):
            return [value]
        case tree.If(condition=value) | tree.Require(condition=value) | tree.For(source=value):
            return [value]
    return []


def _needed(unit: Unit, expr: tree.Expr, depth: int) -> Iterator[tree.Expr]:
    """The values that must not be `none` for an expression to be worked out."""
    parts: list[tree.Expr] = []
    match expr:
        case tree.ReadField():
            yield expr.target
            parts = [expr.target]
        case tree.Call() if depth < DEEPEST_LOOK:
            slots, parts = needed_slots(unit, expr.routine, depth + 1), expr.arguments
            pairs = zip(expr.routine.parameters, parts, strict=True)
            yield from (argument for slot, argument in pairs if slot in slots)
        case tree.Builtin():
            parts = expr.arguments[:1] if expr.op in ("and", "or") else expr.arguments
        case tree.Conditional(condition=first) | tree.Over(source=first):
            parts = [first]
    for part in parts:
        yield from _needed(unit, part, depth)
