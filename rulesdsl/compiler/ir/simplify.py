"""The optimiser's forward pass: it writes a function anew, using what is known at each place.

One walk propagates constants, copies and ranges, decides tests, inlines calls and unrolls loops,
so that each of these sees what the others have found.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Protocol

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import (
    ADDRESS_MASK,
    COMPARISONS,
    HIGHEST,
    LOWEST,
    ZERO,
    binary,
    negation,
    place,
    select,
)
from rulesdsl.compiler.ir.facts import ANY, NOTHING, Fact, Facts, Range, Ranges, forget_identities
from rulesdsl.compiler.ir.flow import Flow, Path
from rulesdsl.compiler.ir.liveness import Liveness, members, reads
from rulesdsl.compiler.ir.loops import Counting, Summary, counting, summarise

_MOST_PATHS_APART = 12


class Program(Protocol):
    """What the pass asks about other functions, and about how much code it may make."""

    ranges: Ranges
    keeps_emits: bool
    pausing: set[str]
    results: dict[str, Range]

    def to_inline(self, call: ir.Call, caller: str, size: int, depth: int) -> ir.Function | None:
        """`size` is the caller's so far, and `depth` the number of loops round the call."""

    def should_unroll(self, loop: Summary, rounds: int, size: int) -> bool: ...

    def should_peel(self, loop: Summary) -> bool: ...


@dataclass(slots=True)
class _Scope:
    """The new numbers of one function's locals and labels. An inlined one returns by `exit`."""

    exit: int | None = None
    result: int | None = None
    locals: dict[int, ir.Local] = field(default_factory=dict)
    labels: dict[int, int] = field(default_factory=dict)


