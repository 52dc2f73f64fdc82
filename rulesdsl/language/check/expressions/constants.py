"""Works out the expressions whose value is known before the game begins."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.environment import mistake
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Bag, Field, Kind, Local, Thing, Value
from rulesdsl.language.model.types import LARGEST, Type

LONGEST_RANGE = 1000
STEP = 5
"""The cost of an operation, where an item of a list costs 1."""


class NotConstant(Exception):
    pass


class Facts(Protocol):
    """Each method raises NotConstant for what depends on the game's state."""

    def field(self, thing: Thing, field: Field) -> Value: ...
    def seat(self, number: Value) -> Thing: ...
    def every(self, kind: Kind) -> tuple[Thing, ...]: ...

    def spend(self, cost: int, span: Span) -> None: ...


def _bag(counts: Iterable[tuple[Thing, int]]) -> Bag:
    total: Counter[Thing] = Counter()
    for thing, count in counts:
        if thing is None or count < 0:
            raise NotConstant
        total[thing] += count
    return Bag(tuple((thing, count) for thing, count in total.items() if count))


def _divide(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _range(low: int, high: int) -> tuple[int, ...]:
    if high - low > LONGEST_RANGE:
        raise NotConstant
    return tuple(range(low, high + 1))


def _join(*parts: Value) -> tuple[Value, ...]:
    return tuple(item for part in parts for item in (part if isinstance(part, tuple) else [part]))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda a, b: a - b * _divide(a, b),
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": operator.and_,
    "or": operator.or_,
    "not": operator.not_,
    "in": lambda item, items: item in items,
    "range": _range,
    "list": _join,
    "bag": lambda count, thing: _bag([(thing, count)]),
    "bag+": lambda a, b: _bag(a.counts + b.counts),
}


def _cell(type: Type, _: Value, column: int, row: int) -> Value:
    return type.of.grid.cells.get((column, row)) if type.of.grid else None


def _shifted(type: Type, cell: Thing | None, across: int, up: int) -> Value:
    column, row = (cell and cell.values[type.of.fields[name]] for name in ("column", "row"))
    if not (isinstance(column, int) and isinstance(row, int)):
        raise NotConstant
    return _cell(type, None, column + across, row + up)


def _end(index: int) -> Callable[..., Value]:
    def end(_: Type, items: tuple[Value, ...]) -> Value:
        if not items:
            raise NotConstant
        return items[index]

    return end


# With these, the ends of links can be worked out.
_WHILE_SETTING_UP: dict[str, Callable[..., Value]] = {
    "cell": _cell,
    "shifted": _shifted,
    "first": _end(0),
    "last": _end(-1),
    "count": lambda _, items: len(items),
    "any": lambda _, items: bool(items),
}


def _apply(span: Span, op: str, values: list[Value]) -> Value:
    if op not in _OPERATIONS:
        raise NotConstant
    if op in ("/", "%") and values[1] == 0:
        raise mistake("division-by-zero", span, "This divides by zero.")
    result: Value = _OPERATIONS[op](*values)
    numbers = [count for _, count in result.counts] if isinstance(result, Bag) else [result]
    if any(isinstance(number, int) and abs(number) > LARGEST for number in numbers):
        raise mistake("out-of-range", span, f"This comes to more than {LARGEST:,}.")
    return result


def builtin(span: Span, type: Type, op: str, *arguments: tree.Expr) -> tree.Expr:
    """An operation, worked out at once if its arguments are constants."""
    values = [argument.value for argument in arguments if isinstance(argument, tree.Constant)]
    if len(values) == len(arguments) and op != "range":
        try:
            return tree.Constant(span, type, _apply(span, op, values))
        except NotConstant:
            pass
    return tree.Builtin(span, type, op, list(arguments))


def evaluate(expr: tree.Expr, facts: Facts, known: dict[Local, Value]) -> Value:
    value = expr.value if isinstance(expr, tree.Constant) else _work_out(expr, facts, known)
    facts.spend(STEP + _size(value, expr.type), expr.span)
    return value


def _size(value: Value, type: Type) -> int:
    if isinstance(value, tuple):
        return len(value) * (1 + _size(None, type.element))
    return type.of.size if type.shape == "bag" else 0


def _work_out(expr: tree.Expr, facts: Facts, known: dict[Local, Value]) -> Value:
    match expr:
        case tree.ReadLocal() if expr.local in known:
            return known[expr.local]
        case tree.ReadField():
            target = evaluate(expr.target, facts, known)
            if isinstance(target, Thing) and target.kind.is_a(expr.field.owner):
                return facts.field(target, expr.field)
        case tree.Conditional():
            holds = evaluate(expr.condition, facts, known)
            return evaluate(expr.then if holds else expr.otherwise, facts, known)
        case tree.Builtin(op="every"):
            return facts.every(expr.type.element.of)
        case tree.Builtin(op="seat"):
            return facts.seat(evaluate(expr.arguments[0], facts, known))
        case tree.Builtin(op=op) if op in _WHILE_SETTING_UP:
            values = [evaluate(argument, facts, known) for argument in expr.arguments]
            return _WHILE_SETTING_UP[op](expr.type, *values)
        case tree.Builtin(op="and" | "or", arguments=[left, right]):
            first = evaluate(left, facts, known)
            return first if first == (expr.op == "or") else evaluate(right, facts, known)
        case tree.Builtin() if expr.op in _OPERATIONS:
            return _apply(expr.span, expr.op, [evaluate(a, facts, known) for a in expr.arguments])
        case tree.Over(op="where" | "each"):
            items = evaluate(expr.source, facts, known)
            assert isinstance(items, tuple)
            values = [evaluate(expr.value, facts, {**known, expr.local: i}) for i in items]
            if expr.op == "each":
                return _join(*values)
            return tuple(item for item, keep in zip(items, values, strict=True) if keep)
    raise NotConstant
