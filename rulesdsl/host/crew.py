"""Keeps workers busy with a schedule's jobs, and waits for them."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from rulesdsl.host.workers import Helpers, Played, Workers, handling_interrupts
from rulesdsl.runtime.machines.choice import Executor
from rulesdsl.tools.balance.jobs import Job
from rulesdsl.tools.balance.scheduler import Progress, Run, Schedule, Step

ALONE_SECONDS = 0.02
"""Random games are played here for so long, in case that is all it takes."""
POLL_SECONDS = 0.2
FEWEST_HELPERS = 16
"""So many are started however small the first step is, since later ones may be large."""


class Crew:
    """Plays on up to `jobs` processes, or on `workers`. Close it after use."""

    def __init__(self, executor: Executor, jobs: int = 1, workers: Workers | None = None) -> None:
        self.executor = executor
        self.progress: Callable[[Progress], None] = lambda progress: None
        self._helpers_wanted = 0 if workers or jobs == 1 else jobs
        self._workers = workers or Workers()
        self._busy: dict[str, float] = {}
        self._alone = 0.0

    @property
    def seconds(self) -> float:
        """The playing time of the busiest worker, and of this process before it had helpers."""
        return self._alone + max(self._busy.values(), default=0.0)

    def play(self, runs: Sequence[Run]) -> None:
        self.follow([Step("Playing", runs)])

    def follow(self, steps: Iterable[Step]) -> None:
        schedule = Schedule(steps, self.executor)
        under_way: dict[Future[Played], Job] = {}
        while not schedule.done:
            schedule.advance()
            self._recruit(schedule)
            room = self._workers.room()
            seconds = ALONE_SECONDS if self._helpers_wanted else None
            if len(under_way) < room and (job := schedule.take(room, seconds)):
                under_way[self._workers.submit(job)] = job
            elif under_way:
                wait(under_way, POLL_SECONDS, FIRST_COMPLETED)
            elif not schedule.done:
                time.sleep(POLL_SECONDS)
            for future in [future for future in under_way if future.done()]:
                worker, outcome = self._workers.outcome(under_way.pop(future), future)
                with _uninterrupted():
                    self._busy[worker] = self._busy.get(worker, 0.0) + outcome.seconds
                    schedule.give(outcome)
            self.progress(schedule.progress)

    def close(self) -> None:
        self._workers.close()

    def _recruit(self, schedule: Schedule) -> None:
        if not self._helpers_wanted or schedule.left < 2:
            return
        if not schedule.thinks and self.seconds < ALONE_SECONDS:
            return
        for game in schedule.games:
            game.machine(self.executor)  # Compiled once, here, for helpers that are forked.
        self._alone, self._busy = self.seconds, {}
        count = min(self._helpers_wanted, max(schedule.left, FEWEST_HELPERS))
        self._workers, self._helpers_wanted = Helpers(count), 0


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Puts off Ctrl-C, so that no result is half added."""
    pressed: list[object] = []
    with handling_interrupts(lambda *arguments: pressed.append(arguments)):
        yield
    if pressed:
        raise KeyboardInterrupt
