"""Where the marks of the report's plots go. files/plots.html draws them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

WIDTH, HEIGHT = 360, 190
LEFT, RIGHT, TOP, BOTTOM = 38, 14, 10, 38
MOST_BARS = 30
COLOURS = 6
"""So many causes are told apart. The rest share one more."""


@dataclass(frozen=True)
class Scale:
    """Takes the values from `low` to `high` to the places from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low or 1)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> list[int]:
        span = max(self.high - self.low, 1)
        step = next(s for p in range(12) for m in (1, 2, 5) if span / (s := m * 10**p) <= 6)
        return list(range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step))


class Bar(NamedTuple):
    """From the time `first` to `last`, and from the height `low` to `high`."""

    first: int
    last: int
    low: float
    high: float
    colour: int = 0


class Plot(NamedTuple):
    x: Scale
    y: Scale
    bars: Sequence[Bar] = ()


def reach(rows: Iterable[Mapping[str, Any]]) -> tuple[float, float]:
    """The ends of a scale about 0 that holds all the rows' intervals."""
    widest = max((max(-row["low"], row["high"]) for row in rows), default=0)
    end = max(math.ceil(widest * 5), 1) / 5
    return -end, end


def stacks(courses: Sequence[Sequence[Sequence[Any]]]) -> Plot:
    """Each course has pairs of a time and an amount. Falls hang down from 0."""
    times = [time for course in courses for time, _ in course]
    first, step = min(times), math.gcd(*(time - times[0] for time in times)) or 1
    width = step * math.ceil(((max(times) - first) // step + 1) / MOST_BARS)
    heights: Counter[tuple[int, int, bool]] = Counter()
    for index, course in enumerate(courses):
        for time, amount in course:
            heights[min(index, COLOURS), time - (time - first) % width, amount > 0] += amount
    tops: dict[tuple[int, bool], float] = {}
    bars = []
    for (colour, time, rises), height in sorted(heights.items()):
        base = tops.get((time, rises), 0)
        tops[time, rises] = base + height
        low, high = sorted((base, base + height))
        bars.append(Bar(time, time + width - 1, low, high, colour))
    return Plot(*_scales([first - 1, max(bar.last for bar in bars) + 1], tops.values()), bars)


def courses(lines: Sequence[Sequence[Sequence[float]]]) -> Plot:
    """Each line has points of a time, a mean and its readings."""
    points = [point for line in lines for point in line]
    return Plot(*_scales([point[0] for point in points], [point[1] for point in points]))


def _scales(times: Sequence[float], heights: Iterable[float]) -> tuple[Scale, Scale]:
    heights = [0, *heights]
    return (
        Scale(min(times), max(times), LEFT, WIDTH - RIGHT),
        Scale(math.floor(min(heights)), math.ceil(max(heights)), HEIGHT - BOTTOM, TOP),
    )
