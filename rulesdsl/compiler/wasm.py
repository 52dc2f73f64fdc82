"""Writes a linked module as binary WebAssembly.

The memory is exported as `MEMORY`. A fault leaves 1, its site and its value in the three words that
follow the module's own, and then traps. A module with a mailbox imports `IMPORT`, a function with
no arguments and no result. One that borrows its memory imports that as `BORROWED`.
"""

from __future__ import annotations

import functools
import struct
from dataclasses import dataclass

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ADDRESS_MASK, HIGHEST, LOWEST, ONE, ZERO, wrap
from rulesdsl.compiler.ir.listen import HOST
from rulesdsl.compiler.ir.walk import reachable
from rulesdsl.recursion import deep_recursion

MEMORY = "<memory>"
IMPORT = ("host", "hear")
BORROWED = ("host", "memory")
FAULT_WORDS = 3
MOST_LOCALS = 50_000

_PAGE_WORDS = 16384
_SHORT_COPY = 12
_I32, _I64 = b"\x7f", b"\x7e"
_UNREACHABLE, _BLOCK, _LOOP, _IF, _ELSE, _END = (
    b"\x00",
    b"\x02\x40",
    b"\x03\x40",
    b"\x04\x40",
    b"\x05",
    b"\x0b",
)
_BR, _BR_IF, _RETURN, _CALL, _DROP, _SELECT = b"\x0c", b"\x0d", b"\x0f", b"\x10", b"\x1a", b"\x1b"
_GET, _SET, _TEE, _LOAD, _STORE = b"\x20", b"\x21", b"\x22", b"\x28\x02", b"\x36\x02"
_CONST, _CONST64, _EQZ, _COPY = b"\x41", b"\x42", b"\x45", b"\xfc\x0a\x00\x00"
_LT64, _GT64, _MUL64, _SHR64 = b"\x53", b"\x55", b"\x7e", b"\x88"
_NARROW, _WIDEN_SIGNED, _WIDEN_UNSIGNED = b"\xa7", b"\xac", b"\xad"
_OPCODES = {
    "==": 0x46,
    "!=": 0x47,
    "<": 0x48,
    "<u": 0x49,
    ">": 0x4A,
    "<=": 0x4C,
    ">=": 0x4E,
    "+": 0x6A,
    "-": 0x6B,
    "*": 0x6C,
    "/": 0x6D,
    "%": 0x6F,
    "&": 0x71,
    "|": 0x72,
    "^": 0x73,
    "<<": 0x74,
    ">>": 0x75,
    ">>>": 0x76,
}
_TIMES_FOUR = _CONST + bytes([2, _OPCODES["<<"]])


@functools.lru_cache(maxsize=16384)
def _unsigned(number: int) -> bytes:
    if number < 0x80:
        return bytes([number])
    return bytes([number & 0x7F | 0x80]) + _unsigned(number >> 7)


@functools.lru_cache(maxsize=16384)
def _signed(number: int) -> bytes:
    if -0x40 <= number < 0x40:
        return bytes([number & 0x7F])
    return bytes([number & 0x7F | 0x80]) + _signed(number >> 7)


def _sized(content: bytes) -> bytes:
    return _unsigned(len(content)) + content


def _vector(items: list[bytes]) -> bytes:
    return _unsigned(len(items)) + b"".join(items)


class TooLarge(Exception):
    """A function is more than WebAssembly allows."""


@dataclass(frozen=True)
class Binary:
    """WebAssembly, and what a machine must know of it. `arities` is by exported function."""

    code: bytes
    size: int
    too_deep_site: int | None
    arities: dict[str, int]


