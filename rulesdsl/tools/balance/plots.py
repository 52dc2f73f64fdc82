"""Small SVG plots. They have no script; report.css gives them their colours."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rulesdsl.language.model.english import counted
from rulesdsl.tools.printing.pages import Html, tag

WIDTH, HEIGHT = 420, 200
LEFT, RIGHT, TOP, BOTTOM = 44, 14, 10, 38
MOST_BARS = 30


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


def _shape(name: str, style: str, *content: str, **places: float | str) -> Html:
    return tag(name, *content, class_=style, **{key: str(at) for key, at in places.items()})


def interval(value: float, low: float, high: float, mark: float, ends: tuple[float, float]) -> Html:
    """A dot with its interval, on a line between `ends` that has a rule at `mark`."""
    scale = Scale(*ends, 2, 98)
    dot, left, right, rule = (
        f"{scale(min(max(v, ends[0]), ends[1]))}%" for v in (value, low, high, mark)
    )
    side = "" if low <= mark <= high else " above" if low > mark else " below"
    shapes = (
        _shape("line", "grid", x1="2%", x2="98%", y1=11, y2=11),
        _shape("line", "mark", x1=rule, x2=rule, y1=0, y2=22),
        _shape("line", "range", x1=left, x2=right, y1=11, y2=11),
        _shape("circle", "dot", cx=dot, cy=11, r=4.5),
    )
    return tag("svg", shapes, class_=f"interval{side}", **{"aria-hidden": "true"})


def histogram(counts: Sequence[Sequence[int]], unit: str) -> Html:
    """Of pairs of a value and its games, in order."""
    low, high = counts[0][0], counts[-1][0]
    width = math.ceil((high - low + 1) / MOST_BARS)
    bars: Counter[int] = Counter()
    for value, games in counts:
        bars[value - (value - low) % width] += games
    x = Scale(low - 1, max(bars) + width, LEFT, WIDTH - RIGHT)
    y = Scale(0, max(bars.values()), HEIGHT - BOTTOM, TOP)
    shapes = [
        _shape(
            "rect",
            "bar",
            tag(
                "title",
                f"{start}{f' to {start + width - 1}' * (width > 1)}: {counted(games, 'game')}",
            ),
            x=x(start - 0.5),
            y=y(games),
            width=round(max(x(start + width) - x(start) - 1, 1), 1),
            height=round(y(0) - y(games), 1),
        )
        for start, games in bars.items()
    ]
    return _plot(f"Games by {unit}", unit, x, y, shapes)


def courses(lines: Mapping[str, Sequence[Sequence[float]]], name: str, unit: str) -> Html:
    """Each line has points of a time, a mean and its readings, and its key as its class."""
    times = [point[0] for line in lines.values() for point in line]
    means = [point[1] for line in lines.values() for point in line]
    x = Scale(min(times), max(times), LEFT, WIDTH - RIGHT)
    y = Scale(math.floor(min(0, *means)), math.ceil(max(0, *means)), HEIGHT - BOTTOM, TOP)
    shapes = []
    for style, line in lines.items():
        path = " ".join(f"{x(time)},{y(mean)}" for time, mean, _ in line)
        shapes.append(_shape("polyline", style, points=path))
        for time, mean, readings in line if len(line) <= MOST_BARS else ():
            about = tag("title", f"{unit} {time}: {mean:g}, the mean of {readings}")
            shapes.append(_shape("circle", style, about, cx=x(time), cy=y(mean), r=2.5))
    return _plot(f"{name} by {unit}", unit, x, y, shapes)


def _plot(label: str, unit: str, x: Scale, y: Scale, shapes: Sequence[Html]) -> Html:
    described = {"viewBox": f"0 0 {WIDTH} {HEIGHT}", "role": "img", "aria-label": label}
    return tag("svg", _axes(unit, x, y), shapes, class_="plot", **described)


def _axes(unit: str, x: Scale, y: Scale) -> Iterator[Html]:
    for tick in y.ticks():
        yield _shape("line", "grid", x1=x.start, x2=x.end, y1=y(tick), y2=y(tick))
        yield _shape("text", "end", f"{tick:,}", x=x.start - 6, y=y(tick) + 4)
    for tick in x.ticks():
        yield _shape("text", "", f"{tick:,}", x=x(tick), y=y.start + 16)
    yield _shape("text", "", unit, x=(x.start + x.end) / 2, y=HEIGHT - 4)
