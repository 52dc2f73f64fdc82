"""Moves things between zones, and shuffles them."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, emit
from rulesdsl.compiler.kernel.chance import random_below
from rulesdsl.compiler.kernel.knowledge import track_move, track_shuffle
from rulesdsl.compiler.kernel.layout import REMOVALS, THING, UNTRACKED, Channel, L
from rulesdsl.compiler.kernel.scratch import scratch


def put(thing: int, zone: int, under: int) -> None:
    """Moves a thing to the top of a zone, or under it. Zone 0 is out of play."""
    source = M[L.zone_of + thing]
    if L.has_secrets and not M[UNTRACKED]:
        track_move(thing, source, zone)
    if source:
        higher = M[L.above + thing]
        lower = M[L.below + thing]
        M[L.below + higher if higher else L.top + source] = lower
        M[L.above + lower if lower else L.bottom + source] = higher
        M[L.count + source] -= 1
    M[L.zone_of + thing] = zone
    if zone == 0:
        M[REMOVALS] = (M[REMOVALS] + 1) & (THING - 1)
        M[L.above + thing] = 0
        M[L.below + thing] = M[REMOVALS]
        return
    M[L.count + zone] += 1
    if under:
        higher = M[L.bottom + zone]
        M[L.below + higher if higher else L.top + zone] = thing
        M[L.above + thing] = higher
        M[L.below + thing] = 0
        M[L.bottom + zone] = thing
    else:
        lower = M[L.top + zone]
        M[L.above + lower if lower else L.bottom + zone] = thing
        M[L.above + thing] = 0
        M[L.below + thing] = lower
        M[L.top + zone] = thing


def shuffle(zone: int) -> None:
    """Fisher and Yates' shuffle, from the top down. It is part of the save format."""
    count = M[L.count + zone]
    if L.has_secrets and not M[UNTRACKED]:
        track_shuffle(zone)
    things = scratch(count)
    thing = M[L.bottom + zone]
    for place in range(things, things + count):
        M[place] = thing
        thing = M[L.above + thing]
    for last in range(count - 1, 0, -1):
        other = things + random_below(last + 1)
        M[things + last], M[other] = M[other], M[things + last]
    arrange(zone, things)
    emit(Channel.SHUFFLED, 0, zone)


def arrange(zone: int, things: int) -> None:
    """Links a zone's own things in the order in which they lie at `things`, bottom first."""
    lower = 0
    for place in range(things, things + M[L.count + zone]):
        thing = M[place]
        M[L.above + lower if lower else L.bottom + zone] = thing
        M[L.below + thing] = lower
        lower = thing
    if lower:
        M[L.above + lower] = 0
        M[L.top + zone] = lower
