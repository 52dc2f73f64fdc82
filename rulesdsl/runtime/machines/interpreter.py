"""The reference executor. It turns code into closures as it first comes to it."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ADDRESS_MASK, wrap
from rulesdsl.recursion import deep_recursion
from rulesdsl.runtime.machines.closures import Memory, local_plus_constant, test, value
from rulesdsl.runtime.machines.machine import MachineError, Trap

Listener = Callable[[int, tuple[int, ...]], None]

_Step = Callable[[list[int]], object]
"""Runs a statement. Gives None to go on, the label to break to, or `_RETURN`."""

_RETURN = object()  # The result is in the last slot of the locals.


class Interpreter:
    """Runs a linked module.

    A listener gets the site and the arguments of each `Emit` on its channel, and may read and write
    memory. If the prelude faults, the arguments are `()`. The words at the addresses `preserved`
    are put back after each prelude; `drawn` adds up, for each, how far the preludes lowered it.
    """

    def __init__(
        self,
        module: ir.Module,
        listeners: Mapping[int, Listener] = MappingProxyType({}),
        preserved: Sequence[int] = (),
    ) -> None:
        self._module = module
        self._listeners = dict(listeners)
        self._preserved = tuple(preserved)
        self.drawn = dict.fromkeys(preserved, 0)
        self._memory = Memory(module.memory, module.size)
        self._bodies: dict[str, _Step] = {}

    def call(self, name: str, *arguments: int) -> int:
        if name not in self._module.exports:
            raise MachineError(f"{name} is not exported")
        function = self._module.functions[name]
        if len(arguments) != function.parameters:
            raise MachineError(f"{name} takes {function.parameters} arguments")
        frame = [*map(wrap, arguments), *_padding(function)]
        try:
            with deep_recursion:
                self._body(function)(frame)
        except RecursionError:
            if self._module.too_deep_site is not None:
                raise Trap(self._module.too_deep_site, 0) from None
            raise MachineError(f"call stack exhausted in {name}") from None
        except ZeroDivisionError:
            raise MachineError(f"integer divide by zero in {name}") from None
        return frame[-1]

    def read(self, address: int, count: int) -> array[int]:
        self._memory.reach(address, count)
        return array("i", self._memory.words[address : address + count])

    def write(self, address: int, words: Sequence[int]) -> None:
        self._memory.reach(address, len(words))
        self._memory.words[address : address + len(words)] = array("i", words)

    def get(self, address: int) -> int:
        return self._memory.get(address)

    def set(self, address: int, value: int) -> None:
        self._memory.set(address, wrap(value))

    def _body(self, function: ir.Function) -> _Step:
        if function.name not in self._bodies:
            self._bodies[function.name] = self._sequence(function.body)
        return self._bodies[function.name]

    def _steps(self, body: list[ir.Stmt]) -> list[_Step]:
        return [
            self._step(s) for s in body if type(s) is not ir.Emit or s.channel in self._listeners
        ]

    def _sequence(self, body: list[ir.Stmt]) -> _Step:
        steps = self._steps(body)
        if len(steps) == 1:
            return steps[0]

        def sequence(v: list[int]) -> object:
            for step in steps:
                if (signal := step(v)) is not None:
                    return signal
            return None

        return sequence

    def _step(self, s: ir.Stmt) -> _Step:
        match s:
            case ir.Set():
                return self._assignment(s)
            case ir.If():
                return self._conditional(s)
            case ir.Store():
                return self._store(s)
            case ir.Block():
                return self._block(s)
            case ir.Loop():
                return self._loop(s)
            case ir.Break(label):
                return lambda v: label
            case ir.Call():
                return self._call(s)
            case ir.Return():
                return self._return(s)
            case ir.Fault():
                return self._fault(s)
            case ir.Copy():
                return self._copy(s)
            case ir.Emit():
                return self._emit(s)
        raise MachineError(f"{type(s).__name__} in a module that was not linked")

    def _assignment(self, s: ir.Set) -> _Step:
        local, result = s.local, value(s.value, self._memory)
        if type(s.value) is ir.Const:
            number = s.value.value

            def set_constant(v: list[int]) -> None:
                v[local] = number

            return set_constant
        if shape := local_plus_constant(s.value):
            source, addend = shape

            def set_sum(v: list[int]) -> None:
                total = v[source] + addend
                v[local] = total if -0x80000000 <= total <= 0x7FFFFFFF else wrap(total)

            return set_sum

        def set_any(v: list[int]) -> None:
            v[local] = result(v)

        return set_any

    def _store(self, s: ir.Store) -> _Step:
        words, beyond, offset = self._memory.words, self._memory.set, s.offset
        where, result = value(s.address, self._memory), value(s.value, self._memory)
        if type(s.address) is ir.Const:
            word = (s.address.value & ADDRESS_MASK) + offset
            if 0 <= word < len(words):

                def store_fixed(v: list[int]) -> None:
                    words[word] = result(v)

                return store_fixed
        if offset < 0:
            return lambda v: beyond((where(v) & 0x3FFFFFFF) + offset, result(v))

        def store(v: list[int]) -> None:
            at = (where(v) & 0x3FFFFFFF) + offset
            try:
                words[at] = result(v)
            except IndexError:
                beyond(at, result(v))

        return store

    def _copy(self, s: ir.Copy) -> _Step:
        memory, words = self._memory, self._memory.words
        target, source, count = (value(e, memory) for e in (s.target, s.source, s.count))

        def copy(v: list[int]) -> None:
            to, start, n = target(v) & ADDRESS_MASK, source(v) & ADDRESS_MASK, count(v)
            memory.reach(max(to, start), n)
            words[to : to + n] = words[start : start + n]

        return copy

    def _conditional(self, s: ir.If) -> _Step:
        holds = test(s.condition, self._memory)
        if not s.otherwise and len(s.then) == 1 and type(s.then[0]) is ir.Break:
            label = s.then[0].label
            return lambda v: label if holds(v) else None

        then: _Step
        otherwise: _Step

        def first_then(v: list[int]) -> object:
            nonlocal then
            then = self._sequence(s.then)
            return then(v)

        def first_otherwise(v: list[int]) -> object:
            nonlocal otherwise
            otherwise = self._sequence(s.otherwise)
            return otherwise(v)

        then, otherwise = first_then, first_otherwise
        if s.otherwise:
            return lambda v: then(v) if holds(v) else otherwise(v)
        return lambda v: then(v) if holds(v) else None

    def _block(self, s: ir.Block) -> _Step:
        label, steps = s.label, self._steps(s.body)

        def block(v: list[int]) -> object:
            for step in steps:
                if (signal := step(v)) is not None:
                    return None if signal == label else signal
            return None

        return block

    def _loop(self, s: ir.Loop) -> _Step:
        label, steps = s.label, self._steps(s.body)

        def loop(v: list[int]) -> object:
            while True:
                for step in steps:
                    if (signal := step(v)) is not None:
                        return None if signal == label else signal

        return loop

    def _call(self, s: ir.Call) -> _Step:
        function, result = self._module.functions[s.function], s.result
        arguments = list(enumerate(value(e, self._memory) for e in s.arguments))
        blank = [0] * function.parameters + _padding(function)
        body: _Step

        def first(frame: list[int]) -> object:
            nonlocal body
            body = self._body(function)
            return body(frame)

        body = first

        def call(v: list[int]) -> None:
            frame = blank.copy()
            for index, argument in arguments:
                frame[index] = argument(v)
            body(frame)
            if result is not None:
                v[result] = frame[-1]

        return call

    def _return(self, s: ir.Return) -> _Step:
        result = value(s.value, self._memory)

        def leave(v: list[int]) -> object:
            v[-1] = result(v)
            return _RETURN

        return leave

    def _fault(self, s: ir.Fault) -> _Step:
        site, detail = value(s.site, self._memory), value(s.value, self._memory)

        def fault(v: list[int]) -> None:
            raise Trap(site(v), detail(v))

        return fault

    def _emit(self, s: ir.Emit) -> _Step:
        memory, listener, site = self._memory, self._listeners[s.channel], s.site
        arguments = [value(e, memory) for e in s.arguments]
        prelude = self._sequence(s.prelude)
        preserved = self._preserved if s.prelude else ()

        def emit(v: list[int]) -> None:
            saved = [(address, memory.get(address)) for address in preserved]
            try:
                prelude(v)
                told = tuple([argument(v) for argument in arguments])
            except Trap:
                told = ()
            for address, word in saved:
                self.drawn[address] += word - memory.get(address)
                memory.set(address, word)
            listener(site, told)

        return emit


def _padding(function: ir.Function) -> list[int]:
    """The locals after the parameters, and a slot for the result."""
    return [0] * (max(function.locals - function.parameters, 0) + 1)
