"""Writes out what one seat sees."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M
from rulesdsl.compiler.kernel.knowledge import knows, reveal
from rulesdsl.compiler.kernel.layout import FUEL, STEPS_A_MOVE, THING, WORK, L
from rulesdsl.compiler.kernel.scratch import scratch


def observe(seat: int) -> int:
    """The address of a table by movable thing: the thing if the seat knows it, or else 0.

    The seat also notes what it sees, which in the middle of a move it may not yet have done.
    """
    seen = scratch(L.movable + 1)
    work = M[WORK]
    M[WORK] += L.movable + 1
    M[seen] = 0
    for thing in range(THING + 1, THING + L.movable + 1):
        M[FUEL] = STEPS_A_MOVE
        M[seen + thing] = 0
        if knows(seat, thing):
            reveal(thing, 1 << seat)
            M[seen + thing] = thing
    M[WORK] = work
    return seen
