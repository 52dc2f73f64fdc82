"""Finds by experiment what moves a rate, and which small edits bring it into its band."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rulesdsl.diagnostics.record import RulesError
from rulesdsl.tools.balance.dials import Dials
from rulesdsl.tools.balance.edits import Edit, analysed, sources_with
from rulesdsl.tools.balance.levers import Suspect
from rulesdsl.tools.balance.numbers import Line, Number, Presence, edits_of
from rulesdsl.tools.balance.observations import Measure
from rulesdsl.tools.balance.scheduler import Run, Step, Steps
from rulesdsl.tools.balance.seeking import Curve
from rulesdsl.tools.balance.statistics import Estimate, paired_change, rate
from rulesdsl.tools.balance.tuning import FRESH
from rulesdsl.tools.balance.verdict import setup_of

HEATS = (16, 10), (6, 26), (3, 56)
"""How many trials go on, and the games that each then has, for 400 `--games`."""
MOST_EDITS = 3
SEEKING = 12, 12, 16
CONFIRMING = 80
LONG = 130
"""Fewer games are played, down to half, if they have more decisions than this."""
PATIENCE = 5
"""A trial's game has stalled once it is so many times as long as an unchanged one."""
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
        played = [t for t in self.trials if t.run.count()[1] and not t.run.has_failed]
        best: dict[tuple[str, int], Trial] = {}
        for trial in sorted(played, key=lambda trial: -self.suspicion(trial)):
            best.setdefault(trial.suspect.lever.span[:2], trial)
        return list(best.values())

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


