"""The optimiser's backward pass: it removes dead assignments, idle breaks and needless blocks.

It also moves a value that is used once into the statement that follows.
"""

from __future__ import annotations

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import binary, negation, select
from rulesdsl.compiler.ir.liveness import Liveness, reads

_MOST_MOVED_INTO_ONE = 6
_ENDINGS = (ir.Break, ir.Return, ir.Fault, ir.Halt)


def prune(function: ir.Function) -> None:
    """Changes the function's statements in place."""
    function.body, _ = _Pruner().block(function.body, 0, ())


class _Pruner:
    def __init__(self) -> None:
        self.liveness = Liveness()
        self.used: set[int] = set()

    def block(
        self, body: list[ir.Stmt], live: int, ends_at: tuple[int, ...]
    ) -> tuple[list[ir.Stmt], int]:
        """`ends_at` has the labels to which a break is the same as falling off the end."""
        kept: list[ir.Stmt] = []
        outliving = -1  # the locals still live once `kept[-1]` has evaluated its expressions
        moved = 0
        for s in reversed(body):
            if type(s) is ir.Set:
                bit = 1 << s.local
                if not live & bit:
                    continue
                after, live = live & ~bit, live & ~bit | reads(s.value)
                if not outliving & bit and moved < _MOST_MOVED_INTO_ONE and _move(s, kept[-1]):
                    moved += 1
                    continue
                kept.append(s)
                outliving, moved = after, 0
                continue
            outliving, moved = -1, 0
            following = ends_at
            if kept:
                following = (kept[-1].label,) if type(kept[-1]) is ir.Break else ()
            if type(s) is ir.If:
                s.then, then = self.block(s.then, live, following)
                s.otherwise, otherwise = self.block(s.otherwise, live, following)
                if s.then or s.otherwise:
                    outliving = then | otherwise
                    live = outliving | reads(s.condition)
                    kept += reversed(_flattened(s))
            elif type(s) is ir.Break:
                live = self.liveness.at_label[s.label]
                if s.label not in following:
                    self.used.add(s.label)
                    kept.append(s)
            elif type(s) is ir.Block:
                self.liveness.at_label[s.label] = live
                s.body, live = self.block(s.body, live, (s.label, *following))
                kept += reversed(self.unwrapped(s))
            elif type(s) is ir.Loop:
                s.body, live = self.block(s.body, self.liveness.before([s], live), ())
                kept.append(s)
            else:
                if type(s) is ir.Call:
                    if s.result is not None and not live >> s.result & 1:
                        s.result = None
                    outliving = live if s.result is None else live & ~(1 << s.result)
                elif type(s) is ir.Store:
                    outliving = live
                elif type(s) is ir.Return:
                    outliving = 0
                live = self.liveness.before([s], live)
                kept.append(s)
        kept.reverse()
        return kept, live

    def unwrapped(self, s: ir.Block) -> list[ir.Stmt]:
        return [s] if s.label in self.used else s.body


def _flattened(s: ir.If) -> list[ir.Stmt]:
    """Puts an arm that never falls through first, and the other one after the `If`."""
    leaves = [bool(arm) and isinstance(arm[-1], _ENDINGS) for arm in (s.then, s.otherwise)]
    if not s.then or leaves == [False, True]:
        s.condition, s.then, s.otherwise = negation(s.condition), s.otherwise, s.then
    if not any(leaves):
        return [s]
    rest, s.otherwise = s.otherwise, []
    return [s, *rest]


def _move(assignment: ir.Set, s: ir.Stmt) -> bool:
    """Puts the value in place of its local, if `s` reads that only once."""
    uses = 0

    def replace(e: ir.Expr) -> ir.Expr:
        nonlocal uses
        if type(e) is ir.Local and e.index == assignment.local:
            uses += 1
            return assignment.value
        before = uses
        if type(e) is ir.Binary:
            left, right = replace(e.left), replace(e.right)
            return binary(e.op, left, right) if uses > before else e
        if type(e) is ir.Load:
            address = replace(e.address)
            return ir.Load(address, e.offset) if uses > before else e
        if type(e) is ir.Select:
            parts = replace(e.condition), replace(e.then), replace(e.otherwise)
            return select(*parts) if uses > before else e
        return e

    if type(s) is ir.If:
        condition = replace(s.condition)
        if uses == 1:
            s.condition = condition
    elif type(s) is ir.Store:
        address, value = replace(s.address), replace(s.value)
        if uses == 1:
            s.address, s.value = address, value
    elif type(s) is ir.Call:
        arguments = [replace(e) for e in s.arguments]
        if uses == 1:
            s.arguments = arguments
    elif type(s) is ir.Set or type(s) is ir.Return:
        value = replace(s.value)
        if uses == 1:
            s.value = value
    return uses == 1
