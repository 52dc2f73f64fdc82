"""Starts a game, asks its questions, and ends it."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, driver, fault, halt, pause
from rulesdsl.compiler.kernel.chance import bot_below
from rulesdsl.compiler.kernel.knowledge import look_around
from rulesdsl.compiler.kernel.layout import (
    ANSWER,
    ASK_COUNT,
    ASK_OPTIONS,
    ASK_SEAT,
    ASK_SITE,
    ASK_STRIDE,
    BETWEEN,
    COURSE,
    DEPTH,
    DRAWN,
    FUEL,
    INLINE,
    MODE,
    NEXT_GAME,
    OVER,
    PLAYERS,
    REASON,
    SCORES,
    SP,
    STEPS_A_MOVE,
    THINKING,
    TRACKING,
    UNTRACKED,
    WINNERS,
    WORK,
    L,
)
from rulesdsl.compiler.kernel.memory import STEERED
from rulesdsl.compiler.kernel.rules import run, score
from rulesdsl.compiler.kernel.trail import AT_HORIZON, steer

RUNNING = 0
RESUMING = 2
COURSE_FACTOR = 0x01000193


def ask(site: int, seat: int, options: int, count: int, stride: int) -> int:
    """The index of the chosen option, or `AGAIN`."""
    if count == 0:
        fault(site, 0)
    M[FUEL] = STEPS_A_MOVE
    if M[INLINE]:
        M[INLINE] -= 1
        index = bot_below(count)
        M[COURSE] = (M[COURSE] ^ index) * COURSE_FACTOR + count
        return index
    M[ASK_SEAT] = seat
    M[ASK_SITE] = site
    M[ASK_OPTIONS] = options
    M[ASK_COUNT] = count
    M[ASK_STRIDE] = stride
    if M[STEERED]:
        index = steer()
        if index != AT_HORIZON:
            M[ASK_SEAT] = -1
            return index
    pause()
    return M[ANSWER]


def finish(winners: int, drawn: int, reason: int) -> None:
    M[OVER] = 1
    M[WINNERS] = winners
    M[DRAWN] = drawn
    M[REASON] = reason
    M[ASK_SEAT] = -1
    for seat in range(M[PLAYERS]):
        M[SCORES + seat] = score(seat)
    halt()


def refresh() -> None:
    """Readies the registers for running a rule, whatever ran or faulted before."""
    M[FUEL] = STEPS_A_MOVE
    M[TRACKING] = 0
    M[WORK] = L.stack_limit


@driver
def proceed(mode: int, entry: int) -> None:
    refresh()
    M[MODE] = mode
    M[ASK_SEAT] = -1
    run(entry)
    while L.has_series and M[OVER] and not M[BETWEEN] and not M[THINKING]:
        refresh()
        M[MODE] = RUNNING
        M[SP] = L.state_end
        M[OVER] = M[DEPTH] = 0
        M[BETWEEN] = 1
        run(NEXT_GAME)
    refresh()
    if L.has_secrets and not M[UNTRACKED]:
        look_around()


def begin(entry: int) -> None:
    """Runs an entry of `run` until it asks, or ends."""
    proceed(RUNNING, entry)


def answer(index: int) -> None:
    """Answers the open question, and runs to the next, or to the end."""
    M[ANSWER] = index
    proceed(RESUMING, 0)


def decide(index: int) -> None:
    """Answers with a move that counts toward the game's `COURSE`."""
    M[COURSE] = (M[COURSE] ^ index) * COURSE_FACTOR + M[ASK_COUNT]
    answer(index)
