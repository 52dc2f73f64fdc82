"""A game's rules, compiled and ready to play."""

from __future__ import annotations

import copy
from array import array
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from rulesdsl.compiler.lower.program import Program
from rulesdsl.compiler.wasm import TooLarge
from rulesdsl.diagnostics.record import Diagnostic, RulesError
from rulesdsl.language.model.symbols import Value
from rulesdsl.runtime.builds import Builds
from rulesdsl.runtime.hosting import NO_HOST, Host
from rulesdsl.runtime.machines.choice import Executor, best_executor
from rulesdsl.runtime.machines.interpreter import Interpreter
from rulesdsl.runtime.machines.machine import Machine
from rulesdsl.runtime.names import Names
from rulesdsl.runtime.runner import Runner
from rulesdsl.runtime.saves import Opening, PackSource
from rulesdsl.runtime.script import read_script
from rulesdsl.runtime.seeds import normal_seed
from rulesdsl.runtime.settings import Setting, Settings, count_players
from rulesdsl.runtime.state import State


class Game:
    """Made by `load`. It never changes, and any number of states and threads can share it.

    What docs/python.md does not list is for this package's own tools. `sources` are the packs'
    texts, required packs first.
    """

    def __init__(self, program: Program, sources: list[PackSource], host: Host = NO_HOST) -> None:
        self.program = program
        self.sources = sources
        self.host = host
        self.builds = Builds(program, sources, host)
        self.names = Names(program.rules)
        self.title = program.rules.title
        self.min_players = program.rules.min_players
        self.max_players = program.rules.max_players
        self.default_players = program.rules.default_players
        self._settings = Settings(program, self.names)

    @property
    def settings(self) -> dict[str, Setting]:
        return copy.deepcopy(self._settings.described)

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: setting.default for name, setting in self._settings.described.items()}

    def new(
        self,
        players: int | None = None,
        seed: int | None = None,
        settings: Mapping[str, Any] | None = None,
        *,
        script: Mapping[str, Any] | None = None,
        checked: bool = False,
        trace: bool = False,
        companion: bool = False,
    ) -> State:
        """Sets a game up, and runs it to its first decision. Without a seed, each game differs.

        `script` dictates chance. It maps "roll" to numbers, "random" to titles or numbers, and a
        zone's id to one list of titles for each of its shuffles, topmost first. None in a list, and
        all that comes after the list, is left to chance.

        With `checked`, a broken invariant is a `RuleFault`. With `trace`, `State.log` has the trace
        at hand. With `companion`, each draw, deal and roll is asked of people at a real table.
        Raises `SettingsError`, `ScriptError` or `RuleFault`.
        """
        opening = Opening(
            count_players(self.program.rules, players),
            normal_seed(seed),
            self.settle(settings),
            read_script(script or {}, self.names)[1],
            bool(checked),
            bool(companion or self.program.links.is_companion),
        )
        return State(self.companion if opening.companion else self, opening, trace)

    def settle(self, settings: Mapping[str, Any] | None) -> dict[str, Any]:
        """The given settings, checked, and spelled as the rules spell them."""
        chosen = self._settings.read(settings or {})
        return {variable.name: self.spelled(value) for variable, value in chosen.items()}

    def spelled(self, value: Value) -> Any:
        """A setting's value, in the form that `new` takes."""
        return self._settings.plain(value)

    def blank_image(self, players: int, settings: Mapping[str, Any]) -> array[int]:
        """The state before `setup`, not yet seeded."""
        players = count_players(self.program.rules, players)
        return self._settings.image(players, self._settings.read(settings))

    def source_line(self, file: str, line: int) -> str | None:
        """The text at a span's file and line, as it was when the game was loaded."""
        lines = self.files.get(file, "").split("\n")
        return lines[line - 1] if file in self.files and 0 < line <= len(lines) else None

    @cached_property
    def files(self) -> dict[str, str]:
        """Each source's text, by the name that spans give its file."""
        return {f"{p.root}/{path}": text for p in self.sources for path, text in p.files.items()}

    @cached_property
    def companion(self) -> Game:
        """The same rules, compiled so that chance is asked of people."""
        if self.program.links.is_companion:
            return self
        program = self.host.fetch_program(self.sources, "companion")
        if program is None:
            from rulesdsl.compiler.lower.compiler import compile_rules

            program = compile_rules(self.program.rules, companion=True)
            self.host.keep_program(self.sources, program, "companion")
        return Game(program, self.sources, self.host)

    @cached_property
    def runner(self) -> Runner:
        return Runner(self.program, self.names, self.files, builds=self.builds)

    @cached_property
    def tracer(self) -> Runner:
        return Runner(self.program, self.names, self.files, builds=self.builds, trace=True)

    def machine(self, executor: Executor | None = None) -> Machine:
        """A machine of the caller's own, with no listeners. By default the fastest there is."""
        if (executor or best_executor()) == "python":
            return Interpreter(self.program.module)
        try:
            return self.builds.fast.machine()
        except TooLarge:
            message = "A rule of this game, with its reactions, is too long for WebAssembly."
            problem = Diagnostic("limit", message, self.program.rules.span, "Split it into verbs.")
            raise RulesError([problem], self.files) from None

    def __deepcopy__(self, memo: object) -> Game:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the packs' text, and not the machines that run it."""
        from rulesdsl.runtime.building import game_from

        return game_from, (self.sources, self.host, bool(self.program.links.is_companion))

    def __repr__(self) -> str:
        return f"<Game {self.title}>"
