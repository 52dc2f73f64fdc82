"""Visits every node of a typed rule."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any, get_args

from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Cell, Formula, Local, Reaction
from rulesdsl.language.model.tree import Expr, Hole, ReadLocal, Stmt

_LEAVES = ("span", "type", "op", "routine", "local", "variable", "field", "lasting", "where")
_PARTS: dict[type, tuple[str, ...]] = {
    node: tuple(f.name for f in fields(node) if f.name not in _LEAVES)[::-1]
    for node in (*get_args(Expr), *get_args(Stmt))
}


def walk(root: object) -> Iterator[Expr | Stmt]:
    """The expressions and statements in a node or a list, outermost first, but not in callees."""
    pending: list[Any] = [root]
    while pending:
        node = pending.pop()
        sort = type(node)
        if sort in _PARTS:
            yield node
            for name in _PARTS[sort]:
                pending.append(getattr(node, name))
        elif sort is list:
            pending += node[::-1]
        elif sort is Hole:
            pending.append(node.value)
        elif sort is Reaction:
            pending += [node.rule.body, node.condition]


def own_values(statement: Stmt) -> list[Expr]:
    """Those that stand in the statement itself, and not in a text or a block of it."""
    parts = (getattr(statement, name) for name in reversed(_PARTS[type(statement)]))
    return [part for part in parts if isinstance(part, Expr)]


def locals_read(nodes: Iterable[Expr | Stmt]) -> set[Local]:
    """The local names that these very nodes read. For their parts too, `walk` them first."""
    return {node.local for node in nodes if isinstance(node, ReadLocal)}


def all_rules(rules: Rules, *, constants: bool = True) -> list[object]:
    """All that a game's files say outside scenarios, for `walk`.

    Without `constants`, a field's formula is left out where its value is known beforehand.
    """
    kinds = rules.kinds.values()
    cells: list[Cell] = [*rules.variables, *(f for kind in kinds for f in kind.fields.values())]
    formulas: list[Formula | None] = [f for thing in rules.things for f in thing.formulas.values()]
    formulas += [variable.formula for variable in rules.variables]
    formulas += [cell.zone.seen_by for cell in cells if cell.zone]
    formulas += [cell.seen_by for cell in cells]
    formulas += [end for c in cells if c.bounds for end in (c.bounds.low, c.bounds.high)]
    formulas += [kind.switched_off for kind in kinds]
    if constants:
        formulas += [formula for made in rules.definitions for formula in made.given.values()]
        formulas += [formula for kind in kinds for formula in kind.defaults.values()]
    return [
        [routine.body for routine in rules.routines],
        [r for routine in rules.routines for r in routine.reactions if not r.lasting],
        rules.watchers,
        [made.effect.body for made in rules.definitions if made.effect],
        [formula.value for formula in dict.fromkeys(formulas) if formula],
        [invariant.condition for invariant in rules.invariants],
        [rules.series.end] if rules.series else [],
    ]
