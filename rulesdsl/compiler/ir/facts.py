"""What is known about the locals at one place in a function, and what follows for expressions."""

from __future__ import annotations

from typing import NamedTuple

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import (
    ADDRESS_MASK,
    COMPARISONS,
    HIGHEST,
    LOWEST,
    MIRRORED,
    OPPOSITE,
    is_boolean,
)

Range = tuple[int, int]
ANY: Range = (LOWEST, HIGHEST)
TRUE, FALSE, EITHER = (1, 1), (0, 0), (0, 1)


class Fact(NamedTuple):
    """A local lies from `low` to `high`. It may be a copy of one version of another local."""

    low: int
    high: int
    is_nonzero: bool = False
    copy_of: tuple[int, int] | None = None


NOTHING = Fact(*ANY)
Facts = dict[int, Fact]


def merge(facts: Facts, other: Facts) -> None:
    """Leaves in `facts` what holds on both paths."""
    for local in {local for local, _ in facts.items() ^ other.items()}:
        a, b = facts.pop(local, None), other.get(local)
        if a and b:
            facts[local] = Fact(
                min(a.low, b.low),
                max(a.high, b.high),
                _excludes_zero(a) and _excludes_zero(b),
                a.copy_of if a.copy_of == b.copy_of else None,
            )


def _excludes_zero(fact: Fact) -> bool:
    return fact.is_nonzero or fact.low > 0 or fact.high < 0


def forget_identities(facts: Facts) -> None:
    """During a pause, the host may exchange one id for another in the saved frames."""
    for local, fact in facts.items():
        if fact.high > ADDRESS_MASK and fact.low < fact.high:
            facts[local] = Fact(min(fact.low, 1), HIGHEST, fact.is_nonzero, fact.copy_of)


class Ranges:
    """Bounds expressions. The words of `memory` from `constants_from` on never change."""

    _LONGEST_TABLE = 4096

    def __init__(self, memory: list[int], constants_from: int) -> None:
        self.memory = memory
        self.constants_from = constants_from
        self._tables: dict[Range, Range] = {}

    def of(self, e: ir.Expr, facts: Facts) -> Range:
        if type(e) is ir.Local:
            return facts.get(e.index, NOTHING)[:2]
        if type(e) is ir.Const:
            return e.value, e.value
        if type(e) is ir.Binary:
            a, b = self.of(e.left, facts), self.of(e.right, facts)
            if e.op not in COMPARISONS:
                return _arithmetic(e.op, a, b)
            if b == FALSE and e.op in ("==", "!=") and _is_nonzero(e.left, facts):
                return FALSE if e.op == "==" else TRUE
            return _comparison(e.op, a, b)
        if type(e) is ir.Load:
            return self._table(self.of(e.address, facts), e.offset)
        assert type(e) is ir.Select
        a, b = self.of(e.then, facts), self.of(e.otherwise, facts)
        test = e.condition
        if type(test) is ir.Binary and (test.left, test.right) == (e.then, e.otherwise):
            if test.op in ("<", "<="):
                return min(a[0], b[0]), min(a[1], b[1])
            if test.op in (">", ">="):
                return max(a[0], b[0]), max(a[1], b[1])
        return min(a[0], b[0]), max(a[1], b[1])

    def _table(self, address: Range, offset: int) -> Range:
        low, high = address
        if high - low > self._LONGEST_TABLE or low >> 30 != high >> 30:
            return ANY
        span = (low & ADDRESS_MASK) + offset, (high & ADDRESS_MASK) + offset + 1
        if span[0] < self.constants_from or span[1] > len(self.memory):
            return ANY
        if span not in self._tables:
            words = self.memory[span[0] : span[1]]
            self._tables[span] = min(words), max(words)
        return self._tables[span]

    def decide(self, condition: ir.Expr, facts: Facts) -> bool | None:
        """Whether the condition holds, if that is known."""
        low, high = self.of(condition, facts)
        if low > 0 or high < 0 or _is_nonzero(condition, facts):
            return True
        return False if low == high else None

    def assume(self, condition: ir.Expr, holds: bool, facts: Facts) -> None:
        """Adds what follows from the outcome of a test."""
        if type(condition) is ir.Local:
            _compare(condition, "!=" if holds else "==", FALSE, facts)
        if type(condition) is not ir.Binary:
            return
        op, left, right = condition.op, condition.left, condition.right
        if op == ("&" if holds else "|"):
            self.assume(left, holds, facts)
            self.assume(right, holds, facts)
        elif op in OPPOSITE:
            op = op if holds else OPPOSITE[op]
            b = self.of(right, facts)
            if b == FALSE and op in ("==", "!=") and is_boolean(left):
                self.assume(left, op == "!=", facts)
            elif type(right) is ir.Local:
                _compare(right, MIRRORED[op], self.of(left, facts), facts)
            _compare(left, op, b, facts)
        elif op == "<u":
            smaller, larger = (left, right) if holds else (right, left)
            low, high = self.of(larger, facts)
            if low >= 0:
                _confine(smaller, 0, high - 1 if holds else high, facts)


