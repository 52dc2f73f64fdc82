"""The bot that makes each move in a few imagined worlds, and takes the best outlook."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M
from rulesdsl.compiler.kernel.chance import bot_below
from rulesdsl.compiler.kernel.flow import answer
from rulesdsl.compiler.kernel.layout import DRAWN, OVER, WINNERS, L
from rulesdsl.compiler.kernel.memory import (
    BUDGET,
    CHOICES,
    OPTIONS,
    SEAT,
    WORLDS,
)
from rulesdsl.compiler.kernel.rules import outlook
from rulesdsl.compiler.kernel.scratch import clear
from rulesdsl.compiler.kernel.worlds import enter_world, use_worlds

MOST_TRIES = 1000
BEST_OUTLOOK = 1_000_000
VICTORY = 2 * BEST_OUTLOOK


def start_greedy(tries: int) -> None:
    M[BUDGET] = tries * M[OPTIONS]
    use_worlds(tries)
    clear(L.arena_end - CHOICES, M[OPTIONS])


def greedy_playout(number: int) -> None:
    index = number % M[OPTIONS]
    enter_world(number // M[OPTIONS] % M[WORLDS])
    answer(index)
    if not M[OVER]:
        worth = max(-BEST_OUTLOOK, min(outlook(M[SEAT]), BEST_OUTLOOK))
    elif M[DRAWN]:
        worth = 0
    else:
        worth = VICTORY if M[WINNERS] >> M[SEAT] & 1 else -VICTORY
    M[L.arena_end - CHOICES + index] += worth


def greedy_choice() -> int:
    """Ties are broken at random."""
    totals = L.arena_end - CHOICES
    best = 0
    ties = 1
    for index in range(1, M[OPTIONS]):
        if M[totals + index] > M[totals + best]:
            best = index
            ties = 1
        elif M[totals + index] == M[totals + best]:
            ties += 1
            if bot_below(ties) == 0:
                best = index
    return best
