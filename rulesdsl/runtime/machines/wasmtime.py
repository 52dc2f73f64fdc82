"""The fast executor: the IR as WebAssembly, on wasmtime, which is imported only when needed."""

from __future__ import annotations

import atexit
import ctypes
import functools
import weakref
from array import array
from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING

from rulesdsl.compiler.ir.build import wrap
from rulesdsl.compiler.ir.link import for_speed
from rulesdsl.compiler.ir.nodes import Module
from rulesdsl.compiler.wasm import MEMORY, Binary, assemble
from rulesdsl.runtime.machines.machine import MachineError, Trap

if TYPE_CHECKING:
    import wasmtime

_handles: weakref.WeakSet[wasmtime.Engine | wasmtime.Module | wasmtime.Store] = weakref.WeakSet()


@atexit.register
def _abandon_handles() -> None:
    """wasmtime prints a traceback if it frees a handle while Python is shutting down."""
    for handle in list(_handles):
        handle._consume()


@functools.cache
def available() -> bool:
    """Whether wasmtime is installed, and has a library for this platform."""
    try:
        _engine()
    except (ImportError, OSError, RuntimeError):
        return False
    return True


@functools.cache
def _engine() -> wasmtime.Engine:
    import wasmtime

    config = wasmtime.Config()
    config.cranelift_opt_level = "speed"
    # The compiler's thread pool does not survive a fork, and simulations fork.
    config.parallel_compilation = False
    engine = wasmtime.Engine(config)
    _handles.add(engine)
    return engine


@functools.lru_cache(maxsize=16)
def _native(code: bytes) -> wasmtime.Module:
    """Each `load` and `restore` makes a game of its own, and this would be most of their time."""
    import wasmtime

    module = wasmtime.Module(_engine(), code)
    _handles.add(module)
    return module


class WasmProgram:
    """A module compiled to machine code. Any number of machines can share one."""

    def __init__(self, module: Module | Binary) -> None:
        binary = module if isinstance(module, Binary) else assemble(for_speed(module))
        self.size, self.too_deep_site = binary.size, binary.too_deep_site
        self.arities = binary.arities
        self.native = _native(binary.code)

    def machine(self, hear: Callable[[], None] | None = None) -> WasmMachine:
        return WasmMachine(self, hear)


class WasmMachine:
    """One instance, with its own memory. `hear` is the import of a module with a mailbox."""

    def __init__(
        self, module: Module | WasmProgram, hear: Callable[[], None] | None = None
    ) -> None:
        import wasmtime

        self.program = module if isinstance(module, WasmProgram) else WasmProgram(module)
        self._size = self.program.size
        self._store = wasmtime.Store(_engine())
        _handles.add(self._store)
        self._import = _Import(self._store, hear) if hear else None
        imports = [self._import.function] if self._import and self.program.native.imports else []
        exports = wasmtime.Instance(self._store, self.program.native, imports).exports(self._store)
        memory = exports[MEMORY]
        assert isinstance(memory, wasmtime.Memory)
        # The memory cannot grow, so it never moves.
        self._bytes = memoryview(memory.get_buffer_ptr(self._store)).cast("B")
        self._words = self._bytes.cast("i")
        self._entries: dict[str, _Entry] = {}
        for name, arity in self.program.arities.items():
            function = exports[name]
            assert isinstance(function, wasmtime.Func)
            self._entries[name] = _Entry(self._store, function, arity)

    def call(self, name: str, *arguments: int) -> int:
        entry = self._entries.get(name)
        if entry is None:
            raise MachineError(f"{name} is not exported")
        if len(arguments) != entry.arity:
            raise MachineError(f"{name} takes {entry.arity} arguments")
        flag = self._size
        self._words[flag] = 0
        try:
            return entry.call(arguments)
        except MachineError as error:
            if self._import and self._import.raised:
                raise self._import.raised.pop() from None
            if self._words[flag]:
                raise Trap(self._words[flag + 1], self._words[flag + 2]) from None
            if self.program.too_deep_site is not None and "call stack exhausted" in str(error):
                raise Trap(self.program.too_deep_site, 0) from None
            raise

    def read(self, address: int, count: int) -> array[int]:
        if not 0 <= address <= address + count <= self._size:
            raise _out_of_bounds(address, count)
        words = array("i")
        words.frombytes(self._bytes[address * 4 : (address + count) * 4])
        return words

    def write(self, address: int, words: Sequence[int]) -> None:
        end = address + len(words)
        if address < 0 or end > self._size:
            raise _out_of_bounds(address, len(words))
        self._words[address:end] = words if type(words) is array else array("i", words)

    def get(self, address: int) -> int:
        if not 0 <= address < self._size:
            raise _out_of_bounds(address, 1)
        return self._words[address]

    def set(self, address: int, value: int) -> None:
        if not 0 <= address < self._size:
            raise _out_of_bounds(address, 1)
        self._words[address] = value and wrap(value)


