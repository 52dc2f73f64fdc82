"""Where the bots keep their thoughts, and the imagined worlds that they think in.

    arena: a blank game | records | the real game | worlds | … | tables, counted from the end

All of a decision's progress is in memory. So thinking can stop between two playouts, or be cut
short by a fault in one, and go on from there.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, copy
from rulesdsl.compiler.kernel.chance import bot_below, seed_generator
from rulesdsl.compiler.kernel.flow import answer
from rulesdsl.compiler.kernel.knowledge import knows
from rulesdsl.compiler.kernel.layout import (
    AGAIN,
    ASK_COUNT,
    ASK_OPTIONS,
    ASK_SEAT,
    ASK_SITE,
    ASK_STRIDE,
    MOST_PLAYERS,
    SP,
    STATE,
    L,
)
from rulesdsl.compiler.kernel.resample import resample

RANDOM = 0
GREEDY = 1
SEARCH = 2

# Registers.
THINKING = 16
"""Not 0 while the state is an imagined one."""
PATIENCE = 17
"""How many more playouts may start before the caller gets control back."""
HAS_OUTLOOK = 18
SEAT = 19
OPTIONS = 20
"""How many moves the real question has."""
PLAYOUTS = 21
"""How many have been started for this decision."""
BUDGET = 22
IMAGE_WORDS = 23
WORLDS = 24
"""How many worlds are used in turn."""
WORLDS_MADE = 25
KEPT_GENERATOR = 26
KEPT_COURSE = 27
PLAYING = 28
"""Not 0 while a simulated game is under way."""

RECORDS_WORDS = 1 << 18
WORLDS_WORDS = 1 << 20
LONGEST_GAME = 10_000
"""A game with a thinking bot has stalled after so many decisions."""
MOST_OPTIONS = 4096
"""Of a longer list of moves, a bot considers the first so many."""
MOST_NODES = 1 << 19
HABIT_WORDS = 1 << 13
LONGEST_TRAIL = 64
"""The most decisions of a playout that the tree and the habits make."""
MOST_DECKS = 64
ANY_WORD = 0x7FFFFFFF

# Tables, as distances from the end of the arena.
KINDS = MOST_PLAYERS
EFFORTS = KINDS + MOST_PLAYERS
SPREADS = EFFORTS + MOST_PLAYERS
CENTRES = SPREADS + MOST_PLAYERS
REWARDS = CENTRES + MOST_PLAYERS
MEANS = REWARDS + MOST_PLAYERS
DECKS = MEANS + 2 * MOST_DECKS
SAMPLES = DECKS + 16 * MOST_PLAYERS
TRAIL = SAMPLES + 8 * LONGEST_TRAIL
CHOICES = TRAIL + 8 * MOST_OPTIONS
MOVES = CHOICES + LONGEST_GAME
HABITS = MOVES + MOST_PLAYERS * HABIT_WORDS
NODES = HABITS + 4 * MOST_NODES


def real_game() -> int:
    return L.arena + L.stack_limit + RECORDS_WORDS


def keep_real_game() -> None:
    M[IMAGE_WORDS] = M[SP] - STATE
    copy(real_game(), STATE, M[IMAGE_WORDS])
    M[WORLDS_MADE] = 0


def restore_real_game() -> None:
    copy(STATE, real_game(), M[IMAGE_WORDS])


def imagine() -> None:
    """Makes the state one that the thinking seat cannot tell from the real one.

    This is the only way by which a bot comes to a state: it never runs a rule in the real one.
    """
    low = bot_below(ANY_WORD)
    high = bot_below(ANY_WORD)
    restore_real_game()
    site = M[ASK_SITE]
    count = M[ASK_COUNT]
    is_blind = offers_hidden_things()
    resample(M[SEAT], low, high)
    if is_blind:
        # Renamed options keep their real order, which may tell which thing is which.
        answer(AGAIN)
        if M[ASK_SEAT] != M[SEAT] or M[ASK_SITE] != site or M[ASK_COUNT] != count:
            restore_real_game()
            resample(M[SEAT], low, high)


def offers_hidden_things() -> int:
    for word in range(M[ASK_OPTIONS], M[ASK_OPTIONS] + M[ASK_COUNT] * M[ASK_STRIDE]):
        if not knows(M[SEAT], M[word]):
            return 1
    return 0


def use_worlds(wanted: int) -> None:
    room = (WORLDS_WORDS + L.stack_limit) // M[IMAGE_WORDS]
    M[WORLDS] = max(1, min(wanted, room))


def enter_world(number: int) -> None:
    """Like `imagine`, but a number below `WORLDS` gives the same world each time."""
    if not L.has_secrets:
        restore_real_game()
        seed_generator(bot_below(ANY_WORD), 0)
        return
    words = M[IMAGE_WORDS]
    worlds = real_game() + L.stack_limit
    while M[WORLDS_MADE] <= number:
        imagine()
        copy(worlds + M[WORLDS_MADE] * words, STATE, words)
        M[WORLDS_MADE] += 1
    # Playouts do not read the knowledge tables, which are most of a state.
    world = worlds + number * words
    copy(STATE, world, L.knowledge - STATE)
    copy(L.state_end, world + L.state_end - STATE, words - (L.state_end - STATE))
