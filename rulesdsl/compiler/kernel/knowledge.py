"""Tracks what each seat knows about where things are.

For each seat, a movable thing has two labels, each from 0 to `L.movable`:

- its *pool*: 0 if the seat knows which thing it is; else it may be any thing with that label;
- its *mix*: 0 if the seat has followed it; else it may be in the place of any with that label.

A thing is known if both are 0. Things that share a label have the same back. Nothing here changes
the course of a game, so playouts leave it out.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, below, copy, fault
from rulesdsl.compiler.kernel.hints import blur_hints, hints_on, is_hinted
from rulesdsl.compiler.kernel.journal import look_at_variables
from rulesdsl.compiler.kernel.layout import (
    ENTANGLED_SITE,
    PLAYERS,
    THING,
    TRACKING,
    TRACKING_A_MOVE,
    UNTRACKED,
    L,
)
from rulesdsl.compiler.kernel.rules import viewers
from rulesdsl.compiler.kernel.scratch import clear, scratch

INSIDE = 1
OUTSIDE = 2


def pools_of(seat: int) -> int:
    """The seat's table of pools. Its table of mixes comes next."""
    return L.knowledge + seat * 2 * (L.movable + 1)


def knowers(thing: int) -> int:
    """The seats that know a thing, as bits."""
    if not L.has_secrets or not below(thing - THING - 1, L.movable):
        return -1
    seats = 0
    for seat in range(M[PLAYERS]):
        pool = pools_of(seat) + thing
        if M[pool] | M[pool + L.movable + 1] == 0:
            seats |= 1 << seat
    if seats != (1 << M[PLAYERS]) - 1 and M[L.zone_of + thing]:
        seats |= viewers(M[L.zone_of + thing])
    return seats


def knows(seat: int, thing: int) -> int:
    return knowers(thing) >> seat & 1


def reveal(thing: int, seats: int) -> None:
    if L.has_secrets and not M[UNTRACKED] and below(thing - THING - 1, L.movable):
        pool = L.knowledge + thing
        for seat in range(M[PLAYERS]):
            if seats >> seat & 1:
                M[pool] = 0
                M[pool + L.movable + 1] = 0
            pool += 2 * (L.movable + 1)


def recognise(thing: int, seats: int) -> None:
    """Comes before `reveal`. A seat that knew of a copy there takes the thing for that copy."""
    if not L.hides_copies or M[UNTRACKED] or not below(thing - THING - 1, L.movable):
        return
    zone = M[L.zone_of + thing]
    if M[L.next_copy + thing] == thing or not zone:
        return
    seats &= ~viewers(zone)
    for seat in range(M[PLAYERS]):
        pools = pools_of(seat)
        if seats >> seat & 1 and M[pools + thing] | M[pools + thing + L.movable + 1]:
            trade_labels(seat, thing, best_known_copy(pools, thing))


def best_known_copy(pools: int, thing: int) -> int:
    """Of the copies that could be in a thing's place, the one that the seat knows most of."""
    mixes = pools + L.movable + 1
    zone = M[L.zone_of + thing]
    best = thing
    other = M[L.next_copy + thing]
    while other != thing:
        spend(1)
        is_known = M[pools + other] | M[mixes + other] == 0
        if is_known and M[L.zone_of + other] == zone and not M[L.ordered + zone]:
            return other
        if M[mixes + thing] and M[mixes + other] == M[mixes + thing]:
            best = other if M[pools + other] < M[pools + best] else best
        other = M[L.next_copy + other]
    return best


def trade_labels(seat: int, thing: int, other: int) -> None:
    pools = pools_of(seat)
    mixes = pools + L.movable + 1
    if is_hinted(thing) and not M[mixes + other]:
        copy(hints_on(seat, other), hints_on(seat, thing), L.hint_words)
    M[pools + thing], M[pools + other] = M[pools + other], M[pools + thing]
    M[mixes + thing], M[mixes + other] = M[mixes + other], M[mixes + thing]


