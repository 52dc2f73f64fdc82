"""Finds the whole number that gives a wanted rate, in few games.

The rate is taken to rise or fall with the value along an S-shaped curve. Every game played, at any
value, narrows down where that curve crosses the target, and the next games are played there.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import pairwise

POINTS = 48
"""How many places for the crossing are weighed over the range, and again near the last guess."""
STEEPNESS = [1.5 * 2**power for power in range(8)]
"""In log-odds over the whole range."""
FLOOR = 0.01
"""No curve is quite sure of a result, so that one odd game cannot rule it out."""


class Curve:
    """What `counts` say: the hits and games at each value from `low` to `high`.

    `hunch` is where the crossing is expected before any game.
    """

    def __init__(
        self, counts: Mapping[int, tuple[int, int]], low: int, high: int, target: float, hunch: int
    ) -> None:
        self._low, self._high, self._hunch = low, high, min(max(hunch, low), high)
        self._target = min(max(target, 2 * FLOOR), 1 - 2 * FLOOR)
        self._counts = [(self._place(value), *counted) for value, counted in counts.items()]
        coarse = [-0.25 + 1.5 * step / POINTS for step in range(POINTS + 1)]
        self._weigh(coarse)
        middle = self._crossing()
        self._weigh(sorted(coarse + [middle + (at - 0.5) / 12 for at in coarse]))

    def best(self) -> int:
        """The value that is expected to miss the target least."""
        return min(self.around(), key=lambda value: (self._miss(value), abs(value - self._hunch)))

    def chance_within(self, value: int, low: float, high: float) -> float:
        """How likely it is that the value's rate is between these."""
        at = self._place(value)
        return sum(w for w, *curve in self._curves if low <= self._rate(at, *curve) <= high)

    def chance_of_best(self, value: int) -> float:
        """How likely it is that no other value of the range is nearer the target."""
        start = self._place(value - 0.5) if value > self._low else -math.inf
        end = self._place(value + 0.5) if value < self._high else math.inf
        return sum(weight for weight, crossing, _ in self._curves if start <= crossing <= end)

    def _place(self, value: float) -> float:
        """From 0 to 1, by ratios: from 2 to 3 is as far as from 20 to 30."""
        start, end = math.asinh(self._low), math.asinh(self._high)
        return (math.asinh(value) - start) / (end - start or 1)

    def around(self) -> list[int]:
        """The values on either side of the crossing."""
        start, end = math.asinh(self._low), math.asinh(self._high)
        value = math.sinh(start + self._crossing() * (end - start))
        return [min(max(v, self._low), self._high) for v in (math.floor(value), math.ceil(value))]

    def _rate(self, at: float, crossing: float, slope: float) -> float:
        odds = self._target / (1 - self._target) * math.exp(slope * (at - crossing))
        return FLOOR + (1 - 2 * FLOOR) * odds / (1 + odds)

    def _miss(self, value: int) -> float:
        at = self._place(value)
        return sum(w * abs(self._rate(at, *curve) - self._target) for w, *curve in self._curves)

    def _crossing(self) -> float:
        """Its median."""
        left = 0.5
        for weight, crossing, _ in self._curves:
            left -= weight
            if left <= 0:
                return crossing
        return self._curves[-1][1]

    def _weigh(self, marks: list[float]) -> None:
        hunch, found = self._place(self._hunch), []
        for start, end in pairwise(dict.fromkeys(marks)):
            crossing = (start + end) / 2
            prior = math.log((end - start) * (0.3 + math.exp(-12 * (crossing - hunch) ** 2)))
            for slope in (sign * steep for steep in STEEPNESS for sign in (1, -1)):
                score = prior
                for at, hits, games in self._counts:
                    rate = self._rate(at, crossing, slope)
                    score += hits * math.log(rate) + (games - hits) * math.log1p(-rate)
                found.append((score, crossing, slope))
        top = max(found)[0]
        total = math.fsum(math.exp(score - top) for score, _, _ in found)
        self._curves = [(math.exp(score - top) / total, *curve) for score, *curve in found]
