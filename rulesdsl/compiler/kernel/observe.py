"""Writes out what one seat sees."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M
from rulesdsl.compiler.kernel.journal import (
    SEEN,
    SIZE,
    first_record,
    is_open,
    journal_end,
    value_knowers,
)
from rulesdsl.compiler.kernel.knowledge import knows, reveal
from rulesdsl.compiler.kernel.layout import FUEL, PLAYERS, STEPS_A_MOVE, THING, WORK, L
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


def forget_private() -> None:
    """For an onlooker: seat 0 keeps only the hints and the secret values that all seats have.

    A variable's record of who has seen it is then -1 if all know it, and else 0.
    """
    everyone = (1 << M[PLAYERS]) - 1
    size = L.hinted * L.hint_words
    for word in range(L.hints, L.hints + size):
        for seat in range(1, M[PLAYERS]):
            M[word] &= M[word + seat * size]
    if L.has_secret_values:
        for row in range(L.secret_rows + 1, L.secret_rows + 1 + M[L.secret_rows]):
            is_known = value_knowers(M[row]) & everyone == everyone
            M[M[row] + 2 * L.secret_words] = -1 if is_known else 0
        record = first_record()
        while record < journal_end():
            M[record + SEEN] = -1 if is_open(record) else 0
            record += M[record + SIZE]
