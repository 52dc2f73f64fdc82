"""One game at the table: its seats, its past positions, and its file."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from rulesdsl.apps.server.refusal import Refusal
from rulesdsl.apps.server.seating import BOTS, Seating
from rulesdsl.diagnostics.formats import render
from rulesdsl.diagnostics.record import RulesError
from rulesdsl.runtime.errors import IllegalMove, RuleFault, ScriptError, SettingsError
from rulesdsl.runtime.runner import Position
from rulesdsl.runtime.state import State
from rulesdsl.runtime.undo_fairness import may_have_learned
from rulesdsl.tools.table.renderer import Stage

NOTES = "table"


def in_words(error: RulesError) -> str:
    return render(error.diagnostics[:20], "text", error.sources)


@dataclass(frozen=True)
class Course:
    """A game so far. `positions` has the one before each move, and the present one."""

    stage: Stage
    state: State
    positions: tuple[Position, ...]

    @classmethod
    def along(cls, stage: Stage, states: Iterator[State]) -> tuple[Course, RulesError | None]:
        """Follows a replay as far as it goes. Raises what it raises if it cannot even start."""
        state = next(states)
        positions, problem = [state.position], None
        try:
            for _ in states:
                positions[state.position.moves :] = [state.position]
        except RulesError as error:
            problem = error
        return cls(stage, state, tuple(positions)), problem


@dataclass(frozen=True)
class Snapshot:
    """All of a table at one moment. Nothing changes one, so it is read without a lock.

    `version` is new after each change of the game, and `epoch` whenever its past has changed.
    `pack` is its name in the library, if it came from there.
    """

    course: Course
    seating: Seating
    pack: str | None
    version: int = 0
    epoch: str = ""
    notice: str = ""
    problem: str = ""

    @property
    def bot_to_move(self) -> str | None:
        seat = self.course.state.to_move
        role = None if seat is None else self.seating.roles[seat]
        return role if role in BOTS else None

    def undo_target(self, seats: list[int]) -> int | None:
        """How many moves an undo would leave."""
        people, made = self.seating.people, self.course.positions[:-1]
        mine = [
            number
            for number, position in enumerate(made)
            if position.question and position.question.seat in set(seats) & set(people)
        ]
        if mine and (len(people) == 1 or mine[-1] == len(made) - 1 and not self.course.state.over):
            return mine[-1]
        return None


class Table:
    """Each change is on disk before `now` shows it. One that raises changes nothing."""

    def __init__(self, name: str, file: Path, now: Snapshot) -> None:
        self.name = name
        self.file = file
        self.now = replace(now, epoch=secrets.token_hex(4))
        self.lock = threading.RLock()
        self.longest: str | None = None
        """The save from before the rules were edited, until a new move is made."""

    def commit(self, now: Snapshot) -> None:
        kept = now.course.state.clone()
        kept.notes[NOTES] = {"pack": now.pack, "version": now.version, **asdict(now.seating)}
        try:
            kept.write_save(self.file)
        except OSError as error:
            cause = error.strerror or "the disk refused"
            raise Refusal(
                f"The game could not be saved, so nothing changed: {cause}.", 507
            ) from None
        self.now = now

    def change(self, course: Course, *, rewritten: bool = False, notice: str = "") -> None:
        epoch = secrets.token_hex(4) if rewritten else self.now.epoch
        version = self.now.version + 1
        self.commit(
            replace(
                self.now, course=course, version=version, epoch=epoch, notice=notice, problem=""
            )
        )

    def report(self, problem: str) -> None:
        with self.lock:
            self.now = replace(self.now, problem=problem)

    def play(self, seats: list[int], version: int, move: str) -> None:
        with self.lock:
            course = self._current(version).course
            if course.state.to_move not in seats:
                raise Refusal("It is not your turn.", 409)
            state = course.state.clone()
            try:
                state.apply(move)
            except (IllegalMove, ScriptError, SettingsError) as error:
                raise Refusal(str(error), 409) from None
            except RuleFault as fault:
                message = f"A rule went wrong, so the move was not made.\n\n{in_words(fault)}"
                raise Refusal(message, 422) from None
            self.change(Course(course.stage, state, (*course.positions, state.position)))
            self.longest = None

    def undo(self, seats: list[int], version: int) -> None:
        with self.lock:
            now = self._current(version)
            target, course = now.undo_target(seats), now.course
            if target is None or not course.state.can_undo:
                raise Refusal("You have no move that can be taken back.", 409)
            question = course.positions[target].question
            assert question is not None
            if len(now.seating.people) > 1 and may_have_learned(course.state, question.seat):
                raise Refusal("That move showed something new, so it cannot be taken back.", 409)
            state = course.state.clone()
            while state.position.moves > target and state.can_undo:
                state.undo()
            positions = course.positions[: state.position.moves + 1]
            notice = f"Player {question.seat + 1} took a move back."
            self.change(Course(course.stage, state, positions), rewritten=True, notice=notice)
            self.longest = None

    def join(self, invitation: str) -> str:
        with self.lock:
            seating, key = self.now.seating.after_joining(invitation)
            self.commit(replace(self.now, seating=seating))
            return key

    def _current(self, version: int) -> Snapshot:
        if version != self.now.version:
            raise Refusal("The game has moved on since you saw it.", 409)
        return self.now
