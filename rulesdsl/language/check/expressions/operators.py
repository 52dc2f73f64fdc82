"""The types that the signs take and give."""

from __future__ import annotations

from functools import reduce

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.expressions import convert as c
from rulesdsl.language.check.expressions.constants import builtin
from rulesdsl.language.model.tree import Expr
from rulesdsl.language.model.types import FLAG, NUMBER, Type, item_type, list_of


def _as(type: Type, *values: Expr) -> list[Expr] | None:
    found = [converted[0] for value in values if (converted := c.convert(value, type))]
    return found if len(found) == len(values) else None


def joined(span: Span, values: list[Expr]) -> Expr | None:
    """One list of all the values; those that are lists or zones give their items."""
    type: Type | None = item_type(values[0].type)
    for value in values[1:]:
        type = type and c.common_type(type, item_type(value.type))
    if type is None or type.shape == "none":
        return None
    parts = [c.as_list(value) or (_as(type, value) or [value])[0] for value in values]
    if any(item_type(part.type).shape != type.shape for part in parts):
        return None
    return builtin(span, list_of(type), "list", *parts)


def summed(span: Span, type: Type, values: list[Expr]) -> Expr | None:
    bags = _as(type, *values)
    return reduce(lambda a, b: builtin(span, type, "bag+", a, b), bags) if bags else None


def combine(span: Span, op: str, a: Expr, b: Expr) -> Expr | None:
    """`a op b`, if the types allow it."""
    shapes = a.type.shape, b.type.shape
    if op in ("==", "!="):
        same = c.equality(span, a, b)
        return same if op == "==" or same is None else builtin(span, FLAG, "not", same)
    if op in ("and", "or"):
        if shapes == ("flag", "flag"):
            return builtin(span, FLAG, op, a, b)
        bags = item_type(a.type).shape == item_type(b.type).shape == "bag"
        return joined(span, [a, b]) if bags and op == "or" else None
    if shapes == ("number", "number"):
        return builtin(span, FLAG if op[0] in "<>" else NUMBER, op, a, b)
    if op == "*" and set(shapes) == {"bag", "number"}:
        bag, factor = (a, b) if shapes[0] == "bag" else (b, a)
        return builtin(span, bag.type, "bag*", bag, factor)
    if op in ("+", "-") and shapes[0] == "bag":
        both = _as(a.type, a, b)
        return builtin(span, a.type, f"bag{op}", *both) if both else None
    return None


def updated(span: Span, op: str, old: Expr, change: Expr) -> Expr | None:
    """The new value that `+=` or `-=` gives."""
    if old.type.shape != "list":
        return combine(span, op[0], old, change)
    return joined(span, [old, change]) if op == "+=" else without(span, old, change)


def without(span: Span, items: Expr, others: Expr) -> Expr | None:
    """A list with a value, or those of another list, left out."""
    item = items.type.element
    if item.shape == "bag" or others.type.shape == "none":
        return None
    if not c.can_be_equal(item, item_type(others.type)):
        return None
    left_out = c.with_copies(others) or c.as_list(others) or others
    return builtin(span, items.type, "without", items, left_out)
