"""Races a team's moves against each other, on the same luck.

In each *lap* every move still running gets one playout, all in one world and with one `LUCK`. Most
of a playout's noise then cancels in the difference between two moves. The habits give each move a
head start. A move drops out once it is unlikely to be much better than the leader, or has come to
the very same as another several times.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M
from rulesdsl.compiler.kernel.chance import GOLDEN
from rulesdsl.compiler.kernel.cutoff import UNIT, judge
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
from rulesdsl.compiler.kernel.policy import DOUBLING, weigh_moves, weight_of
from rulesdsl.compiler.kernel.scratch import clear
from rulesdsl.compiler.kernel.trail import (
    LUCK,
    QUESTIONS,
    TEACHING,
    follow_rewards,
    learn,
    note_step,
    start_trail,
)
from rulesdsl.compiler.kernel.worlds import enter_world, use_worlds

# Registers.
LAPS = 49
"""How many are complete."""
RUNNING = 50
"""How many moves `RUNNERS` lists. The leader is first."""
STARTED = 51
"""How many of them have had their playout in this lap."""
TRIFLE = 52
"""A difference in reward that is not worth more playouts, if they are of `USUAL_LENGTH`."""
LENGTH = 53
"""How many questions the first lap's playouts had in all."""

MOST_LAPS = 1024
"""Keeps the sums within a word."""
LAPS_TO_MERGE = 4
USUAL_LENGTH = 40
HEAD_START = UNIT // 4
"""For each doubling of a move's odds by habit."""
FLUKE = 2 * UNIT
"""A result counts for no more than this, above or below the mean of its lap."""
PRIOR_SQUARES = 6000
"""Stands for one lap more in the estimate of a difference's variance, in sixteens."""
SURE = 4
"""The square of how many standard errors put a move out."""


def start_race(playouts: int) -> None:
    M[RACING] = M[HAS_RACED] = 1
    M[LAPS] = M[STARTED] = M[LENGTH] = 0
    M[RUNNING] = M[OPTIONS]
    M[TRIFLE] = min(80, 9000 // playouts)
    use_worlds(playouts // 6)
    for index in range(M[OPTIONS]):
        M[L.arena_end - RUNNERS + index] = index
        M[head_start_at(index)] = 0


def head_start_at(index: int) -> int:
    """These, and then the results, lie where the tree would."""
    return L.arena_end - NODES + index


def result_at(lap: int, index: int) -> int:
    return head_start_at(index) + (lap + 1) * M[OPTIONS]


def race_playout(earlier: int) -> None:
    """One that faults leaves the reward 0."""
    close_lap()
    is_full = M[LAPS] == MOST_LAPS or (M[LAPS] + 2) * M[OPTIONS] > 4 * MOST_NODES
    if M[RUNNING] == 1 or is_full:
        M[BUDGET] = 0
        return
    M[STARTED] += 1
    index = M[L.arena_end - RUNNERS + M[RUNNING] - M[STARTED]]
    # Habits that changed within a lap would undo its common luck. So the leader, last, teaches.
    M[TEACHING] = M[STARTED] == M[RUNNING]
    M[result_at(M[LAPS], index)] = 0
    enter_world(M[LAPS] % M[WORLDS])
    M[LUCK] = M[KEPT_GENERATOR] + M[LAPS] * GOLDEN * GOLDEN
    clear(L.arena_end - TURNS, M[PLAYERS])
    start_trail()
    note_step(index, weigh_moves(M[OPTIONS], 0), 0)
    if M[LAPS] == 0:
        M[head_start_at(index)] = weight_of(index) * HEAD_START // DOUBLING
    M[STEERED] = 1
    answer(index)
    M[STEERED] = 0
    if M[LAPS] == 0:
        M[LENGTH] += M[QUESTIONS]
    judge()
    follow_rewards(earlier)
    if M[TEACHING]:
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
    limit_flukes()
    M[LAPS] += 1
    first = L.arena_end - RUNNERS
    best = first
    highest = -(1 << 30)
    for runner in range(first, first + M[RUNNING]):
        total = M[head_start_at(M[runner])]
        for lap in range(M[LAPS]):
            total += M[result_at(lap, M[runner])]
        if total > highest:
            best = runner
            highest = total
    M[first], M[best] = M[best], M[first]
    kept = 1
    for runner in range(first + 1, first + M[RUNNING]):
        if may_overtake(M[runner], M[first]) and not has_twin(M[runner], kept):
            M[first + kept] = M[runner]
            kept += 1
    M[RUNNING] = kept


def limit_flukes() -> None:
    first = L.arena_end - RUNNERS
    mean = 0
    for runner in range(first, first + M[RUNNING]):
        mean += M[result_at(M[LAPS], M[runner])]
    mean //= M[RUNNING]
    for runner in range(first, first + M[RUNNING]):
        result = result_at(M[LAPS], M[runner])
        M[result] = max(-FLUKE, min(M[result] - mean, FLUKE))


def has_twin(index: int, kept: int) -> int:
    """Whether one of the first `kept` runners has had the same result in every lap."""
    if M[LAPS] < LAPS_TO_MERGE:
        return 0
    for runner in range(L.arena_end - RUNNERS, L.arena_end - RUNNERS + kept):
        lap = 0
        while lap < M[LAPS] and M[result_at(lap, index)] == M[result_at(lap, M[runner])]:
            lap += 1
        if lap == M[LAPS]:
            return 1
    return 0


def may_overtake(index: int, leader: int) -> int:
    laps = M[LAPS]
    behind = squares = 0
    for lap in range(laps):
        difference = M[result_at(lap, leader)] - M[result_at(lap, index)]
        behind += difference
        squares += difference * difference // 16
    variance = (squares - behind // laps * (behind // 16) + PRIOR_SQUARES) // laps
    # Long playouts cost more, so they must promise more.
    length = min(M[LENGTH] // M[OPTIONS], 2 * USUAL_LENGTH)
    trifle = M[TRIFLE] * (USUAL_LENGTH + length) // (2 * USUAL_LENGTH)
    gap = (behind + M[head_start_at(leader)] - M[head_start_at(index)] + trifle * laps) // 4
    return gap * 4 // laps * gap // 4 < SURE * variance
