"""Searches a range for the value that gives a wanted win rate."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from rulesdsl.runtime.game import Game
from rulesdsl.runtime.simulation.batches import Plan
from rulesdsl.tools.balance.numbers import Number
from rulesdsl.tools.balance.scheduler import Crew, Run
from rulesdsl.tools.balance.statistics import Estimate, rate

FIRST_LOOK = 16
FRESH = 2**31
"""The number of the first game that confirms. The search's own games are numbered from 0."""


class GamesFailed(Exception):
    """With this value, most games of the run stalled or had a fault."""

    def __init__(self, value: int, run: Run) -> None:
        self.value = value
        self.run = run


@dataclass
class Tuner:
    """Every value is tried on the same seeds, and on no more than it takes to place it.

    `target` is the wanted win rate of `seat`. `games` confirm, and a value gets up to half as many.
    """

    crew: Crew
    game: Game
    number: Number
    plan: Plan
    seat: int
    target: float
    games: int
    announce: Callable[[str], None] = lambda text: None

    def __post_init__(self) -> None:
        self.tried: dict[int, Run] = {}
        self.confirmation: Run | None = None
        self._most = max(self.games // 2, 1)

    def estimate(self, run: Run) -> Estimate:
        return rate(run.tally.wins[self.seat], run.ended)

    def nearest(self) -> int | None:
        """The best value so far. Of equals, the nearest to what is written."""
        return min((v for v, run in self.tried.items() if run.ended), key=self._miss, default=None)

    def search(self, low: int, high: int) -> int:
        """Bisects between two values that lie on either side of the target, if it finds two."""
        probes = [low, high, *(low + (high - low) * quarter // 4 for quarter in (2, 1, 3))]
        other = next((v for v in probes if self._is_above(v) != self._is_above(low)), None)
        if other is None:
            best = self.nearest()
            assert best is not None
            return best
        high = other
        while high - low > 1:
            middle = (low + high) // 2
            if self._is_above(middle) == self._is_above(low):
                low = middle
            else:
                high = middle
        for value in (low, high):
            self._play(value, self.tried[value], self._most)
        return min(low, high, key=self._miss)

    def matters(self) -> bool:
        """False if several values were tried, and no game went otherwise for it."""
        return len(self.tried) == 1 or len({run.tally.digest for run in self.tried.values()}) > 1

    def confirm(self, value: int) -> Estimate:
        """The search's own figure flatters the value that it picked; this one does not."""
        self.confirmation = Run(self.tried[value].game, self.plan, 0, first=FRESH)
        self._play(value, self.confirmation, self.games)
        return self.estimate(self.confirmation)

    def _miss(self, value: int) -> tuple[float, int]:
        miss = abs(self.estimate(self.tried[value]).value - self.target)
        return miss, abs(value - self.number.value)

    def _is_above(self, value: int) -> bool:
        if value not in self.tried:
            run = self.tried[value] = Run(self.number.game_with(self.game, value), self.plan, 0)
            while run.games < self._most and self._may_be_on_target(run):
                self._play(value, run, min(max(2 * run.games, FIRST_LOOK), self._most))
        return self.estimate(self.tried[value]).value > self.target

    def _may_be_on_target(self, run: Run) -> bool:
        """A wrong turn is never undone, so the interval is widened to about 99.7%."""
        found = self.estimate(run)
        end = found.high if self.target > found.value else found.low
        return abs(self.target - found.value) <= 1.5 * abs(end - found.value)

    def _play(self, value: int, run: Run, games: int) -> None:
        self.announce(f"{'Confirming' if run is self.confirmation else 'Trying'} {value}")
        run.games = games
        self.crew.play([run])
        run.raise_refusal()
        if 2 * run.ended < run.tally.games:
            raise GamesFailed(value, run)
