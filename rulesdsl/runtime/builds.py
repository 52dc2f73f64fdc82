"""A game's builds as WebAssembly. Each is made when it is first needed, and then kept."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cached_property

from rulesdsl.compiler.ir.link import for_speed
from rulesdsl.compiler.ir.listen import with_mailbox
from rulesdsl.compiler.ir.nodes import Module
from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.lower.program import Program
from rulesdsl.compiler.wasm import TooLarge
from rulesdsl.runtime.hosting import Host
from rulesdsl.runtime.machines.choice import Compiled, best_executor, binary_of, compile_binary
from rulesdsl.runtime.machines.interpreter import Interpreter
from rulesdsl.runtime.machines.machine import Machine
from rulesdsl.runtime.saves import PackSource

PRESERVED = (layout.SP, layout.FUEL, layout.WORK, layout.DEPTH)
"""The words that working out a text must leave as they were."""
_FOR_BOTS = ("play_bot_games", "play_games", "play_out", "think")


class Builds:
    def __init__(self, program: Program, sources: Sequence[PackSource], host: Host) -> None:
        self._module, self._sources, self._host = program.module, sources, host
        self._links = program.links
        self._variant = "companion-" * program.links.is_companion

    @cached_property
    def fast(self) -> Compiled:
        """For bots and simulations: it says nothing. Raises `TooLarge`."""
        return self._build("fast", for_speed)

    @cached_property
    def telling(self) -> Compiled | None:
        """For `State`: it has a mailbox, and no bots. None where the interpreter must serve."""
        try:
            return self._build("telling", _for_telling) if best_executor() == "wasm" else None
        except TooLarge:
            return None

    def learning(self) -> Machine:
        """A new machine for learning programs: it writes observations, and steps many games."""
        if best_executor() == "python":
            return Interpreter(self._for_learning(self._module))
        return self._learning.machine()

    @cached_property
    def _learning(self) -> Compiled:
        return self._build("learning", lambda module: for_speed(self._for_learning(module)))

    def _for_learning(self, module: Module) -> Module:
        from rulesdsl.compiler.ir.subset import compile_module
        from rulesdsl.compiler.kernel import batch, features, hints

        # The hints' small functions have been inlined, and so are no longer in the module.
        functions = compile_module(hints, asdict(self._links)) | module.functions
        for part in (features, batch):
            functions |= compile_module(part, asdict(self._links))
        return replace(module, functions=functions, exports=["write_features", "step_games"])

    def _build(self, name: str, prepare: Callable[[Module], Module]) -> Compiled:
        name = self._variant + name
        binary = self._host.fetch_binary(self._sources, name)
        if binary is None:
            binary = binary_of(prepare(self._module))
            self._host.keep_binary(self._sources, name, binary)
        return compile_binary(binary)


def _for_telling(module: Module) -> Module:
    exports = [name for name in module.exports if name not in _FOR_BOTS]
    return with_mailbox(replace(module, exports=exports), PRESERVED)
