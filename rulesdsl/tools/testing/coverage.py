"""Finds the lines and the things whose rules no test has run."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, const, store
from rulesdsl.compiler.kernel.layout import Channel
from rulesdsl.language.model.symbols import Definition, Rule
from rulesdsl.recursion import deep_recursion
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.machines.choice import machine_for


@dataclass(frozen=True)
class Gaps:
    """Of `lines` lines with statements, `missed` has those that never ran, by file.

    `unplayed` are the things that have rules, none of which ran.
    """

    lines: int
    missed: dict[str, list[int]]
    unplayed: list[Definition]


class Coverage:
    """Watches a game that was compiled for coverage, and counts for the pack at `root`.

    Random games run on `machine`, which marks a word past the program's memory for each statement.
    Scenarios add the sites of theirs to `sites`.
    """

    def __init__(self, game: Game, root: str) -> None:
        self.program = game.program
        self.sites: set[int] = set()
        self._own = [
            number
            for number, site in enumerate(self.program.sites)
            if site.role == "line" and site.span.file.startswith(f"{root}/")
            if not site.rule.startswith("scenario")
        ]
        module = self.program.module
        with deep_recursion:
            marking = {n: replace(f, body=self._mark(f.body)) for n, f in module.functions.items()}
        module = replace(module, functions=marking, size=module.size + len(self.program.sites))
        self.machine = machine_for(module)

    def count(self) -> int:
        """How many of the pack's statements have run on `machine`."""
        return sum(map(self._marks().__getitem__, self._own))

    @contextmanager
    def unwatched(self) -> Iterator[None]:
        """What runs meanwhile does not count as tested."""
        marks = self._marks()
        try:
            yield
        finally:
            self.machine.write(self.program.module.size, marks)

    def _marks(self) -> array[int]:
        return self.machine.read(self.program.module.size, len(self.program.sites))

    def gaps(self) -> Gaps:
        sites, rules = self.program.sites, self.program.rules
        marks = self._marks()
        ran: dict[tuple[str, int], bool] = defaultdict(bool)
        for number in self._own:
            span = sites[number].span
            ran[span.path, span.line] |= bool(marks[number]) or number in self.sites
        missed = defaultdict(list)
        for (file, line), has_run in sorted(ran.items()):
            if not has_run:
                missed[file].append(line)

        owned: dict[Definition, list[Rule]] = {d: [d.effect] for d in rules.definitions if d.effect}
        for reaction in rules.watchers + [r for each in rules.routines for r in each.reactions]:
            if isinstance(reaction.owner, Definition):
                owned.setdefault(reaction.owner, []).append(reaction.rule)
        unplayed = []
        for definition, its_rules in owned.items():
            places = ((s.span.path, s.span.line) for rule in its_rules for s in rule.body)
            lines = [place for place in places if place in ran]
            if lines and not any(ran[line] for line in lines):
                unplayed.append(definition)
        return Gaps(len(ran), dict(missed), sorted(unplayed, key=lambda d: d.span))

    def _mark(self, body: list[ir.Stmt]) -> list[ir.Stmt]:
        marked: list[ir.Stmt] = []
        for s in body:
            if isinstance(s, ir.Emit) and s.channel == Channel.LINE:
                s = store(const(self.program.module.size + s.site), 0, ONE)
            elif isinstance(s, ir.If):
                s = ir.If(s.condition, self._mark(s.then), self._mark(s.otherwise))
            elif isinstance(s, ir.Block | ir.Loop):
                s = type(s)(s.label, self._mark(s.body))
            marked.append(s)
        return marked
