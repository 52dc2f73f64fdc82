"""Where the bots keep their thoughts.

    arena: a blank game | records | the real game | worlds | … | tables, counted from the end

All of a decision's progress is in memory. So thinking can stop between two playouts, or be cut
short by a fault in one, and go on from there.
"""

from __future__ import annotations

from rulesdsl.compiler.kernel.layout import MOST_PLAYERS

RANDOM = 0
GREEDY = 1
SEARCH = 2

# Registers, beside `THINKING`.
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
PRACTISING = 29
"""Not 0 while all seats train one table, `LESSONS`."""
RACING = 30
"""Not 0 if this decision is made by a race, and not by the tree."""
HAS_RACED = 37
"""Not 0 once any decision has been."""
STEERED = 31
"""Not 0 while `steer` answers the questions, with no pause."""

RECORDS_WORDS = 1 << 18
WORLDS_WORDS = 1 << 20
LONGEST_GAME = 10_000
"""A game with a thinking bot has stalled after so many decisions."""
MOST_OPTIONS = 4096
"""Of a longer list of moves, a bot considers the first so many."""
MOST_NODES = 1 << 19
HABIT_WORDS = 1 << 14
LONGEST_TRAIL = 200
"""The most decisions of a playout that the tree and the habits make."""
SMALLEST_TEAM = 4
"""Of those that race their moves."""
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
LESSONS = HABITS + HABIT_WORDS
RUNNERS = LESSONS + MOST_OPTIONS
TURNS = RUNNERS + MOST_PLAYERS
NODES = TURNS + 4 * MOST_NODES