class Adviser:
    """Fills in a goal's trials, and then its proposals."""

    def __init__(self, goal: Goal, suspects: Sequence[Suspect]) -> None:
        self.goal = goal
        self._probes = _first_probes(goal, suspects)
        self._dials = Dials(goal.baseline.game, [suspect.lever for suspect, _ in self._probes])
        tally, plan = goal.baseline.tally, goal.baseline.plan
        limit = PATIENCE * (tally.decisions // max(tally.games, 1) + 100)
        self._plan = replace(plan, limit=min(plan.limit, limit))

    def rank(self) -> Steps[None]:
        goal = self.goal
        # A trial that no dial can make is compiled: one such, or enough to fill the second heat.
        spare = max(HEATS[1][0] - sum(s.lever in self._dials for s, _ in self._probes), 1)
        for suspect, value in self._probes:
            spare -= suspect.lever not in self._dials
            if suspect.lever in self._dials or spare >= 0:
                self._try(suspect, value)
        field = list(goal.trials)
        for heat, (size, games) in enumerate(HEATS, 1):
            field, games = field[:size], goal.scaled(games * self._thrift())
            for trial in field:
                trial.run.games = max(trial.run.games, games)
            goal.baseline.games = max(goal.baseline.games, games)
            yield Step(
                f"Experiments, {heat} of {len(HEATS)}", [goal.baseline, *(t.run for t in field)]
            )
            if heat == 1 and not goal.measure.thing:
                turned = self._turned_round(field)
                yield Step("Experiments, the other way", [trial.run for trial in turned])
            field = goal.ranked()

    def _thrift(self) -> float:
        """The share of the usual games to play, by the length of the best trial's."""
        tally = next((t.run for t in self.goal.ranked()), self.goal.baseline).tally
        return min(max(LONG * tally.games / max(tally.decisions, 1), 0.5), 1)

    def _run(self, suspect: Suspect, value: int, first: int) -> Run | None:
        try:
            game, plan = self._dials.turned(self._plan, {suspect.lever: value})
        except RulesError:
            return None
        return Run(game, plan, 0, first, measure=self.goal.measure)

    def _try(self, suspect: Suspect, value: int) -> list[Trial]:
        run = self._run(suspect, value, self.goal.baseline.first)
        trials = [Trial(suspect, value, run)] if run else []
        self.goal.trials += trials
        return trials

    def _turned_round(self, field: Sequence[Trial]) -> list[Trial]:
        """Where a number's probe made things worse, tries its opposite."""
        goal, turned = self.goal, []
        for trial in field:
            lever, moved = trial.suspect.lever, goal.change(trial).value * goal.wanted
            if moved < -0.15 and isinstance(lever, Number) and lever in self._dials:
                turned += self._try(trial.suspect, trial.suspect.probe(trial.value < lever.value))
        for trial in turned:
            trial.run.games = field[0].run.games
        return turned

    def propose(self) -> Steps[None]:
        """Only a clear miss gets edits."""
        if self.goal.missed and self.goal.wanted:
            yield from self._find_edits()
        self.goal.finished = True

    def _find_edits(self) -> Steps[None]:
        """A second batch makes up for a first of which none was confirmed."""
        goal = self.goal
        helpful = [t for t in goal.ranked() if goal.change(t).value * goal.wanted > 0.05]
        thrift = self._thrift()
        most = math.ceil(MOST_EDITS * thrift)
        for batch in (helpful[:most], helpful[most : 2 * most]):
            runs = {trial: {trial.value: trial.run} for trial in batch}
            for games in SEEKING:
                for trial, tried in runs.items():
                    if self._can_seek(trial):
                        self._seek(trial, tried, goal.scaled(games * thrift))
                yield Step(
                    "Sizing the edits", [r for tried in runs.values() for r in tried.values()]
                )
            proposals = [p for t, tried in runs.items() if (p := self._proposal(t, tried))]
            for proposal in proposals:
                proposal.run.games = goal.scaled(CONFIRMING * max(thrift, 0.75))
            goal.proposals += proposals
            yield Step("Confirming the edits", [proposal.run for proposal in proposals])
            if goal.edits():
                return

    def _can_seek(self, trial: Trial) -> bool:
        """Unless its own value has landed well within the band."""
        lever = trial.suspect.lever
        has_landed = self.goal.holds(trial.run, -0.05) and trial.run.games >= self.goal.scaled(40)
        return isinstance(lever, Number) and lever in self._dials and not has_landed

    def _best(self, trial: Trial, tried: dict[int, Run]) -> int:
        lever, band = trial.suspect.lever, self.goal.band
        assert isinstance(lever, Number) and band
        ends = (lever.value, max(lever.nearby[1], trial.value))
        if trial.value < lever.value:
            ends = (min(max(lever.value // 20, 1), trial.value), lever.value)
        counts = {value: run.count() for value, run in tried.items()}
        counts[lever.value] = self.goal.baseline.count()
        for value, (_, games) in counts.items():
            if not games and value < lever.value:  # The card was never taken, or no game ended.
                ends = (max(ends[0], value + 1), ends[1])
        # The nearer side of the band takes a smaller edit.
        aim = sum(band) / 2 - self.goal.wanted * (band[1] - band[0]) / 10
        best = Curve(counts, *ends, aim, trial.value).best()
        return best if best != lever.value else best + (1 if trial.value > best else -1)

    def _seek(self, trial: Trial, tried: dict[int, Run], games: int) -> None:
        value = self._best(trial, tried)
        if run := tried.get(value) or self._run(trial.suspect, value, len(tried) << 24):
            tried[value] = run
            run.games += games

    def _proposal(self, trial: Trial, tried: dict[int, Run]) -> Proposal | None:
        """None if it seems well wide of the band, or if the rules would not allow it."""
        goal = self.goal
        value = self._best(trial, tried) if len(tried) > 1 else trial.value
        if value in tried and not goal.holds(tried[value], 0.1):
            return None
        (edit,) = edits_of({trial.suspect.lever: value})
        if not analysed(sources_with(goal.baseline.game, [edit])).ok:
            return None
        run = self._run(trial.suspect, value, FRESH)
        return Proposal(trial.suspect, value, edit, run) if run else None


def _first_probes(goal: Goal, suspects: Sequence[Suspect]) -> list[tuple[Suspect, int]]:
    """Most numbers work against the players, so that way is tried first. A card's may go either
    way, and nothing shows until a bot's choice tips: so they are tried far off, on both sides.
    """
    if goal.measure.thing:
        return [(s, value) for s in suspects for value in (s.lever.value // 4, 3 * s.lever.value)]
    upward, probes = goal.is_high, []
    lines = {s.lever.span[:2] for s in suspects if isinstance(s.lever, Line)}
    for suspect in suspects:
        lever = suspect.lever
        value = suspect.probe(suspect.usual > lever.value if suspect.usual else upward)
        if isinstance(lever, Number) and value == 0:
            if lever.span[:2] in lines:
                continue  # Leaving out the line says the same more plainly.
            value = 2 if goal.wanted <= 0 else 0
        probes.append((suspect, value))
    return probes[: HEATS[0][0]]
