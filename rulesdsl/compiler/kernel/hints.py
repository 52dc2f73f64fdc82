"""What a seat has been told of things that it does not know: which things each cannot be.

For each seat, every thing from `L.first_hinted` on has a row with a bit for each of those things.
A row goes with the place. Its words hold `HINT_BITS` bits, so that none looks like a thing.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, below, copy
from rulesdsl.compiler.kernel.chance import random_below
from rulesdsl.compiler.kernel.layout import PLAYERS, THING, L
from rulesdsl.compiler.kernel.scratch import clear, scratch
from rulesdsl.language.model.sizes import HINT_BITS

STIRS = 8
"""For each hidden place, how many exchanges are tried to even out a mended deal."""


def is_hinted(thing: int) -> int:
    return below(thing - THING - L.first_hinted, L.hinted)


def hints_on(seat: int, thing: int) -> int:
    return L.hints + (seat * L.hinted + thing - THING - L.first_hinted) * L.hint_words


def has_bit(row: int, thing: int) -> int:
    bit = thing - THING - L.first_hinted
    return M[row + bit // HINT_BITS] >> bit % HINT_BITS & 1


def could_be(seat: int, place: int, thing: int) -> int:
    """Whether nothing that the seat was told rules out `thing` in the place of another."""
    return not (is_hinted(place) and has_bit(hints_on(seat, place), thing))


def tell(things: int, matching: int, seats: int) -> None:
    """The seats learn, of each of a list of things, whether it is among those `matching`."""
    mask = scratch(L.hint_words)
    clear(mask, L.hint_words)
    for item in range(matching + 1, matching + 1 + M[matching]):
        bit = M[item] - THING - L.first_hinted
        M[mask + bit // HINT_BITS] |= 1 << bit % HINT_BITS
    for item in range(things + 1, things + 1 + M[things]):
        if is_hinted(M[item]):
            others = (1 << HINT_BITS) - 1 if has_bit(mask, M[item]) else 0
            for seat in range(M[PLAYERS]):
                if seats >> seat & 1:
                    row = hints_on(seat, M[item])
                    for word in range(L.hint_words):
                        M[row + word] |= M[mask + word] ^ others


def blur_hints(seat: int, zone: int, back: int) -> None:
    """Of a zone's things with this back, the seat remembers only what holds for them all."""
    first = 0
    for is_spreading in range(2):
        thing = M[L.bottom + zone]
        while thing:
            if M[L.back + thing] == back and is_hinted(thing):
                row = hints_on(seat, thing)
                first = first if first else row
                if is_spreading:
                    copy(row, first, L.hint_words)
                else:
                    for word in range(L.hint_words):
                        M[first + word] &= M[row + word]
            thing = M[L.above + thing]


def honour_hints(seat: int, pools: int, renaming: int, count: int) -> None:
    """Mends a renaming until it agrees with the seat's hints.

    The `count` hidden places are listed after it, and two more tables by thing are free after them.
    """
    places = renaming + L.movable + 1
    is_mended = 0
    for item in range(places, places + count):
        if not could_be(seat, M[item], M[renaming + M[item]]):
            pass_along(seat, pools, renaming, count, M[item])
            is_mended = 1
    for _ in range(is_mended * STIRS * count):
        one = M[places + random_below(count)]
        other = M[places + random_below(count)]
        thing = M[renaming + one]
        taken = M[renaming + other]
        if can_trade(seat, pools, one, thing, other, taken) and could_be(seat, other, thing):
            M[renaming + one] = taken
            M[renaming + other] = thing


def can_trade(seat: int, pools: int, one: int, given: int, other: int, taken: int) -> int:
    """Whether the place `one` may give up a thing for the one that is dealt to `other`."""
    mixes = pools + L.movable + 1
    is_one_mix = M[mixes + one] and M[mixes + one] == M[mixes + other]
    is_one_pool = M[pools + given] and M[pools + given] == M[pools + taken]
    return (is_one_mix or is_one_pool) and could_be(seat, one, taken)


def pass_along(seat: int, pools: int, renaming: int, count: int, start: int) -> None:
    """Hands a thing that does not fit from place to place: a shortest augmenting path."""
    places = renaming + L.movable + 1
    queue = places + L.movable + 1
    came_from = queue + L.movable + 1
    clear(came_from, L.movable + 1)
    misfit = M[renaming + start]
    M[queue] = M[came_from + start] = start
    end = queue + 1
    while queue < end:
        for item in range(places, places + count):
            place = M[item]
            dealt = M[renaming + place]
            if not M[came_from + place] and can_trade(seat, pools, M[queue], misfit, place, dealt):
                M[came_from + place] = M[queue]
                if could_be(seat, place, misfit) or not could_be(seat, place, dealt):
                    while place != start:
                        M[renaming + place], misfit = misfit, M[renaming + place]
                        place = M[came_from + place]
                    M[renaming + start] = misfit
                    return
                M[end] = place
                end += 1
        queue += 1
