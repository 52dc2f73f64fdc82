"""The one place where the executor is chosen."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Literal, Protocol

from rulesdsl.compiler.ir.link import for_speed
from rulesdsl.compiler.ir.nodes import Module
from rulesdsl.compiler.wasm import Binary, assemble
from rulesdsl.runtime.machines.interpreter import Interpreter
from rulesdsl.runtime.machines.machine import Machine

Executor = Literal["wasm", "python"]


class Compiled(Protocol):
    """WebAssembly that is ready to run."""

    def machine(self, hear: Callable[[], None] | None = None) -> Machine:
        """A new instance. What its import, `hear`, raises must leave the machine's `call`."""


def _compiler() -> Callable[[Binary], Compiled] | None:
    """Whatever runs WebAssembly on this platform."""
    if sys.platform == "emscripten":
        from rulesdsl.runtime.machines.browser import BrowserProgram

        return BrowserProgram
    from rulesdsl.runtime.machines import wasmtime

    return wasmtime.WasmProgram if wasmtime.available() else None


def best_executor() -> Executor:
    return "wasm" if _compiler() else "python"


def binary_of(module: Module) -> Binary:
    """As this platform's `compile_binary` takes it."""
    return assemble(module, borrows=sys.platform == "emscripten")


def compile_binary(binary: Binary) -> Compiled:
    """Only where `best_executor` is "wasm"."""
    compiler = _compiler()
    if compiler is None:
        raise ImportError("Nothing here runs WebAssembly: wasmtime is not installed.")
    return compiler(binary)


def machine_for(module: Module) -> Machine:
    """The fastest machine for a module that a tool has altered. It has no listeners."""
    if best_executor() == "python":
        return Interpreter(module)
    return compile_binary(binary_of(for_speed(module))).machine()
