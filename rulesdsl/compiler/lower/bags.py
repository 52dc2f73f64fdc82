"""Lowers bags: one count for each thing of a family."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ZERO, binary, const, load, negation, select
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower import lists, values
from rulesdsl.compiler.lower.builder import Code, plus
from rulesdsl.language.model import tree
from rulesdsl.language.model.types import NUMBER, Type

NEGATIVE = "A bag cannot hold {value} of something."


def copy(code: Code, address: ir.Expr, type: Type) -> ir.Local:
    address, words = code.keep(address), const(type.of.size)
    target = code.allocate(words)
    code.add(ir.Copy(target, address, words))
    return target


def _counts(code: Code, type: Type) -> AbstractContextManager[ir.Expr]:
    return code.counting(ZERO, const(type.of.size), None)


def count_address(code: Code, bag: ir.Expr, thing: tree.Expr, type: Type) -> ir.Expr:
    counted = code.needed(values.value(code, thing), "A bag cannot count `none`.")
    return plus(bag, plus(counted, -THING - type.of.first))


def _of_one(code: Code, expr: tree.Builtin) -> ir.Expr:
    amount = values.kept(code, expr.arguments[0])
    code.fault_if(binary("<", amount, ZERO), NEGATIVE, amount, NUMBER)
    bag = copy(code, const(code.memory.zeros), expr.type)
    code.store(count_address(code, bag, expr.arguments[1], expr.type), amount)
    return bag


def _arithmetic(code: Code, expr: tree.Builtin) -> ir.Expr:
    a, b = (values.kept(code, argument) for argument in expr.arguments)
    result = code.allocate(const(expr.type.of.size))
    with _counts(code, expr.type) as index:
        op, other = ("*sat", b) if expr.op == "bag*" else (expr.op[-1], load(plus(b, index)))
        count = code.local(binary(op, load(plus(a, index)), other))
        count_or_0 = select(binary("<", count, ZERO), ZERO, count)
        code.store(
            plus(result, index), count_or_0 if op == "-" else values.in_range(code, count_or_0)
        )
    return result


def sum_of(code: Code, items: tree.Expr, type: Type) -> ir.Expr:
    total = copy(code, const(code.memory.zeros), type)

    def add(bag: ir.Expr) -> None:
        with code.when(binary("!=", bag, const(code.memory.zeros))), _counts(code, type) as index:
            count = plus(load(plus(total, index)), load(plus(bag, index)))
            code.store(plus(total, index), values.in_range(code, count))

    lists.each(code, items, add)
    return total


def _at(code: Code, expr: tree.Builtin) -> ir.Expr:
    bag, thing = expr.arguments
    return load(count_address(code, values.value(code, bag), thing, bag.type))


def _total(code: Code, expr: tree.Builtin) -> ir.Expr:
    bag, total = values.kept(code, expr.arguments[0]), code.local(ZERO)
    with _counts(code, expr.arguments[0].type) as index:
        code.set(total, values.in_range(code, plus(total, load(plus(bag, index)))))
    return total


def _covers(code: Code, expr: tree.Builtin) -> ir.Expr:
    a, b = (values.kept(code, argument) for argument in expr.arguments)
    short = code.flag()
    with (
        code.block() as done,
        _counts(code, expr.arguments[0].type) as index,
        code.when(binary("<", load(plus(a, index)), load(plus(b, index)))),
    ):
        code.raise_flag(short, done)
    return negation(short)


OPERATIONS: dict[str, Callable[[Code, tree.Builtin], ir.Expr]] = {
    "bag": _of_one,
    "bag+": _arithmetic,
    "bag-": _arithmetic,
    "bag*": _arithmetic,
    "at": _at,
    "total": _total,
    "covers": _covers,
}
