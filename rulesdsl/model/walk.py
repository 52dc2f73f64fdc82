"""Visits every node of a typed rule."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields
from functools import cache

from rulesdsl.model.symbols import Reaction
from rulesdsl.model.tree import Expr, Hole, Stmt


@cache
def _parts(node_class: type[Expr | Stmt | Hole]) -> tuple[str, ...]:
    return tuple(f.name for f in fields(node_class) if f.name not in ("span", "type"))[::-1]


def walk(root: object) -> Iterator[Expr | Stmt]:
    """The expressions and statements in a node or a list, outermost first. Calls are not entered."""
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending.extend(reversed(node))
        elif isinstance(node, Reaction):
            pending += [node.rule.body, node.condition]
        elif isinstance(node, Expr | Stmt | Hole):
            if not isinstance(node, Hole):
                yield node
            pending.extend(getattr(node, name) for name in _parts(type(node)))
