"""Races a team's moves against each other, on the same luck.

In each *lap* every move still running gets one playout, all in one world and with one `LUCK`. Most
of a playout's noise then cancels in the difference between two moves. A move drops out once it is
unlikely to be much better than the leader, or has come to the very same several times.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M
from rulesdsl.compiler.kernel.chance import GOLDEN
from rulesdsl.compiler.kernel.cutoff import judge
from rulesdsl.compiler.kernel.flow import answer
from rulesdsl.compiler.kernel.layout import PLAYERS, L
from rulesdsl.compiler.kernel.memory import (
    BUDGET,
    HAS_RACED,
    KEPT_GENERATOR,
    MOST_NODES,
    NODES,
    OPTIONS,
    RACING,
    REWARDS,
    RUNNERS,
    SEAT,
    STEERED,
    TURNS,
    WORLDS,
)
from rulesdsl.compiler.kernel.policy import weigh_moves
from rulesdsl.compiler.kernel.scratch import clear
from rulesdsl.compiler.kernel.trail import LUCK, follow_rewards, learn, note_step, start_trail
from rulesdsl.compiler.kernel.worlds import enter_world, use_worlds

# Registers.
LAPS = 49
"""How many are complete."""
RUNNING = 50
"""How many moves `RUNNERS` lists. The leader is first."""
STARTED = 51
"""How many of them have had their playout in this lap."""
TRIFLE = 52
"""A difference in reward that is not worth more playouts."""

MOST_LAPS = 1024
"""Keeps the sums within a word."""
LAPS_TO_MERGE = 6
PRIOR_SQUARES = 6000
"""Stands for one lap more in the estimate of a difference's variance, in sixteens."""
SURE = 4
"""The square of how many standard errors put a move out."""


def start_race(playouts: int) -> None:
    M[RACING] = M[HAS_RACED] = 1
    M[LAPS] = M[STARTED] = 0
    M[RUNNING] = M[OPTIONS]
    M[TRIFLE] = min(80, 8000 // playouts)
    use_worlds(playouts // 6)
    for index in range(M[OPTIONS]):
        M[L.arena_end - RUNNERS + index] = index


def result_at(lap: int, index: int) -> int:
    """The results lie where the tree would."""
    return L.arena_end - NODES + lap * M[OPTIONS] + index


def race_playout(earlier: int) -> None:
    """One that faults leaves the reward 0."""
    close_lap()
    is_full = M[LAPS] == MOST_LAPS or (M[LAPS] + 1) * M[OPTIONS] > 4 * MOST_NODES
    if M[RUNNING] == 1 or is_full:
        M[BUDGET] = 0
        return
    index = M[L.arena_end - RUNNERS + M[STARTED]]
    M[STARTED] += 1
    M[result_at(M[LAPS], index)] = 0
    enter_world(M[LAPS] % M[WORLDS])
    M[LUCK] = M[KEPT_GENERATOR] + M[LAPS] * GOLDEN * GOLDEN
    clear(L.arena_end - TURNS, M[PLAYERS])
    start_trail()
    note_step(index, weigh_moves(M[OPTIONS], 0), 0)
    M[STEERED] = 1
    answer(index)
    M[STEERED] = 0
    judge()
    follow_rewards(earlier)
    learn()
    M[result_at(M[LAPS], index)] = M[L.arena_end - REWARDS + M[SEAT]]


def race_winner() -> int:
    """The leader after the last complete lap."""
    close_lap()
    return M[L.arena_end - RUNNERS]


def close_lap() -> None:
    """If all have run, puts the leader first and drops those who are out."""
    if M[STARTED] < M[RUNNING]:
        return
    M[STARTED] = 0
    M[LAPS] += 1
    first = L.arena_end - RUNNERS
    best = first
    highest = -(1 << 30)
    for runner in range(first, first + M[RUNNING]):
        total = 0
        for lap in range(M[LAPS]):
            total += M[result_at(lap, M[runner])]
        if total > highest:
            best = runner
            highest = total
    M[first], M[best] = M[best], M[first]
    kept = 1
    for runner in range(first + 1, first + M[RUNNING]):
        if may_overtake(M[runner], M[first]):
            M[first + kept] = M[runner]
            kept += 1
    M[RUNNING] = kept


def may_overtake(index: int, leader: int) -> int:
    laps = M[LAPS]
    behind = squares = 0
    for lap in range(laps):
        difference = M[result_at(lap, leader)] - M[result_at(lap, index)]
        behind += difference
        squares += difference * difference // 16
    if squares == 0 and laps >= LAPS_TO_MERGE:
        return 0
    variance = (squares - behind // laps * (behind // 16) + PRIOR_SQUARES) // laps
    gap = (behind + M[TRIFLE] * laps) // 4
    return gap * 4 // laps * gap // 4 < SURE * variance
