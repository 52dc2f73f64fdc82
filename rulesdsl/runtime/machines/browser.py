"""The fast executor under Pyodide: the IR as WebAssembly, on the browser's own engine."""

from __future__ import annotations

import functools
import re
from array import array
from collections.abc import Callable, Sequence
from typing import Any

from js import Int32Array, WebAssembly  # type: ignore[import-not-found]
from pyodide.ffi import JsException, create_proxy, to_js  # type: ignore[import-not-found]

from rulesdsl.compiler.ir.build import wrap
from rulesdsl.compiler.wasm import IMPORT, MEMORY, Binary
from rulesdsl.runtime.machines.machine import MachineError, Trap

_TOO_DEEP = re.compile("call stack size|too much recursion")
"""As Chrome and Safari say it, and as Firefox does."""
_hearing: list[Callable[[], None] | None] = []
"""For each call that is under way. An import of its own would keep a machine alive for good."""


@functools.cache
def _imports() -> Any:
    def hear() -> None:
        if listener := _hearing[-1]:
            listener()

    return to_js({IMPORT[0]: {IMPORT[1]: create_proxy(hear)}})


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
        exports = WebAssembly.Instance.new(program.module, _imports()).exports
        self._entries = {
            (name, arity): getattr(exports, name) for name, arity in self._binary.arities.items()
        }
        # The memory cannot grow, so it never moves.
        self._words = Int32Array.new(getattr(exports, MEMORY).buffer)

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
