"""Many games by bots, a step at a time, so that the page can show progress and stop them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Protocol

from rulesdsl.apps.lsp.answers import Json
from rulesdsl.apps.studio.desk import Desk
from rulesdsl.apps.studio.playing import own_settings
from rulesdsl.runtime.machines.choice import best_executor
from rulesdsl.runtime.settings import count_players
from rulesdsl.runtime.simulation.batches import Plan
from rulesdsl.tools.balance.jobs import Job, Outcome
from rulesdsl.tools.balance.scheduler import Run, Schedule, Step
from rulesdsl.tools.table.refusal import Refusal, optional, part_of

MOST_GAMES = 1_000_000

Work = tuple[Iterable[Step], Callable[[], Json]]
"""What is to be played, and what tells of the games so far."""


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
        self._schedule, self._result = Schedule(work[0], best_executor()), work[1]
        self._under_way = 0

    def step(self, *, stop: bool) -> Json:
        schedule, players = self._schedule, self.players
        for outcome in players.received():
            schedule.give(outcome)
            self._under_way -= 1
        while not stop and self._under_way < players.room():
            if (job := schedule.take(players.room())) is None:
                break
            players.send(job)
            self._under_way += 1
        told = schedule.progress._asdict() | {"isOver": stop or schedule.done}
        return told | {"result": self._result() if told["isOver"] else None}


def simulation(desk: Desk, body: Json) -> Work:
    """Random games, as `rulesdsl simulate` plays them."""
    game = desk.game()
    players = count_players(game.program.rules, optional(body, "players", int))
    plan = Plan(players, 0, game.settle(own_settings(game, desk.own().name)))
    run = Run(game, plan, _games(body))

    def result() -> Json:
        run.raise_refusal()
        facts = {"players": players, "settings": plan.settings, "digest": run.tally.digest}
        return run.tally.counts() | facts | {"seconds": run.tally.seconds}

    return [Step("Playing at random", [run])], result


def _games(body: Json) -> int:
    if not 1 <= (games := part_of(body, "games", int)) <= MOST_GAMES:
        raise Refusal(f"The number of games is from 1 to {MOST_GAMES:,}.")
    return games
