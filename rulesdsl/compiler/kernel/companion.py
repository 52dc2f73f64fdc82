"""Asks people at a real table for what chance gave them. Only a companion's program has this.

The game shuffles as usual, but its order is only a stand-in: each shuffled thing has a *batch*, the
number of the zone where that last happened. When somebody comes to see such a thing, they are
asked which of its batch it really is, and the two are exchanged. That is done as the answer comes,
while the running rules are paused and all their values lie in the state.

The rules call `NAME_at_table` in place of the kernel's `NAME`. `runtime.companion` has the words.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, copy, fault
from rulesdsl.compiler.kernel.chance import pick, roll
from rulesdsl.compiler.kernel.flow import answer, ask
from rulesdsl.compiler.kernel.knowledge import knowers, knows, reveal
from rulesdsl.compiler.kernel.layout import (
    AGAIN,
    ASK_OPTIONS,
    ASK_SEAT,
    FUEL,
    FULL_SITE,
    OVER,
    PLAYERS,
    SKIP,
    SP,
    STEPS_A_MOVE,
    THING,
    UNTRACKED,
    WORK,
    L,
)
from rulesdsl.compiler.kernel.resample import exchange
from rulesdsl.compiler.kernel.rules import viewers
from rulesdsl.compiler.kernel.zones import put, shuffle

OPEN_SITE = 2
SECRET_SITE = 3

# `L.inquiry` has the sort of the open question, or 0, and then what it is about.
WHO_DRAWS = 1
"""About a zone. The options are `PEOPLE` and `PROGRAM`, which `L.drawers` then has for it."""
SEEN = 2
"""About a stand-in. The options are things' indexes, so that no exchange renames them."""
SEEN_AGAIN = 3
"""The same, after an answer that somebody else has given for another thing."""
ROLLED = 4
PICKED = 5

BARRED = 2
"""The third word has the seats that must not learn of chance, while a secret is worked out."""
SOURCE = 3
"""The fourth has the zone that a thing is just leaving, or 0."""

PEOPLE = 1
PROGRAM = 2
MOST_OUTCOMES = 1000


def is_asking() -> int:
    """Bots imagine games with ordinary chance, and a table is drawn with none."""
    return not M[UNTRACKED] and M[ASK_SEAT] < 0 and not M[OVER]


def everyone() -> int:
    return (1 << M[PLAYERS]) - 1


def first_of(seats: int) -> int:
    seat = 0
    while not seats >> seat & 1:
        seat += 1
    return seat


def stack_up(word: int) -> None:
    if M[SP] >= L.stack_limit:
        fault(FULL_SITE, 0)
    M[M[SP]] = word
    M[SP] += 1


def inquire(sort: int, about: int, seats: int, options: int) -> int:
    """Gives one of the words from `options` to the top of the stack, and frees them.

    The work area waits on the stack meanwhile.
    """
    end = M[SP]
    work = M[WORK] - L.stack_limit
    for word in range(L.stack_limit, M[WORK]):
        stack_up(M[word])
    M[L.inquiry] = sort
    M[L.inquiry + 1] = about
    site = OPEN_SITE if seats == everyone() else SECRET_SITE
    index = AGAIN
    while index < 0:
        index = ask(site, first_of(seats), options, end - options, 1)
    M[L.inquiry] = M[L.inquiry + 1] = 0
    copy(L.stack_limit, end, work)
    M[WORK] = L.stack_limit + work
    M[SP] = options
    return M[options + index]


def answer_at_table(index: int) -> None:
    if index >= 0 and (M[L.inquiry] == SEEN or M[L.inquiry] == SEEN_AGAIN):
        M[WORK] = L.stack_limit
        turn_out(M[L.inquiry + 1], THING + M[M[ASK_OPTIONS] + index])
    answer(index)


def turn_out(stand_in: int, model: int) -> None:
    """Nothing changes if its batch has no thing like the model."""
    batch = M[L.batches + stand_in]
    for thing in range(THING + 1, THING + L.movable + 1):
        if M[L.batches + thing] == batch and M[L.alike + thing] == model:
            M[L.batches + thing] = 0
            if thing != stand_in:
                exchange(stand_in, thing)
            return


