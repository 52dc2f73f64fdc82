"""Deals again all that one seat cannot know.

The result depends on what the seat knows and on the seed, never on where things truly are: so two
states that the seat cannot tell apart give the same new one.

A *renaming* is a table by thing, at the start of the work area: the thing that is to take each
one's place.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, below, copy
from rulesdsl.compiler.kernel.chance import random_below, seed_generator
from rulesdsl.compiler.kernel.flow import refresh
from rulesdsl.compiler.kernel.hints import hints_on, honour_hints
from rulesdsl.compiler.kernel.knowledge import pools_of
from rulesdsl.compiler.kernel.layout import HEADER_END, PLAYERS, SP, THING, UNTRACKED, WORK, L
from rulesdsl.compiler.kernel.redraw import redraw
from rulesdsl.compiler.kernel.scratch import clear, scratch


def resample(seat: int, low: int, high: int) -> None:
    """Deals the things again, then draws the secret values again."""
    resample_things(seat, low, high)
    redraw(seat)


def resample_things(seat: int, low: int, high: int) -> None:
    """Also seeds the generator afresh. An open question keeps its options, renamed.

    The knowledge tables must be up to date. Under `UNTRACKED` they are read, but not moved along.
    """
    refresh()
    seed_generator(low, high)
    if not L.has_secrets:
        return
    row = L.movable + 1
    pools = pools_of(seat)
    mixes = pools + row
    renaming = scratch(8 * row)
    places = renaming + row
    by_pool = places + row
    by_mix = by_pool + row
    pool_heaps = by_mix + row
    mix_heaps = pool_heaps + 2 * row

    count = 0
    for thing in range(THING + 1, THING + row):
        M[renaming + thing] = thing
        if M[pools + thing] | M[mixes + thing]:
            M[places + count] = thing
            count += 1
    # Sorted by pool first, a mix's heap shows only how many of each pool it has, not which.
    sort_into_heaps(places, count, pools, by_pool, pool_heaps)
    sort_into_heaps(by_pool, count, mixes, by_mix, mix_heaps)
    list_hidden_places(pools, places, count)

    for place in range(places, places + count):
        thing = M[place]
        if M[mixes + thing]:
            thing = draw_from_heap(mix_heaps + 2 * M[mixes + thing])
        if M[pools + thing]:
            thing = draw_from_heap(pool_heaps + 2 * M[pools + thing])
        M[renaming + M[place]] = thing
    if L.hinted:
        honour_hints(seat, pools, renaming, count)
    rename(count, seat)


def sort_into_heaps(things: int, count: int, labels: int, target: int, heaps: int) -> None:
    """A stable counting sort by label. `heaps` gets each label's first and end address."""
    clear(heaps, 2 * (L.movable + 1))
    for item in range(things, things + count):
        M[heaps + 2 * M[labels + M[item]]] += 1
    for heap in range(heaps, heaps + 2 * (L.movable + 1), 2):
        size = M[heap]
        M[heap] = M[heap + 1] = target
        target += size
    for item in range(things, things + count):
        end = heaps + 2 * M[labels + M[item]] + 1
        M[M[end]] = M[item]
        M[end] += 1


def draw_from_heap(heap: int) -> int:
    first = M[heap]
    drawn = first + random_below(M[heap + 1] - first)
    thing = M[drawn]
    M[drawn] = M[first]
    M[heap] = first + 1
    return thing


def list_hidden_places(pools: int, places: int, count: int) -> None:
    """Sorts the hidden things: those out of play as they left it, then zone by zone, bottom up."""
    end = places
    for item in range(places, places + count):
        thing = M[item]
        if not M[L.zone_of + thing]:
            gap = end
            while gap > places and M[L.below + M[gap - 1]] > M[L.below + thing]:
                M[gap] = M[gap - 1]
                gap -= 1
            M[gap] = thing
            end += 1
    for zone in range(1, L.zones + 1):
        thing = M[L.bottom + zone]
        while thing:
            if M[pools + thing] | M[pools + thing + L.movable + 1]:
                M[end] = thing
                end += 1
            thing = M[L.above + thing]


def exchange(one: int, other: int) -> None:
    """Each of two things turns out to be the other. What players know goes with the place."""
    renaming = scratch(2 * (L.movable + 1))
    for thing in range(THING + 1, THING + L.movable + 1):
        M[renaming + thing] = thing
    M[renaming + one] = M[renaming + L.movable + 1] = other
    M[renaming + other] = M[renaming + L.movable + 2] = one
    rename(2, -1)


def rename(count: int, seat: int) -> None:
    """Carries out the renaming, which a list of the `count` things that it changes follows.

    The pools of `seat` stay with the things, as sets of identities that it knows.
    """
    rename_words(HEADER_END, L.knowledge)
    rename_words(L.batches, M[SP])  # The knowledge tables, which lie between, name no thing.
    move_words(L.zone_of, count)
    move_words(L.above, count)
    move_words(L.below, count)
    for table in range(L.rows + 1, L.rows + 1 + 4 * M[L.rows], 4):
        move_rows(M[table], M[table + 1], M[table + 2] - M[table + 1], M[table + 3], count)
    if L.has_secrets and not M[UNTRACKED]:
        for other in range(M[PLAYERS]):
            if other != seat:
                move_words(pools_of(other), count)
            move_words(pools_of(other) + L.movable + 1, count)
            if L.hinted:
                hints = hints_on(other, THING + L.first_hinted)
                move_rows(hints, L.first_hinted, L.hinted, L.hint_words, count)


def rename_words(first: int, end: int) -> None:
    renaming = M[WORK]
    for word in range(first, end):
        if below(M[word] - THING - 1, L.movable):
            M[word] = M[renaming + M[word]]


def move_words(table: int, count: int) -> None:
    renaming = scratch(3 * (L.movable + 1))
    things = renaming + L.movable + 1
    old = things + L.movable + 1
    copy(old + 1, table + 1, L.movable)
    for item in range(things, things + count):
        M[table + M[renaming + M[item]]] = M[old + M[item]]


def move_rows(address: int, index: int, size: int, words: int, count: int) -> None:
    """The table has a row of `words` for each of `size` things from `index` on."""
    first = THING + index
    renaming = scratch(2 * (L.movable + 1) + size * words)
    things = renaming + L.movable + 1
    old = things + L.movable + 1
    copy(old, address, size * words)
    for item in range(things, things + count):
        source = M[item] - first
        target = M[renaming + M[item]] - first
        if below(source, size) and below(target, size):
            for word in range(words):
                M[address + target * words + word] = M[old + source * words + word]
