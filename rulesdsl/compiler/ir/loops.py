"""What the optimiser needs to know about a piece of code before it walks through it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import MIRRORED, OPPOSITE
from rulesdsl.compiler.ir.walk import statements


@dataclass(frozen=True, slots=True)
class Counting:
    """A loop that starts by leaving if `local op limit`, and adds `step` at most once a round."""

    local: int
    op: str
    limit: ir.Expr
    step: int


@dataclass(frozen=True, slots=True)
class Summary:
    """`size` counts statements, but for an `Emit` and a `Fault`, which are out of the way."""

    size: int
    assigned: Counter[int]
    calls: list[str]
    has_pause: bool


def summarise(body: list[ir.Stmt]) -> Summary:
    size, assigned, calls, has_pause = 0, [], [], False
    for s in statements(body, preludes=False):
        size += 1
        if type(s) is ir.Set:
            assigned.append(s.local)
        elif type(s) is ir.Call:
            calls.append(s.function)
            if s.result is not None:
                assigned.append(s.result)
        elif type(s) is ir.Emit or type(s) is ir.Fault:
            size -= 1
        elif type(s) is ir.Pause:
            has_pause = True
    return Summary(size, Counter(assigned), calls, has_pause)


def counting(loop: ir.Loop, summary: Summary) -> Counting | None:
    match loop.body[:1]:
        case [ir.If(ir.Binary(op, left, right), [*_, ir.Break() | ir.Return()], [])]:
            if op not in OPPOSITE:
                return None
        case _:
            return None
    for counter, test, limit in ((left, op, right), (right, MIRRORED[op], left)):
        if type(counter) is ir.Local and summary.assigned[counter.index] == 1:
            step = _step(loop.body[1:], counter)
            if step and test in ((">", ">=") if step > 0 else ("<", "<=")):
                return Counting(counter.index, test, limit, step)
    return None


def _step(body: list[ir.Stmt], counter: ir.Local) -> int:
    for s in body:
        match s:
            case ir.Set(counter.index, ir.Binary("+" | "-" as op, left, ir.Const(step))):
                return 0 if left != counter else step if op == "+" else -step
            case ir.Block(_, inner) if step := _step(inner, counter):
                return step
    return 0