def _out_of_bounds(address: int, count: int) -> MachineError:
    return MachineError(f"memory access out of bounds: {count} words at {address}")


class _Import:
    """A Python function for the code to call, through wasmtime's C interface for speed.

    An exception that reached C would leave it an undefined result. Ctrl-C raises one on entering a
    function, before any `try`: so what C calls is a generator that waits inside its `try`.
    """

    def __init__(self, store: wasmtime.Store, hear: Callable[[], None]) -> None:
        import wasmtime
        from wasmtime import _bindings as c

        self.raised: list[BaseException] = []
        calls = self._calls(hear, self.raised)
        next(calls)
        self._callback = ctypes.CFUNCTYPE(ctypes.c_size_t, ctypes.c_void_p)(calls.send)
        signature, function = wasmtime.FuncType([], []), c.wasmtime_func_t()
        c.wasmtime_func_new_unchecked(
            store._context(),
            signature.ptr(),
            ctypes.cast(self._callback, c.wasmtime_func_unchecked_callback_t),
            None,
            ctypes.cast(0, ctypes.CFUNCTYPE(None, ctypes.c_void_p)),  # No finalizer.
            ctypes.byref(function),
        )
        self.function = wasmtime.Func._from_raw(function)

    @staticmethod
    def _calls(hear: Callable[[], None], raised: list[BaseException]) -> Generator[int, None, None]:
        while True:
            try:
                while True:
                    yield 0
                    hear()
            except GeneratorExit:
                return
            except BaseException as error:
                raised[:] = [error]


class _Entry:
    """Calls an export through wasmtime's C interface.

    `wasmtime.Func.__call__` looks up the signature and boxes each value on every call, which costs
    far more than most of our calls do. Ours all take and give 32-bit integers.
    """

    _STRIDE = 4  # A raw value takes 16 bytes, and an integer is at its start.

    def __init__(self, store: wasmtime.Store, function: wasmtime.Func, arity: int) -> None:
        from wasmtime import _bindings as c

        self.arity = arity
        self._places = slice(0, self._STRIDE * arity, self._STRIDE)
        slots = max(arity, 1)
        self._values = (ctypes.c_int32 * (self._STRIDE * slots))()
        self._trap = ctypes.POINTER(c.wasm_trap_t)()
        self._invoke = functools.partial(
            c.wasmtime_func_call_unchecked,
            store._context(),
            ctypes.pointer(function._func),
            ctypes.cast(self._values, ctypes.POINTER(c.wasmtime_val_raw_t)),
            slots,
            ctypes.pointer(self._trap),
        )

    def call(self, arguments: tuple[int, ...]) -> int:
        self._values[self._places] = [*arguments]
        error = self._invoke()
        if error or self._trap:
            import wasmtime

            if error:
                raise MachineError(str(wasmtime.WasmtimeError._from_ptr(error)))
            trap = ctypes.pointer(self._trap.contents)
            ctypes.memset(ctypes.byref(self._trap), 0, ctypes.sizeof(self._trap))
            raise MachineError(wasmtime.Trap._from_ptr(trap).message)
        result: int = self._values[0]
        return result
