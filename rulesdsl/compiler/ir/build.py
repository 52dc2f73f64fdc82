"""Constructors for expressions that fold what is known, and the meaning of each operator."""

from __future__ import annotations

from collections.abc import Callable

from rulesdsl.compiler.ir.nodes import Binary, Const, Expr, Load, Local, Select, Store

LOWEST = -(2**31)
HIGHEST = 2**31 - 1
WORD_MASK = 2**32 - 1
ADDRESS_MASK = 2**30 - 1

ZERO = Const(0)
ONE = Const(1)


def wrap(value: int) -> int:
    """The signed 32-bit value with the same low bits."""
    return ((value - LOWEST) & WORD_MASK) + LOWEST


def _quotient(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": lambda a, b: wrap(a + b),
    "-": lambda a, b: wrap(a - b),
    "*": lambda a, b: wrap(a * b),
    "*sat": lambda a, b: max(LOWEST, min(HIGHEST, a * b)),
    "*hi": lambda a, b: wrap((a & WORD_MASK) * (b & WORD_MASK) >> 32),
    "/": lambda a, b: wrap(_quotient(a, b)),
    "%": lambda a, b: a - b * _quotient(a, b),
    "&": lambda a, b: a & b,
    "|": lambda a, b: a | b,
    "^": lambda a, b: a ^ b,
    "<<": lambda a, b: wrap(a << (b & 31)),
    ">>": lambda a, b: a >> (b & 31),
    ">>>": lambda a, b: wrap((a & WORD_MASK) >> (b & 31)),
    "==": lambda a, b: 1 if a == b else 0,
    "!=": lambda a, b: 1 if a != b else 0,
    "<": lambda a, b: 1 if a < b else 0,
    "<=": lambda a, b: 1 if a <= b else 0,
    ">": lambda a, b: 1 if a > b else 0,
    ">=": lambda a, b: 1 if a >= b else 0,
    "<u": lambda a, b: 1 if a & WORD_MASK < b & WORD_MASK else 0,
}

OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
COMPARISONS = frozenset({*OPPOSITE, "<u"})

# The operator that gives the same result with the operands exchanged.
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="} | {
    op: op for op in ("+", "*", "*sat", "*hi", "&", "|", "^", "==", "!=")
}

_UNCHANGED_BY = {"*": 1, "*sat": 1, "/": 1, "&": -1} | dict.fromkeys(
    ("+", "|", "^", "<<", ">>", ">>>"), 0
)
_ZEROED_BY = {"*": 0, "*sat": 0, "*hi": 0, "&": 0, "%": 1, "<u": 0}
_WITH_ITSELF = {"-": 0, "^": 0, "==": 1, "!=": 0, "<": 0, "<=": 1, ">": 0, ">=": 1, "<u": 0}


def const(value: int) -> Const:
    return Const(wrap(int(value)))


def is_boolean(e: Expr) -> bool:
    """Whether `e` can only be 0 or 1."""
    if type(e) is Binary:
        if e.op == "&":
            return is_boolean(e.right) or is_boolean(e.left)
        if e.op in ("|", "^"):
            return is_boolean(e.right) and is_boolean(e.left)
        return e.op in COMPARISONS
    if type(e) is Select:
        return is_boolean(e.then) and is_boolean(e.otherwise)
    return type(e) is Const and e.value in (0, 1)


def binary(op: str, a: Expr, b: Expr) -> Expr:
    """`a op b`. A lone constant ends up on the right, where the operator allows."""
    if type(b) is Const:
        if type(a) is Const and (b.value or op not in ("/", "%")):
            return Const(OPERATORS[op](a.value, b.value))
        return _with_constant(op, a, b)
    if type(a) is Const:
        if op in MIRRORED:
            return _with_constant(MIRRORED[op], b, a)
    elif type(a) is Local and type(b) is Local:
        if a.index == b.index and op in _WITH_ITSELF:
            return Const(_WITH_ITSELF[op])
    elif op in ("+", "-"):
        # Constant addends move outward, where they meet and fold.
        if type(a) is Binary and a.op == "+" and type(a.right) is Const:
            return binary("+", binary(op, a.left, b), a.right)
        if type(b) is Binary and b.op == "+" and type(b.right) is Const:
            return binary(op, binary(op, a, b.left), b.right)
    return Binary(op, a, b)


def _with_constant(op: str, a: Expr, b: Const) -> Expr:
    value = b.value
    if op == "-":
        return _with_constant("+", a, const(-value))
    if _UNCHANGED_BY.get(op) == value:
        return a
    if _ZEROED_BY.get(op) == value:
        return ZERO
    if type(a) is Binary and type(a.right) is Const:
        if a.op == op and op in ("+", "*", "&", "|", "^"):
            return binary(op, a.left, binary(op, a.right, b))
        if a.op == "+" and op in ("==", "!="):
            return binary(op, a.left, binary("-", b, a.right))
        if a.op == "+" and op in ("*", "<<"):
            return binary("+", binary(op, a.left, b), binary(op, a.right, b))
    if op in ("==", "!=") and value in (0, 1) and is_boolean(a):
        if (op == "==") == (value == 1):
            return a
        if type(a) is Binary and a.op in OPPOSITE:
            return binary(OPPOSITE[a.op], a.left, a.right)
    return Binary(op, a, b)


def negation(e: Expr) -> Expr:
    """1 if `e` is 0, else 0."""
    return binary("==", e, ZERO)


def truth(e: Expr) -> Expr:
    """0 if `e` is 0, else 1."""
    return binary("!=", e, ZERO)


def select(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    if type(condition) is Const:
        return then if condition.value else otherwise
    if then == otherwise:
        return then
    if type(then) is Const and type(otherwise) is Const:
        if (then.value, otherwise.value) == (1, 0):
            return truth(condition)
        if (then.value, otherwise.value) == (0, 1):
            return negation(condition)
    return Select(condition, then, otherwise)


def place(address: Expr, offset: int = 0) -> tuple[Expr, int]:
    """The simplest address and offset for the same word. A fixed word is `(Const(0), word)`.

    An addend moves into the offset only where the sum cannot wrap: `M[i + 8]` is a proper word
    when `i` is -1, but `i` with an offset of 8 is not.
    """
    if type(address) is Const:
        return ZERO, (address.value & ADDRESS_MASK) + offset
    if type(address) is Binary and type(address.right) is Const:
        rest, value = address.left, address.right.value
        if address.op == "&" and value & ADDRESS_MASK == ADDRESS_MASK:
            return place(rest, offset)
        if address.op in ("+", "|") and value & ADDRESS_MASK == 0:
            return place(rest, offset)
        if address.op == "+" and value & ADDRESS_MASK < 2**29 and _is_small(rest):
            return rest, offset + (value & ADDRESS_MASK)
    return address, offset


def _is_small(e: Expr) -> bool:
    if type(e) is Binary and e.op == "&" and type(e.right) is Const:
        return 0 <= e.right.value < 2**29
    return is_boolean(e)


def load(address: Expr, offset: int = 0) -> Load:
    return Load(*place(address, offset))


def store(address: Expr, offset: int, value: Expr) -> Store:
    return Store(*place(address, offset), value)


def is_harmless(e: Expr) -> bool:
    """Whether `e` may be evaluated where the test that guards it has failed."""
    if type(e) is Binary:
        if e.op in ("/", "%") and not (type(e.right) is Const and e.right.value > 0):
            return False
        return is_harmless(e.left) and is_harmless(e.right)
    if type(e) is Select:
        return is_harmless(e.condition) and is_harmless(e.then) and is_harmless(e.otherwise)
    return type(e) is not Load or type(e.address) is Const
