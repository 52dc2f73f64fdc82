"""Finds a spot for each place of a map that its pack has not laid out."""

from __future__ import annotations

import cmath
import math
import random
from collections.abc import Collection, Iterable
from functools import lru_cache

from rulesdsl.language.check.looks.reader import Entry, Looks
from rulesdsl.language.model.symbols import Definition, Thing

Roads = tuple[tuple[int, ...], ...]
"""The numbers of the two places that each one joins."""
Spot = tuple[float, ...]

MOST_ARRANGED = 60
"""With more places than this, little is tried, since arranging them takes long."""
ROUNDS = 40
TRIES_A_PLACE = 160
"""A small map is arranged from several starts, and the clearest is kept."""
LEFT, WIDTH, TOP, HEIGHT = 9, 82, 10, 46
ROOM = 12
"""How far a place likes to be from others, on a map 100 wide."""


def laid_out(
    part: Entry, looks: Looks, places: Collection[Thing]
) -> tuple[dict[Definition, list[float]], list[list[float]]]:
    """The positions and the coast that the looks give a map."""
    positions, coast = part.get("at", {}), part.get("coast", [])
    if positions and 2 * sum(thing.definition in positions for thing in places) < len(places):
        positions, coast = {}, []  # They were made for another map.
    return positions | {made: own["at"] for made, own in looks.things.items() if "at" in own}, coast


@lru_cache(maxsize=32)
def spots(given: tuple[Spot | None, ...], roads: Roads) -> list[list[float]]:
    """Across and down. Given spots stay, and the other places come beside their neighbours."""
    points = {place: complex(*spot) for place, spot in enumerate(given) if spot}
    if not points:
        points = _arranged(len(given), roads)
    bottom = max(TOP + HEIGHT, *(point.imag for point in points.values()), 0)
    step = 3 if len(given) <= MOST_ARRANGED else 12
    field = [complex(x, y) for x in range(5, 97, step) for y in range(7, int(bottom) + 4, step)]
    while waiting := [place for place in range(len(given)) if place not in points]:
        place = max(waiting, key=lambda one: sum(n in points for n in _neighbours(one, roads)))
        points[place] = _clearest(place, field, points, roads)
    return [[round(p.real, 1), round(p.imag, 1)] for _, p in sorted(points.items())]


def _arranged(count: int, roads: Roads) -> dict[int, complex]:
    """Such that places lie about as far apart as they are by road, and few roads cross."""
    ring = [cmath.rect(count / math.tau, math.tau * index / count) for index in range(count)]
    if not (roads and 2 < count <= MOST_ARRANGED):
        return _stretched(ring)
    apart, chance, layouts = _distances(count, roads), random.Random(0), []
    for _ in range(max(1, min(8, TRIES_A_PLACE // count))):
        points = list(ring)
        for _ in range(ROUNDS):
            for index in range(count):
                points[index] = _best(points, index, apart[index])
        layouts.append(_stretched(points))
        chance.shuffle(ring)
    best = min(layouts, key=lambda at: sum(_clutter(p, at[p], at, roads) for p in at))
    nudges = [0, *(cmath.rect(far, math.tau * n / 8) for far in (3, 6) for n in range(8))]
    for place in [*best, *best]:
        near = (best[place] + nudge for nudge in nudges)
        inside = [
            p for p in near if 6 <= p.real <= 94 and TOP - 2 <= p.imag <= TOP + _height(count)
        ]
        best[place] = _clearest(place, inside or [best[place]], best, roads)
    return best


def _clearest(
    place: int, candidates: Iterable[complex], points: dict[int, complex], roads: Roads
) -> complex:
    ends = [points[other] for other in _neighbours(place, roads) if other in points]

    def cost(point: complex) -> float:
        return _clutter(place, point, points, roads) + sum(abs(point - end) for end in ends) / 2

    return min(candidates, key=cost)


def _clutter(place: int, point: complex, points: dict[int, complex], roads: Roads) -> float:
    """How badly a place at this point crowds other places and roads, and its roads cross theirs."""
    others = [at for other, at in points.items() if other != place]
    ends = [points[other] for other in _neighbours(place, roads) if other in points]
    laid = [(points[a], points[b]) for a, b in roads if {a, b} <= points.keys() - {place}]
    crowding = sum(max(0, ROOM - abs(point - at)) ** 2 for at in others)
    passing = [_off_road(point, *road) for road in laid]
    passing += [_off_road(at, point, end) for end in ends for at in others if at != end]
    crossings = sum(_cross(point, end, *road) for end in ends for road in laid)
    return crowding + sum(max(0, ROOM / 2 - gap) ** 2 for gap in passing) + 25 * crossings


def _neighbours(place: int, roads: Roads) -> list[int]:
    return [b if a == place else a for a, b in roads if place in (a, b) and a != b]


def _off_road(point: complex, start: complex, end: complex) -> float:
    share = ((point - start) / (end - start)).real if end != start else 0
    return abs(point - start - (end - start) * min(1, max(0, share)))


def _cross(a: complex, b: complex, c: complex, d: complex) -> bool:
    def side(start: complex, end: complex, point: complex) -> float:
        return ((end - start).conjugate() * (point - start)).imag

    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0


def _distances(count: int, roads: Roads) -> list[list[float]]:
    """Places with no way between them count as a little farther than any others."""
    apart = [[0 if a == b else math.inf for b in range(count)] for a in range(count)]
    for a, b in roads:
        apart[a][b] = apart[b][a] = min(1, apart[a][b])
    for via in range(count):
        for row in apart:
            row[:] = [min(d, row[via] + on) for d, on in zip(row, apart[via], strict=True)]
    farthest = max(d for row in apart for d in row if d < math.inf)
    return [[min(d, farthest + 1) for d in row] for row in apart]


def _best(points: list[complex], index: int, wanted: list[float]) -> complex:
    """One step of stress majorization: each other place says where it would have this one."""
    wishes = [
        (other + cmath.rect(distance, cmath.phase(points[index] - other)), distance**-2)
        for other, distance in zip(points, wanted, strict=True)
        if distance
    ]
    return sum(wish * weight for wish, weight in wishes) / sum(weight for _, weight in wishes)


def _height(count: int) -> float:
    return HEIGHT * max(1, math.sqrt(count / 15))


def _stretched(points: list[complex]) -> dict[int, complex]:
    """Turned so that its longest way is across, and filling the map."""

    def spread(values: list[float], start: float, length: float) -> list[float]:
        low, extent = min(values), max(values) - min(values)
        return [start + length * ((v - low) / extent if extent > 0.5 else 0.5) for v in values]

    if not points:
        return {}
    middle = sum(points) / len(points)
    turn = cmath.rect(1, -cmath.phase(sum((point - middle) ** 2 for point in points)) / 2)
    across = spread([(point * turn).real for point in points], LEFT, WIDTH)
    down = spread([(point * turn).imag for point in points], TOP, _height(len(points)))
    return dict(enumerate(map(complex, across, down)))
