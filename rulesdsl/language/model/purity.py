"""Tells rules that only look at the game from rules that change it."""

from __future__ import annotations

from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Local
from rulesdsl.language.model.walk import walk


def assigned_local(statement: tree.Assign) -> Local | None:
    target = statement.target
    holder = target.arguments[0] if isinstance(target, tree.Builtin) else target
    return holder.local if isinstance(holder, tree.ReadLocal) else None


def changes_nothing(root: object) -> bool:
    """Whether statements or expressions leave the game, and its chance, as they are."""
    for node in walk(root):
        match node:
            case tree.Perform() | tree.Question() | tree.Once() | tree.Until() | tree.AtOnce():
                return False
            case tree.Assign() if assigned_local(node) is None:
                return False
            case tree.Call() if node.routine.sort != "query":
                return False
            case tree.Builtin(op="roll" | "random"):
                return False
    return True
