"""Plays games at random without leaving the module."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, copy
from rulesdsl.compiler.kernel.chance import bot_below, scramble, seed_bots, seed_generator
from rulesdsl.compiler.kernel.flow import begin, decide
from rulesdsl.compiler.kernel.layout import (
    ASK_COUNT,
    ASK_SEAT,
    COURSE,
    DECISIONS,
    DRAWN,
    GAMES_DONE,
    GENERATOR,
    INLINE,
    OVER,
    PLAYERS,
    REASON,
    SCORES,
    STATE,
    UNTRACKED,
    WINNERS,
    L,
)
from rulesdsl.compiler.kernel.rules import check_invariants

# A game's record.
RECORD_HASH = 0
RECORD_DECISIONS = 1
RECORD_WINNERS = 2
"""As bits; or `RECORD_DRAWN`, or `RECORD_STALLED`."""
RECORD_REASON = 3
RECORD_WORDS = 4

RECORD_DRAWN = -1
RECORD_STALLED = -2


def play_out(limit: int) -> int:
    """Makes up to `limit` random decisions, from the open question on. Returns how many."""
    if M[ASK_SEAT] < 0 or limit < 1:
        return 0
    M[INLINE] = limit - 1
    decide(bot_below(M[ASK_COUNT]))
    made = limit - M[INLINE]
    M[INLINE] = 0
    return made


def play_checked_game(limit: int) -> None:
    """Makes the same decisions as an inline game, but checks the invariants before each."""
    begin(0)
    while M[ASK_SEAT] >= 0 and M[DECISIONS] < limit:
        check_invariants()
        M[DECISIONS] += 1
        decide(bot_below(M[ASK_COUNT]))


def set_table(image: int, low: int, high: int) -> None:
    """Takes the state before a game from `image`, and seeds both generators."""
    copy(STATE, image, L.state_end - STATE)
    seed_generator(low, high)
    seed_bots(low, high)
    M[INLINE] = M[DECISIONS] = 0


def write_record(record: int, low: int) -> None:
    winners = RECORD_DRAWN if M[DRAWN] else M[WINNERS]
    if not M[OVER]:
        winners = RECORD_STALLED
    course = scramble(scramble(M[COURSE] ^ scramble(low)) + winners) ^ M[GENERATOR]
    for seat in range(M[PLAYERS]):
        course = scramble(course + M[SCORES + seat])
    M[record + RECORD_HASH] = course
    M[record + RECORD_DECISIONS] = M[DECISIONS] - M[INLINE]
    M[record + RECORD_WINNERS] = winners
    M[record + RECORD_REASON] = M[REASON]


def play_games(image: int, low: int, high: int, games: int, limit: int, checked: int) -> None:
    """Plays the games from `GAMES_DONE` up to `games`. Their records follow the image.

    The seed of a game is `low` plus its number, and `high`. After a fault, `GAMES_DONE` is the
    number of the game that had it.
    """
    M[UNTRACKED] = 1
    for game in range(M[GAMES_DONE], games):
        set_table(image, low + game, high)
        if checked:
            play_checked_game(limit)
        else:
            M[INLINE] = M[DECISIONS] = limit
            begin(0)
        write_record(image + L.state_end - STATE + game * RECORD_WORDS, low + game)
        M[GAMES_DONE] = game + 1
    M[INLINE] = 0