def pages_for(size: int) -> int:
    """Of memory, for a module of so many words."""
    return -(-(size + FAULT_WORDS) // _PAGE_WORDS)


def assemble(module: ir.Module, *, borrows: bool = False) -> Binary:
    if any(function.locals >= MOST_LOCALS for function in module.functions.values()):
        raise TooLarge
    arities = {name: module.functions[name].parameters for name in module.exports}
    return Binary(encode(module, borrows=borrows), module.size, module.too_deep_site, arities)


def encode(module: ir.Module, *, borrows: bool = False) -> bytes:
    functions = reachable(module.functions, module.exports, preludes=False)
    imports = [HOST] if functions.pop(HOST, None) else []
    numbers = {name: number for number, name in enumerate([*imports, *functions])}
    arities = sorted({f.parameters for f in functions.values()})
    pages = _unsigned(pages_for(module.size))
    exports = [
        _sized(name.encode()) + b"\x00" + _unsigned(numbers[name])
        for name in dict.fromkeys(module.exports)
    ]
    with deep_recursion:
        bodies = [_Body(f, numbers, module.size).encode() for f in functions.values()]
    data = struct.pack(f"<{len(module.memory)}i", *module.memory)
    types = [b"\x60" + _vector([_I32] * arity) + _vector([_I32]) for arity in arities]
    hear, memory = (b"".join(_sized(n.encode()) for n in names) for names in (IMPORT, BORROWED))
    sections = {
        1: [*types, b"\x60\x00\x00"],
        2: [hear + b"\x00" + _unsigned(len(types))] * len(imports)
        + [memory + b"\x02\x00" + pages] * borrows,
        3: [_unsigned(arities.index(f.parameters)) for f in functions.values()],
        5: [] if borrows else [b"\x01" + pages + pages],
        7: [*exports, _sized(MEMORY.encode()) + b"\x02\x00"],
        10: [_sized(body) for body in bodies],
        11: [b"\x00" + _CONST + b"\x00" + _END + _sized(data)],
    }
    names = _vector([_unsigned(n) + _sized(name.encode()) for name, n in numbers.items()])
    return b"".join(
        [
            b"\x00asm\x01\x00\x00\x00",
            *(bytes([kind]) + _sized(_vector(items)) for kind, items in sections.items()),
            b"\x00" + _sized(_sized(b"name") + b"\x01" + _sized(names)),
        ]
    )


class _Body:
    def __init__(self, function: ir.Function, numbers: dict[str, int], fault_at: int) -> None:
        self.function = function
        self.numbers = numbers
        self.fault_at = fault_at
        self.locals = max(function.locals, function.parameters)
        self.wide = _unsigned(self.locals)  # one 64-bit local, for saturating products
        self.code = bytearray()
        self.depth = 0
        self.depths: dict[int, int] = {}

    def encode(self) -> bytes:
        self.block(self.function.body)
        declared = [_unsigned(self.locals - self.function.parameters) + _I32, b"\x01" + _I64]
        return _vector(declared) + self.code + _CONST + b"\x00" + _END

    def block(self, body: list[ir.Stmt]) -> None:
        code = self.code
        for s in body:
            if type(s) is ir.Set:
                self.value(s.value)
                code += _SET + _unsigned(s.local)
            elif type(s) is ir.If:
                self.conditional(s)
            elif type(s) is ir.Store:
                self.store(s.address, s.offset, s.value)
            elif type(s) is ir.Break:
                code += _BR + _unsigned(self.depth - self.depths[s.label])
            elif type(s) is ir.Block:
                self.depths[s.label] = self.depth + 1
                self.nested(_BLOCK, s.body, 1, _END)
            elif type(s) is ir.Loop:
                self.depths[s.label] = self.depth + 1
                self.nested(_BLOCK + _LOOP, s.body, 2, _BR + b"\x00" + _END + _END)
            elif type(s) is ir.Call:
                for argument in s.arguments:
                    self.value(argument)
                code += _CALL + _unsigned(self.numbers[s.function])
                if s.function != HOST:
                    code += _DROP if s.result is None else _SET + _unsigned(s.result)
            elif type(s) is ir.Return:
                self.value(s.value)
                code += _RETURN
            elif type(s) is ir.Fault:
                for index, word in enumerate((ONE, s.site, s.value)):
                    self.store(ZERO, self.fault_at + index, word)
                code += _UNREACHABLE
            elif type(s) is ir.Copy:
                self.copy(s)
            elif type(s) is not ir.Emit:
                raise ValueError(f"{type(s).__name__} in a module that was not linked")

    def nested(self, opening: bytes, body: list[ir.Stmt], levels: int, closing: bytes) -> None:
        self.code += opening
        self.depth += levels
        self.block(body)
        self.depth -= levels
        self.code += closing

    def conditional(self, s: ir.If) -> None:
        self.value(s.condition)
        if s.otherwise:
            self.nested(_IF, s.then, 1, b"")
            self.nested(_ELSE, s.otherwise, 1, _END)
        elif len(s.then) == 1 and type(s.then[0]) is ir.Break:
            self.code += _BR_IF + _unsigned(self.depth - self.depths[s.then[0].label])
        else:
            self.nested(_IF, s.then, 1, _END)

    def copy(self, s: ir.Copy) -> None:
        """`memory.copy` calls the host, so a few words go faster one by one."""
        if type(s.count) is ir.Const and 0 <= s.count.value <= _SHORT_COPY:
            # All are read before any is written, as the stretches may overlap.
            immediates = []
            for word in range(s.count.value):
                immediates.append(self.address(s.target, word))
                self.value(ir.Load(s.source, word))
            for immediate in reversed(immediates):
                self.code += _STORE + immediate
            return
        for words in (s.target, s.source, s.count):
            self.value(words)
            self.code += _TIMES_FOUR
        self.code += _COPY

    def store(self, address: ir.Expr, offset: int, value: ir.Expr) -> None:
        immediate = self.address(address, offset)
        self.value(value)
        self.code += _STORE + immediate

    def address(self, address: ir.Expr, offset: int) -> bytes:
        """Pushes a byte address, and gives the offset that goes with it.

        The shift that turns words into bytes also drops the two high bits.
        """
        if type(address) is ir.Const:
            self.code += _CONST + b"\x00"
            return _unsigned(((address.value + offset) & ADDRESS_MASK) * 4)
        if not 0 <= offset <= ADDRESS_MASK:
            address, offset = ir.Binary("+", address, ir.Const(wrap(offset))), 0
        self.value(address)
        self.code += _TIMES_FOUR
        return _unsigned(offset * 4)

    def value(self, e: ir.Expr) -> None:
        code = self.code
        if type(e) is ir.Local:
            code += _GET + _unsigned(e.index)
        elif type(e) is ir.Const:
            code += _CONST + _signed(e.value)
        elif type(e) is ir.Load:
            immediate = self.address(e.address, e.offset)
            code += _LOAD + immediate
        elif type(e) is ir.Binary:
            self.value(e.left)
            if e.op == "==" and e.right == ZERO:
                code += _EQZ
            elif e.op in _OPCODES:
                self.value(e.right)
                code.append(_OPCODES[e.op])
            else:
                self.wide_product(e)
        elif type(e) is ir.Select:
            self.value(e.then)
            self.value(e.otherwise)
            self.value(e.condition)
            code += _SELECT

    def wide_product(self, e: ir.Binary) -> None:
        """The left operand is already on the stack."""
        widen = {"*hi": _WIDEN_UNSIGNED, "*sat": _WIDEN_SIGNED}[e.op]
        self.code += widen
        self.value(e.right)
        self.code += widen + _MUL64
        if e.op == "*hi":
            self.code += _CONST64 + _signed(32) + _SHR64
        else:
            for bound, is_within in ((HIGHEST, _LT64), (LOWEST, _GT64)):
                limit = _CONST64 + _signed(bound)
                self.code += _TEE + self.wide + limit + _GET + self.wide + limit
                self.code += is_within + _SELECT
        self.code += _NARROW
