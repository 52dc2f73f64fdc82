"""The decisions of one playout, and what the habits learn from its rewards."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, mulhi
from rulesdsl.compiler.kernel.chance import GOLDEN, scramble
from rulesdsl.compiler.kernel.cutoff import HORIZON, UNIT, tick
from rulesdsl.compiler.kernel.layout import ASK_COUNT, ASK_SEAT, PLAYERS, L
from rulesdsl.compiler.kernel.memory import (
    HAS_OUTLOOK,
    LONGEST_TRAIL,
    MEANS,
    MOST_OPTIONS,
    REWARDS,
    SEAT,
    SMALLEST_TEAM,
    TRAIL,
    TURNS,
)
from rulesdsl.compiler.kernel.policy import (
    SITUATION,
    SORT,
    choice_at,
    habits_in_use,
    habitual_move,
    move_at,
    reinforce,
    weigh_moves,
)
from rulesdsl.compiler.kernel.tree import DEVIATION, TOTAL

# Registers.
TRAIL_END = 44
PREVIOUS = 45
"""The sort of the last move, as its place in the table of habits."""
CLOCK = 46
QUESTIONS = 47
LUCK = 48
"""With the question, this decides what `steer` answers."""
TEACHING = 54
"""Not 0 if `steer` must leave a trail."""

AT_HORIZON = -1
USUAL_TRAIL = 64

# A step of a playout's trail.
MOVER = 0
STEP_NODE = 1
TAKEN = 2
PASSED = 5
STEP_WORDS = 8


def start_trail() -> None:
    M[TRAIL_END] = L.arena_end - TRAIL
    M[PREVIOUS] = M[CLOCK] = M[QUESTIONS] = 0
    tick()


def trail_limit() -> int:
    """A large table needs room for a round: else dawdling would put off what ends it."""
    return LONGEST_TRAIL if M[HAS_OUTLOOK] and M[PLAYERS] >= SMALLEST_TEAM else USUAL_TRAIL


def is_at_horizon() -> int:
    """Call it once after each decision."""
    M[CLOCK] += tick()
    M[QUESTIONS] += 1
    return M[CLOCK] >= M[HORIZON] or M[QUESTIONS] >= trail_limit()


def note_step(index: int, odds: int, node: int) -> None:
    """Adds a move that `weigh_moves` has listed, and another drawn to compare it with."""
    step = M[TRAIL_END]
    taken = choice_at(index)
    passed = choice_at(habitual_move(odds))
    M[step + MOVER] = M[ASK_SEAT]
    M[step + STEP_NODE] = node
    for trait in range(3):
        M[step + TAKEN + trait] = M[taken + trait]
        M[step + PASSED + trait] = M[passed + trait]
    M[PREVIOUS] = M[taken + SORT] - habits_in_use()
    M[TRAIL_END] = step + STEP_WORDS


def steer() -> int:
    """Answers the open question by habit, or gives `AT_HORIZON`.

    With the same `LUCK`, a seat's nth question gets the same answer if it is the same question. So
    two playouts differ only in what follows from their first moves.
    """
    if is_at_horizon():
        return AT_HORIZON
    count = min(M[ASK_COUNT], MOST_OPTIONS)
    if count == 1:
        return 0
    odds = weigh_moves(count, M[PREVIOUS])
    turns = L.arena_end - TURNS + M[ASK_SEAT]
    M[turns] += GOLDEN
    index = move_at(mulhi(scramble(M[LUCK] + M[SITUATION] + M[turns]), odds))
    if M[TEACHING]:
        note_step(index, odds, 0)
    else:
        M[PREVIOUS] = M[choice_at(index) + SORT] - habits_in_use()
    return index


def follow_rewards(earlier: int) -> None:
    """Keeps a running mean of each seat's rewards, and of how far the thinker's are from it."""
    for seat in range(M[PLAYERS]):
        reward = L.arena_end - REWARDS + seat
        mean = L.arena_end - MEANS + seat
        if earlier == 0:
            M[mean] = 8 * M[reward]
        surprise = 16 * M[reward] - M[mean]
        M[mean] += surprise // min(earlier + 2, 16)
        if seat == M[SEAT]:
            M[DEVIATION] += (max(abs(surprise), UNIT) - M[DEVIATION]) // min(earlier + 4, 64)


def learn() -> None:
    scale = M[DEVIATION] + 4 * UNIT
    for step in range(L.arena_end - TRAIL, M[TRAIL_END], STEP_WORDS):
        seat = M[step + MOVER]
        reward = M[L.arena_end - REWARDS + seat]
        if M[step + STEP_NODE]:
            M[M[step + STEP_NODE] + TOTAL] += reward
        advantage = (16 * reward - M[L.arena_end - MEANS + seat]) * UNIT // scale
        reinforce(step + TAKEN, step + PASSED, advantage)
