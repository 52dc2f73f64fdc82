"""Builds the IR of one function, and keeps track of the functions of a whole program."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar, cast

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load, negation, store
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.lower.memory import Memory
from rulesdsl.compiler.lower.program import Site
from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model import tree
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Local, Routine
from rulesdsl.language.model.types import Type

T = TypeVar("T")
UNMETERED = 400
"""How many statements may run without fuel being counted. Small games never count any."""
STATEMENTS_A_STEP = 20
NESTED_BUILDS = 25
AT_TABLE = ("ask", "pick", "put", "reveal", "roll", "shuffle")
"""The kernel's functions that may ask a question of their own, in a companion."""
STACK_POINTER = load(const(at.SP))
ENDLESS = "This rule runs on and on: it took too many steps without a player's decision."
TOO_DEEP = "Rules set each other off too deep, and may never end."
ENTANGLED = "The rules move too many hidden things without a player's decision."
FULL = "This rule makes lists that are too long to hold."


def plus(a: ir.Expr, b: ir.Expr | int) -> ir.Expr:
    return binary("+", a, const(b) if isinstance(b, int) else b)


def entry(table: int, index: ir.Expr) -> ir.Expr:
    """`M[table + index]`, where `index` is not negative. It may be a thing's id."""
    return load(index, table) if table >= 0 else load(plus(index, table))


def within(value: ir.Expr, low: int, end: int) -> ir.Expr:
    if end - low == 1:
        return binary("==", value, const(low))
    return binary("<u", plus(value, -low), const(max(0, end - low)))


@dataclass
class Built:
    """What a caller needs to know of a function."""

    name: str
    done: bool = False
    weight: int = 0
    uses_stack: bool = False


@dataclass(frozen=True)
class Exit:
    """Somewhere to break to, and how many `at once` blocks were open there."""

    label: int
    held: int


@dataclass(frozen=True)
class Frame:
    """Where the jumps of the rule being lowered go."""

    rule: str
    stop: Exit | None = None
    fail: Exit | None = None
    leave: Exit | None = None
    cancel: Exit | None = None
    result: ir.Local | None = None
    looking_ahead: bool = False
    in_verb: bool = False
    """Reactions can then change the game between an `answer` and its use."""


