"""Recognises what an author wrote in the typed rules that the checker made of it."""

from __future__ import annotations

from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Cell, Kind, Local, Routine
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


def connective(test: tree.Expr, denied: bool) -> str | None:
    match bare(test):
        case tree.Builtin(op="not", arguments=[inner]):
            return connective(inner, not denied)
        case tree.Builtin(op="and" | "or" as op):
            return "and" if (op == "and") != denied else "or"
    return None


def is_numbered(items: tree.Expr) -> bool:
    """Whether these are places of a map, in the order of the numbers that it gives them."""
    while isinstance(items := bare(items), tree.Over) and items.op == "where":
        items = items.source
    return is_op(items, "every") and items.type.element.of.links is not None


def is_ordered_zone(zone: tree.Expr) -> bool:
    match zone:
        case tree.ReadVariable(variable=Cell(zone=rules)) | tree.ReadField(field=Cell(zone=rules)):
            return rules is not None and rules.ordered
    return False


def is_selection(items: tree.Expr) -> bool:
    """`the red cards among the top 5` are not `the top 5 red cards`."""
    return is_op(items, "topmost") or (
        isinstance(items, tree.Over) and items.op in ("most", "least", "sorted")
    )


def is_statement(expr: tree.Expr) -> bool:
    return expr.type.shape == "flag" and not isinstance(expr, tree.Constant | tree.Conditional)
