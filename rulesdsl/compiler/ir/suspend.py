"""Rewrites `Pause` and `Halt` into plain statements, after Binaryen's Asyncify.

A pause sets the mode word and returns. Each function on the way up pushes a frame: its live locals,
lowest first, then the number of the point at which it stopped. To resume, the driver sets the mode
to `RESUMING` and calls the same function. Each function then skips to its point, pops its frame and
calls the next. Popped words are cleared, so a state does not depend on where it paused before.

A function that can pause or halt must be entered with the mode `RUNNING` or `RESUMING`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, is_harmless, load, negation, store
from rulesdsl.compiler.ir.liveness import Liveness, members
from rulesdsl.compiler.ir.walk import LinkError, statements

_MOST_PUSHED = 32
"""Words in one call. WebAssembly limits how many arguments a function takes."""


class Mode(IntEnum):
    RUNNING = 0
    PAUSED = 1
    RESUMING = 2
    HALTED = 3


@dataclass(frozen=True, slots=True)
class Stack:
    """`mode` and `pointer` are addresses of words. No frame reaches the address `limit`."""

    mode: int
    pointer: int
    limit: int
    overflow_site: int


def reaching(functions: dict[str, ir.Function], kind: type[ir.Stmt]) -> set[str]:
    """The functions, drivers aside, that can come to such a statement with no driver between."""
    callers: dict[str, list[str]] = {}
    pending = []
    for name, function in functions.items():
        if function.driver:
            continue
        for s in statements(function.body, preludes=False):
            if type(s) is ir.Call:
                callers.setdefault(s.function, []).append(name)
            elif type(s) is kind:
                pending.append(name)
    found: set[str] = set()
    while pending:
        name = pending.pop()
        if name not in found:
            found.add(name)
            pending += callers.get(name, ())
    return found


def suspend(functions: dict[str, ir.Function], stack: Stack) -> dict[str, ir.Function]:
    pausing, halting = reaching(functions, ir.Pause), reaching(functions, ir.Halt)
    result = dict(functions)
    for name, function in functions.items():
        if name in pausing or name in halting:
            result[name] = _Rewriter(function, stack, pausing, halting, result).rewrite()
        elif function.driver and any(
            isinstance(s, ir.Pause | ir.Halt) for s in statements(function.body)
        ):
            raise LinkError(f"{name} is a driver, and cannot itself pause or halt")
    return result


def is_frame_helper(name: str) -> bool:
    """Whether this function is one of those made here, which run only round a pause."""
    return name.startswith(("<push ", "<drop "))


def _push(name: str, words: int, stack: Stack) -> ir.Function:
    """Pushes its arguments, unless the game has halted."""
    base, pointer = ir.Local(words), const(stack.pointer)
    top = binary("+", base, const(words))
    body: list[ir.Stmt] = [
        ir.If(binary("!=", load(const(stack.mode)), const(Mode.PAUSED)), [ir.Return(ZERO)]),
        ir.Set(base.index, load(pointer)),
        ir.If(binary(">", top, const(stack.limit)), [ir.Fault(const(stack.overflow_site), ZERO)]),
        *(store(base, i, ir.Local(i)) for i in range(words)),
        store(pointer, 0, top),
    ]
    return ir.Function(name, words, words + 1, body)


def _drop(name: str, words: int, stack: Stack) -> ir.Function:
    """Clears the top frame, which starts at its argument."""
    base = ir.Local(0)
    body: list[ir.Stmt] = [store(base, i, ZERO) for i in range(words)]
    return ir.Function(name, 1, 1, [*body, store(const(stack.pointer), 0, base)])


class _Rewriter:
    """Points are numbered from 1 in the order of the text. The local `point` holds the one sought,
    or 0 when running, so `point <= n` lets through both a run and a search for a point up to `n`.
    """

    def __init__(
        self,
        function: ir.Function,
        stack: Stack,
        pausing: set[str],
        halting: set[str],
        functions: dict[str, ir.Function],
    ) -> None:
        self.function = function
        self.stack = stack
        self.pausing = pausing
        self.halting = halting
        self.functions = functions
        self.liveness = Liveness()
        self.liveness.before(function.body, 0, is_final=True)
        self.mode = load(const(stack.mode))
        self.point = ir.Local(function.locals)
        self.base = ir.Local(function.locals + 1)
        self.locals = function.locals + 2
        self.points = 0
        labelled = (s for s in statements(function.body) if isinstance(s, ir.Block | ir.Loop))
        self.labels = max((s.label for s in labelled), default=0)

    def rewrite(self) -> ir.Function:
        body = self.block(self.function.body)
        if self.points:
            last = load(binary("-", load(const(self.stack.pointer)), ONE))
            is_resuming = binary("==", self.mode, const(Mode.RESUMING))
            body.insert(0, ir.If(is_resuming, [ir.Set(self.point.index, last)]))
        return ir.Function(self.function.name, self.function.parameters, self.locals, body)

    def label(self) -> int:
        self.labels += 1
        return self.labels

    def block(self, body: list[ir.Stmt]) -> list[ir.Stmt]:
        """Cuts the code before each statement that holds a point, and guards all but the last."""
        done: list[ir.Stmt] = []
        stretch: list[ir.Stmt] = []
        first, start = self.points, 0
        for index, s in enumerate(body):
            before = self.points
            lead, rewritten = self.statement(s)
            stretch += lead
            if self.points > before and stretch:
                is_entered = binary("<=", self.point, const(before))
                guard = negation(self.point) if before == first else is_entered
                done.append(ir.If(guard, stretch, self.stand_ins(body[start], s, lead)))
                stretch, start = [], index
            stretch += rewritten
        return done + stretch

    def stand_ins(self, start: ir.Stmt, end: ir.Stmt, lead: list[ir.Stmt]) -> list[ir.Stmt]:
        """Gives a value to the locals that a skipped stretch would have set.

        Nothing reads it. But without it they would seem live from the top of the function, and
        the time to compile to machine code would grow with the square of the number of points.
        """
        born = members(self.liveness.entering(end) & ~self.liveness.entering(start))
        born += (s.local for s in lead if type(s) is ir.Set)
        return [ir.Set(local, ZERO) for local in born]

    def statement(self, s: ir.Stmt) -> tuple[list[ir.Stmt], list[ir.Stmt]]:
        """Code that a search for a point skips, and then code that it enters."""
        if type(s) is ir.If:
            return [], [self.conditional(s)]
        if type(s) is ir.Block or type(s) is ir.Loop:
            return [], [type(s)(s.label, self.block(s.body))]
        if type(s) is ir.Halt:
            return [], [self.set_mode(Mode.HALTED), ir.Return(ZERO)]
        if type(s) is ir.Pause:
            save, restore = self.frame(s)
            return [self.set_mode(Mode.PAUSED), *save], [*restore, self.set_mode(Mode.RUNNING)]
        if type(s) is ir.Call and s.function in self.pausing:
            return self.call(s)
        if type(s) is ir.Call and s.function in self.halting:
            return [], [s, ir.If(self.mode, [ir.Return(ZERO)])]
        return [], [s]

    def set_mode(self, mode: Mode) -> ir.Stmt:
        return store(const(self.stack.mode), 0, const(mode))

    def conditional(self, s: ir.If) -> ir.Stmt:
        first = self.points
        then = self.block(s.then)
        middle = self.points
        otherwise = self.block(s.otherwise)
        if self.points == first:
            return ir.If(s.condition, then, otherwise)
        done = self.label()
        if middle in (first, self.points):
            test = s.condition
            if middle > first:
                test, then, otherwise = negation(test), otherwise, then
            plain = ir.If(test, [*then, ir.Break(done)])
            return ir.Block(done, [ir.If(negation(self.point), [plain]), *otherwise])
        other = self.label()
        choose = ir.If(
            negation(self.point),
            [ir.If(negation(s.condition), [ir.Break(other)])],
            [ir.If(binary(">", self.point, const(middle)), [ir.Break(other)])],
        )
        return ir.Block(done, [ir.Block(other, [choose, *then, ir.Break(done)]), *otherwise])

    def call(self, s: ir.Call) -> tuple[list[ir.Stmt], list[ir.Stmt]]:
        lead: list[ir.Stmt] = []
        arguments = []
        for argument in s.arguments:
            # When resuming, the locals that an argument reads may be gone.
            if not is_harmless(argument):
                lead.append(ir.Set(self.locals, argument))
                argument = ir.Local(self.locals)
                self.locals += 1
            arguments.append(argument)
        save, restore = self.frame(s)
        call = ir.Call(s.result, s.function, arguments)
        return lead, [ir.If(self.point, restore), call, ir.If(self.mode, save)]

    def frame(self, s: ir.Call | ir.Pause) -> tuple[list[ir.Stmt], list[ir.Stmt]]:
        """Makes a new point. Gives the code that saves its frame, and the code that restores it."""
        self.points += 1
        live = self.liveness.across(s)
        words = len(live) + 1
        frame: list[ir.Expr] = [*map(ir.Local, live), const(self.points)]
        parts = (frame[i : i + _MOST_PUSHED] for i in range(0, words, _MOST_PUSHED))
        save: list[ir.Stmt] = [
            *(ir.Call(None, self.helper(_push, len(part)), part) for part in parts),
            ir.Return(ZERO),
        ]
        restore: list[ir.Stmt] = [
            ir.Set(self.base.index, binary("-", load(const(self.stack.pointer)), const(words))),
            *(ir.Set(local, ir.Load(self.base, i)) for i, local in enumerate(live)),
            ir.Call(None, self.helper(_drop, words), [self.base]),
            ir.Set(self.point.index, ZERO),
        ]
        return save, restore

    def helper(self, make: Callable[[str, int, Stack], ir.Function], words: int) -> str:
        name = f"<{make.__name__.strip('_')} {words}>"
        if name not in self.functions:
            self.functions[name] = make(name, words, self.stack)
        return name