def _is_nonzero(e: ir.Expr, facts: Facts) -> bool:
    return type(e) is ir.Local and facts.get(e.index, NOTHING).is_nonzero


def _compare(e: ir.Expr, op: str, other: Range, facts: Facts) -> None:
    if type(e) is not ir.Local:
        return
    low, high = other
    if op == "!=":
        if low == high:
            fact = facts.get(e.index, NOTHING)
            if low == 0:
                facts[e.index] = Fact(fact.low, fact.high, True, fact.copy_of)
            _confine(e, fact.low + (fact.low == low), fact.high - (fact.high == low), facts)
    elif op == "==":
        _confine(e, low, high, facts)
    elif op in ("<", "<="):
        _confine(e, LOWEST, high - (op == "<"), facts)
    else:
        _confine(e, low + (op == ">"), HIGHEST, facts)


def _confine(e: ir.Expr, low: int, high: int, facts: Facts) -> None:
    if type(e) is ir.Binary and e.op == "+" and type(e.right) is ir.Const:
        low, high = low - e.right.value, high - e.right.value
        if low >= LOWEST and high <= HIGHEST:
            _confine(e.left, low, high, facts)
    elif type(e) is ir.Local:
        fact = facts.get(e.index, NOTHING)
        low, high = max(low, fact.low), min(high, fact.high)
        if low <= high:  # If not, this path is never taken, and anything may be said of it.
            facts[e.index] = Fact(low, high, fact.is_nonzero, fact.copy_of)


def _comparison(op: str, a: Range, b: Range) -> Range:
    if op == "<u":
        a, b = _unsigned(a), _unsigned(b)
    elif op in (">", ">="):
        op, a, b = MIRRORED[op], b, a
    if op in ("<", "<u"):
        return TRUE if a[1] < b[0] else FALSE if a[0] >= b[1] else EITHER
    if op == "<=":
        return TRUE if a[1] <= b[0] else FALSE if a[0] > b[1] else EITHER
    if a[1] < b[0] or b[1] < a[0]:
        return FALSE if op == "==" else TRUE
    if a[0] == a[1] == b[0] == b[1]:
        return TRUE if op == "==" else FALSE
    return EITHER


def _unsigned(a: Range) -> Range:
    if a[0] >= 0:
        return a
    return (a[0] + 2**32, a[1] + 2**32) if a[1] < 0 else (0, 2**32 - 1)


def _arithmetic(op: str, a: Range, b: Range) -> Range:
    low, high = _exact(op, a, b)
    if low >= LOWEST and high <= HIGHEST:
        return low, high
    if op == "*sat":
        return max(LOWEST, min(HIGHEST, low)), max(LOWEST, min(HIGHEST, high))
    return ANY


def _exact(op: str, a: Range, b: Range) -> Range:
    """Bounds on the result before it wraps."""
    if op == "+":
        return a[0] + b[0], a[1] + b[1]
    if op == "-":
        return a[0] - b[1], a[1] - b[0]
    if op in ("*", "*sat"):
        corners = a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]
        return min(corners), max(corners)
    if op == "&":
        limits = [high for low, high in (a, b) if low >= 0]
        return (0, min(limits)) if limits else ANY
    if op in ("|", "^") and a[0] >= 0 and b[0] >= 0:
        return max(a[0], b[0]) if op == "|" else 0, (1 << max(a[1], b[1]).bit_length()) - 1
    if op == "*hi":
        return 0, _unsigned(a)[1] * _unsigned(b)[1] >> 32
    if op == "/" and b[0] > 0:
        return a[0] // b[1] if a[0] >= 0 else a[0] // b[0], max(a[1], 0) // b[0]
    if op == "%" and b[0] > 0:
        return max(min(a[0], 0), 1 - b[1]), min(max(a[1], 0), b[1] - 1)
    if op in ("<<", ">>", ">>>") and 0 <= b[0] <= b[1] < 32:
        low, high = _unsigned(a) if op == ">>>" else a
        if op == "<<":
            return min(low << b[0], low << b[1]), max(high << b[0], high << b[1])
        return min(low >> b[0], low >> b[1]), max(high >> b[0], high >> b[1])
    return ANY
