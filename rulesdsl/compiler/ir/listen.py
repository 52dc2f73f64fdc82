"""Rewrites `Emit` into plain statements and a call to the host, for a compiled executor.

The module gains a *mailbox* past its memory. For a channel that is listened to, an `Emit` runs its
prelude, fills the mailbox and calls `HOST`. A fault cannot be caught there, so a prelude calls
copies of the functions in which a fault sets `FAILED` and returns.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load, negation, select, store
from rulesdsl.compiler.ir.walk import reachable, statements
from rulesdsl.recursion import deep_recursion

HOST = "<host>"
"""The one function that is imported. It has no arguments and no result."""
_TELL = "<tell>"

# The words of the mailbox.
LISTENING = 0
"""The channels, as bits. It is 0 while the host is being told. The host then writes it again, and
0 over the rest of the mailbox; if it does not, the code stops with a fault."""
FAILED = 1
CHANNEL = 2
SITE = 3
COUNT = 4
"""How many arguments there are: none if the prelude faulted."""
DRAWN = 5
"""For each preserved word, how far the prelude lowered it. The arguments follow."""


def with_mailbox(module: ir.Module, preserved: Sequence[int]) -> ir.Module:
    """The mailbox starts at `module.size`. `preserved` is as for the interpreter."""
    with deep_recursion:
        program = _Program(reachable(module.functions, module.exports), module.size, preserved)
        for name in module.exports:
            program.name_of(name, is_soft=False)
        functions = {HOST: ir.Function(HOST, 0, 0, []), _TELL: _tell(module.size)}
        while program.pending:
            function = _Rewriter(program, *program.pending.pop()).rewrite()
            functions[function.name] = function
    size = module.size + DRAWN + len(preserved) + program.most_arguments
    return replace(module, functions=functions, size=size)


def _tell(mailbox: int) -> ir.Function:
    channel, site, count = map(ir.Local, range(3))
    box = const(mailbox)
    body: list[ir.Stmt] = [
        store(box, CHANNEL, channel),
        store(box, SITE, site),
        store(box, COUNT, select(load(box, FAILED), ZERO, count)),
        store(box, LISTENING, ZERO),
        ir.Call(None, HOST, []),
        ir.If(negation(load(box, LISTENING)), [ir.Fault(ZERO, ZERO)]),
    ]
    return ir.Function(_TELL, 3, 3, body)


class _Program:
    def __init__(
        self, functions: dict[str, ir.Function], mailbox: int, preserved: Sequence[int]
    ) -> None:
        self.functions, self.mailbox, self.preserved = functions, mailbox, preserved
        self.pending: list[tuple[str, ir.Function, bool]] = []
        self.most_arguments = 0
        self._seen: set[str] = set()

    def name_of(self, name: str, is_soft: bool) -> str:
        """The name of a function's copy, which will be made."""
        copy = f"<soft {name}>" if is_soft else name
        if copy not in self._seen:
            self._seen.add(copy)
            self.pending.append((copy, self.functions[name], is_soft))
        return copy


class _Rewriter:
    def __init__(self, program: _Program, name: str, function: ir.Function, is_soft: bool) -> None:
        self.program, self.name, self.function, self.is_soft = program, name, function, is_soft
        labelled = (s for s in statements(function.body) if isinstance(s, ir.Block | ir.Loop))
        self.labels = max((s.label for s in labelled), default=0)
        self.first_spare = max(function.locals, function.parameters)

    def rewrite(self) -> ir.Function:
        body = self.block(self.function.body, ir.Return(ZERO) if self.is_soft else None)
        spare = len(self.program.preserved)
        return ir.Function(self.name, self.function.parameters, self.first_spare + spare, body)

    def word(self, offset: int) -> ir.Expr:
        return load(const(self.program.mailbox + offset))

    def post(self, offset: int, value: ir.Expr) -> ir.Stmt:
        return store(const(self.program.mailbox + offset), 0, value)

    def block(self, body: list[ir.Stmt], escape: ir.Stmt | None) -> list[ir.Stmt]:
        """With an `escape`, this is part of a prelude, and a fault leaves by it."""
        done: list[ir.Stmt] = []
        for s in body:
            if type(s) is ir.If:
                then, otherwise = self.block(s.then, escape), self.block(s.otherwise, escape)
                done.append(ir.If(s.condition, then, otherwise))
            elif type(s) is ir.Block or type(s) is ir.Loop:
                done.append(type(s)(s.label, self.block(s.body, escape)))
            elif type(s) is ir.Call:
                name = self.program.name_of(s.function, escape is not None)
                done.append(ir.Call(s.result, name, s.arguments))
                done += [ir.If(self.word(FAILED), [escape])] if escape else []
            elif type(s) is ir.Fault and escape:
                done += [self.post(FAILED, ONE), escape]
            elif type(s) is not ir.Emit:
                done.append(s)
            elif not escape:
                is_heard = binary("&", self.word(LISTENING), const(1 << s.channel))
                done.append(ir.If(is_heard, self.emit(s)))
        return done

    def emit(self, s: ir.Emit) -> list[ir.Stmt]:
        program = self.program
        program.most_arguments = max(program.most_arguments, len(s.arguments))
        first = DRAWN + len(program.preserved)
        told = [self.post(first + place, value) for place, value in enumerate(s.arguments)]
        if s.prelude:
            self.labels += 1
            label, saved = self.labels, list(enumerate(map(const, program.preserved)))
            told = [
                *(ir.Set(self.first_spare + n, load(address)) for n, address in saved),
                ir.Block(label, self.block(s.prelude, ir.Break(label)) + told),
            ]
            for n, address in saved:
                before = ir.Local(self.first_spare + n)
                told.append(self.post(DRAWN + n, binary("-", before, load(address))))
                told.append(store(address, 0, before))
        arguments: list[ir.Expr] = [const(s.channel), const(s.site), const(len(s.arguments))]
        return [*told, ir.Call(None, _TELL, arguments)]
