"""Steers games to positions that random play does not reach.

A game is first played well, by the `outlook` of the rules, if they have one. On the way a position
is kept for each value that each number in the game takes, and for each line that runs for the first
time. The search then goes back to those, plays a few random moves, and keeps what is new. The
highest and lowest values get most tries, since that is where a later stage begins.
"""

from __future__ import annotations

import contextlib
import random
from array import array
from bisect import insort
from dataclasses import dataclass, field
from itertools import compress
from operator import ne

from rulesdsl.compiler.kernel import layout
from rulesdsl.runtime.machines.machine import Trap
from rulesdsl.runtime.simulation.batches import Simulator
from rulesdsl.runtime.simulation.tally import Failure
from rulesdsl.tools.testing.coverage import Coverage

GAMES = 2
MOST_STEPS = 24
"""Of one try, and of one look ahead."""
STRIDE = 4
"""How many moves of the best look ahead are played, before the next look."""
LONGEST_GAME = 1000
MOST_KEPT_WORDS = 20_000_000
_NEW_LINES = -1


def find_fault(
    simulator: Simulator, coverage: Coverage, effort: int
) -> tuple[Failure, list[int]] | None:
    """A game that faults or breaks an invariant, with its moves."""
    for number in range(min(GAMES, effort)):
        search = _Search(simulator, number, coverage)
        try:
            if search.start():
                search.play_well(looks=effort)
                search.explore(tries=6 * effort)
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

    def play_well(self, looks: int) -> None:
        """Plays to the end. It sees the real future, so it needs few looks."""
        rules = self._simulator.game.program.rules
        while rules.standard["outlook of"].reactions and self._origin.decisions < LONGEST_GAME:
            seeds = [self._chance.getrandbits(31) for _ in range(looks)]
            with self._coverage.unwatched():
                best = max(seeds, key=self._look_ahead)
            if not self._play(self._origin, best, STRIDE):
                return
            self._note()

    def explore(self, tries: int) -> None:
        for _ in range(tries):
            if self._kept_words > MOST_KEPT_WORDS:
                return
            drawn = (self._measures[key] for key in self._chance.choices(self._keys, k=2))
            measure = min(drawn, key=lambda measure: measure.failed_tries)
            # Not always the very last value, from which there may be no way on.
            depth = min(int(self._chance.expovariate(0.7)), len(measure.values) - 1)
            origin = measure.positions[measure.values[self._chance.choice((depth, -1 - depth))]]
            seed, steps = self._chance.getrandbits(31), int(MOST_STEPS ** self._chance.random())
            goes_on = self._play(origin, seed, steps)
            if not goes_on and self._moves[1:]:
                goes_on = self._play(origin, seed, len(self._moves) - 1)
            measure.failed_tries = 0 if goes_on and self._note() else measure.failed_tries + 1

    def _look_ahead(self, seed: int) -> tuple[int, int]:
        """How good some random moves turn out for one seat. A fault is best of all."""
        machine, seat = self._machine, self._number % self._simulator.plan.players
        self._go_to(self._origin, seed)
        try:
            machine.call("play_out", MOST_STEPS)
        except Trap:
            return 2, 0
        finally:
            machine.set(layout.INLINE, 0)
        if machine.get(layout.OVER):
            return (1 if machine.get(layout.WINNERS) >> seat & 1 else -1), 0
        with contextlib.suppress(Trap):  # The test of the display reports it.
            return 0, machine.call("outlook", seat)
        return -1, 0

    def _go_to(self, position: _Position, seed: int) -> None:
        self._origin, self._moves = position, []
        self._machine.write(layout.STATE, position.image)
        self._machine.set(layout.BOT_GENERATOR, seed | 1)

    def _play(self, origin: _Position, seed: int, steps: int) -> bool:
        """Makes the moves that `play_out` would, under the invariants. Says if the game goes on."""
        machine = self._machine
        self._go_to(origin, seed)
        for _ in range(steps):
            self._moves.append(machine.call("bot_below", machine.get(layout.ASK_COUNT)))
            machine.call("answer", self._moves[-1])
            if machine.get(layout.ASK_SEAT) < 0:
                return False
            machine.call("check_invariants")
        return origin.decisions + steps < self._simulator.plan.limit - MOST_STEPS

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