@dataclass
class Unit:
    """The whole program so far."""

    rules: Rules
    memory: Memory
    coverage: bool
    functions: dict[str, ir.Function] = field(default_factory=dict)
    sites: dict[Site, int] = field(default_factory=dict)
    reads: set[object] = field(default_factory=set)
    """The parts of the state that the code made so far reads."""
    watched: set[object] = field(default_factory=set)
    """Those that a `whenever` depends on."""
    recipes: list[Built] = field(default_factory=list)
    """The functions that work out secret values again."""
    _can_fail: dict[object, bool] = field(default_factory=dict)
    _lookups: int = 0
    _facts: dict[Hashable, object] = field(default_factory=dict)
    needs: dict[Routine, set[Local]] = field(default_factory=dict)
    _built: dict[Hashable, Built] = field(default_factory=dict)
    _queue: list[Callable[[], None]] = field(default_factory=list)
    _depth: int = 0

    def site(self, site: Site) -> int:
        return self.sites.setdefault(site, len(self.sites))

    def remembered(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """For facts about all things of a kind, which each use of a field would else go through."""
        if key not in self._facts:
            self._facts[key] = work_out()
        return cast(T, self._facts[key])

    def may_fail(self, key: object, work_out: Callable[[], bool]) -> bool:
        """Whether looking ahead into a verb or an effect is worth its code. In doubt, it is."""
        if key not in self._can_fail:
            if self._lookups >= at.DEEPEST:
                return True
            self._can_fail[key] = True
            self._lookups += 1
            self._can_fail[key] = work_out()
            self._lookups -= 1
        return self._can_fail[key]

    def function(
        self, key: Hashable, parameters: int, span: Span, make: Callable[[Code], None]
    ) -> Built:
        """The function for a key, made on first use. A key that is a string is its name."""
        if key in self._built:
            return self._built[key]
        built = self._built[key] = Built(key if isinstance(key, str) else f"f{len(self._built)}")

        def build() -> None:
            code = Code(self, parameters, span)
            self._depth += 1
            make(code)
            self._depth -= 1
            if code.weight > UNMETERED:
                with code.capture() as charge:
                    code.charge(code.steps(code.weight))
                code.body[:0], code.weight = charge, 0
            built.done, built.weight, built.uses_stack = True, code.weight, code.stack_uses > 0
            self.functions[built.name] = ir.Function(built.name, parameters, code.locals, code.body)

        if self._depth < NESTED_BUILDS:
            build()
        else:
            self._queue.append(build)
        return built

    def drain(self) -> None:
        while self._queue:
            self._queue.pop()()


class Code:
    """One function in the making. `span` is the source being lowered, for faults."""

    def __init__(self, unit: Unit, parameters: int, span: Span) -> None:
        self.unit, self.rules, self.memory = unit, unit.rules, unit.memory
        self.links, self.span = unit.memory.links, span
        self.parameters = [ir.Local(index) for index in range(parameters)]
        self.locals, self.labels = parameters, 0
        self.body: list[ir.Stmt] = []
        self.frame = Frame("")
        self.values: dict[Local | tree.Expr, ir.Expr] = {}
        self.present: set[ir.Expr] = set()
        """Values that are known not to be `none`."""
        self.is_recipe = False
        """Its chance is imagined: no script or real table has a say in it."""
        self.held = 0
        self.weight = 0
        """The most statements that can have run since fuel was last counted."""
        self.stack_uses = 0
        self.unfreed = 0

    def add(self, *statements: ir.Stmt) -> None:
        self.body += statements
        self.weight += len(statements)

    def local(self, value: ir.Expr) -> ir.Local:
        self.locals += 1
        self.add(ir.Set(self.locals - 1, value))
        return ir.Local(self.locals - 1)

    def keep(self, value: ir.Expr) -> ir.Expr:
        """A value that is cheap to use twice."""
        return value if isinstance(value, ir.Const | ir.Local) else self.local(value)

    def set(self, local: ir.Local, value: ir.Expr) -> None:
        self.add(ir.Set(local.index, value))

    def store(self, address: ir.Expr | int, value: ir.Expr, offset: int = 0) -> None:
        self.add(store(const(address) if isinstance(address, int) else address, offset, value))

    def increase(self, address: int, amount: ir.Expr | int) -> None:
        self.store(address, plus(load(const(address)), amount))

    @contextmanager
    def capture(self) -> Iterator[list[ir.Stmt]]:
        outer, self.body = self.body, []
        yield self.body
        self.body = outer

    @contextmanager
    def in_frame(self, frame: Frame) -> Iterator[None]:
        outer, self.frame = self.frame, frame
        yield
        self.frame = outer

    @contextmanager
    def when(self, condition: ir.Expr) -> Iterator[None]:
        with self.capture() as then:
            yield
        self.add(ir.If(condition, then))

    @contextmanager
    def otherwise(self) -> Iterator[None]:
        """Comes straight after `when`."""
        last = self.body[-1]
        assert isinstance(last, ir.If)
        with self.capture() as last.otherwise:
            yield

    def _exit(self) -> Exit:
        self.labels += 1
        return Exit(self.labels, self.held)

    @contextmanager
    def block(self) -> Iterator[Exit]:
        end = self._exit()
        with self.capture() as body:
            yield end
        self.add(ir.Block(end.label, body))

    @contextmanager
    def loop(self, most: int | None) -> Iterator[Exit]:
        """A loop that goes round at `most` so many times; None if there is no telling."""
        end, before, self.weight = self._exit(), self.weight, 0
        with self.capture() as body:
            yield end
            if most is None or most * self.weight > UNMETERED:
                self.charge(self.steps(self.weight))
                most = 1
        self.weight = before + most * self.weight
        self.add(ir.Loop(end.label, body))

    @contextmanager
    def counting(self, start: ir.Expr, end: ir.Expr, most: int | None) -> Iterator[ir.Expr]:
        """Loops from `start` up to, and without, `end`."""
        if isinstance(start, ir.Const) and isinstance(end, ir.Const):
            most = max(0, end.value - start.value)
        index, end = self.local(start), self.keep(end)
        with self.loop(most) as done:
            self.leave_if(binary(">=", index, end), done)
            yield index
            self.set(index, plus(index, 1))

    def leave(self, to: Exit) -> None:
        self.add(ir.Break(to.label))

    def leave_if(self, condition: ir.Expr, to: Exit) -> None:
        self.add(ir.If(condition, [ir.Break(to.label)]))

    def steps(self, weight: int) -> int:
        return max(1, weight // STATEMENTS_A_STEP)

    def charge(self, steps: int) -> None:
        self.increase(at.FUEL, -steps)
        self.fault_if(binary("<", load(const(at.FUEL)), ZERO), ENDLESS)

    def fault_if(
        self,
        condition: ir.Expr,
        message: str,
        value: ir.Expr = ZERO,
        type: Type | None = None,
        role: Literal["fault", "loop", "invariant", "refusal"] = "fault",
    ) -> None:
        if condition != ZERO:
            site = self.unit.site(Site(role, self.span, self.frame.rule, message, type))
            self.add(ir.If(condition, [ir.Fault(const(site), value)]))

    def needed(self, thing: ir.Expr, message: str) -> ir.Expr:
        """A thing or a zone that must not be `none`."""
        thing = self.keep(thing)
        if thing not in self.present:
            self.fault_if(negation(thing), message)
        return thing

    def kernel(self, name: str, *arguments: ir.Expr) -> ir.Local:
        if self.is_recipe and name in ("roll", "pick"):
            name += "_again"
        elif self.links.is_companion and name in AT_TABLE:
            name += "_at_table"
            self.stack_uses += 1
        self.locals += 1
        self.add(ir.Call(self.locals - 1, name, list(arguments)))
        return ir.Local(self.locals - 1)

    def call(
        self, built: Built, arguments: Sequence[ir.Expr], *, allocates: bool = False
    ) -> ir.Local:
        """`allocates` says that the answer is left on the stack."""
        if not built.done:
            self.charge(1)
            self.increase(at.DEPTH, 1)
            message = f"Rules set each other off more than {at.DEEPEST} deep, and may never end."
            too_deep = binary(">", load(const(at.DEPTH)), const(at.DEEPEST))
            self.fault_if(too_deep, message, role="loop")
        result = self.kernel(built.name, *arguments)
        if not built.done:
            self.increase(at.DEPTH, -1)
        self.weight += built.weight
        if built.uses_stack or not built.done:
            self.stack_uses += 1
            self.unfreed += allocates
        return result

    def claim(self, end: ir.Expr) -> None:
        """Moves the top of the stack up to `end`."""
        self.fault_if(binary(">", end, const(self.links.stack_limit)), FULL)
        self.store(at.SP, end)
        self.stack_uses += 1
        self.unfreed += 1

    def allocate(self, words: ir.Expr) -> ir.Local:
        start = self.local(STACK_POINTER)
        self.claim(plus(start, words))
        return start

    @contextmanager
    def freeing(self) -> Iterator[None]:
        """Gives back what the block puts on the stack, if it runs to its end."""
        before = self.unfreed
        with self.capture() as body:
            yield
        mark = self.local(STACK_POINTER) if self.unfreed > before else None
        self.body += body
        if mark:
            self.store(at.SP, mark)

    def scalar(self, work_out: Callable[[], ir.Expr]) -> ir.Expr:
        """A value that needs nothing on the stack once it is worked out."""
        before = self.unfreed
        with self.freeing():
            value = work_out()
            if self.unfreed > before:
                value = self.keep(value)
        self.unfreed = before
        return value

    def switch(self, value: ir.Expr, cases: Sequence[tuple[int, Callable[[], None]]]) -> None:
        """Runs the last case whose number is at most `value`, or else the first."""
        if len(cases) <= 1:
            for _, case in cases:
                case()
            return
        half, before = len(cases) // 2, self.weight
        with self.when(binary("<", value, const(cases[half][0]))):
            self.switch(value, cases[:half])
        heaviest, self.weight = self.weight, before
        with self.otherwise():
            self.switch(value, cases[half:])
        self.weight = max(heaviest, self.weight)

    def named(self, rule: str) -> None:
        self.frame = replace(self.frame, rule=rule)

    def flag(self) -> ir.Local:
        return self.local(ZERO)

    def raise_flag(self, flag: ir.Local, to: Exit) -> None:
        self.set(flag, ONE)
        self.leave(to)
