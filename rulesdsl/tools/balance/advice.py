"""Finds by experiment what moves a rate, and which small edits bring it into its band."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from rulesdsl.diagnostics.record import RulesError
from rulesdsl.tools.balance.dials import Dials
from rulesdsl.tools.balance.edits import game_with
from rulesdsl.tools.balance.goals import MOST_EDITS, Goal, Proposal, Trial
from rulesdsl.tools.balance.levers import Suspect
from rulesdsl.tools.balance.numbers import Line, Number, edits_of
from rulesdsl.tools.balance.scheduler import Run, Step, Steps
from rulesdsl.tools.balance.seeking import Curve
from rulesdsl.tools.balance.tuning import FRESH

HEATS = (16, 10), (6, 26), (3, 56)
"""How many trials go on, and the games that each then has, for 400 `--games`."""
SEEKING = 12, 12, 16
CONFIRMING = 80
LONG = 130
"""Fewer games are played, down to half, if they have more decisions than this."""
PATIENCE = 5
"""A trial's game has stalled once it is so many times as long as an unchanged one."""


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
            field = goal.contenders()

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
        try:
            edited = game_with(goal.baseline.game, [edit])
        except RulesError:
            return None
        run = Run(edited, self._plan, 0, FRESH, measure=goal.measure)
        return Proposal(trial.suspect, value, edit, run)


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
