"""All that `balance` does for one request, as steps that any workers can play."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rulesdsl.runtime.game import Game
from rulesdsl.runtime.settings import count_players
from rulesdsl.runtime.simulation.batches import Plan
from rulesdsl.tools.balance import focus
from rulesdsl.tools.balance.advice import Adviser
from rulesdsl.tools.balance.credit import causes_in
from rulesdsl.tools.balance.goals import Goal
from rulesdsl.tools.balance.levers import suspects_in
from rulesdsl.tools.balance.numbers import Number
from rulesdsl.tools.balance.observations import Measure, Notes, subject_of
from rulesdsl.tools.balance.report import Json, all_notes, report, side_of, typical_games
from rulesdsl.tools.balance.scheduler import Run, Step, Steps
from rulesdsl.tools.balance.setups import plan_runs
from rulesdsl.tools.balance.statistics import rate
from rulesdsl.tools.balance.verdict import Judge

SURVEY = "Filling in the rest of the report"
FAIR = 0.05
"""A seat's win rate is fair within so much of an even share."""
TAKEN = 0.15, 1.0
"""A thing is worth taking if it is taken in this share of the games that offer it."""
FEWEST_OFFERS = 10
EARLY_ADVICE = 10_000
"""The experiments wait for an open verdict until its games have had so many decisions."""


@dataclass(frozen=True)
class Request:
    """`packs` names those under test: by default the last. `rival` plays the survey's seeds too."""

    players: int | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    games: int = 400
    seed: int = 0
    bots: tuple[str, ...] = ("search",)
    advise: bool = True
    packs: tuple[str, ...] = ()
    rival: Game | None = None


