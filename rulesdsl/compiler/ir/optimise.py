"""Optimises a whole program, callees first, and decides what to inline and what to unroll."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.facts import Range, Ranges
from rulesdsl.compiler.ir.loops import Summary, summarise
from rulesdsl.compiler.ir.prune import prune
from rulesdsl.compiler.ir.simplify import Simplifier
from rulesdsl.compiler.ir.suspend import is_frame_helper, reaching
from rulesdsl.compiler.ir.walk import reachable, statements


@dataclass(frozen=True, slots=True)
class Effort:
    """Limits, in statements. A callee is promising in a loop, or with a constant argument."""

    small: int
    promising: int
    called_once: int
    unrolled: int
    caller: int
    keeps_emits: bool


QUICK = Effort(small=4, promising=8, called_once=30, unrolled=0, caller=1000, keeps_emits=True)
THOROUGH = Effort(
    small=16, promising=60, called_once=300, unrolled=300, caller=2000, keeps_emits=False
)


def optimise(
    functions: dict[str, ir.Function], exports: list[str], ranges: Ranges, effort: Effort
) -> dict[str, ir.Function]:
    """Gives new functions, only those that the exports still reach."""
    program = _Program(functions, exports, ranges, effort)
    for name in exports:
        program.visit(name)
    return reachable(program.done, exports)


class _Program:
    def __init__(
        self, functions: dict[str, ir.Function], exports: list[str], ranges: Ranges, effort: Effort
    ) -> None:
        self.functions = functions
        self.ranges = ranges
        self.effort = effort
        self.keeps_emits = effort.keeps_emits
        self.pausing = reaching(functions, ir.Pause)
        self.suspending = self.pausing | reaching(functions, ir.Halt)
        self.callees = {
            name: [
                s.function
                for s in statements(function.body, preludes=effort.keeps_emits)
                if type(s) is ir.Call
            ]
            for name, function in functions.items()
        }
        self.uses = Counter(exports + [name for names in self.callees.values() for name in names])
        self.started: set[str] = set()
        self.recursive: set[str] = set()
        self.done: dict[str, ir.Function] = {}
        self.sizes: dict[str, int] = {}
        self.results: dict[str, Range] = {}

    def visit(self, name: str) -> None:
        if name in self.started:
            if name not in self.done:
                self.recursive.add(name)  # Every cycle of calls goes through one of these.
            return
        self.started.add(name)
        for callee in self.callees[name]:
            self.visit(callee)
        function, self.results[name] = Simplifier(self.functions[name], self).run()
        prune(function)
        self.done[name] = function
        self.sizes[name] = summarise(function.body).size

    def to_inline(self, call: ir.Call, caller: str, size: int, depth: int) -> ir.Function | None:
        name, effort = call.function, self.effort
        callee = self.done.get(name)
        if callee is None or callee.driver or name in self.recursive or is_frame_helper(name):
            return None
        if self.functions[caller].driver and name in self.suspending:
            return None
        limit = effort.small
        if size < effort.caller:
            if self.uses[name] == 1:
                limit = effort.called_once
            elif depth or any(type(e) is ir.Const for e in call.arguments):
                limit = effort.promising
        return callee if self.sizes[name] <= limit else None

    def should_peel(self, loop: Summary) -> bool:
        return 0 < loop.size <= self.effort.small and not loop.calls

    def should_unroll(self, loop: Summary, rounds: int, size: int) -> bool:
        inlined = (self.sizes.get(name, 0) for name in loop.calls)
        each = loop.size + sum(n for n in inlined if n <= self.effort.called_once)
        return rounds <= 1 or (rounds * each <= self.effort.unrolled and size < self.effort.caller)
