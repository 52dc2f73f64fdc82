"""Tells rules that only look at the game from rules that change it."""

from __future__ import annotations

from rulesdsl.language.model import tree
from rulesdsl.language.model.builtins import BUILT_INS
from rulesdsl.language.model.symbols import Local
from rulesdsl.language.model.walk import walk


def assigned_local(statement: tree.Assign) -> Local | None:
    target = statement.target
    holder = target.arguments[0] if isinstance(target, tree.Builtin) else target
    return holder.local if isinstance(holder, tree.ReadLocal) else None


def changes_nothing(root: object) -> bool:
    """Whether statements or expressions leave the game, and its chance, as they are."""
    return not any(map(_changes, walk(root)))


def _changes(node: tree.Expr | tree.Stmt) -> bool:
    match node:
        case tree.Assign():
            return assigned_local(node) is None
        case tree.Call():
            return node.routine.sort != "query"
        case tree.Builtin():
            return BUILT_INS[node.op].effect != "none"
    return not isinstance(node, tree.Expr) and node.changes
