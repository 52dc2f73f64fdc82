"""Writes what a seat observes as one row of numbers, for learning programs.

`rl.features` names the numbers, and writes the *plan* that is followed here, at `L.arena`. In it, a
*place* is an offset in the row, and a *map* is the address of a first thing, a count, and a place
for each of those things. What has no place of its own goes to a spare one past the row's end.

A *condition* is a count, then that many pairs of a first and an end thing: it holds if each such
run has an active thing.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, below, copy
from rulesdsl.compiler.kernel.hints import has_bit, hints_on, is_hinted
from rulesdsl.compiler.kernel.journal import value_knowers
from rulesdsl.compiler.kernel.layout import (
    ASK_SEAT,
    FUEL,
    MODE,
    NAME,
    PLAYERS,
    STEPS_A_MOVE,
    THING,
    WORK,
    L,
)
from rulesdsl.compiler.kernel.observe import observe
from rulesdsl.compiler.kernel.rules import is_active

# The start of the plan.
WIDTH = 0
"""How many numbers a row has, which is also the spare place."""
BLANK = 1
"""The address of a row with only the settings in it, but for those that can change."""
VARIABLES = 2
"""The address of a list of values."""
ZONES = 3
"""The address of an entry for each zone."""
THINGS = 4
"""The address of an entry for each thing."""
ASKED = 5
"""The address of a count, then the things of which it matters whether they are active."""
LOOSE = 6
"""The same, for the things that are shown when they lie in no zone."""
ACTIVE = 7
"""The address of a word for each thing, to work in."""
OBSERVER = 8
TRAITS = 9
"""The address of a count, then the address of each trait."""
PLAN_WORDS = 10

# A zone's entry.
KNOWN_MAP = 0
HIDDEN_PLACE = 1
HINT_PLACES = 2
"""The address of a list by index in the zone, of tables with a place for each hinted value."""
ZONE_WORDS = 3

# A trait is a hinted field, for the things with one back. It starts with a mask of those things,
# as in `hints`. Then come a count, and for each value its number and a mask of those that have it.

# A thing's entry.
NUMBER = 0
DEPTH_PLACE = 1
ACTIVE_PLACE = 2
IN_GAME = 3
"""A condition."""
FIELDS = 4
"""A list of values."""
ENTRY_WORDS = 5

# A list of values is their count, and then these words for each.
APPLIES = 0
"""A condition."""
SHAPE = 1
ADDRESS = 2
PLACES = 3
"""The address of a place and a map; then the same for the second of its name that is shown, etc."""
IS_NAMESAKE = 4
"""Whether it has the name of the value before it."""
VALUE_WORDS = 5

# Shapes. A bag has a count for each thing of its map.
PLAIN = 0
ONE_THING = 1
LIST = 2
BAG = 3


def write_features(seat: int, row: int) -> None:
    """The row starts with a pair for each seat: whether it is this one, and the one to move."""
    copy(row, M[L.arena + BLANK], M[L.arena + WIDTH] + 1)
    M[row + 2 * seat] = 1
    if M[ASK_SEAT] >= 0:
        M[row + 2 * M[ASK_SEAT] + 1] = 1
    M[L.arena + OBSERVER] = seat
    mode = M[MODE]
    M[MODE] = 0
    M[WORK] = L.stack_limit
    seen = observe(seat)
    M[WORK] += L.movable + 1
    asked = M[L.arena + ASKED]
    for item in range(asked + 1, asked + 1 + M[asked]):
        M[FUEL] = STEPS_A_MOVE
        M[M[L.arena + ACTIVE] + M[item]] = is_seen(seen, M[item]) and is_active(M[item])

    add_values(M[L.arena + VARIABLES], seen, row)
    for zone in range(1, L.zones + 1):
        add_zone(zone, seen, row)
    loose = M[L.arena + LOOSE]
    for item in range(loose + 1, loose + 1 + M[loose]):
        thing = M[item]
        entry = entry_of(thing)
        is_absent = below(thing - L.first_player - M[PLAYERS], L.max_players - M[PLAYERS])
        is_placed = thing <= THING + L.movable and M[L.zone_of + thing]
        if is_absent or is_placed or not is_seen(seen, thing) or not holds(M[entry + IN_GAME]):
            continue
        if add_values(M[entry + FIELDS], seen, row):
            M[row + M[entry + ACTIVE_PLACE]] += M[M[L.arena + ACTIVE] + thing]
    M[MODE] = mode


def is_seen(seen: int, thing: int) -> int:
    return thing > THING + L.movable or M[seen + thing] != 0


def entry_of(thing: int) -> int:
    return M[L.arena + THINGS] + (thing - THING - 1) * ENTRY_WORDS


def place_in(places: int, thing: int) -> int:
    index = thing - M[places]
    return M[places + 2 + index] if below(index, M[places + 1]) else M[L.arena + WIDTH]


def holds(condition: int) -> int:
    for run in range(condition + 1, condition + 1 + 2 * M[condition], 2):
        thing = M[run]
        while thing < M[run + 1] and not M[M[L.arena + ACTIVE] + thing]:
            thing += 1
        if thing == M[run + 1]:
            return 0
    return 1


def add_zone(zone: int, seen: int, row: int) -> None:
    entry = M[L.arena + ZONES] + ZONE_WORDS * (zone - 1)
    depth = 0
    thing = M[L.top + zone]
    while thing:
        depth += M[L.ordered + zone]
        if M[seen + thing]:
            M[row + place_in(M[entry + KNOWN_MAP], thing)] += 1
            M[row + M[entry_of(thing) + DEPTH_PLACE]] += depth
            add_values(M[entry_of(thing) + FIELDS], seen, row)
        else:
            M[row + M[entry + HIDDEN_PLACE]] += 1
            if L.hinted and is_hinted(thing):
                tables = M[entry + HINT_PLACES]
                index = M[L.count + zone] - depth
                index = index if index < M[tables] else M[tables] - 1
                add_hints(thing, M[tables + 1 + index], row)
        thing = M[L.below + thing]


def add_hints(thing: int, places: int, row: int) -> None:
    """Counts the values that are left, of each field of which a hint has ruled one out."""
    told = hints_on(M[L.arena + OBSERVER], thing)
    traits = M[L.arena + TRAITS]
    for item in range(traits + 1, traits + 1 + M[traits]):
        if has_bit(M[item], thing):
            first = M[item] + L.hint_words + 1
            end = first + M[first - 1] * (L.hint_words + 1)
            is_narrowed = 0
            for value in range(first, end, L.hint_words + 1):
                is_narrowed |= rules_out(told, value + 1)
            for value in range(first, end, L.hint_words + 1):
                M[row + M[places + M[value]]] += is_narrowed and not rules_out(told, value + 1)


def rules_out(told: int, mask: int) -> int:
    left = 0
    for word in range(L.hint_words):
        left |= M[mask + word] & ~M[told + word]
    return left == 0


def add_values(values: int, seen: int, row: int) -> int:
    """Gives whether any of them is shown."""
    is_any = rank = 0
    for value in range(values + 1, values + 1 + VALUE_WORDS * M[values], VALUE_WORDS):
        rank *= M[value + IS_NAMESAKE]
        if holds(M[value + APPLIES]):
            pair = M[value + PLACES] + 2 * rank
            add_value(M[value + SHAPE], M[value + ADDRESS], M[pair], M[pair + 1], seen, row)
            is_any = 1
            rank += 1
    return is_any


def add_value(shape: int, address: int, place: int, places: int, seen: int, row: int) -> None:
    word = M[address]
    M[FUEL] = STEPS_A_MOVE
    if L.has_secret_values and not value_knowers(address) >> M[L.arena + OBSERVER] & 1:
        M[row + place] -= 1
    elif shape == PLAIN:
        M[row + place] += word
    elif shape == ONE_THING:
        if word < 0 or (word and is_seen(seen, word)):
            M[row + place] += M[entry_of(word & ~NAME) + NUMBER]
            M[row + place_in(places, word & ~NAME)] += 1
        elif word:
            M[row + place] -= 1
    elif shape == LIST:
        M[row + place] += word
        for position in range(1, word + 1):
            item = M[address + position]
            if item < 0 or (item > THING and is_seen(seen, item)):
                M[row + place_in(places, item & ~NAME)] += position
    else:
        for index in range(M[places + 1]):
            M[row + place] += M[address + index]
            M[row + M[places + 2 + index]] += M[address + index]
