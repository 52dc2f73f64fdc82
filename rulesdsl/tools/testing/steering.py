"""Steers games to positions that random play does not reach.

A game is first played by bots. On the way a position is kept for each value that each number in the
game takes, and for each line that runs for the first time. The search then goes back to those,
plays a few random moves, and keeps what is new. The highest and lowest values get most tries, since
that is where a later stage begins.
"""

from __future__ import annotations

import random
from array import array
from bisect import insort
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import ne

from rulesdsl.compiler.kernel import layout
from rulesdsl.runtime.machines.machine import Trap
from rulesdsl.runtime.simulation.batches import Simulator
from rulesdsl.runtime.simulation.tally import Failure
from rulesdsl.tools.testing.coverage import Coverage

EFFORT_A_GAME = 25
TRIES = 400
"""After each game."""
MOST_STEPS = 24
"""Of one try."""
BOT_DECISIONS = 400
STRIDE = 4
"""The bots' game is looked at after every so many moves."""
MOST_KEPT_WORDS = 20_000_000
_NEW_LINES = -1


def find_fault(
    simulator: Simulator, coverage: Coverage, effort: int
) -> tuple[Failure, list[int]] | None:
    """A game that faults or breaks an invariant, with its moves."""
    plan = replace(simulator.plan, bots=("search",), limit=BOT_DECISIONS)
    bots = Simulator(simulator.game, plan, coverage.machine)
    for number in range(effort // EFFORT_A_GAME):
        with coverage.unwatched():  # What the bots only imagine is not tested.
            moves = bots.choices(number, BOT_DECISIONS)
        search = _Search(simulator, number, coverage)
        try:
            if search.start():
                search.follow(moves)
                search.explore()
        except Trap as trap:
            choices = search.choices()
            return Failure(number, len(choices), trap.site), choices
    return None


@dataclass(frozen=True, slots=True)
class _Position:
    """It comes from `moves`, after those that lead to `before`."""

    before: _Position | None
    moves: list[int]
    decisions: int
    image: array[int]


@dataclass
class _Measure:
    """For each value of one number, the position that came to it soonest."""

    values: list[int] = field(default_factory=list)
    positions: dict[int, _Position] = field(default_factory=dict)
    failed_tries: int = 0


class _Search:
    """The machine is at `_origin`, with `_moves` played since."""

    def __init__(self, simulator: Simulator, number: int, coverage: Coverage) -> None:
        self._simulator, self._number, self._coverage = simulator, number, coverage
        self._machine = coverage.machine
        self._chance = random.Random(simulator.plan.seed + number)
        self._measures: dict[int, _Measure] = {}
        self._keys: list[int] = []
        self._kept_words, self._lines = 0, 0
        self._origin, self._moves = _Position(None, [], 0, array("i")), list[int]()
        links = simulator.game.program.links
        # The zones' sizes, the variables, and the marks of `once per` lie here.
        self._numbers = range(links.count - layout.STATE, links.knowledge - layout.STATE)

    def start(self) -> bool:
        """Says whether the game has any decision."""
        if next(self._simulator.steps(self._number), None) is None:
            return False
        self._note()
        return True

    def choices(self) -> list[int]:
        parts, position = [self._moves], self._origin
        while position.before:
            parts.append(position.moves)
            position = position.before
        return [move for moves in reversed(parts) for move in moves]

    def follow(self, moves: list[int]) -> None:
        for number, move in enumerate(moves, 1):
            if self._answer(move) and number % STRIDE == 0:
                self._note()

    def explore(self) -> None:
        for _ in range(TRIES):
            if self._kept_words > MOST_KEPT_WORDS:
                return
            drawn = (self._measures[key] for key in self._chance.choices(self._keys, k=2))
            measure = min(drawn, key=lambda measure: measure.failed_tries)
            # Not always the very last value, from which there may be no way on.
            depth = min(int(self._chance.expovariate(0.7)), len(measure.values) - 1)
            origin = measure.positions[measure.values[self._chance.choice((depth, -1 - depth))]]
            goes_on = self._wander(origin, int(MOST_STEPS ** self._chance.random()))
            if not goes_on and (all_but_last := self._moves[:-1]):
                self._go_to(origin)
                goes_on = all(map(self._answer, all_but_last))
            measure.failed_tries = 0 if goes_on and self._note() else measure.failed_tries + 1

    def _go_to(self, position: _Position) -> None:
        self._origin, self._moves = position, []
        self._machine.write(layout.STATE, position.image)

    def _wander(self, origin: _Position, steps: int) -> bool:
        self._go_to(origin)
        counts = (self._machine.get(layout.ASK_COUNT) for _ in range(steps))
        return all(self._answer(self._chance.randrange(count)) for count in counts)

    def _answer(self, move: int) -> bool:
        """Says whether the game goes on."""
        self._moves.append(move)
        self._machine.call("answer", move)
        if self._machine.get(layout.ASK_SEAT) < 0:
            return False
        self._machine.call("check_invariants")
        return self._origin.decisions + len(self._moves) < self._simulator.plan.limit

    def _note(self) -> bool:
        """Keeps the position at hand wherever it is the soonest. Says if any value was new."""
        machine, origin = self._machine, self._origin
        image = machine.read(layout.STATE, machine.get(layout.SP) - layout.STATE)
        before = origin if origin.image else None
        here = _Position(before, self._moves, origin.decisions + len(self._moves), image)
        self._origin, self._moves = here, []
        numbers = slice(self._numbers.start, self._numbers.stop)
        changed = compress(self._numbers, map(ne, image[numbers], origin.image[numbers]))
        values = {at: image[at] for at in changed if image[at] < layout.THING}
        lines = self._coverage.count()
        if lines > self._lines or before is None:
            values[_NEW_LINES] = self._lines = lines
        news = sum(self._keep(key, value, here) for key, value in values.items())
        self._kept_words += len(image) * bool(news)
        return bool(news)

    def _keep(self, key: int, value: int, position: _Position) -> bool:
        if key not in self._measures:
            self._measures[key] = _Measure()
            self._keys.append(key)
        measure = self._measures[key]
        earlier = measure.positions.get(value)
        if earlier is None:
            insort(measure.values, value)
        if earlier is None or position.decisions < earlier.decisions:
            measure.positions[value] = position
        return earlier is None