class Study:
    """A verdict, advice, and a *survey* of all that was left open.

    Raises `SettingsError` for a wrong request, and `RulesError` for a band that does not fit.
    """

    def __init__(self, game: Game, request: Request) -> None:
        self.game, self.request = game, request
        self.announce: Callable[[Json], None] = lambda report: None
        """Is given the report so far after each look at the verdict, the ranking and the edits."""
        self.saves: list[str] = []
        """One for each of the `replays` of the last report."""
        named = request.packs or (game.sources[-1].name,)
        self._packs = focus.add_ons_among(game, named) or named
        own = focus.own_values(game, self._packs)
        players = request.players or (len(request.bots) if len(request.bots) > 1 else None)
        seats = count_players(game.program.rules, players)
        self._asked = Plan(seats, request.seed, game.settle(request.settings), bots=request.bots)
        self._factors, self.survey = plan_runs(
            game, players, self._asked, request.games, own, request.rival
        )
        cases = focus.cases_for(game, own, players, self._asked)
        self._judge = Judge(cases, request.games, request.seed) if cases else None
        for case in cases:
            case.run.measure = Measure(case.seat)
        self._goals: list[Goal] = []
        self.is_judging = False

    @property
    def runs(self) -> list[Run]:
        """Those of the packs as they are written."""
        return [*self.survey, *(case.run for case in (self._judge.cases if self._judge else ()))]

    def steps(self) -> Steps[None]:
        """Raises `SettingsError` if the rules refuse every setup."""
        judge, advise = self._judge, self.request.advise
        if judge:
            yield from self._judge_and_advise(judge)
        yield Step(SURVEY if judge else "Playing", self.survey)
        if all(run.refusal is not None for run in self.survey):
            self.survey[0].raise_refusal()
        if not advise or not any(run.ended for run in self.survey):
            return
        found = report(self._factors, self.survey)
        if judge:
            yield from judge.other_bots()
        else:
            yield from self._advise_with_no_band(found)
        for goal, thing in self._card_goals(found):
            goal.baseline.games = goal.scaled(150)
            yield Step("Looking closer at a card", [goal.baseline])
            yield from self._advise(goal, thing)

    def report(self, *, replays: bool = False) -> Json:
        """The results so far, in the form of docs/balance.md. `replays` plays a few games again."""
        typical = typical_games(self.survey) if replays else []
        self.saves = [save for _, save in typical]
        judge = self._judge
        watched = judge and judge.focus
        return {
            "verdict": judge and judge.word,
            "band": judge and judge.json(),
            "advice": [row for goal in self._goals for row in goal.advice()],
            "edits": [row for goal in self._goals for row in goal.edits()],
            "goals": [goal.json() for goal in self._goals],
            "causes": causes_in(self.game, all_notes([watched] if watched else self.survey)),
            **report(self._factors, self.survey),
            "title": focus.title_for(self.game, self._packs, self._asked.settings),
            "game": self.game.title,
            "replays": [about for about, _ in typical],
            "against": None,
            "interrupted": any(r.tally.games < r.games and not r.refusal for r in self.survey),
            "failures": [],
        }

    def _goal(self, baseline: Run, band: tuple[float, float] | None) -> Goal:
        assert baseline.measure
        name = f"{side_of([baseline], baseline.measure.seat)} wins"
        return Goal(name, baseline, baseline.measure, band, self.request.games)

    def _judge_and_advise(self, judge: Judge) -> Steps[None]:
        """A close verdict takes long, so the causes of one setup are ranked before it is in."""
        adviser: Adviser | None = None
        yield from judge.glance()
        self.announce(self.report())
        while not judge.is_done:
            self.is_judging = True
            yield from judge.look()
            self.is_judging = False
            missed = judge.word.startswith("too")
            if adviser:
                adviser.goal.missed = missed
            self.announce(self.report())
            if adviser or not self.request.advise or not (baseline := judge.focus):
                continue
            if judge.is_done or (len(judge.cases) == 1 and baseline.tally.decisions > EARLY_ADVICE):
                goal = self._goal(baseline, (judge.band.low, judge.band.high))
                goal.missed = missed
                if adviser := self._adviser(goal):
                    yield from adviser.rank()
                    self.announce(self.report())
        if adviser:
            yield from adviser.propose()
            self.announce(self.report())

    def _advise(self, goal: Goal, thing: int = 0) -> Steps[None]:
        """For a goal that has had no verdict."""
        if adviser := self._adviser(goal, thing):
            found, (low, high) = rate(*goal.baseline.count()), goal.band or (0, 1)
            goal.missed = found.high < low or found.low > high
            yield from adviser.rank()
            yield from adviser.propose()

    def _adviser(self, goal: Goal, thing: int = 0) -> Adviser | None:
        """Adds the goal to the report, if its games ended. With `thing`, only its numbers count."""
        baseline = goal.baseline
        if not baseline.count()[1] or baseline.has_failed:
            return None
        self._goals.append(goal)
        notes = baseline.notes or all_notes(self.survey)
        suspects = suspects_in(self.game, self._packs, baseline.plan, notes, goal.is_high)
        if thing:
            made = self.game.program.rules.things[thing - 1].definition
            suspects = [s for s in suspects if s.thing is made and isinstance(s.lever, Number)][:4]
        return Adviser(goal, suspects)

    def _usual_plan(self) -> Plan:
        """That of a run of the survey, as near to the defaults as there is."""

        def oddness(run: Run) -> tuple[bool, int]:
            chosen = run.plan.settings.items()
            return run.plan.players != self._asked.players, sum(defaults[k] != v for k, v in chosen)

        defaults = self.game.defaults
        return min((run for run in self.survey if run.ended), key=oddness).plan

    def _advise_with_no_band(self, found: Json) -> Steps[None]:
        """Against rivals, the seat that is furthest from an even share should have one."""
        plan, seat, band = self._usual_plan(), 0, None
        for table in (t for t in found["seats"] if t["players"] == plan.players):
            edges = [abs(row["rate"] - table["fair"]) for row in table["seats"]]
            seat = next(seat for seat, edge in enumerate(edges) if edge > max(edges) - 1e-3)
            band = _about(table["fair"], FAIR)
        games = max(self.request.games // 2, 1)
        baseline = Run(self.game, plan, games, self.request.games, Notes(), measure=Measure(seat))
        yield Step("Looking closer at one setup", [baseline])
        yield from self._advise(self._goal(baseline, band))

    def _card_goals(self, found: Json) -> Iterator[tuple[Goal, int]]:
        """Against rivals: the thing that most surely wins games, and one that is never taken."""
        plan = self._usual_plan()
        fair = next((t["fair"] for t in found["seats"] if t["players"] == plan.players), None)
        if fair is None:
            return
        strong = [r for r in found["effects"] if r["clear"] and r["effect"] > 0]
        idle = [r for r in found["unused"] if r["offered"] >= FEWEST_OFFERS]
        for rows, taken in ((strong, False), (idle, True)):
            for name, thing in self._changeable(rows, plan)[:1]:
                measure = Measure(0, thing, taken)
                band = TAKEN if taken else _about(fair, 2 * FAIR)
                words = f"{name} is taken" if taken else f"whoever takes {name} wins"
                baseline = Run(self.game, plan, 0, self.request.games, measure=measure)
                yield Goal(words, baseline, measure, band, self.request.games // 2), thing

    def _changeable(self, rows: Sequence[Json], plan: Plan) -> list[tuple[str, int]]:
        """The rows' things that have a number in the packs under test."""
        suspects = suspects_in(self.game, self._packs, plan, all_notes(self.survey)) if rows else []
        things = {
            s.thing.span[:2]: s.thing for s in suspects if s.thing and isinstance(s.lever, Number)
        }
        found = ((row["name"], things.get((row["file"], row["line"]))) for row in rows)
        return [(name, subject_of(thing.things[0])) for name, thing in found if thing]


def _about(share: float, margin: float) -> tuple[float, float]:
    return max(share - margin, 0), min(share + margin, 1)