class Simplifier:
    def __init__(self, function: ir.Function, program: Program) -> None:
        self.function = function
        self.program = program
        self.ranges = program.ranges
        self.flow = Flow()
        self.scope = _Scope()
        self.versions: list[int] = []  # by local: how many assignments the walk has passed
        self.size = 0
        self.depth = 0
        self.in_prelude = False
        self.returned: list[Range] = []

    def run(self) -> tuple[ir.Function, Range]:
        """The new function, and bounds on its result."""
        old = self.function
        for index in range(old.parameters):
            self.local(index)
        self.walk(old.body)
        if self.flow.paths or not self.returned:
            self.returned.append((0, 0))
        lows, highs = zip(*self.returned, strict=True)
        new = ir.Function(old.name, old.parameters, len(self.versions), self.flow.out, old.driver)
        return new, (min(lows), max(highs))

    def local(self, index: int) -> ir.Local:
        found = self.scope.locals.get(index)
        if found is None:
            found = self.scope.locals[index] = ir.Local(len(self.versions))
            self.versions.append(0)
        return found

    def value(self, e: ir.Expr, facts: Facts) -> ir.Expr:
        if type(e) is ir.Local:
            local = self.local(e.index)
            fact = facts.get(local.index, NOTHING)
            if fact.copy_of and self.versions[fact.copy_of[0]] == fact.copy_of[1]:
                local = ir.Local(fact.copy_of[0])
                fact = facts.get(local.index, NOTHING)
            return ir.Const(fact.low) if fact.low == fact.high else local
        if type(e) is ir.Binary:
            return self.operation(
                e.op, self.value(e.left, facts), self.value(e.right, facts), facts
            )
        if type(e) is ir.Load:
            address, offset = self.place(e.address, e.offset, facts)
            memory = self.ranges.memory
            if type(address) is ir.Const and self.ranges.constants_from <= offset < len(memory):
                return ir.Const(memory[offset])
            return ir.Load(address, offset)
        if type(e) is ir.Select:
            condition = self.value(e.condition, facts)
            known = self.ranges.decide(condition, facts)
            if known is not None:
                return self.value(e.then if known else e.otherwise, facts)
            return select(condition, self.value(e.then, facts), self.value(e.otherwise, facts))
        return e

    def operation(self, op: str, a: ir.Expr, b: ir.Expr, facts: Facts) -> ir.Expr:
        if op == "*sat":
            low, high = self.ranges.of(ir.Binary(op, a, b), facts)
            op = "*" if low > LOWEST and high < HIGHEST else op
        elif op in ("/", "%") and type(b) is ir.Const and b.value.bit_count() == 1:
            bits = b.value.bit_length() - 1
            if b.value > 0 and self.ranges.of(a, facts)[0] >= 0:
                op, b = (">>", ir.Const(bits)) if op == "/" else ("&", ir.Const(b.value - 1))
        result = binary(op, a, b)
        if op in COMPARISONS and type(result) is not ir.Const:
            low, high = self.ranges.of(result, facts)
            if low == high:
                return ir.Const(low)
        return result

    def place(self, address: ir.Expr, offset: int, facts: Facts) -> tuple[ir.Expr, int]:
        address, offset = place(self.value(address, facts), offset)
        if type(address) is ir.Binary and address.op == "+" and type(address.right) is ir.Const:
            low, high = self.ranges.of(address.left, facts)
            addend = address.right.value & ADDRESS_MASK
            if low >> 30 == high >> 30 and (high & ADDRESS_MASK) + addend <= ADDRESS_MASK:
                return address.left, offset + addend
        return address, offset

    def walk(self, body: list[ir.Stmt]) -> None:
        flow = self.flow
        for s in body:
            if not flow.paths:
                return
            if type(s) is ir.Set:
                self.set(self.local(s.local).index, s.value)
            elif type(s) is ir.If:
                if len(flow.paths) == 1 or not self.thread(s):
                    self.conditional(s)
            elif type(s) is ir.Break:
                flow.leave(self.scope.labels[s.label])
            elif type(s) is ir.Block:
                opening = flow.open()
                self.scope.labels[s.label] = opening.label
                self.walk(s.body)
                flow.finish(opening)
            elif type(s) is ir.Loop:
                self.loop(s, flow.join())
            elif type(s) is ir.Return:
                self.leave(s.value)
            else:
                self.plain(s, flow.join())

    def add(self, s: ir.Stmt) -> None:
        self.flow.out.append(s)
        self.size += 1

    def set(self, local: int, value: ir.Expr) -> None:
        """A copy that is a constant on some path is made on each, so that they can stay apart."""
        paths = self.flow.paths
        if 1 < len(paths) <= _MOST_PATHS_APART and type(value) is ir.Local:
            values = [self.value(value, path.facts) for path in paths]
            if any(type(e) is ir.Const for e in values):
                for path, each in zip(paths, values, strict=True):
                    end = len(path.tail) - (path.jump is not None)
                    path.tail[end:end] = self.assignment(local, each, path.facts)
                return
        facts = self.flow.join()
        self.flow.out += self.assignment(local, self.value(value, facts), facts)

    def assignment(self, local: int, value: ir.Expr, facts: Facts) -> list[ir.Stmt]:
        if type(value) is ir.Local:
            if value.index == local:
                return []
            original = (value.index, self.versions[value.index])
            fact = Fact(*facts.get(value.index, NOTHING)[:3], original)
        else:
            fact = Fact(*self.ranges.of(value, facts))
            if fact.low == fact.high:
                value = ir.Const(fact.low)
        self.learn(local, fact, facts)
        self.size += 1
        return [ir.Set(local, value)]

    def learn(self, local: int, fact: Fact, facts: Facts) -> None:
        self.versions[local] += 1
        if fact == NOTHING:
            facts.pop(local, None)
        else:
            facts[local] = fact

    def plain(self, s: ir.Stmt, facts: Facts) -> None:
        if type(s) is ir.Store:
            self.add(ir.Store(*self.place(s.address, s.offset, facts), self.value(s.value, facts)))
        elif type(s) is ir.Call:
            self.call(s, facts)
        elif type(s) is ir.Fault:
            self.flow.out.append(ir.Fault(self.value(s.site, facts), self.value(s.value, facts)))
            self.flow.paths = []
        elif type(s) is ir.Copy:
            self.copy(*(self.value(e, facts) for e in (s.target, s.source, s.count)))
        elif type(s) is ir.Emit:
            if self.program.keeps_emits:
                self.emit(s, facts)
        elif type(s) is ir.Pause:
            forget_identities(facts)
            self.add(ir.Pause())
        else:
            self.add(s)
            self.flow.paths = []

    def copy(self, target: ir.Expr, source: ir.Expr, count: ir.Expr) -> None:
        if count == ir.Const(1):
            self.add(ir.Store(*place(target), ir.Load(*place(source))))
        elif count != ZERO:
            self.add(ir.Copy(target, source, count))

    def leave(self, value: ir.Expr) -> None:
        if self.scope.exit is None:
            facts = self.flow.join()
            value = self.value(value, facts)
            self.returned.append(self.ranges.of(value, facts))
            self.add(ir.Return(value))
            self.flow.paths = []
            return
        if self.scope.result is not None:
            self.set(self.scope.result, value)
        self.flow.leave(self.scope.exit)

    def emit(self, s: ir.Emit, facts: Facts) -> None:
        flow = self.flow
        outer = flow.out, flow.paths, self.size, self.in_prelude
        self.in_prelude = True
        prelude = flow.enter(facts.copy() if s.prelude else facts)
        self.walk(s.prelude)
        arguments = [self.value(e, flow.join()) for e in s.arguments] if flow.paths else []
        flow.out, flow.paths, self.size, self.in_prelude = outer
        flow.out.append(ir.Emit(s.channel, s.site, arguments, prelude))

    def call(self, s: ir.Call, facts: Facts) -> None:
        arguments = [self.value(e, facts) for e in s.arguments]
        result = None if s.result is None else self.local(s.result).index
        call = ir.Call(result, s.function, arguments)
        if not self.in_prelude:
            callee = self.program.to_inline(call, self.function.name, self.size, self.depth)
            if callee:
                self.inline(callee, call, facts)
                return
        if s.function in self.program.pausing:
            forget_identities(facts)
        if result is not None:
            self.learn(result, Fact(*self.program.results.get(s.function, ANY)), facts)
        self.add(call)

    def inline(self, callee: ir.Function, call: ir.Call, facts: Facts) -> None:
        flow, outer = self.flow, self.scope
        opening = flow.open()
        self.scope = _Scope(opening.label, call.result)
        for index in members(Liveness().before(callee.body, 0)):
            initial = call.arguments[index] if index < callee.parameters else ZERO
            flow.out += self.assignment(self.local(index).index, initial, facts)
        self.walk(callee.body)
        if flow.paths:
            self.leave(ZERO)
        flow.finish(opening)
        for path in flow.paths:
            for local in self.scope.locals.values():
                path.facts.pop(local.index, None)
        # With their facts gone, the callee's locals are no longer worth being copies of.
        for local in self.scope.locals.values():
            self.versions[local.index] += 1
        self.scope = outer

    def conditional(self, s: ir.If) -> None:
        flow = self.flow
        facts = flow.join()
        condition = self.value(s.condition, facts)
        known = self.ranges.decide(condition, facts)
        if known is not None:
            self.walk(s.then if known else s.otherwise)
            return
        out, paths, arms = flow.out, [], []
        for holds, body, inside in ((True, s.then, facts.copy()), (False, s.otherwise, facts)):
            self.ranges.assume(condition, holds, inside)
            arms.append(flow.enter(inside))
            self.walk(body)
            paths += flow.paths
        flow.out, flow.paths = out, paths
        self.add(ir.If(condition, *arms))
        if len(paths) == 1 and paths[0].jump is None:
            flow.join()

    def thread(self, s: ir.If) -> bool:
        """Sends the paths that decide a test straight to its arms. Says whether there were any."""
        flow = self.flow
        if len(flow.paths) > _MOST_PATHS_APART:
            return False
        by_outcome: dict[bool | None, list[Path]] = {True: [], False: [], None: []}
        condition = self.value(s.condition, {})
        for path in flow.paths:
            by_outcome[self.ranges.decide(condition, path.facts)].append(path)
        if not by_outcome[True] and not by_outcome[False]:
            return False
        start, then, otherwise, done = len(flow.out) - 1, flow.label(), flow.label(), flow.label()
        flow.send(by_outcome[True], then)
        flow.send(by_outcome[False], otherwise)
        flow.paths = by_outcome[None]
        if flow.paths:
            self.scope.labels[_THREADED] = otherwise
            self.conditional(ir.If(negation(s.condition), [ir.Break(_THREADED)]))
        flow.close(then, start)
        self.walk(s.then)
        flow.leave(done)
        flow.close(otherwise, start)
        self.walk(s.otherwise)
        flow.close(done, start)
        return True

    def loop(self, s: ir.Loop, facts: Facts) -> None:
        flow, summary = self.flow, summarise(s.body)
        count = counting(s, summary)
        pauses = summary.has_pause or not self.program.pausing.isdisjoint(summary.calls)
        opening = flow.open()
        self.scope.labels[s.label] = opening.label
        if count and not pauses:
            rounds = self.rounds(count, facts)
            if rounds is not None and self.program.should_unroll(summary, rounds, self.size):
                # The extra round stops at its first test. If it does not, the loop is still there.
                self.depth += 1
                for _ in range(rounds + 1):
                    self.walk(s.body)
                self.depth -= 1
        elif not pauses and self.is_worth_peeling(s, summary, facts):
            self.walk(s.body)
        if flow.paths:
            facts = flow.join()
            if pauses:
                forget_identities(facts)
            self.forget(summary, count, facts)
            out, body = flow.out, flow.enter(facts)
            self.scope.labels[s.label] = label = flow.label()
            self.depth += 1
            self.walk(s.body)
            self.depth -= 1
            repeats = bool(flow.paths)
            flow.out, flow.paths = out, flow.arrivals(label)
            self.add(ir.Loop(label, body) if repeats else ir.Block(label, body))
        flow.finish(opening)

    def is_worth_peeling(self, s: ir.Loop, summary: Summary, facts: Facts) -> bool:
        """Whether the first round starts from constants, and so may largely fold away."""
        if not self.program.should_peel(summary) or type(first := s.body[0]) is not ir.If:
            return False
        known = (self.value(ir.Local(i), facts) for i in members(reads(first.condition)))
        return all(type(e) is ir.Const for e in known)

    def rounds(self, count: Counting, facts: Facts) -> int | None:
        """The most rounds that a loop will make, if its counter and its limit are known."""
        start, limit = self.value(ir.Local(count.local), facts), self.value(count.limit, facts)
        if type(start) is not ir.Const or type(limit) is not ir.Const:
            return None
        beyond = {">": 1, "<": -1}.get(count.op, 0)
        return len(range(start.value, limit.value + beyond, count.step))

    def forget(self, summary: Summary, count: Counting | None, facts: Facts) -> None:
        """Keeps what holds at the start of every round."""
        low, high = facts.get(self.local(count.local).index, NOTHING)[:2] if count else ANY
        for index in summary.assigned:
            self.learn(self.local(index).index, NOTHING, facts)
        if count:
            least, most = self.ranges.of(self.value(count.limit, facts), facts)
            if count.step > 0:
                high = max(high, most - (count.op == ">=") + count.step)
            else:
                low = min(low, least + (count.op == "<=") + count.step)
            if low >= LOWEST and high <= HIGHEST:
                facts[self.local(count.local).index] = Fact(low, high)


_THREADED = -(2**31)  # a label that no function uses
