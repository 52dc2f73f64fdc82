"""What the compiler, the kernel and the engine agree on about memory.

    registers | state: header, tables, variables | stack … | work area | constants | arena
    0           STATE                                        L.stack_limit           L.arena

The state's image is `M[STATE:M[SP]]`. The stack holds lists and the frames of paused rules.

A thing is `THING + index`, and no other value past the header is that large: so `resample` finds
every mention of a thing by its size alone. `none` is 0. A zone or a text is its number. A list is
the address of its length, which its items follow. A bag is the address of one count for each thing
of its kind's family.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import cast

from rulesdsl.language.model import sizes

THING = 1 << 30
NAME = -(1 << 31)
"""With this bit too, a thing's id is its name: it stands for any copy, and is never renamed."""
HANDLE = -(1 << 31)
"""Plus an address, the handle of a secret value. See `journal`."""
MOST_PLAYERS = sizes.MOST_PLAYERS
SKIP = -2_000_000_000
"""The option `Skip` or `Done` among the options of a choice."""
AGAIN = -1
"""The answer that makes a paused rule work out its options again, and ask again."""
STEPS_A_MOVE = 150_000
TRACKING_A_MOVE = 1_000_000
DEEPEST = 100
MOST_DECISIONS = 20_000
"""A game that has not ended after so many decisions has stalled."""

# Registers: not part of the state. The kernel may add its own below STATE.
FUEL = 1
"""Steps left before the next decision. Rules count it down; whoever runs a rule fills it first."""
WORK = 2
"""The first free word of the work area, where lists are built. `L.stack_limit` between moves."""
ANSWER = 3
"""The option that a paused question is resumed with."""
UNTRACKED = 4
"""Not 0 while nobody cares what the players know. The knowledge tables are then out of date."""
INLINE = 5
"""How many more decisions are made at random, without a pause."""
BOT_GENERATOR = 6
"""The bots' own generator, which the game never draws from."""
COURSE = 7
"""A hash of the decisions so far."""
OUTCOME = 8
"""The result of chance, from 0, which a listener on `Channel.CHANCE` may replace."""
GAMES_DONE = 9
"""How many games of a batch have their record."""
DECISIONS = 10
"""Less `INLINE`, how many decisions a simulated game has made."""
TRACKING = 11
"""How many things have been looked at since the last decision, to follow who knows what."""
THINKING = 16
"""Not 0 while the state is one that a bot imagines."""

STATE = 64
MODE = STATE
SP = STATE + 1
PLAYERS = STATE + 2
ASK_SEAT = STATE + 3
"""The seat that must answer, from 0; -1 if no question is open."""
ASK_SITE = STATE + 4
ASK_OPTIONS = STATE + 5
ASK_COUNT = STATE + 6
ASK_STRIDE = STATE + 7
OVER = STATE + 8
WINNERS = STATE + 9
"""One bit for each seat."""
DRAWN = STATE + 10
REASON = STATE + 11
DEPTH = STATE + 12
"""How many rules are running inside themselves."""
SETTLING = STATE + 13
"""Above 0 while `whenever` is held back."""
GENERATOR = STATE + 14
"""Ten words for the kernel: the generator, and its counters."""
REMOVALS = GENERATOR + 4
"""How many things have left play. Each has its number in the table `below`, as their order."""
BETWEEN = GENERATOR + 6
"""Not 0 between two games of a series. An ending is then that of the whole series."""
TOGETHER = GENERATOR + 5
"""Counts up as an `at the same time` begins and as it ends: odd while one is under way."""
SCORES = STATE + 24
HEADER_END = SCORES + MOST_PLAYERS

NEXT_GAME = 2
"""In a series, the entry of `run` that follows an ending."""

FULL_SITE = 0
"""The site of the fault for a full stack, where no line is known."""
ENTANGLED_SITE = 1
"""That of the fault for too much `TRACKING`."""


class Channel(IntEnum):
    """What an `Emit` is about. A template's arguments are two for each hole: subject, value."""

    SAY = 0
    """Arguments: the seats that hear it, as bits; then the template's."""
    PROMPT = 1
    """A question's options are about to be worked out. Arguments: the template's."""
    OPTION = 2
    """One for each option of a menu, in order. Arguments: the template's."""
    TRACE = 3
    """Something changed, or a rule began. Arguments: the template's."""
    LINE = 4
    """A statement is about to run; only in a program made for coverage."""
    SHOWN = 5
    """The values that a scenario's step works out. Arguments: the template's."""
    SHUFFLED = 6
    """A zone has been shuffled. Arguments: the zone."""
    CHANCE = 7
    """`OUTCOME` has been drawn. Arguments: the count of outcomes; the list, or 0 for a die."""
    CALL = 8
    """A line calls a verb. Arguments: a frame, as `lower.causes` describes it."""
    RETURN = 9
    """That line has ended."""
    CHANGE = 10
    """A variable has been set. Arguments: its holder, or else its address; a number's old and new
    value; a frame."""
    ASIDE = 15
    """What a question tells only on demand. See `lower.asides`."""


@dataclass(frozen=True)
class Links:
    """One game's constants, which the kernel reads as `L.name`.

    A table "by thing" is read as `M[table + thing]`, with the thing's id as it is.
    """

    max_players: int
    first_player: int
    """The id of seat 0's player; the others follow."""
    things: int
    movable: int
    """The things with an index from 1 to this can be in zones."""
    zones: int
    has_secrets: int
    """Whether any zone or value is not seen by everyone. If not, there are no knowledge tables."""
    has_series: int
    is_companion: int
    has_secret_values: int
    hides_copies: int
    """Whether there are alike copies which players must not tell apart."""
    first_hinted: int
    hinted: int
    """How many things, from that index on, have hints."""
    hint_words: int

    # In the state, by movable thing. A zone is a list linked from its bottom to its top.
    zone_of: int
    above: int
    below: int
    # In the state, by zone.
    bottom: int
    top: int
    count: int
    cells: int
    cells_end: int
    """The variables lie between."""
    secret_cells: int
    secret_words: int
    """Where those with `seen by` lie. As many words follow twice over, for `journal`."""
    journal: int
    journal_words: int
    knowledge: int
    """In the state, all 0 at the start: `2 * max_players * (movable + 1)` words for the kernel."""
    batches: int
    drawers: int
    inquiry: int
    """In a companion's state: by movable thing, by zone, and four words. See `companion`."""
    hints: int
    state_end: int
    """The end of the fixed part of the state, and so the first value of `M[SP]`."""
    stack_limit: int
    work_limit: int

    # Constants.
    start: int
    """A copy of `M[STATE:state_end]` as it is before a game, with the default settings."""
    ordered: int
    """By zone: 1 or 0."""
    back: int
    """By thing: a small number, equal for things that look alike when hidden."""
    original: int
    """By thing: the id of the first of its copies."""
    alike: int
    """By thing: the id of the first copy that nobody could tell from it."""
    rows: int
    """A count, then (address, first index, end index, words) of each table of per-thing variables
    whose rows go with the place, not with the identity, when hidden things are exchanged."""
    next_copy: int
    """By thing: another that is alike, going round them all."""
    traits: int
    """A count, then (address, first index, things, words) of each table in which alike copies must
    have equal rows. With no words, each must have a 0."""
    mentions: int
    """A count, then the start and end of each stretch of the state that may name such a copy."""
    secret_rows: int
    """A count, then the address of each secret variable: of a field, one for each thing."""
    arena: int
    arena_end: int


L = cast(Links, None)
"""In kernel code, the constants of the game being linked."""
