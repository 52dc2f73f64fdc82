"""A stretch of games that any process can play: it brings its packs along."""

from __future__ import annotations

import json
import os
import platform
import threading
import time
import zlib
from collections import Counter
from dataclasses import dataclass, field

from rulesdsl.host.loading import load_sources
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.machines.machine import Machine
from rulesdsl.runtime.saves import PackSource
from rulesdsl.runtime.simulation.batches import Executor, Plan, Simulator, new_machine
from rulesdsl.runtime.simulation.tally import Tally
from rulesdsl.tools.balance.observations import Example, Notes
from rulesdsl.tools.balance.recorder import Watcher

KEPT_GAMES = 4

_games: dict[bytes, Game] = {}
_compiling = threading.Lock()
_local = threading.local()
"""`machines`: a thread's own, by packs and executor."""


@dataclass(frozen=True)
class Job:
    """With `watched_as`, a run's index, the games are noted. `rival` plays the same seeds too."""

    packs: bytes
    plan: Plan
    executor: Executor
    first: int
    games: int
    watched_as: int | None = None
    rival: bytes | None = None


@dataclass
class Outcome:
    """`pairs` counts the games that both versions ended, by whether the first seat won in each."""

    tally: Tally
    worker: str
    notes: Notes = field(default_factory=Notes)
    pairs: Counter[tuple[bool, bool]] = field(default_factory=Counter)
    refusal: str | None = None
    seconds: float = 0.0


def parcel(game: Game) -> bytes:
    """A game's packs, for a `Job`. This process, and those forked from it, reuse the game."""
    packs = zlib.compress(json.dumps([(p.name, p.root, p.files) for p in game.sources]).encode())
    _keep(packs, game)
    return packs


def simulator(packs: bytes, plan: Plan, executor: Executor) -> Simulator:
    """Raises `SettingsError` if the plan does not fit the packs."""
    machines: dict[tuple[bytes, str], Machine] = vars(_local).setdefault("machines", {})
    with _compiling:
        game = _games.get(packs) or load_sources(
            [PackSource(*pack) for pack in json.loads(zlib.decompress(packs))]
        )
        _keep(packs, game)
        for key in [key for key in machines if key[0] not in _games]:
            del machines[key]
        if (packs, executor) not in machines:
            machines[packs, executor] = new_machine(game, executor)
    return Simulator(game, plan, machines[packs, executor])


def play_job(job: Job) -> Outcome:
    worker = f"{platform.node()} {os.getpid()} {threading.get_ident()}"
    outcome = Outcome(Tally([0] * job.plan.players), worker)
    try:
        player, rival = simulator(job.packs, job.plan, job.executor), _rival(job)
        started = time.perf_counter()
        if job.watched_as is None:
            outcome.tally = player.play(job.games, job.first)
        else:
            _watch(job, job.watched_as, player, rival, outcome)
        outcome.seconds = time.perf_counter() - started
    except SettingsError as error:
        outcome.refusal = str(error)
    return outcome


def _keep(packs: bytes, game: Game) -> None:
    _games.pop(packs, None)
    _games[packs] = game
    if len(_games) > KEPT_GAMES:
        del _games[next(iter(_games))]


def _rival(job: Job) -> Simulator | None:
    try:
        return simulator(job.rival, job.plan, job.executor) if job.rival else None
    except SettingsError:
        return None


def _watch(
    job: Job, run: int, player: Simulator, rival: Simulator | None, outcome: Outcome
) -> None:
    watcher = Watcher(player)
    for number in range(job.first, job.first + job.games):
        tally = player.play_batch(number, 1)
        outcome.tally.add(tally)
        if tally.failures:
            continue
        watcher.watch(Example(run, number), outcome.notes)
        try:
            if rival and not (other := rival.play_batch(number, 1)).failures:
                outcome.pairs[bool(tally.wins[0]), bool(other.wins[0])] += 1
        except SettingsError:
            continue
