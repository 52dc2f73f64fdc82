"""The fast executor under Pyodide: the IR as WebAssembly, on the browser's own engine."""

from __future__ import annotations

import functools
import gc
import re
import weakref
from array import array
from collections.abc import Callable, Sequence
from typing import Any

from js import Int32Array, WebAssembly  # type: ignore[import-not-found]
from pyodide.ffi import JsException, create_proxy, to_js  # type: ignore[import-not-found]

from rulesdsl.compiler.ir.build import wrap
from rulesdsl.compiler.wasm import BORROWED, FAULT_WORDS, IMPORT, Binary, pages_for
from rulesdsl.runtime.machines.machine import MachineError, Trap

_TOO_DEEP = re.compile("call stack size|too much recursion")
"""As Chrome and Safari say it, and as Firefox does."""
_hearing: list[Callable[[], None] | None] = []
"""For each call that is under way. An import of its own would keep a machine alive for good."""


@functools.cache
def _listener() -> Any:
    def hear() -> None:
        if listener := _hearing[-1]:
            listener()

    return create_proxy(hear)


class _Memories:
    """Lends memories to machines, and takes each back when its machine is gone.

    All the workers of a page have room for only about 100, whatever their size, and none can make
    another free those that it has dropped. So no memory is ever dropped.
    """

    FEW = 6
    PAGE_BYTES = 65536

    def __init__(self) -> None:
        self._spare: list[Any] = []
        self._made = 0

    def lend(self, machine: BrowserMachine, size: int) -> Any:
        """One that starts with zeros for a module of `size` words."""
        for generation in (0, 2):  # A machine that has listeners is part of a cycle.
            if not self._spare and self._made >= self.FEW:
                gc.collect(generation)
        pages = pages_for(size)
        if self._spare:
            memory = self._spare.pop()
            Int32Array.new(memory.buffer).fill(0, 0, size + FAULT_WORDS)
            memory.grow(max(pages - memory.buffer.byteLength // self.PAGE_BYTES, 0))
        else:
            memory = WebAssembly.Memory.new(to_js({"initial": pages}))
            self._made += 1
        weakref.finalize(machine, self._spare.append, memory)
        return memory


_memories = _Memories()


class BrowserProgram:
    def __init__(self, binary: Binary) -> None:
        self.binary = binary
        self.module = WebAssembly.Module.new(to_js(binary.code))

    def machine(self, hear: Callable[[], None] | None = None) -> BrowserMachine:
        return BrowserMachine(self, hear)


class BrowserMachine:
    """One instance. Its memory is apart from Python's, so each read or write is a copy."""

    def __init__(self, program: BrowserProgram, hear: Callable[[], None] | None) -> None:
        self._binary, self._hear = program.binary, hear
        memory = _memories.lend(self, self._binary.size)
        imports = to_js({IMPORT[0]: {IMPORT[1]: _listener(), BORROWED[1]: memory}})
        exports = WebAssembly.Instance.new(program.module, imports).exports
        self._entries = {
            (name, arity): getattr(exports, name) for name, arity in self._binary.arities.items()
        }
        # The memory does not grow while it is lent, so it never moves.
        self._words = Int32Array.new(memory.buffer)

    def call(self, name: str, *arguments: int) -> int:
        if (entry := self._entries.get((name, len(arguments)))) is None:
            raise MachineError(f"{name} is not exported with {len(arguments)} arguments")
        _hearing.append(self._hear)
        try:
            result: int = entry(*map(wrap, arguments))
        except JsException as error:
            raise self._meaning_of(error) from None
        finally:
            _hearing.pop()
        return result

    def read(self, address: int, count: int) -> array[int]:
        words = array("i", bytes(4 * max(count, 0)))
        stretch = self._stretch(address, count)
        if count:
            stretch.assign_to(words)
        return words

    def write(self, address: int, words: Sequence[int]) -> None:
        stretch = self._stretch(address, len(words))
        if words:
            stretch.assign(words if isinstance(words, array) else array("i", words))

    def get(self, address: int) -> int:
        return self.read(address, 1)[0]

    def set(self, address: int, value: int) -> None:
        self.write(address, [wrap(value)])

    def _stretch(self, address: int, count: int) -> Any:
        if not 0 <= address <= address + count <= self._binary.size:
            raise MachineError(f"memory access out of bounds: {count} words at {address}")
        return self._words.subarray(address, address + count)

    def _meaning_of(self, error: Exception) -> Exception:
        flag = self._binary.size
        if self._words[flag]:
            self._words[flag] = 0
            return Trap(self._words[flag + 1], self._words[flag + 2])
        if self._binary.too_deep_site is not None and _TOO_DEEP.search(str(error)):
            return Trap(self._binary.too_deep_site, 0)
        return MachineError(str(error))
