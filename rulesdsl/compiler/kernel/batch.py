"""Makes a move in each of many games, in one call. `rl.batch` lays out the memory.

Each game has a *record*, a row of features and a *slot* for its state. The three lie in three
arrays, so that the host reads all records, or all rows, at once.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, copy
from rulesdsl.compiler.kernel.chance import seed_generator
from rulesdsl.compiler.kernel.features import WIDTH, write_features
from rulesdsl.compiler.kernel.flow import answer, begin
from rulesdsl.compiler.kernel.layout import (
    ASK_COUNT,
    ASK_SEAT,
    ASK_SITE,
    DRAWN,
    GAMES_DONE,
    OVER,
    SP,
    STATE,
    WINNERS,
    L,
)

# A record.
SEAT = 0
SITE = 1
OPTIONS = 2
DECISIONS = 3
ENDED = 4
"""How the game before this position ended, if the last move was its last."""
WON = 5
"""Its winners, as bits."""
RECORD_WORDS = 6

CUT_OR_DRAWN = 1
DECIDED = 2
RESTART = -1
"""The move that begins a new game."""

# What the host writes at `job`.
COUNT = 0
MOVES = 1
RECORDS = 2
ROWS = 3
SLOTS = 4
BLANK = 5
"""The address of the state before a game."""
LIMIT = 6
SEED_LOW = 7
"""That of the next game to begin."""
SEED_HIGH = 8
JOB_WORDS = 9


def step_games(job: int) -> None:
    """After a fault, `GAMES_DONE` is the number of the game that had it."""
    for game in range(M[job + COUNT]):
        M[GAMES_DONE] = game
        record = M[job + RECORDS] + game * RECORD_WORDS
        slot = M[job + SLOTS] + game * (L.stack_limit - STATE)
        move = M[M[job + MOVES] + game]
        M[record + ENDED] = 0
        if move != RESTART:
            copy(STATE, slot, M[slot + SP - STATE] - STATE)
            answer(move)
            M[record + DECISIONS] += 1
            if M[OVER] or M[record + DECISIONS] >= M[job + LIMIT]:
                M[record + ENDED] = DECIDED if M[OVER] and not M[DRAWN] else CUT_OR_DRAWN
                M[record + WON] = M[WINNERS]
        if move == RESTART or M[record + ENDED]:
            M[record + DECISIONS] = 0
            copy(STATE, M[job + BLANK], L.state_end - STATE)
            seed_generator(M[job + SEED_LOW], M[job + SEED_HIGH])
            begin(0)
            M[job + SEED_LOW] += 1
        copy(slot, STATE, M[SP] - STATE)
        M[record + SEAT] = M[ASK_SEAT]
        M[record + SITE] = M[ASK_SITE]
        M[record + OPTIONS] = M[ASK_COUNT]
        if M[ASK_SEAT] >= 0:
            write_features(M[ASK_SEAT], M[job + ROWS] + game * (M[L.arena + WIDTH] + 1))
