"""Information-set tree search: one tree, grown by playouts in many imagined worlds.

A decision's first playout finds the horizon, the next few find the scale of the outlook, and the
rest grow the tree and train the seat's habits. A large team has a race instead.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M
from rulesdsl.compiler.kernel.chance import bot_below
from rulesdsl.compiler.kernel.cutoff import (
    AS_ONE,
    DECK_COUNT,
    HORIZON,
    SAMPLE_COUNT,
    UNIT,
    find_decks,
    judge,
    set_centres,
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
    MEANS,
    MOST_OPTIONS,
    OPTIONS,
    PLAYOUTS,
    RACING,
    SEAT,
    SMALLEST_TEAM,
    SPREADS,
    WORLDS,
)
from rulesdsl.compiler.kernel.playout import play_out
from rulesdsl.compiler.kernel.policy import (
    NAME,
    choice_at,
    habitual_move,
    weigh_moves,
)
from rulesdsl.compiler.kernel.race import race_playout, start_race
from rulesdsl.compiler.kernel.scratch import clear
from rulesdsl.compiler.kernel.trail import (
    PREVIOUS,
    follow_rewards,
    is_at_horizon,
    learn,
    note_step,
    start_trail,
    trail_limit,
)
from rulesdsl.compiler.kernel.tree import (
    DEVIATION,
    PATH,
    ROOT,
    VISITS,
    clear_tree,
    is_decided,
    path_after,
    select_move,
    visit,
)
from rulesdsl.compiler.kernel.worlds import enter_world, use_worlds

MOST_PLAYOUTS = 1_000_000
SCOUTS = 5
"""The playouts that come before the tree's."""
RACES_A_SCALE = 4
PLAYOUTS_A_WORLD = 8
"""Dealing a world costs about as much as a playout, so each is used several times."""
NEAREST_HORIZON = 6
BIG_JUMP = 12
LONGEST_PLAYOUT = 2000
"""How many random decisions follow the trail, in a game with no outlook."""


def start_search(playouts: int) -> None:
    M[BUDGET] = SCOUTS + playouts
    use_worlds(playouts // PLAYOUTS_A_WORLD)
    clear_tree(playouts)
    clear(L.arena_end - MEANS, MOST_PLAYERS)
    M[SAMPLE_COUNT] = M[DECK_COUNT] = M[RACING] = 0
    M[HORIZON] = ANY_WORD
    M[DEVIATION] = 16 * UNIT


def search_playout(number: int) -> None:
    if number == SCOUTS and not M[RACING]:
        set_scale()
        if is_for_a_race():
            start_race(M[BUDGET] - SCOUTS)
    if M[RACING]:
        race_playout(number - SCOUTS)
        return
    enter_world(number % M[WORLDS])
    if number == 0:
        if M[HAS_OUTLOOK] and find_horizon():
            race_at_once()
    elif number < SCOUTS:
        descend(0)
        take_sample()
    else:
        descend(visit(ROOT))
        judge()
        follow_rewards(number - SCOUTS)
        learn()
        if number & 7 == 0 and is_decided(M[BUDGET] - number):
            M[BUDGET] = 0


def is_for_a_race() -> int:
    """A tree is better against rivals, or where neither chance nor many allies blur a plan."""
    is_large_team = M[HAS_OUTLOOK] and M[AS_ONE] and M[PLAYERS] >= SMALLEST_TEAM
    has_chance = L.has_secrets or M[HORIZON] != ANY_WORD
    return is_large_team and has_chance and 2 * M[OPTIONS] <= M[BUDGET] - SCOUTS


def race_at_once() -> None:
    """Races are short, so most do without scouts, and keep the scale that the seat has."""
    if M[PLAYERS] < SMALLEST_TEAM or not M[L.arena_end - SPREADS + M[SEAT]]:
        return
    take_sample()
    set_centres()
    M[SAMPLE_COUNT] = 0
    if is_for_a_race() and bot_below(RACES_A_SCALE):
        M[PLAYOUTS] = SCOUTS
        start_race(M[BUDGET] - SCOUTS)


def find_horizon() -> int:
    """Sets it in the middle of the clock's first big jump that is not too near.

    Returns whether the game now stands just past it.
    """
    find_decks()
    tick()
    clock = biggest = 0
    for step in range(1, trail_limit()):
        answer(habitual_move(weigh_moves(min(M[ASK_COUNT], MOST_OPTIONS), 0)))
        if M[ASK_SEAT] < 0:
            break
        jump = tick()
        if step >= NEAREST_HORIZON and jump > 3 * biggest:
            biggest = jump
            M[HORIZON] = clock + (min(jump, BIG_JUMP) + 1) // 2
            if 2 * jump >= BIG_JUMP:
                return 1
        clock += jump
    return 0


def descend(root: int) -> None:
    """Plays to the horizon: down the tree from `root`, if not 0, then by habit."""
    node = root
    start_trail()
    while True:
        count = min(M[ASK_COUNT], MOST_OPTIONS)
        index = 0
        if count > 1:
            odds = weigh_moves(count, M[PREVIOUS])
            if node:
                index = select_move(node, count, odds, node == root)
                node = visit(path_after(M[node + PATH], M[choice_at(index) + NAME]))
            else:
                index = habitual_move(odds)
            note_step(index, odds, node)
            if node and M[node + VISITS] == 1:
                node = 0
        answer(index)
        if M[ASK_SEAT] < 0 or is_at_horizon():
            break
    if not M[HAS_OUTLOOK]:
        play_out(LONGEST_PLAYOUT)
