"""The last pass before WebAssembly: it trades branches for plain arithmetic.

In a random game most tests on the state go either way, and a branch that the processor guesses
wrongly costs as much as some fifty instructions.
"""

from __future__ import annotations

from dataclasses import replace

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ZERO, binary, is_boolean, negation
from rulesdsl.compiler.ir.loops import summarise
from rulesdsl.compiler.ir.walk import statements

Safe = set[tuple[int, int]]
"""Each local and offset at which memory has been reached, since the local was last set."""


def straighten(function: ir.Function) -> ir.Function:
    return replace(function, body=_block(function.body, set()))


def _block(body: list[ir.Stmt], safe: Safe) -> list[ir.Stmt]:
    done: list[ir.Stmt] = []
    for s in _opened(body):
        if type(s) is ir.If and done and (both := _merged(done[-1], s, safe)):
            done[-1] = both
            continue
        if type(s) is ir.Store and type(s.address) is ir.Local:
            safe.add((s.address.index, s.offset))
        assigned = summarise([s]).assigned
        kept = {place for place in safe if place[0] not in assigned}
        if type(s) is ir.If:
            s = ir.If(s.condition, _block(s.then, set(safe)), _block(s.otherwise, set(safe)))
        elif type(s) is ir.Block:
            s = ir.Block(s.label, _block(s.body, set(safe)))
        elif type(s) is ir.Loop:
            s = ir.Loop(s.label, _block(s.body, set(kept)))
        safe = kept
        done.append(s)
    return done


def _opened(body: list[ir.Stmt]) -> list[ir.Stmt]:
    """Takes away each block that is left only by `if …: break` just before a last `break`."""
    opened: list[ir.Stmt] = []
    for s in body:
        match s:
            case ir.Block(label, [*rest, ir.If(test, [ir.Break(out)], []), ir.Break() as last]) if (
                out == label != last.label and ir.Break(label) not in statements(rest)
            ):
                opened += [*_opened(rest), ir.If(negation(test), [last])]
            case _:
                opened.append(s)
    return opened


def _merged(first: ir.Stmt, second: ir.If, safe: Safe) -> ir.If | None:
    """One test for `x == none` and for something about `x`, where both lead to the same place."""
    match first:
        case ir.If(ir.Binary("==", ir.Local() as thing, right) as test, [ir.Break()] as out, []):
            is_alike = right == ZERO and (second.then, second.otherwise) == (out, [])
            if (
                is_alike
                and is_boolean(second.condition)
                and _is_safe(second.condition, thing, safe)
            ):
                return ir.If(binary("|", test, second.condition), out)
    return None


def _is_safe(e: ir.Expr, zero: ir.Local, safe: Safe) -> bool:
    """Whether it can be worked out while that local is 0."""
    match e:
        case ir.Load(ir.Local() as address, offset):
            return (address == zero and offset >= 0) or (address.index, offset) in safe
        case ir.Load(address, _):
            return type(address) is ir.Const
        case ir.Binary(op, left, right):
            return (
                op not in ("/", "%") and _is_safe(left, zero, safe) and _is_safe(right, zero, safe)
            )
    return type(e) is not ir.Select
