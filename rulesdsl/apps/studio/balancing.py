"""Many games by bots, a step at a time, so that the page can show progress and stop them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from rulesdsl.apps.lsp.answers import Json
from rulesdsl.apps.lsp.project import path_of
from rulesdsl.apps.studio.desk import Desk
from rulesdsl.apps.studio.playing import own_settings
from rulesdsl.runtime.machines.choice import best_executor
from rulesdsl.runtime.saves import by_pack_names
from rulesdsl.runtime.settings import count_players
from rulesdsl.runtime.simulation.batches import Plan
from rulesdsl.tools.balance import summary
from rulesdsl.tools.balance.jobs import Job, Outcome
from rulesdsl.tools.balance.page import page
from rulesdsl.tools.balance.scheduler import Run, Schedule, Step
from rulesdsl.tools.balance.study import Request, Study
from rulesdsl.tools.table.refusal import Refusal, optional, part_of

MOST_GAMES = 1_000_000
GAMES_BETWEEN_NEWS = 20
FEWEST_GAMES = 5
"""An experiment that was stopped sooner is not shown."""


class Work(NamedTuple):
    """`news` tells the little that is worth showing as it goes, and `result` all."""

    steps: Iterable[Step]
    news: Callable[[], Json | None]
    result: Callable[[], Json]


class Players(Protocol):
    """Web workers, or processes."""

    def room(self) -> int:
        """How many jobs may be under way."""

    def send(self, job: Job) -> None: ...

    def received(self) -> list[Outcome]:
        """Those that have come back since it was last asked. It may wait a moment for one."""

    def close(self) -> None: ...


class Balancing:
    def __init__(self, work: Work, players: Players) -> None:
        self.players = players
        self._work, self._schedule = work, Schedule(work.steps, best_executor())
        self._under_way = self._games = 0

    def step(self, *, stop: bool) -> Json:
        schedule, players = self._schedule, self.players
        for outcome in players.received():
            schedule.give(outcome)
            self._under_way -= 1
            self._games += outcome.tally.games
        while not stop and self._under_way < players.room():
            if (job := schedule.take(players.room())) is None:
                break
            players.send(job)
            self._under_way += 1
        told = schedule.progress._asdict() | {"games": self._games, "isOver": stop or schedule.done}
        return told | {"result": self._work.result() if told["isOver"] else self._work.news()}


def study(desk: Desk, body: Json) -> Work:
    """What `rulesdsl balance` does. The verdict and the advice are news as soon as they are in."""
    players, packs = optional(body, "players", int), (desk.own().name,)
    made = Study(desk.game(), Request(players, games=_games(body), packs=packs))
    news: list[Json] = []
    made.announce = lambda report: news.append(_findings(report, desk))
    shown = 0

    def latest() -> Json | None:
        """While the verdict is open, the rate follows the games."""
        nonlocal shown
        played = sum(run.tally.games for run in made.runs)
        if not news and made.is_judging and played >= shown + GAMES_BETWEEN_NEWS:
            shown = played
            return _findings(made.report(), desk)
        return news.pop(0) if news else None

    def result() -> Json:
        report = made.report()
        band = report["band"]
        band = band and band | {"file": by_pack_names(band["file"], made.game.sources)}
        return _findings(report, desk) | {
            "faults": _faults(made.runs, desk),
            "html": page(report | {"band": band}) if report["games"] else None,
        }

    return Work(made.steps(), latest, result)


def _findings(report: Json, desk: Desk) -> Json:
    """The `lines` cite the band's file by the name that the page has for it."""
    told = {"goals": [_goal(goal, report, desk) for goal in report["goals"]]}
    if not (band := report["band"]) or not band["games"]:
        return told
    band = band | {"file": desk.name_of(path_of(band["file"]))}
    lines = list(summary.verdict_lines(report | {"band": band}))
    return told | {"verdict": report["verdict"], "band": band, "lines": lines}


def _goal(goal: Json, report: Json, desk: Desk) -> Json:
    def placed(row: summary.Row, message: str) -> Json:
        return {**row, "file": desk.name_of(path_of(row["file"])), "message": message}

    def effect(row: summary.Row) -> str:
        change, low, high = (round(100 * row[key]) for key in ("change", "low", "high"))
        line = summary.tight(row["before"])
        return (
            f"{row['subject']}: `{line}`, {row['tried']}: {change:+} points ({low:+} to {high:+})"
        )

    def outcome(row: summary.Row) -> str:
        margin = f"{100 * row['low']:.0f} to {row['high']:.0%}"
        return f"{row['subject']}: then {goal['goal']} {row['rate']:.0%} ({margin})."

    tried = [row for row in summary.of_goal(report, "advice", goal) if row["games"] >= FEWEST_GAMES]
    shown = [row for row in tried if row is tried[0] or summary.is_clear(row)]
    return {
        "title": f"{goal['goal']} {goal['rate']:.0%}",
        "advice": [placed(row, effect(row)) for row in shown],
        "unclear": len(tried) - len(shown),
        "edits": [placed(row, outcome(row)) for row in summary.of_goal(report, "edits", goal)],
        "finished": goal["finished"],
        "note": summary.no_edit(goal) if goal["band"] else "",
        "missed": goal["missed"],
    }


def _faults(runs: Iterable[Run], desk: Desk) -> list[Json]:
    """One game for each place at which games stalled or had a fault."""
    found = {failure.site: (run, failure) for run in runs for failure in run.tally.failures}
    faults = [run.simulator().explain(failure) for run, failure in found.values()]
    return [desk.remark(fault.diagnostics[0]) for fault in faults]


def simulation(desk: Desk, body: Json) -> Work:
    """Random games, as `rulesdsl simulate` plays them."""
    game = desk.game()
    players = count_players(game.program.rules, optional(body, "players", int))
    plan = Plan(players, 0, own_settings(game, desk.own().name))
    run = Run(game, plan, _games(body))

    def result() -> Json:
        run.raise_refusal()
        facts = {"digest": run.tally.digest, "seconds": run.tally.seconds}
        return run.tally.counts() | facts | {"faults": _faults([run], desk)}

    return Work([Step("Playing at random", [run])], lambda: None, result)


def _games(body: Json) -> int:
    if not 1 <= (games := part_of(body, "games", int)) <= MOST_GAMES:
        raise Refusal(f"The number of games is from 1 to {MOST_GAMES:,}.")
    return games
