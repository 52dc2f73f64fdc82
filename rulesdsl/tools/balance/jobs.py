"""A stretch of games that any worker can play: it brings its packs along."""

from __future__ import annotations

import json
import time
import zlib
from array import array
from collections import Counter
from dataclasses import dataclass, field

from rulesdsl import locks
from rulesdsl.runtime.building import game_from
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.hosting import NO_HOST, Host
from rulesdsl.runtime.machines.choice import Executor
from rulesdsl.runtime.machines.machine import Machine
from rulesdsl.runtime.practice import lessons_of
from rulesdsl.runtime.saves import PackSource
from rulesdsl.runtime.simulation.batches import Plan, Simulator
from rulesdsl.runtime.simulation.tally import Tally
from rulesdsl.tools.balance.observations import Example, Measure, Notes
from rulesdsl.tools.balance.recorder import Watcher

KEPT_GAMES = 6

_games: dict[bytes, Game] = {}
_compiling = locks.Lock()


@dataclass(frozen=True)
class Job:
    """With `watched_as`, a run's index, the games are noted. `rival` plays the same seeds too.

    `lessons` spare the bots their practice.
    """

    number: int
    packs: bytes
    plan: Plan
    executor: Executor
    first: int
    games: int
    watched_as: int | None = None
    rival: bytes | None = None
    measure: Measure | None = None
    lessons: bytes | None = None


@dataclass
class Outcome:
    """`pairs` counts the games that both versions ended, by whether the first seat won in each.

    `marks` has the job's measure of each game, and `lessons` those that it had to learn.
    """

    job: int
    tally: Tally
    notes: Notes = field(default_factory=Notes)
    pairs: Counter[tuple[bool, bool]] = field(default_factory=Counter)
    marks: list[bool | None] = field(default_factory=list)
    lessons: bytes | None = None
    refusal: str | None = None
    seconds: float = 0.0


def parcel(game: Game) -> bytes:
    """A game's packs, for a `Job`. This process, and those forked from it, reuse the game."""
    packs = zlib.compress(json.dumps([(p.name, p.root, p.files) for p in game.sources]).encode())
    with _compiling:
        _keep(packs, game)
    return packs


class Player:
    """Plays jobs, one at a time, and keeps its machines between them."""

    def __init__(self, host: Host = NO_HOST) -> None:
        self._host = host
        self._machines: dict[tuple[bytes, str], Machine] = {}

    def play(self, job: Job) -> Outcome:
        outcome = Outcome(job.number, Tally([0] * job.plan.players))
        try:
            player, rival = self._simulator(job.packs, job), self._rival(job)
            if job.lessons:
                player.lessons = array("i", zlib.decompress(job.lessons))
            elif player.thinks:
                outcome.lessons = zlib.compress(lessons_of(player.game, player.course), 1)
            started = time.perf_counter()
            if job.watched_as is None and job.measure is None:
                outcome.tally = player.play(job.games, job.first)
            else:
                _one_by_one(job, player, rival, outcome)
            outcome.seconds = time.perf_counter() - started
        except SettingsError as error:
            outcome.refusal = str(error)
        return outcome

    def _simulator(self, packs: bytes, job: Job) -> Simulator:
        """Raises `SettingsError` if the plan does not fit the packs."""
        with _compiling:
            game = _games.get(packs) or game_from(
                [PackSource(*pack) for pack in json.loads(zlib.decompress(packs))], self._host
            )
            _keep(packs, game)
            self._machines = {key: m for key, m in self._machines.items() if key[0] in _games}
            if (packs, job.executor) not in self._machines:
                self._machines[packs, job.executor] = game.machine(job.executor)
        return Simulator(game, job.plan, self._machines[packs, job.executor])

    def _rival(self, job: Job) -> Simulator | None:
        try:
            return self._simulator(job.rival, job) if job.rival else None
        except SettingsError:
            return None


def _keep(packs: bytes, game: Game) -> None:
    _games.pop(packs, None)
    _games[packs] = game
    if len(_games) > KEPT_GAMES:
        del _games[next(iter(_games))]


def _one_by_one(job: Job, player: Simulator, rival: Simulator | None, outcome: Outcome) -> None:
    is_watched = job.watched_as is not None or bool(job.measure and job.measure.thing)
    watcher = Watcher(player) if is_watched else None
    for number in range(job.first, job.first + job.games):
        tally = player.play_batch(number, 1)
        outcome.tally.add(tally)
        notes = Notes()
        if watcher and not tally.failures:
            watcher.watch(Example(job.watched_as or 0, number), notes)
        if job.watched_as is not None:
            outcome.notes.add(notes)
        if job.measure:
            outcome.marks.append(None if tally.failures else job.measure.of(tally.wins, notes))
        try:
            if rival and not tally.failures and not (other := rival.play_batch(number, 1)).failures:
                outcome.pairs[bool(tally.wins[0]), bool(other.wins[0])] += 1
        except SettingsError:
            continue
