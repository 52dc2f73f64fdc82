"""Has bots decide, and play whole games, without leaving the module."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, copy
from rulesdsl.compiler.kernel.chance import bot_below, scramble
from rulesdsl.compiler.kernel.flow import begin, decide, refresh
from rulesdsl.compiler.kernel.greedy import greedy_choice, greedy_playout, start_greedy
from rulesdsl.compiler.kernel.layout import (
    ASK_COUNT,
    ASK_SEAT,
    BOT_GENERATOR,
    COURSE,
    DECISIONS,
    GAMES_DONE,
    INLINE,
    PLAYERS,
    STATE,
    THINKING,
    UNTRACKED,
    L,
)
from rulesdsl.compiler.kernel.memory import (
    BUDGET,
    EFFORTS,
    GREEDY,
    HABIT_WORDS,
    HABITS,
    KEPT_COURSE,
    KEPT_GENERATOR,
    KINDS,
    LESSONS,
    MOST_OPTIONS,
    MOVES,
    OPTIONS,
    PATIENCE,
    PLAYING,
    PLAYOUTS,
    RACING,
    RANDOM,
    SEAT,
    SPREADS,
    STEERED,
)
from rulesdsl.compiler.kernel.playout import RECORD_WORDS, set_table, write_record
from rulesdsl.compiler.kernel.race import race_winner
from rulesdsl.compiler.kernel.rules import check_invariants
from rulesdsl.compiler.kernel.scratch import clear
from rulesdsl.compiler.kernel.search import search_playout, start_search
from rulesdsl.compiler.kernel.tree import most_visited
from rulesdsl.compiler.kernel.worlds import keep_real_game, restore_real_game

UNDECIDED = -1


def think() -> int:
    """The move of the bot in the seat that is asked; or `UNDECIDED` when `PATIENCE` runs out.

    Call it again then, and also after a fault with `THINKING` set: that playout is dropped.
    """
    if not M[THINKING]:
        seat = M[ASK_SEAT]
        if M[L.arena_end - KINDS + seat] == RANDOM or M[ASK_COUNT] == 1:
            return bot_below(M[ASK_COUNT])
        start_thinking(seat)
    is_greedy = M[L.arena_end - KINDS + M[SEAT]] == GREEDY
    while M[PLAYOUTS] < M[BUDGET]:
        if M[PATIENCE] <= 0:
            return UNDECIDED
        M[PATIENCE] -= 1
        M[PLAYOUTS] += 1
        M[INLINE] = M[STEERED] = 0
        refresh()
        if is_greedy:
            greedy_playout(M[PLAYOUTS] - 1)
        else:
            search_playout(M[PLAYOUTS] - 1)
    index = greedy_choice() if is_greedy else race_winner() if M[RACING] else most_visited()
    restore_real_game()
    M[BOT_GENERATOR] = M[KEPT_GENERATOR]
    M[COURSE] = M[KEPT_COURSE]
    M[THINKING] = M[UNTRACKED] = M[INLINE] = M[STEERED] = 0
    return index


def start_thinking(seat: int) -> None:
    """However long a bot thinks, the next decision finds the bots' generator one step on."""
    bot_below(1)
    M[KEPT_GENERATOR] = M[BOT_GENERATOR]
    M[BOT_GENERATOR] = scramble(M[BOT_GENERATOR])
    M[KEPT_COURSE] = M[COURSE]
    M[THINKING] = M[UNTRACKED] = 1
    M[SEAT] = seat
    M[OPTIONS] = min(M[ASK_COUNT], MOST_OPTIONS)
    M[PLAYOUTS] = 0
    keep_real_game()
    if M[L.arena_end - KINDS + seat] == GREEDY:
        start_greedy(M[L.arena_end - EFFORTS + seat])
    else:
        start_search(M[L.arena_end - EFFORTS + seat])


def play_bot_games(image: int, low: int, high: int, games: int, limit: int, checked: int) -> int:
    """As `play_games`, by the seats' bots. Returns 0 if it must be called again, as `think` may.

    `MOVES` has the indexes of the last game's moves.
    """
    while M[GAMES_DONE] < games:
        game = M[GAMES_DONE]
        if not M[PLAYING]:
            M[PLAYING] = 1
            M[UNTRACKED] = 0
            set_table(image, low + game, high)
            for seat in range(M[PLAYERS]):
                habits = L.arena_end - HABITS + seat * HABIT_WORDS
                copy(habits, L.arena_end - LESSONS, HABIT_WORDS)
            clear(L.arena_end - SPREADS, M[PLAYERS])
            begin(0)
        while M[THINKING] or (M[ASK_SEAT] >= 0 and M[DECISIONS] < limit):
            if checked and not M[THINKING]:
                check_invariants()
            index = think()
            if index == UNDECIDED:
                return 0
            M[L.arena_end - MOVES + M[DECISIONS]] = index
            M[DECISIONS] += 1
            decide(index)
        write_record(image + L.state_end - STATE + game * RECORD_WORDS, low + game)
        M[PLAYING] = 0
        M[GAMES_DONE] = game + 1
    return 1