def reveal_zone(zone: int, seats: int) -> None:
    for seat in range(M[PLAYERS]):
        if seats >> seat & 1:
            pools = pools_of(seat)
            thing = M[L.bottom + zone]
            while thing:
                M[pools + thing] = 0
                M[pools + thing + L.movable + 1] = 0
                thing = M[L.above + thing]


def look_around() -> None:
    """Lets each seat note what it sees now: who sees a zone may change with no thing moving."""
    for zone in range(1, L.zones + 1):
        if M[L.count + zone]:
            reveal_zone(zone, viewers(zone))
    if L.has_secret_values:
        look_at_variables()


def spend(things: int) -> None:
    M[TRACKING] += things
    if M[TRACKING] > TRACKING_A_MOVE:
        fault(ENTANGLED_SITE, 0)


def track_move(thing: int, source: int, target: int) -> None:
    """Called before the thing moves. Zone 0 is out of play."""
    seats = viewers(source) if source else 0
    if target:
        seats |= viewers(target)
    recognise(thing, seats)
    reveal(thing, seats)
    if source and target and source != target and not M[L.ordered + source]:
        for seat in range(M[PLAYERS]):
            if not seats >> seat & 1:
                confuse(seat, source, M[L.back + thing])


def track_shuffle(zone: int) -> None:
    seats = viewers(zone)
    spend(L.things + M[PLAYERS] * M[L.count + zone])
    reveal_zone(zone, seats)
    done = scratch(2 * (L.movable + 1) + L.things + 1) + 2 * (L.movable + 1)
    clear(done, L.things + 1)
    thing = M[L.bottom + zone]
    while thing:
        back = M[L.back + thing]
        if not M[done + back]:
            M[done + back] = 1
            for seat in range(M[PLAYERS]):
                if not seats >> seat & 1:
                    confuse(seat, zone, back)
        thing = M[L.above + thing]


def are_told_apart(seat: int, zone: int, back: int) -> int:
    """Whether the seat knows anything of one thing with this back that it does not of another."""
    pools = pools_of(seat)
    mixes = pools + L.movable + 1
    first = 0
    thing = M[L.bottom + zone]
    while thing:
        if M[L.back + thing] == back:
            if not first:
                first = thing
            elif (
                not M[pools + thing]
                or M[pools + thing] != M[pools + first]
                or M[mixes + thing] != M[mixes + first]
            ):
                return 1
        thing = M[L.above + thing]
    return 0


def confuse(seat: int, zone: int, back: int) -> None:
    """The seat loses track of which is which among the zone's things with this back."""
    spend(M[L.count + zone])
    if L.hinted:
        blur_hints(seat, zone, back)
    if not are_told_apart(seat, zone, back):
        return
    spend(4 * L.movable)
    pools = pools_of(seat)
    mixes = pools + L.movable + 1
    pool_use = scratch(2 * (L.movable + 1))
    mix_use = pool_use + L.movable + 1
    clear(pool_use, 2 * (L.movable + 1))
    for thing in range(1, L.movable + 1):
        side = INSIDE if M[L.zone_of + thing] == zone and M[L.back + thing] == back else OUTSIDE
        M[pool_use + M[pools + thing]] |= side
        M[mix_use + M[mixes + thing]] |= side

    is_closed = 1
    pool = mix = 0
    for label in range(L.movable, 0, -1):
        if M[pool_use + label] == INSIDE | OUTSIDE or M[mix_use + label] == INSIDE | OUTSIDE:
            is_closed = 0
        if not M[pool_use + label] & OUTSIDE:
            pool = label
        if M[mix_use + label] != OUTSIDE:
            mix = label

    M[mix_use] = 0
    for thing in range(1, L.movable + 1):
        is_inside = M[L.zone_of + thing] == zone and M[L.back + thing] == back
        if is_closed and is_inside:
            M[pools + thing] = pool
            M[mixes + thing] = 0
        elif is_inside or M[mix_use + M[mixes + thing]] & INSIDE:
            M[mixes + thing] = mix
