"""Recognises what an author wrote in the typed rules that the checker made of it."""

from __future__ import annotations

from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Kind, Local, Routine
from rulesdsl.language.model.walk import walk


def bare(expr: tree.Expr) -> tree.Expr:
    """The expression without the conversions that the checker put round it."""
    match expr:
        case tree.Builtin(op="items" | "cast" | "total" | "list" | "original", arguments=[inner]):
            return bare(inner)
        case tree.Over(op="where", source=tree.Builtin(op="list", arguments=[inner])):
            return bare(inner) if expr.value.span == inner.span else expr
        case tree.Over(op="each") if is_local(expr.value, expr.local):
            return bare(expr.source)
    return expr


def is_op(expr: tree.Expr, op: str) -> bool:
    return isinstance(expr, tree.Builtin) and expr.op == op


def is_local(expr: tree.Expr, local: Local) -> bool:
    return isinstance(read := bare(expr), tree.ReadLocal) and read.local is local


def uses(node: object, local: Local) -> int:
    """How often a rule, or a part of one, reads the local."""
    return sum(isinstance(inner, tree.ReadLocal) and inner.local is local for inner in walk(node))


def conjuncts(condition: tree.Expr | None) -> list[tree.Expr]:
    if isinstance(condition, tree.Builtin) and condition.op == "and":
        return [test for part in condition.arguments for test in conjuncts(part)]
    return [condition] if condition else []


def kind_tested(test: tree.Expr, local: Local) -> Kind | None:
    """The kind, if all that `test` asks is whether the local is of that kind."""
    match test:
        case tree.Builtin(op="in", arguments=[item, tree.Builtin(op="every") as kind]):
            return kind.type.element.of if is_local(item, local) else None
    return None


def is_count(routine: Routine, depth: int = 3) -> bool:
    """Whether a query only counts things, and so is `the number of …`."""
    match routine.body:
        case [tree.Answer(value=value)] if depth:
            while isinstance(value, tree.Builtin) and value.op == "sum":
                items = value.arguments[0]
                value = items.value if isinstance(items, tree.Over) else items
            if isinstance(value, tree.Call):
                return is_count(value.routine, depth - 1)
            return is_op(value, "count") or is_op(value, "at")
    return False
