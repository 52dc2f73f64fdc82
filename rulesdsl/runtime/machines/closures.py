"""The interpreter's memory, and its expressions as closures over a list of locals."""

from __future__ import annotations

from collections.abc import Callable

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ADDRESS_MASK, OPERATORS, wrap
from rulesdsl.runtime.machines.machine import MachineError

Value = Callable[[list[int]], int]
"""Where only its truth matters, a value may be a `bool`."""


class Memory:
    """Holds only the words up to the highest one written. `words` is always the same list."""

    def __init__(self, initial: list[int], size: int) -> None:
        self.words = list(initial)
        self.size = size

    def check(self, address: int, count: int) -> None:
        if address < 0 or count < 0 or address + count > self.size:
            raise MachineError(f"memory access out of bounds: {count} words at {address}")

    def reach(self, address: int, count: int) -> None:
        """Makes these words part of the list."""
        self.check(address, count)
        if address + count > len(self.words):
            self.words += [0] * (min(address + count + 1024, self.size) - len(self.words))

    def get(self, address: int) -> int:
        self.check(address, 1)
        return self.words[address] if address < len(self.words) else 0

    def set(self, address: int, value: int) -> None:
        self.reach(address, 1)
        self.words[address] = value


# Tests of a local and a constant, of two locals, of anything and a constant, and of anything.
_LOCAL_CONST: dict[str, Callable[[int, int], Value]] = {
    "==": lambda i, k: lambda v: v[i] == k,
    "!=": lambda i, k: lambda v: v[i] != k,
    "<": lambda i, k: lambda v: v[i] < k,
    "<=": lambda i, k: lambda v: v[i] <= k,
    ">": lambda i, k: lambda v: v[i] > k,
    ">=": lambda i, k: lambda v: v[i] >= k,
    "<u": lambda i, k: lambda v: v[i] & 0xFFFFFFFF < k & 0xFFFFFFFF,
}
_LOCAL_LOCAL: dict[str, Callable[[int, int], Value]] = {
    "==": lambda i, j: lambda v: v[i] == v[j],
    "!=": lambda i, j: lambda v: v[i] != v[j],
    "<": lambda i, j: lambda v: v[i] < v[j],
    "<=": lambda i, j: lambda v: v[i] <= v[j],
    ">": lambda i, j: lambda v: v[i] > v[j],
    ">=": lambda i, j: lambda v: v[i] >= v[j],
    "<u": lambda i, j: lambda v: v[i] & 0xFFFFFFFF < v[j] & 0xFFFFFFFF,
}
_ANY_CONST: dict[str, Callable[[Value, int], Value]] = {
    "==": lambda a, k: lambda v: a(v) == k,
    "!=": lambda a, k: lambda v: a(v) != k,
    "<": lambda a, k: lambda v: a(v) < k,
    "<=": lambda a, k: lambda v: a(v) <= k,
    ">": lambda a, k: lambda v: a(v) > k,
    ">=": lambda a, k: lambda v: a(v) >= k,
    "<u": lambda a, k: lambda v: a(v) & 0xFFFFFFFF < k & 0xFFFFFFFF,
}
_ANY_ANY: dict[str, Callable[[Value, Value], Value]] = {
    "==": lambda a, b: lambda v: a(v) == b(v),
    "!=": lambda a, b: lambda v: a(v) != b(v),
    "<": lambda a, b: lambda v: a(v) < b(v),
    "<=": lambda a, b: lambda v: a(v) <= b(v),
    ">": lambda a, b: lambda v: a(v) > b(v),
    ">=": lambda a, b: lambda v: a(v) >= b(v),
    "<u": lambda a, b: lambda v: a(v) & 0xFFFFFFFF < b(v) & 0xFFFFFFFF,
}


def test(e: ir.Expr, memory: Memory) -> Value:
    """A closure whose result is true when `e` is not 0."""
    if type(e) is not ir.Binary or e.op not in _ANY_ANY:
        return value(e, memory)
    left, right = e.left, e.right
    if type(right) is ir.Const:
        if type(left) is ir.Local:
            return _LOCAL_CONST[e.op](left.index, right.value)
        return _ANY_CONST[e.op](value(left, memory), right.value)
    if type(left) is ir.Local and type(right) is ir.Local:
        return _LOCAL_LOCAL[e.op](left.index, right.index)
    return _ANY_ANY[e.op](value(left, memory), value(right, memory))


def value(e: ir.Expr, memory: Memory) -> Value:
    if isinstance(e, ir.Local):
        index = e.index
        return lambda v: v[index]
    if isinstance(e, ir.Const):
        number = e.value
        return lambda v: number
    if isinstance(e, ir.Load):
        return _load(e, memory)
    if isinstance(e, ir.Binary):
        return _binary(e, memory)
    holds, then, other = (
        test(e.condition, memory),
        value(e.then, memory),
        value(e.otherwise, memory),
    )
    return lambda v: then(v) if holds(v) else other(v)


def _load(e: ir.Load, memory: Memory) -> Value:
    words, beyond, offset, address = memory.words, memory.get, e.offset, e.address
    if type(address) is ir.Const:
        word = (address.value & ADDRESS_MASK) + offset
        if 0 <= word < len(words):
            return lambda v: words[word]
    if offset >= 0 and (shape := local_plus_constant(address)):
        index, addend = shape

        def near_local(v: list[int]) -> int:
            try:
                return words[(v[index] + addend & 0x3FFFFFFF) + offset]
            except IndexError:
                return beyond((v[index] + addend & 0x3FFFFFFF) + offset)

        return near_local
    where = value(address, memory)
    if offset < 0:
        return lambda v: beyond((where(v) & 0x3FFFFFFF) + offset)

    def anywhere(v: list[int]) -> int:
        at = (where(v) & 0x3FFFFFFF) + offset
        try:
            return words[at]
        except IndexError:
            return beyond(at)

    return anywhere


def local_plus_constant(e: ir.Expr) -> tuple[int, int] | None:
    if type(e) is ir.Local:
        return e.index, 0
    if type(e) is ir.Binary and e.op == "+":
        left, right = e.left, e.right
        if type(left) is ir.Local and type(right) is ir.Const:
            return left.index, right.value
    return None


def _binary(e: ir.Binary, memory: Memory) -> Value:
    op = e.op
    if op in _ANY_ANY:
        holds = test(e, memory)
        return lambda v: 1 if holds(v) else 0
    if shape := local_plus_constant(e):
        i, k = shape
        return lambda v: r if -0x80000000 <= (r := v[i] + k) <= 0x7FFFFFFF else wrap(r)
    a, apply = value(e.left, memory), OPERATORS[op]
    if type(e.right) is ir.Const:
        k = e.right.value
        if op == "+":
            return lambda v: r if -0x80000000 <= (r := a(v) + k) <= 0x7FFFFFFF else wrap(r)
        if op == "*":
            return lambda v: r if -0x80000000 <= (r := a(v) * k) <= 0x7FFFFFFF else wrap(r)
        if op == "&":
            return lambda v: a(v) & k
        return lambda v: apply(a(v), k)
    b = value(e.right, memory)
    if op == "+":
        return lambda v: r if -0x80000000 <= (r := a(v) + b(v)) <= 0x7FFFFFFF else wrap(r)
    if op == "-":
        return lambda v: r if -0x80000000 <= (r := a(v) - b(v)) <= 0x7FFFFFFF else wrap(r)
    if op == "&":
        return lambda v: a(v) & b(v)
    if op == "|":
        return lambda v: a(v) | b(v)
    if op == "^":
        return lambda v: a(v) ^ b(v)
    return lambda v: apply(a(v), b(v))
