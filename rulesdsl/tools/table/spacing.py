"""Finds a spot for each place of a map that its pack has not laid out."""

from __future__ import annotations

import cmath
import math
from functools import lru_cache

Roads = tuple[tuple[int, ...], ...]
"""The numbers of the two places that each one joins."""

MOST_ARRANGED = 60
"""More places than this stay on a ring, since arranging them takes long."""
ROUNDS = 80
LEFT, WIDTH, TOP, HEIGHT = 9, 82, 9, 46


@lru_cache(maxsize=32)
def spots(count: int, roads: Roads) -> list[list[float]]:
    """Across and down, such that places lie about as far apart as they are by road."""
    points = [cmath.rect(count / math.tau, math.tau * index / count) for index in range(count)]
    if roads and 2 < count <= MOST_ARRANGED:
        apart = _distances(count, roads)
        for _ in range(ROUNDS):
            for index in range(count):
                points[index] = _best(points, index, apart[index])
        middle = sum(points) / count
        longest_way = cmath.phase(sum((point - middle) ** 2 for point in points)) / 2
        points = [point * cmath.rect(1, -longest_way) for point in points]
    across = _stretched([point.real for point in points], LEFT, WIDTH)
    down = _stretched([point.imag for point in points], TOP, HEIGHT)
    return [[x, y] for x, y in zip(across, down, strict=True)]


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


def _stretched(values: list[float], start: float, length: float) -> list[float]:
    low, extent = min(values, default=0), max(values, default=0) - min(values, default=0)
    shares = [(value - low) / extent if extent > 0.5 else 0.5 for value in values]
    return [round(start + length * share, 1) for share in shares]
