"""Cuts runs of games into jobs, and adds up what comes back. Whoever calls it finds the workers."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.machines.choice import Executor
from rulesdsl.runtime.simulation.batches import Plan, Simulator
from rulesdsl.runtime.simulation.tally import Tally
from rulesdsl.tools.balance.jobs import Job, Outcome, parcel
from rulesdsl.tools.balance.observations import Measure, Notes

JOB_SECONDS = 0.25
"""About how long a job lasts: so much work a worker loses when it is stopped."""
BACKLOG = 32
"""Finished jobs wait for earlier ones, up to so many for each worker."""

T = TypeVar("T")


@dataclass(eq=False)
class Run:
    """`games` of one plan, numbered from `first`. Raise `games` and play it again to add more.

    At any moment the results are those of the first `tally.games` games. With `notes`, which runs
    may share, the games are watched, and `rival` plays their seeds too. With `measure`, `marks` has
    each game's result. If the rules refuse the plan, the run stops with their `refusal`.
    """

    game: Game
    plan: Plan
    games: int
    first: int = 0
    notes: Notes | None = None
    rival: Game | None = None
    measure: Measure | None = None
    pairs: Counter[tuple[bool, bool]] = field(default_factory=Counter)
    marks: list[bool | None] = field(default_factory=list)
    refusal: str | None = None

    def __post_init__(self) -> None:
        self.tally = Tally([0] * self.plan.players)

    @property
    def ended(self) -> int:
        """The games that neither stalled nor had a fault."""
        return self.tally.games - self.tally.stalls - self.tally.faults

    @property
    def has_failed(self) -> bool:
        """Whether the rules refused it, or most of its games did not end."""
        return self.refusal is not None or 2 * self.ended < self.tally.games

    def count(self, seat: int = 0) -> tuple[int, int]:
        """The hits and the games: of the `measure`, or else of the seat's wins."""
        if self.measure:
            return self.marks.count(True), len(self.marks) - self.marks.count(None)
        return self.tally.wins[seat], self.ended

    def raise_refusal(self) -> None:
        if self.refusal is not None:
            raise SettingsError(self.refusal)

    def simulator(self) -> Simulator:
        """One in this process, to play a game of the run again."""
        return Simulator(self.game, self.plan, self.game.machine())

    def add(self, outcome: Outcome) -> None:
        if self.refusal is None:
            self.refusal = outcome.refusal
        if self.refusal is None:
            self.tally.add(outcome.tally)
            self.pairs.update(outcome.pairs)
            self.marks += outcome.marks
            if self.notes is not None:
                self.notes.add(outcome.notes)


class Step(NamedTuple):
    """Runs to be played side by side, under a title for the progress bar."""

    title: str
    runs: Sequence[Run]


Steps = Generator[Step, None, T]
"""A method that goes on once the step that it has yielded is played."""


class Progress(NamedTuple):
    title: str
    played: int
    wanted: int


class Schedule:
    """Hands out the jobs of some steps, and never waits. To stop, stop calling it.

    Runs are taken in turn, so that each has a share of the games at any moment. The results do not
    depend on the number of workers, nor on the order in which outcomes come back.
    """

    def __init__(self, steps: Iterable[Step], executor: Executor) -> None:
        self.done = False
        self.progress = Progress("Playing", 0, 0)
        self.left = 0
        """The games of this step that no worker has been given."""
        self._steps, self._executor = iter(steps), executor
        self._runs: Sequence[Run] = ()
        self._parcels: dict[Game, bytes] = {}
        self._turns: deque[tuple[int, int]] = deque()
        """A run's index, and how many of its games have been given out."""
        self._given: dict[int, tuple[Run, Job]] = {}
        self._back: dict[int, Outcome] = {}
        self._jobs = 0
        self._paces: dict[tuple[str, ...], tuple[int, float]] = {}
        """By bots: the size of the last job, and its seconds a game."""
        self._lessons: dict[tuple[Game, str], bytes] = {}
        """What one worker's bots have learnt in practice, for the others."""

    @property
    def games(self) -> list[Game]:
        """Those that this step plays."""
        return list(self._parcels)

    @property
    def thinks(self) -> bool:
        return any(bot != "random" for run in self._runs for bot in run.plan.bots)

    def advance(self) -> None:
        """Goes on to the next step that has games, if this one is over. `take` does so too."""
        while not (self.done or self.left or self._given):
            step = next(self._steps, None)
            if step is None:
                self.done = True
            else:
                self._begin(step)

    def take(self, room: int, seconds: float | None = None) -> Job | None:
        """A job for one of `room` workers; None if it is `done`, or needs an outcome first."""
        self.advance()
        if not self.left or len(self._given) >= BACKLOG * room:
            return None
        index, given = self._turns.popleft()
        run = self._runs[index]
        last, pace = self._paces.get(run.plan.bots, (0, 1.0))
        # Jobs get shorter toward the end, so that the workers finish together.
        size = min(int((seconds or JOB_SECONDS) / pace), 8 * last, self.left // room)
        size = min(run.games if run.refusal is not None else max(size, 1), run.games - given)
        if given + size < run.games:
            self._turns.append((index, given + size))
        self.left -= size
        self._jobs += 1
        job = Job(
            self._jobs,
            self._parcels[run.game],
            run.plan,
            self._executor,
            run.first + given,
            size,
            None if run.notes is None else index,
            self._parcels[run.rival] if run.rival else None,
            run.measure,
            self._lessons.get(_course(run)),
        )
        self._given[job.number] = run, job
        return job

    def give(self, outcome: Outcome) -> None:
        """Takes what a `Player` made of a job."""
        self._back[outcome.job] = outcome
        while self._given and (number := next(iter(self._given))) in self._back:
            (run, job), outcome = self._given.pop(number), self._back.pop(number)
            run.add(outcome)
            self.progress = self.progress._replace(played=self.progress.played + job.games)
            if outcome.refusal is None:
                self._paces[job.plan.bots] = job.games, max(outcome.seconds / job.games, 1e-9)
            if outcome.lessons:
                self._lessons[_course(run)] = outcome.lessons

    def _begin(self, step: Step) -> None:
        self._runs = step.runs
        games = [game for run in step.runs for game in (run.game, run.rival) if game]
        self._parcels = {g: self._parcels.get(g) or parcel(g) for g in dict.fromkeys(games)}
        self._turns = deque(
            (index, run.tally.games)
            for index, run in enumerate(step.runs)
            if run.tally.games < run.games and run.refusal is None
        )
        self.left = sum(step.runs[index].games - given for index, given in self._turns)
        self.progress = Progress(step.title, 0, self.left)


def _course(run: Run) -> tuple[Game, str]:
    return run.game, run.plan.course_in(run.game)
