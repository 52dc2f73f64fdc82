"""Searches for the values that give wanted win rates: of one number, or of a table's cells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rulesdsl.runtime.game import Game
from rulesdsl.runtime.simulation.batches import Plan
from rulesdsl.tools.balance.dials import Dials
from rulesdsl.tools.balance.edits import game_with
from rulesdsl.tools.balance.numbers import Number, edits_of
from rulesdsl.tools.balance.scheduler import Run, Step, Steps
from rulesdsl.tools.balance.seeking import Curve
from rulesdsl.tools.balance.statistics import Estimate, rate

FRESH = 2**31
"""The number of the first game that confirms. The search's own games have lower numbers."""
FIRST_LOOK = 4
"""The games at each end of the range, which tell the way that the rate runs."""
FEWEST_GAMES = 12
SURELY_INSIDE = 0.9
SURELY_BEST = 0.98
CONFIRMATIONS = 2


class GamesFailed(Exception):
    """With this value, most games of the run stalled or had a fault."""

    def __init__(self, value: int, run: Run) -> None:
        self.value = value
        self.run = run


@dataclass(eq=False)
class Search:
    """For the value of a number, within `ends`, at which `seat` wins as often as `target` says."""

    number: Number
    plan: Plan
    seat: int
    target: tuple[float, float]
    ends: tuple[int, int]
    tried: dict[int, Run] = field(default_factory=dict)
    confirmations: list[tuple[int, Run]] = field(default_factory=list)

    def estimate(self, run: Run) -> Estimate:
        return rate(run.tally.wins[self.seat], run.ended)

    def curve(self) -> Curve:
        counts: dict[int, tuple[int, int]] = {}
        for value, run in [*self.tried.items(), *self.confirmations]:
            wins, games = counts.get(value, (0, 0))
            counts[value] = wins + run.tally.wins[self.seat], games + run.ended
        return Curve(counts, *self.ends, sum(self.target) / 2, self.number.value)

    @property
    def spent(self) -> int:
        return sum(run.games for run in self.tried.values())

    @property
    def matters(self) -> bool:
        """False if the two ends of the range gave the very same games."""
        ends = [self.tried[value].tally for value in set(self.ends) if value in self.tried]
        return len(ends) < 2 or ends[0].digest != ends[1].digest

    @property
    def value(self) -> int | None:
        """The best so far."""
        if self.confirmations:
            return self.confirmations[-1][0]
        if not any(run.ended for run in self.tried.values()):
            return None
        return self.curve().best() if self.matters else self.number.value

    @property
    def is_confirmed(self) -> bool:
        if not self.confirmations or (run := self.confirmations[-1][1]).tally.games < run.games:
            return False
        found, (low, high) = self.estimate(run), self.target
        return low <= found.value <= high or found.low <= (low + high) / 2 <= found.high

    def next_games(self, most: int) -> list[tuple[int, int]]:
        """Values, and how many more games each should have. None once it is known well enough."""
        if self.spent >= most:
            return []
        if not self.matters:
            return [(end, self.spent // 2) for end in self.ends]
        curve = self.curve()
        value = curve.best()
        is_inside = curve.chance_within(value, *self.target) >= SURELY_INSIDE
        had = {v: self.tried[v].games if v in self.tried else 0 for v in curve.around()}
        if 8 * had[value] >= most and (is_inside or curve.chance_of_best(value) >= SURELY_BEST):
            return []
        # Games at one value alone would never tell how far the next one overshoots.
        if had[value] > 3 * min(had.values()) + 2 * FEWEST_GAMES:
            value = min(had, key=had.__getitem__)
        return [(value, min(max(FEWEST_GAMES, self.spent // 4), most - self.spent))]

    def json(self) -> dict[str, Any]:
        number, value = self.number, self.value
        return {
            "file": number.span.file,
            "line": number.span.line,
            "column": number.span.column,
            "was": number.value,
            "value": value,
            "before": number.line,
            "after": None if value is None else number.line_with(value),
            "target": list(self.target),
            "players": self.plan.players,
            "seat": self.seat,
            "tried": [{"value": v} | self._counts(run) for v, run in sorted(self.tried.items())],
            "confirmation": self._counts(self.confirmations[-1][1]) if self.confirmations else None,
            "confirmed": self.is_confirmed,
        }

    def _counts(self, run: Run) -> dict[str, Any]:
        counts = {"games": run.ended, "wins": run.tally.wins[self.seat]}
        counts |= {"stalls": run.tally.stalls, "faults": run.tally.faults}
        return {**counts, **self.estimate(run).json("rate")}


def tune(game: Game, searches: Sequence[Search], games: int) -> Steps[None]:
    """Each search has up to `games`, and as many fresh ones confirm its value in the edited packs.

    Raises `GamesFailed`, `SettingsError`, or `RulesError` for a value that the rules forbid.
    """
    dials = Dials(game, [search.number for search in searches])
    wanted = [(search, end, FIRST_LOOK) for search in searches for end in sorted(set(search.ends))]
    while wanted:
        yield Step("Searching", [_more(dials, *asked) for asked in wanted])
        for search, value, _ in wanted:
            run = search.tried[value]
            run.raise_refusal()
            if run.has_failed:
                yield from _fail(game, search, value, run)
        wanted = [(s, *asked) for s in searches for asked in s.next_games(games)]
    due = {search: search.value for search in searches if search.matters}
    for attempt in range(CONFIRMATIONS):
        values = {search: value for search, value in due.items() if value is not None}
        edited = game_with(game, edits_of({search.number: v for search, v in values.items()}))
        for search, value in values.items():
            run = Run(edited, search.plan, games, FRESH + attempt * games)
            search.confirmations.append((value, run))
        yield Step("Confirming", [search.confirmations[-1][1] for search in values])
        for search, value in values.items():
            if (run := search.confirmations[-1][1]).has_failed:
                run.raise_refusal()
                raise GamesFailed(value, run)
        due = {s: s.curve().best() for s in values if not s.is_confirmed}
        due = {search: value for search, value in due.items() if value != search.value}


def _more(dials: Dials, search: Search, value: int, games: int) -> Run:
    """The two ends share their seeds. Any other value has its own, so that luck evens out."""
    if value not in search.tried:
        first = 0 if value in search.ends else len(search.tried) << 24
        search.tried[value] = Run(*dials.turned(search.plan, {search.number: value}), 0, first)
    search.tried[value].games += games
    return search.tried[value]


def _fail(game: Game, search: Search, value: int, run: Run) -> Steps[None]:
    """Plays the games again with the value written out, so that a fault shows the author's text."""
    edited = game_with(game, edits_of({search.number: value}))
    again = Run(edited, search.plan, min(run.games, FEWEST_GAMES), run.first)
    yield Step("Searching", [again])
    raise GamesFailed(value, again)
