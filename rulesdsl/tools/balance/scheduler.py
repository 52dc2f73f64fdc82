"""Cuts runs of games into jobs, keeps the workers busy, and adds up what comes back."""

from __future__ import annotations

import contextlib
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field

from rulesdsl.host.workers import Helpers, Workers, handling_interrupts
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.simulation.batches import Executor, Plan, Simulator
from rulesdsl.runtime.simulation.tally import Tally
from rulesdsl.tools.balance.jobs import Job, Outcome, parcel, simulator
from rulesdsl.tools.balance.observations import Notes

JOB_SECONDS = 0.25
"""About how long a job lasts: so much work a worker loses at Ctrl-C."""
ALONE_SECONDS = 0.02
"""Random games are played here for so long, in case that is all it takes."""
POLL_SECONDS = 0.2
BACKLOG = 16
"""Finished jobs wait for earlier ones, up to so many times the jobs under way."""

Progress = Callable[[int, int], None]
"""Is told the games played and the games wanted."""


@dataclass(eq=False)
class Run:
    """`games` of one plan, numbered from `first`. Raise `games` and play it again to add more.

    At any moment the results are those of the first `tally.games` games. With `notes`, which runs
    may share, the games are watched, and `rival` plays their seeds too. If the rules refuse the
    plan, the run stops with their `refusal`.
    """

    game: Game
    plan: Plan
    games: int
    first: int = 0
    notes: Notes | None = None
    rival: Game | None = None
    pairs: Counter[tuple[bool, bool]] = field(default_factory=Counter)
    refusal: str | None = None

    def __post_init__(self) -> None:
        self.tally = Tally([0] * self.plan.players)

    @property
    def ended(self) -> int:
        """The games that neither stalled nor had a fault."""
        return self.tally.games - self.tally.stalls - self.tally.faults

    def raise_refusal(self) -> None:
        if self.refusal is not None:
            raise SettingsError(self.refusal)


class Crew:
    """Plays on up to `jobs` processes, or on `workers`. Close it after use."""

    def __init__(self, executor: Executor, jobs: int = 1, workers: Workers | None = None) -> None:
        self.executor = executor
        self.progress: Progress = lambda played, wanted: None
        self._helpers_wanted = 0 if workers or jobs == 1 else jobs
        self._workers = workers or Workers()
        self._busy: dict[str, float] = {}
        self._alone = 0.0

    @property
    def seconds(self) -> float:
        """The playing time of the busiest worker, and of this process before it had helpers."""
        return self._alone + max(self._busy.values(), default=0.0)

    def simulator(self, run: Run) -> Simulator:
        """One in this process, to play a game of the run again."""
        return simulator(parcel(run.game), run.plan, self.executor)

    def play(self, runs: Sequence[Run]) -> None:
        """Takes the runs in turn, so that after Ctrl-C each has a share of the games."""
        queue = _Queue(runs, self.executor)
        under_way: deque[tuple[Run, Job, Future[Outcome]]] = deque()
        while queue.left or under_way:
            self._recruit(queue)
            room = self._workers.room()
            busy = [future for _, _, future in under_way if not future.done()]
            if queue.left and len(busy) < room and len(under_way) < BACKLOG * room:
                seconds = ALONE_SECONDS if self._helpers_wanted else JOB_SECONDS
                run, job = queue.take(seconds, room)
                under_way.append((run, job, self._workers.submit(job)))
            elif busy:
                wait(busy, POLL_SECONDS, FIRST_COMPLETED)
            elif not under_way:
                time.sleep(POLL_SECONDS)
            while under_way and under_way[0][2].done():
                run, job, future = under_way.popleft()
                outcome = self._workers.outcome(job, future)
                queue.note(job, outcome)
                with _uninterrupted():
                    self._add(run, outcome)
            self.progress(queue.played, queue.wanted)

    def close(self) -> None:
        self._workers.close()

    def _recruit(self, queue: _Queue) -> None:
        if not self._helpers_wanted or queue.left < 2:
            return
        if not queue.thinks and self.seconds < ALONE_SECONDS:
            return
        queue.compile()
        self._alone, self._busy = self.seconds, {}
        self._workers, self._helpers_wanted = Helpers(min(self._helpers_wanted, queue.left)), 0

    def _add(self, run: Run, outcome: Outcome) -> None:
        self._busy[outcome.worker] = self._busy.get(outcome.worker, 0.0) + outcome.seconds
        if run.refusal is None:
            run.refusal = outcome.refusal
        if run.refusal is None:
            run.tally.add(outcome.tally)
            run.pairs.update(outcome.pairs)
            if run.notes is not None:
                run.notes.add(outcome.notes)


class _Queue:
    """The games that no worker has been given yet."""

    def __init__(self, runs: Sequence[Run], executor: Executor) -> None:
        self._executor = executor
        games = {game for run in runs for game in (run.game, run.rival) if game}
        self._parcels = {game: parcel(game) for game in games}
        self._turns = deque(
            (index, run, run.tally.games)
            for index, run in enumerate(runs)
            if run.tally.games < run.games and run.refusal is None
        )
        self._paces: dict[tuple[str, ...], tuple[int, float]] = {}
        """By bots: the size of the last job, and its seconds a game."""
        self.thinks = any(bot != "random" for run in runs for bot in run.plan.bots)
        self.wanted = self.left = sum(run.games - given for _, run, given in self._turns)
        self.played = 0

    def compile(self) -> None:
        """Once, here, for helpers that are forked."""
        if self._executor == "wasm":
            for game in self._parcels:
                _ = game.builds.fast

    def take(self, seconds: float, room: int) -> tuple[Run, Job]:
        index, run, given = self._turns.popleft()
        last, pace = self._paces.get(run.plan.bots, (0, 1.0))
        # Jobs get shorter toward the end, so that the workers finish together.
        size = min(int(seconds / pace), 8 * last, self.left // room, run.games - given)
        size = run.games - given if run.refusal is not None else max(size, 1)
        if given + size < run.games:
            self._turns.append((index, run, given + size))
        self.left -= size
        packs, rival = self._parcels[run.game], self._parcels[run.rival] if run.rival else None
        watched_as = None if run.notes is None else index
        return run, Job(packs, run.plan, self._executor, run.first + given, size, watched_as, rival)

    def note(self, job: Job, outcome: Outcome) -> None:
        self.played += job.games
        if outcome.refusal is None:
            self._paces[job.plan.bots] = job.games, max(outcome.seconds / job.games, 1e-9)


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Puts off Ctrl-C, so that no result is half added."""
    pressed: list[object] = []
    with handling_interrupts(lambda *arguments: pressed.append(arguments)):
        yield
    if pressed:
        raise KeyboardInterrupt
