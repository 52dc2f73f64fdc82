"""Information-set tree search: one tree, grown by playouts in many imagined worlds.

A decision's first playout finds the horizon, the next few find the scale of the outlook, and the
rest grow the tree and train the seat's habits.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M
from rulesdsl.compiler.kernel.cutoff import (
    DECK_COUNT,
    HORIZON,
    SAMPLE_COUNT,
    UNIT,
    find_decks,
    judge,
    set_scale,
    take_sample,
    tick,
)
from rulesdsl.compiler.kernel.flow import answer
from rulesdsl.compiler.kernel.layout import ASK_COUNT, ASK_SEAT, MOST_PLAYERS, PLAYERS, L
from rulesdsl.compiler.kernel.memory import (
    ANY_WORD,
    BUDGET,
    HAS_OUTLOOK,
    LONGEST_TRAIL,
    MEANS,
    MOST_OPTIONS,
    REWARDS,
    SEAT,
    TRAIL,
    WORLDS,
    enter_world,
    use_worlds,
)
from rulesdsl.compiler.kernel.playout import play_out
from rulesdsl.compiler.kernel.policy import (
    NAME,
    SORT,
    choice_at,
    habitual_move,
    reinforce,
    weigh_moves,
)
from rulesdsl.compiler.kernel.scratch import clear
from rulesdsl.compiler.kernel.tree import (
    DEVIATION,
    PATH,
    ROOT,
    TOTAL,
    VISITS,
    clear_tree,
    is_decided,
    path_after,
    select_move,
    visit,
)

MOST_PLAYOUTS = 1_000_000
SCOUTS = 5
"""The playouts that come before the tree's."""
PLAYOUTS_A_WORLD = 8
"""Dealing a world costs about as much as a playout, so each is used several times."""
NEAREST_HORIZON = 6
BIG_JUMP = 12
LONGEST_PLAYOUT = 2000
"""How many random decisions follow the trail, in a game with no outlook."""

# A step of a playout's trail.
MOVER = 0
STEP_NODE = 1
TAKEN = 2
PASSED = 5
STEP_WORDS = 8


def start_search(playouts: int) -> None:
    M[BUDGET] = SCOUTS + playouts
    use_worlds(playouts // PLAYOUTS_A_WORLD)
    clear_tree(playouts)
    clear(L.arena_end - MEANS, MOST_PLAYERS)
    M[SAMPLE_COUNT] = M[DECK_COUNT] = 0
    M[HORIZON] = ANY_WORD
    M[DEVIATION] = 16 * UNIT


def search_playout(number: int) -> None:
    if number == SCOUTS:
        set_scale()
    enter_world(number % M[WORLDS])
    if number == 0:
        if M[HAS_OUTLOOK]:
            find_horizon()
    elif number < SCOUTS:
        descend(0)
        take_sample()
    else:
        steps = descend(visit(ROOT))
        judge()
        follow_rewards(number - SCOUTS)
        learn(steps)
        if number & 7 == 0 and is_decided(M[BUDGET] - number):
            M[BUDGET] = 0


def find_horizon() -> None:
    """Sets it in the middle of the clock's first big jump that is not too near."""
    find_decks()
    tick()
    clock = biggest = 0
    for step in range(1, LONGEST_TRAIL):
        answer(habitual_move(weigh_moves(min(M[ASK_COUNT], MOST_OPTIONS), 0)))
        if M[ASK_SEAT] < 0:
            break
        jump = tick()
        if step >= NEAREST_HORIZON and jump > 3 * biggest:
            biggest = jump
            M[HORIZON] = clock + (min(jump, BIG_JUMP) + 1) // 2
            if 2 * jump >= BIG_JUMP:
                break
        clock += jump


def descend(root: int) -> int:
    """Plays to the horizon: down the tree from `root`, if not 0, then by habit.

    Returns the end of the trail that it leaves.
    """
    step = L.arena_end - TRAIL
    node = root
    clock = previous = 0
    tick()
    for _ in range(LONGEST_TRAIL):
        count = min(M[ASK_COUNT], MOST_OPTIONS)
        index = 0
        if count > 1:
            odds = weigh_moves(count, previous)
            M[step + MOVER] = M[ASK_SEAT]
            M[step + STEP_NODE] = 0
            if node:
                index = select_move(node, count, odds, node == root)
                node = visit(path_after(M[node + PATH], M[choice_at(index) + NAME]))
                M[step + STEP_NODE] = node
                if node and M[node + VISITS] == 1:
                    node = 0
            else:
                index = habitual_move(odds)
            taken = choice_at(index)
            passed = choice_at(habitual_move(odds))
            for trait in range(3):
                M[step + TAKEN + trait] = M[taken + trait]
                M[step + PASSED + trait] = M[passed + trait]
            previous = M[taken + SORT]
            step += STEP_WORDS
        answer(index)
        clock += tick()
        if M[ASK_SEAT] < 0 or clock >= M[HORIZON]:
            return step
    if not M[HAS_OUTLOOK]:
        play_out(LONGEST_PLAYOUT)
    return step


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


def learn(end: int) -> None:
    scale = M[DEVIATION] + 4 * UNIT
    for step in range(L.arena_end - TRAIL, end, STEP_WORDS):
        seat = M[step + MOVER]
        reward = M[L.arena_end - REWARDS + seat]
        if M[step + STEP_NODE]:
            M[M[step + STEP_NODE] + TOTAL] += reward
        advantage = (16 * reward - M[L.arena_end - MEANS + seat]) * UNIT // scale
        reinforce(step + TAKEN, step + PASSED, advantage)
