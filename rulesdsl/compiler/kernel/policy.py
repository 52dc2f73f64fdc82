"""What a seat has learned, in practice and in this game, about which moves tend to turn out well.

A move has three *traits*: its sort, the whole move after the one before it, and its place. In the
tree that is its place in the list; in a race, the move among just these others. Each trait is
hashed to a weight in the thinking seat's table. Playouts pick moves by the softmax of the weights,
and their rewards train the weights by policy gradient.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, below, shr
from rulesdsl.compiler.kernel.chance import GOLDEN, bot_below, scramble
from rulesdsl.compiler.kernel.layout import ASK_OPTIONS, ASK_SEAT, ASK_SITE, ASK_STRIDE, THING, L
from rulesdsl.compiler.kernel.memory import (
    CHOICES,
    HABIT_WORDS,
    HABITS,
    LESSONS,
    PRACTISING,
    RACING,
    SEAT,
)

# Registers.
SITUATION = 43
"""In a race, a hash of the question that `weigh_moves` saw last."""

# A choice: what is known of one move of the open question.
SORT = 0
DETAIL = 1
PLACE = 2
NAME = 3
"""A hash of the move's words."""
ODDS = 4
NODE = 5
CHOICE_WORDS = 8

HASH_SHIFT = 18
"""Leaves a hash below `HABIT_WORDS`."""
DOUBLING = 1 << 12
"""The weight that makes a move twice as likely."""
STRONGEST = 6 * DOUBLING
FADING = 1024
"""A weight loses one part in so many whenever it is trained."""


def choice_at(index: int) -> int:
    return L.arena_end - CHOICES + index * CHOICE_WORDS


def likeness(word: int) -> int:
    """The same for all copies of a thing."""
    return M[L.original + word] if below(word - THING - 1, L.things) else word


def habits_in_use() -> int:
    return L.arena_end - (LESSONS if M[PRACTISING] else HABITS - M[SEAT] * HABIT_WORDS)


def weigh_moves(count: int, previous: int) -> int:
    """Fills in a choice for each move of the open question. Returns the sum of their odds."""
    habits = habits_in_use()
    stride = M[ASK_STRIDE]
    option = M[ASK_OPTIONS]
    site = (M[ASK_SITE] + 1) * 0x85EBCA6B
    situation = site + (M[ASK_SEAT] + 1) * 0x27D4EB2F
    context = situation + previous * 0xC2B2AE35
    is_racing = M[RACING]
    if is_racing:
        for word in range(option, option + count * stride):
            alike = likeness(M[word])
            situation += shr(alike * GOLDEN, 5) * (alike | 1)
        M[SITUATION] = situation = scramble(situation)
    total = 0
    for index in range(count):
        name = M[option]
        first = whole = likeness(name)
        for word in range(option + 1, option + stride):
            name = name * 0x01000193 + M[word]
            whole = whole * 0x01000193 + likeness(M[word])
        option += stride
        sort = habits + shr((site + first) * GOLDEN, HASH_SHIFT)
        detail = habits + shr((context + whole) * GOLDEN, HASH_SHIFT)
        place = habits + shr(
            (situation + whole if is_racing else index - site) * GOLDEN, HASH_SHIFT
        )
        weight = weight_from(sort, detail, place)
        odds = (DOUBLING + (weight & DOUBLING - 1)) << (weight >> 12) >> 10
        choice = choice_at(index)
        M[choice + SORT] = sort
        M[choice + DETAIL] = detail
        M[choice + PLACE] = place
        M[choice + NAME] = name
        M[choice + ODDS] = odds
        total += odds
    return total


def weight_from(sort: int, detail: int, place: int) -> int:
    return max(0, min(M[sort] + M[detail] + M[place] + STRONGEST, 2 * STRONGEST))


def weight_of(index: int) -> int:
    """Of a move that `weigh_moves` has just listed."""
    choice = choice_at(index)
    return weight_from(M[choice + SORT], M[choice + DETAIL], M[choice + PLACE])


def habitual_move(total: int) -> int:
    """Draws a move by the odds that `weigh_moves` has just worked out."""
    return move_at(bot_below(total))


def move_at(point: int) -> int:
    """The move that has this point when the odds are laid end to end."""
    left = point - M[choice_at(0) + ODDS]
    index = 0
    while left >= 0:
        index += 1
        left -= M[choice_at(index) + ODDS]
    return index


def reinforce(taken: int, passed: int, advantage: int) -> None:
    """Shifts weight between two moves, each given as the address of its three traits."""
    # A race learns slowly: at four times this rate, its team lost far more games.
    rate = advantage // 8 if M[RACING] else advantage
    shift_weight(M[taken + SORT], M[passed + SORT], 8 * rate)
    shift_weight(M[taken + DETAIL], M[passed + DETAIL], 7 * rate)
    shift_weight(M[taken + PLACE], M[passed + PLACE], 14 * rate if M[RACING] else rate)


def shift_weight(to: int, source: int, amount: int) -> None:
    if to != source:
        M[to] += amount - M[to] // FADING
        M[source] -= amount + M[source] // FADING
