"""The imagined worlds that bots think in."""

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
    SP,
    STATE,
    L,
)
from rulesdsl.compiler.kernel.memory import (
    ANY_WORD,
    IMAGE_WORDS,
    RECORDS_WORDS,
    SEAT,
    WORLDS,
    WORLDS_MADE,
    WORLDS_WORDS,
)
from rulesdsl.compiler.kernel.resample import resample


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
