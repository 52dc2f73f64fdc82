"""Lowers the operations that make one value of a list: count, any, sum, first, in and the like."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load, negation, select, truth
from rulesdsl.compiler.lower import bags, lists, pools, values
from rulesdsl.compiler.lower.builder import Code, Exit, entry, plus, within
from rulesdsl.language.model import tree
from rulesdsl.language.model.types import Type

FEW = 4


def or_empty(code: Code, found: ir.Expr, type: Type) -> ir.Expr:
    """An item that may be missing. A missing bag is an empty one."""
    return select(found, found, const(code.memory.zeros)) if type.is_collection else found


def _known_length(code: Code, items: tree.Expr) -> ir.Expr | None:
    match items:
        case tree.Builtin(op="items"):
            code.unit.reads.add("zones")
            return entry(code.links.count, values.value(code, items.arguments[0]))
        case tree.Builtin(op="every") if not pools.has_spares(code, items.type.element.of):
            kind = items.type.element.of
            return values.player_count(code) if kind is code.rules.player else const(kind.size)
        case tree.Constant() | tree.ReadLocal() | tree.Call():
            return load(values.value(code, items))
    return None


def _count(code: Code, expr: tree.Builtin) -> ir.Expr:
    if length := _known_length(code, expr.arguments[0]):
        return length
    count = code.local(ZERO)
    lists.each(code, expr.arguments[0], lambda _: code.set(count, plus(count, 1)))
    return count


def _any(code: Code, expr: tree.Builtin) -> ir.Expr:
    if length := _known_length(code, expr.arguments[0]):
        return truth(length)
    found = code.flag()
    with code.block() as done:
        lists.each(code, expr.arguments[0], lambda _: code.raise_flag(found, done))
    return found


def _sum(code: Code, expr: tree.Builtin) -> ir.Expr:
    if expr.type.shape == "bag":
        return bags.sum_of(code, expr.arguments[0], expr.type)
    total = code.local(ZERO)
    lists.each(
        code, expr.arguments[0], lambda n: code.set(total, values.in_range(code, plus(total, n)))
    )
    return total


def _extreme(code: Code, expr: tree.Builtin) -> ir.Expr:
    sign, items = ">" if expr.op == "highest" else "<", expr.arguments[0]
    best, seen = code.local(ZERO), code.flag()

    def compare(number: ir.Expr) -> None:
        code.set(
            best, select(binary("|", negation(seen), binary(sign, number, best)), number, best)
        )
        code.set(seen, ONE)

    for part in lists.parts(items):
        if part.type.shape == "list":
            lists.each(code, part, compare)
        else:
            compare(values.kept(code, part))
    return best


def _item(code: Code, expr: tree.Builtin) -> ir.Expr:
    """`first`, `last` and `item`."""
    items = expr.arguments[-1]
    if expr.op != "item" and isinstance(items, tree.Builtin) and items.op == "items":
        code.unit.reads.add("zones")
        table = code.links.bottom if expr.op == "first" else code.links.top
        return entry(table, values.value(code, items.arguments[0]))
    found = code.local(ZERO)
    left = code.local(values.value(code, expr.arguments[0])) if expr.op == "item" else None
    if left and isinstance(items, tree.Constant | tree.ReadLocal):
        address = values.kept(code, items)
        with code.when(binary("<u", plus(left, -1), load(address))):
            code.set(found, load(plus(address, left)))
        return or_empty(code, found, expr.type)
    with code.block() as done:

        def take(item: ir.Expr) -> None:
            if left:
                code.set(left, plus(left, -1))
            with code.when(negation(left) if left else ONE):
                code.set(found, item)
                if expr.op != "last":
                    code.leave(done)

        lists.each(code, items, take)
    return or_empty(code, found, expr.type)


def search(
    code: Code, is_wanted: Callable[[ir.Expr], ir.Expr], each: Callable[[lists.Consumer], None]
) -> ir.Expr:
    """The place of the first item that is wanted, from 1; or 0."""
    place = code.local(ZERO)
    with code.block() as done:

        def compare(item: ir.Expr) -> None:
            code.set(place, plus(place, 1))
            code.leave_if(is_wanted(item), done)

        each(compare)
        code.set(place, ZERO)
    return place


def position_at(code: Code, wanted: ir.Expr, address: ir.Expr) -> ir.Expr:
    """Where a value is in a list in memory, from 1; or 0."""
    return search(
        code, partial(binary, "==", wanted), lambda consume: lists.each_at(code, address, consume)
    )


def _position(code: Code, expr: tree.Builtin) -> ir.Expr:
    wanted = values.kept(code, expr.arguments[0])
    return search(
        code,
        partial(binary, "==", wanted),
        lambda consume: lists.each(code, expr.arguments[1], consume),
    )


def _in(code: Code, expr: tree.Builtin) -> ir.Expr:
    item, items = expr.arguments
    match items:
        case tree.Builtin(op="every"):
            return values.is_of_kind(values.value(code, item), items.type.element.of)
        case tree.Builtin(op="items", arguments=[zone]):
            found = code.keep(values.zone_of(code, values.value(code, item), item.type.of))
            return binary("&", binary("==", found, values.value(code, zone)), truth(found))
        case tree.Builtin(op="range", arguments=[low, high]):
            number = values.kept(code, item)
            above = binary(">=", number, values.value(code, low))
            return binary("&", above, binary("<=", number, values.value(code, high)))
        case tree.Constant(value=tuple() as members):
            words = sorted({code.memory.encode(member, item.type) for member in members})
            if words and words[-1] - words[0] == len(words) - 1:
                return within(values.value(code, item), words[0], words[-1] + 1)
            if len(words) <= FEW:
                wanted, found = values.kept(code, item), ZERO
                for word in words:
                    found = binary("|", found, binary("==", wanted, const(word)))
                return found
    return truth(_position(code, expr))


def _same(code: Code, expr: tree.Builtin) -> ir.Expr:
    a, b = (values.kept(code, argument) for argument in expr.arguments)
    same = code.flag()
    with code.block() as differs:
        _compare(code, a, b, expr.arguments[0].type, differs)
        code.set(same, ONE)
    return same


def _compare(code: Code, a: ir.Expr, b: ir.Expr, type: Type, differs: Exit) -> None:
    if not type.is_collection:
        code.leave_if(binary("!=", a, b), differs)
    elif type.item:
        code.leave_if(binary("!=", load(a), load(b)), differs)
        with code.counting(ZERO, load(a), None) as index:
            x, y = (code.local(load(plus(items, index), 1)) for items in (a, b))
            _compare(code, x, y, type.item, differs)
    else:
        with code.counting(ZERO, const(type.of.size), None) as index:
            code.leave_if(binary("!=", load(plus(a, index)), load(plus(b, index))), differs)


OPERATIONS: dict[str, Callable[[Code, tree.Builtin], ir.Expr]] = {
    "count": _count,
    "any": _any,
    "sum": _sum,
    "highest": _extreme,
    "lowest": _extreme,
    "first": _item,
    "last": _item,
    "item": _item,
    "position": _position,
    "in": _in,
    "same": _same,
}
