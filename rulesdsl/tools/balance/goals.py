"""A rate that should lie in a band, the experiments on it, and how they rank."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rulesdsl.tools.balance.edits import Edit
from rulesdsl.tools.balance.levers import Suspect
from rulesdsl.tools.balance.numbers import Number, Presence, edits_of
from rulesdsl.tools.balance.observations import Measure
from rulesdsl.tools.balance.scheduler import Run
from rulesdsl.tools.balance.statistics import Estimate, paired_change, rate
from rulesdsl.tools.balance.verdict import setup_of

MOST_EDITS = 3
_RATES = [(step + 0.5) / 50 for step in range(50)]


@dataclass(eq=False)
class Goal:
    """The `measure` of the `baseline` should lie within `band`, and has clearly `missed` it or not.

    `name` says what is measured. `games` scales what is spent, as `--games` does.
    """

    name: str
    baseline: Run
    measure: Measure
    band: tuple[float, float] | None
    games: int
    missed: bool = False
    finished: bool = False
    trials: list[Trial] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)

    def scaled(self, games: float) -> int:
        return max(math.ceil(games * self.games / 400), 2)

    @property
    def now(self) -> float:
        hits, games = self.baseline.count()
        return (hits + 0.5) / (games + 1)

    @property
    def aim(self) -> tuple[float, float]:
        """The band; or its middle half, once the rate is in it. No margin is kept from 0 or 1."""
        low, high = self.band or (0, 1)
        margin = (high - low) / 4 * (low <= self.now <= high)
        return low + margin * (low > 0), high - margin * (high < 1)

    @property
    def wanted(self) -> int:
        """1 if the rate is under its `aim`, -1 if over, else 0."""
        low, high = self.aim
        return (self.now < low) - (self.now > high)

    @property
    def is_high(self) -> bool:
        """Whether the rate is over the middle of its band."""
        return self.band is not None and self.now > sum(self.band) / 2

    def holds(self, run: Run, slack: float = 0) -> bool:
        (low, high), (hits, games) = self.band or (0, 1), run.count()
        return bool(games) and low - slack <= hits / games <= high + slack

    def ranked(self) -> list[Trial]:
        """The best trial of each line: the likeliest cause of a miss first."""
        best: dict[tuple[str, int], Trial] = {}
        for trial in self._by_suspicion():
            best.setdefault(trial.suspect.lever.span[:2], trial)
        return list(best.values())

    def contenders(self) -> list[Trial]:
        """Those `ranked`, and the other trials of a line that stands out."""
        ranked = self.ranked()
        return [trial for trial in self._by_suspicion() if trial.suspect.peers or trial in ranked]

    def _by_suspicion(self) -> list[Trial]:
        played = [t for t in self.trials if t.run.count()[1] and not t.run.has_failed]
        return sorted(played, key=lambda trial: -self.suspicion(trial))

    def suspicion(self, trial: Trial) -> float:
        """Its weight, times how much better its games fit a cure than what any edit might do.

        With no miss to explain, a cure is any change; or none, for a number that stands out.
        """
        hits, games = trial.run.count()

        def fit(rates: Sequence[float]) -> float:
            scores = (
                hits * math.log(p / own) + (games - hits) * math.log((1 - p) / (1 - own))
                for p in rates
            )
            return math.fsum(map(math.exp, scores)) / max(len(rates), 1)

        own = (hits + 0.5) / (games + 1)
        unchanged, anything = fit([self.now]), fit(_RATES)
        cured = max(anything, unchanged) if trial.suspect.peers else anything
        if self.wanted:
            low, high = self.aim
            within = [p for p in _RATES if low - 0.02 < p < high + 0.02]
            beyond = [p for p in _RATES if (p > high if self.wanted > 0 else p < low)]
            cured = 0.8 * fit(within) + 0.2 * fit(beyond)
        return trial.suspect.weight * cured / (0.8 * unchanged + 0.2 * anything + 1e-300)

    def change(self, trial: Trial) -> Estimate:
        """Over the seeds on which both have a result."""
        both = zip(trial.run.marks, self.baseline.marks, strict=False)
        return paired_change(Counter((a, b) for a, b in both if a is not None and b is not None))

    def advice(self) -> list[dict[str, Any]]:
        return [
            self._about(trial.suspect, trial.value, trial.run) | self.change(trial).json("change")
            for trial in self.ranked()
        ]

    def edits(self) -> list[dict[str, Any]]:
        """Those that fresh games have confirmed."""
        files = self.baseline.game.files
        return [
            self._about(proposal.suspect, proposal.value, proposal.run)
            | rate(*proposal.run.count()).json("rate")
            | {"diff": proposal.edit.diff(files[proposal.edit.file])}
            for proposal in self.proposals
            if proposal.run.tally.games == proposal.run.games == proposal.run.ended
            and self.holds(proposal.run)
        ][:MOST_EDITS]

    def json(self) -> dict[str, Any]:
        hits, games = self.baseline.count()
        about = {"goal": self.name, "band": self.band and list(self.band), "missed": self.missed}
        about["finished"] = self.finished
        return about | setup_of(self.baseline) | {"games": games} | rate(hits, games).json("rate")

    def _about(self, suspect: Suspect, value: int, run: Run) -> dict[str, Any]:
        lever = suspect.lever
        tried = f"{lever.value} to {value}" if isinstance(lever, Number) else "line left out"
        if suspect.peers:
            low, high = suspect.peers
            tried += f" (similar lines have {low}{f' to {high}' * (high > low)})"
        return {
            "subject": suspect.subject,
            **edits_of({lever: value})[0].json(),
            "tried": "left out" if isinstance(lever, Presence) else tried,
            "goal": self.name,
            "games": run.count()[1],
        }


@dataclass(eq=False)
class Trial:
    """The baseline's seeds, with one lever at another value."""

    suspect: Suspect
    value: int
    run: Run


@dataclass(eq=False)
class Proposal:
    suspect: Suspect
    value: int
    edit: Edit
    run: Run
