"""Decides how far playouts look, and what the position that they reach is worth.

Outlooks are comparable only at the same point of a game's cycle, which no count of decisions
marks. But a round or a turn nearly always begins with chance. So the clock of a playout is the
number of things drawn from decks and of other uses of chance, and it stops at a big jump.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M
from rulesdsl.compiler.kernel.layout import (
    DRAWN,
    GENERATOR,
    MOST_PLAYERS,
    OVER,
    PLAYERS,
    SCORES,
    WINNERS,
    L,
)
from rulesdsl.compiler.kernel.memory import (
    CENTRES,
    DECKS,
    MOST_DECKS,
    REWARDS,
    SAMPLES,
    SEAT,
    SPREADS,
)
from rulesdsl.compiler.kernel.rules import outlook, viewers

# Registers.
DECK_COUNT = 32
LAST_GENERATOR = 33
HORIZON = 34
"""Playouts stop when their clock gets here."""
SAMPLE_COUNT = 35
AS_ONE = 36
"""Not 0 if all seats had the same outlook in each sample."""

UNIT = 128
"""A reward of one typical difference between two playouts' outlooks."""
BEST_POSITION = 6 * UNIT
VICTORY = 8 * UNIT
WIDEST = 1 << 22
"""Outlooks are held within this, so that no sum overflows."""


def find_decks() -> None:
    """A deck is an ordered zone that nobody sees."""
    found = 0
    if L.has_secrets:
        for zone in range(1, L.zones + 1):
            if found < MOST_DECKS and M[L.ordered + zone] and not viewers(zone):
                M[L.arena_end - DECKS + 2 * found] = L.count + zone
                found += 1
    M[DECK_COUNT] = found


def tick() -> int:
    """How much chance has come into the game since the last call."""
    amount = int(M[GENERATOR] != M[LAST_GENERATOR])
    M[LAST_GENERATOR] = M[GENERATOR]
    for deck in range(L.arena_end - DECKS, L.arena_end - DECKS + 2 * M[DECK_COUNT], 2):
        amount += abs(M[M[deck]] - M[deck + 1])
        M[deck + 1] = M[M[deck]]
    return amount


def bounded_outlook(seat: int) -> int:
    return max(-WIDEST, min(outlook(seat), WIDEST))


def take_sample() -> None:
    """Notes the outlooks at the end of a playout, for `set_scale`."""
    sample = L.arena_end - SAMPLES + M[SAMPLE_COUNT] * MOST_PLAYERS
    for seat in range(M[PLAYERS]):
        M[sample + seat] = bounded_outlook(seat)
    M[SAMPLE_COUNT] += 1


def set_centres() -> None:
    """Finds each seat's usual outlook."""
    samples = L.arena_end - SAMPLES
    count = M[SAMPLE_COUNT]
    end = samples + count * MOST_PLAYERS
    is_shared = 1
    for seat in range(M[PLAYERS]):
        centre = 0
        for sample in range(samples, end, MOST_PLAYERS):
            centre += M[sample + seat]
            is_shared &= M[sample + seat] == M[sample]
        M[L.arena_end - CENTRES + seat] = centre // max(count, 1)
    M[AS_ONE] = is_shared and M[L.arena_end - CENTRES] != 0


def set_scale() -> None:
    """Finds the centres, and how much outlooks differ from them, in sixteenths."""
    set_centres()
    samples = L.arena_end - SAMPLES
    count = M[SAMPLE_COUNT]
    spread = 0
    for sample in range(samples, samples + count * MOST_PLAYERS, MOST_PLAYERS):
        for seat in range(M[PLAYERS]):
            spread += abs(M[sample + seat] - M[L.arena_end - CENTRES + seat]) // 2
    spread = spread // M[PLAYERS] * 32 // max(count - 1, 1)
    known = L.arena_end - SPREADS + M[SEAT]
    M[known] = max(16, M[known] + (spread - M[known]) // 8 if M[known] else spread)


def judge() -> None:
    """Fills `REWARDS` for the position that a playout has reached."""
    everyone = (1 << M[PLAYERS]) - 1
    # Between a winner and a loser with no scores, there is nothing more to say.
    is_graded = not M[OVER] or (not M[DRAWN] and (M[WINNERS] == 0 or M[WINNERS] == everyone))
    for seat in range(M[PLAYERS]):
        is_graded |= M[SCORES + seat] != 0
    grade = 0
    for seat in range(M[PLAYERS]):
        if is_graded and not (seat and M[AS_ONE]):
            lead = bounded_outlook(seat) - M[L.arena_end - CENTRES + seat]
            grade = lead * UNIT // (M[L.arena_end - SPREADS + M[SEAT]] // 16)
            grade = max(-BEST_POSITION, min(grade, BEST_POSITION))
        reward = grade
        if M[OVER]:
            reward //= 4
            if not M[DRAWN]:
                reward += VICTORY if M[WINNERS] >> seat & 1 else -VICTORY
        M[L.arena_end - REWARDS + seat] = reward