def identify(thing: int, fallback: int) -> int:
    """Gives what it turns out to be. To see the zone where it was shuffled is not to see it.

    If nobody sees it, and it has been dealt, the `fallback` seats are asked.
    """
    sort = SEEN
    while M[L.batches + thing] and is_asking():
        M[FUEL] = STEPS_A_MOVE
        seats = knowers(thing) & everyone()
        if M[L.zone_of + thing] == M[L.batches + thing]:
            seats &= ~viewers(M[L.zone_of + thing])
        elif not seats:
            seats = fallback
        if not seats:
            break
        options = M[SP]
        offer_batch(thing, first_of(seats))
        if M[SP] == options + 1:
            M[L.batches + thing] = 0
            M[SP] = options
        else:
            inquire(sort, thing, seats, options)
            sort = SEEN_AGAIN
    return thing


def offer_batch(stand_in: int, seat: int) -> None:
    """With the things that only others know, or their absence would give them away."""
    options = M[SP]
    for thing in range(THING + 1, THING + L.movable + 1):
        M[FUEL] = STEPS_A_MOVE
        batch = M[L.batches + thing]
        is_alike = M[L.back + thing] == M[L.back + stand_in]
        if batch == M[L.batches + stand_in] or (is_alike and not batch and not knows(seat, thing)):
            is_new = 1
            for option in range(options, M[SP]):
                is_new &= M[option] != M[L.alike + thing] - THING
            if is_new:
                stack_up(M[L.alike + thing] - THING)


def settle_thing(thing: int) -> None:
    fuel = M[FUEL]
    if THING < thing <= THING + L.movable:
        identify(thing, 0)
    M[FUEL] = fuel


def look_through(zone: int) -> None:
    fuel = M[FUEL]
    thing = M[L.bottom + zone]
    while thing:
        thing = identify(thing, 1)
        thing = M[L.above + thing]
    M[FUEL] = fuel


def pick_out(thing: int) -> None:
    """A rule names it, so people look for that very thing."""
    M[L.batches + thing] = 0


def put_at_table(thing: int, zone: int, under: int) -> None:
    M[L.inquiry + SOURCE] = M[L.zone_of + thing]
    put(thing, zone, under)
    settle_thing(thing)
    M[L.inquiry + SOURCE] = 0


def reveal_at_table(thing: int, seats: int) -> None:
    reveal(thing, seats)
    settle_thing(thing)


def ask_at_table(site: int, seat: int, options: int, count: int, stride: int) -> int:
    """Who sees a zone may have changed with no thing moving. The options then come afresh."""
    has_changed = 0
    for zone in range(1, L.zones + 1):
        thing = M[L.bottom + zone]
        while thing:
            batch = M[L.batches + thing]
            thing = identify(thing, 0)
            has_changed |= batch != M[L.batches + thing]
            thing = M[L.above + thing]
    if has_changed:
        return AGAIN
    return ask(site, seat, options, count, stride)


def shuffle_at_table(zone: int) -> None:
    shuffle(zone)
    if not is_asking() or M[L.count + zone] < 2:
        return
    if not M[L.drawers + zone]:
        options = M[SP]
        stack_up(PEOPLE)
        stack_up(PROGRAM)
        M[L.drawers + zone] = inquire(WHO_DRAWS, zone, everyone(), options)
    batch = zone if M[L.drawers + zone] == PEOPLE else 0
    thing = M[L.bottom + zone]
    while thing:
        old = M[L.batches + thing]
        if batch and old and old != batch:
            for other in range(L.batches + 1, L.batches + L.movable + 1):
                M[other] = batch if M[other] == old else M[other]
        M[L.batches + thing] = batch
        thing = M[L.above + thing]


def roll_at_table(sides: int) -> int:
    rolled = roll(sides)
    seats = everyone() & ~M[L.inquiry + BARRED]
    if not is_asking() or not seats or sides < 2 or sides > MOST_OUTCOMES:
        return rolled
    options = M[SP]
    for side in range(1, sides + 1):
        stack_up(side)
    stack_up(SKIP)
    said = inquire(ROLLED, sides, seats, options)
    return rolled if said == SKIP else said


def pick_at_table(items: int) -> int:
    """Whoever knows all the items is asked. Among stand-ins, any will do."""
    picked = pick(items)
    if not is_asking() or M[items] < 2 or M[items] > MOST_OUTCOMES:
        return picked
    options = M[SP]
    seats = everyone() & ~M[L.inquiry + BARRED]
    for item in range(items + 1, items + 1 + M[items]):
        stack_up(M[item])
        if THING < M[item] <= THING + L.movable:
            seats &= 0 if M[L.batches + M[item]] else knowers(M[item])
    stack_up(SKIP)
    said = inquire(PICKED, 0, seats, options) if seats else SKIP
    M[SP] = options
    return picked if said == SKIP else said


def pick_unasked(items: int) -> int:
    return pick(items)
