"""One game at the table: its seats and its bots, and each change to it, which is stored first."""

from __future__ import annotations

import json
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Protocol

from rulesdsl.diagnostics.record import RulesError
from rulesdsl.runtime import saves
from rulesdsl.runtime.errors import IllegalMove, RuleFault, ScriptError, SettingsError
from rulesdsl.runtime.questions import Move
from rulesdsl.runtime.saves import Step
from rulesdsl.runtime.state import State
from rulesdsl.runtime.together import asked_early
from rulesdsl.runtime.undo_fairness import may_have_learned
from rulesdsl.tools.table.course import Course
from rulesdsl.tools.table.early import Answers, are_together, hand_in
from rulesdsl.tools.table.refusal import Refusal, in_words
from rulesdsl.tools.table.renderer import Stage
from rulesdsl.tools.table.seating import BOTS, Seating
from rulesdsl.tools.table.store import Store

NOTES = "table"
MOVES_A_JOURNAL_ENTRY = 500
"""The save is written again once the journal has an entry for so many of its moves.

So a short game's save is always whole, and a long game spreads the cost of writing it.
"""


class Bot(Protocol):
    def choose(self, state: State) -> Move: ...


@dataclass(frozen=True)
class Record:
    """What is stored of a table beside its game.

    `pack` is its name in the library, if it has one. `version` is new after each change of the
    game. `longest` has the steps from before an edit of the rules cut the game short. `early` has
    the answers that wait for their turn.
    """

    seating: Seating
    pack: str | None
    version: int = 0
    longest: list[Step] | None = None
    early: Answers = field(default_factory=dict)

    @classmethod
    def read(cls, notes: dict[str, Any]) -> Record:
        seating = Seating(
            notes["roles"], notes["keys"], notes["invitations"], notes.get("used", {})
        )
        return cls(
            seating, notes["pack"], notes["version"], notes.get("longest"), notes.get("early", {})
        )

    def notes(self) -> dict[str, Any]:
        longest = {} if self.longest is None else {"longest": self.longest}
        early = {"early": self.early} if self.early else {}
        return {
            "pack": self.pack,
            "version": self.version,
            **asdict(self.seating),
            **longest,
            **early,
        }


class Table:
    """A change that raises changes nothing. One caller may use a table at a time.

    `epoch` is new whenever the game's past has changed. `mistakes` are those in the pack's files,
    and `fault` is what has stopped a bot or a replay.
    """

    def __init__(self, name: str, store: Store, course: Course, record: Record) -> None:
        self.name = name
        self.course = course
        self.record = record
        self.epoch = secrets.token_hex(4)
        self.notice = self.mistakes = self.fault = ""
        self.followed = course.stage
        self._store = store
        self._journal: list[str] = []
        self._bots: dict[str, Bot] = {}
        self._since = [record.version] * course.state.players
        """By seat, the oldest version in which its question was what it is now."""
        self._ahead: dict[int, tuple[tuple[Course, int], State | None]] = {}

    @property
    def seating(self) -> Seating:
        return self.record.seating

    @property
    def problem(self) -> str:
        return self.mistakes or self.fault

    @property
    def bot_to_move(self) -> str | None:
        seat = self.course.state.to_move
        role = None if seat is None else self.seating.roles[seat]
        return role if role in BOTS else None

    def bot(self, name: str, make: Callable[[str], Bot]) -> Bot:
        """A table keeps its bots, since they learn from one move for the next."""
        if name not in self._bots:
            self._bots[name] = make(name)
        return self._bots[name]

    def asked(self, seats: list[int]) -> State | None:
        """The game as it asks one of these seats: in its turn, or early if it is a person's."""
        if self.course.state.to_move in seats:
            return self.course.state
        ahead = (self._asked_early(seat) for seat in seats if seat in self.seating.people)
        return next(filter(None, ahead), None)

    def is_current(self, seat: int, version: int) -> bool:
        """While all choose at once, the answers of others do not outdate one's own."""
        return self._since[seat] <= version <= self.record.version

    def _asked_early(self, seat: int) -> State | None:
        now = self.course, self.record.version
        if seat not in self._ahead or self._ahead[seat][0] != now:
            answers = self.record.early.get(str(seat), [])
            self._ahead[seat] = now, asked_early(self.course.state, seat, answers)
        return self._ahead[seat][1]

    def catch_up(self, journal: str | bytes) -> None:
        """Makes the moves of a journal, unless the save was written after it."""
        try:
            version, moves = json.loads(journal)
            if version == self.record.version:
                for move in moves:
                    self.course.apply(move)
                self.record = replace(self.record, version=version + len(moves))
                self._journal, self._since = moves, [self.record.version] * len(self._since)
        except (ValueError, TypeError, IllegalMove):
            raise Refusal("The file with this table's latest moves is damaged.", 422) from None

    def store(self, record: Record, course: Course | None = None) -> None:
        state = (course or self.course).state
        state.notes[NOTES] = record.notes()
        try:
            with _storing():
                self._store.write(self.name, "json", state.save())
        finally:
            del state.notes[NOTES]
        self.record, self._journal = record, []

    def put_away(self) -> None:
        """Leaves a save that is whole without its journal."""
        if self._journal:
            self.store(self.record)

    def play(self, seats: list[int], version: int, move: str) -> None:
        course, record, asked = self.course, self.record, self.asked(seats)
        seat = asked.to_move if asked else None
        if seat is None or not self.is_current(seat, version):
            self._expect(version)
        if asked is None or seat is None:
            raise Refusal("It is not your turn.", 409)
        made, before, early = len(course.moves), course.state.position, dict(record.early)
        longest = record.longest if seat not in self.seating.people else None
        try:
            if asked is course.state:
                course.apply(move)
                early = hand_in(course, early, before)
            else:
                assert asked.position.question is not None
                answer = asked.position.question.find(move).id
                early[str(seat)] = [*early.get(str(seat), []), answer]
        except (IllegalMove, ScriptError, SettingsError) as error:
            raise Refusal(str(error), 409) from None
        except RuleFault as fault:
            message = f"A rule went wrong, so the move was not made.\n\n{in_words(fault)}"
            raise Refusal(message, 422) from None
        version = record.version + 1
        try:
            self._store_move(replace(record, version=version, longest=longest, early=early), move)
        except Refusal:
            course.take_back(made)
            raise
        self._since[seat] = version
        if not are_together(before, course.state.position):
            self._since = [version] * len(self._since)
        self.notice = self.fault = ""

    def answered_early(self, seats: list[int]) -> int | None:
        """One of these seats that has an answer waiting, which it can take back."""
        return next((seat for seat in seats[::-1] if str(seat) in self.record.early), None)

    def undo_target(self, seats: list[int]) -> int | None:
        """How many moves an undo would leave."""
        people, course = self.seating.people, self.course
        last = course.last_move_of([seat for seat in seats if seat in people])
        is_latest = last == len(course.moves) - 1 and not course.state.over
        return last if len(people) == 1 or is_latest else None

    def undo(self, seats: list[int], version: int) -> None:
        self._expect(version)
        if (early := self.answered_early(seats)) is not None:
            answers = {**self.record.early, str(early): self.record.early[str(early)][:-1]}
            left = {seat: moves for seat, moves in answers.items() if moves}
            self.store(replace(self.record, version=version + 1, early=left))
            self._since[early] = version + 1
            return
        target, course = self.undo_target(seats), self.course
        before = course.state.position
        if target is None or not course.state.can_undo:
            raise Refusal("You have no move that can be taken back.", 409)
        seat, undone = course.mover(target), course.moves[target:]
        if len(self.seating.people) > 1 and may_have_learned(course.state, seat):
            raise Refusal("That move showed something new, so it cannot be taken back.", 409)
        course.take_back(target)
        kept = self.record.early if are_together(before, course.state.position) else {}
        try:
            self.store(replace(self.record, version=version + 1, longest=None, early=kept))
        except Refusal:
            for move in undone[len(course.moves) - target :]:
                course.apply(move)
            raise
        self._rewritten(f"Player {seat + 1} took a move back.")

    def join(self, invitation: str, key: str | None) -> str:
        seating, key = self.seating.after_joining(invitation, key)
        self.store(replace(self.record, seating=seating))
        return key

    def invite(self, seat: int) -> None:
        self.store(replace(self.record, seating=self.seating.after_inviting(seat)))
        self.notice = f"The host has made a new link for Player {seat + 1}."

    def follow(self, stage: Stage) -> None:
        """Plays the game again under edited rules, as far as it still fits.

        The moves that do not fit come back with a later edit that lets them, until a person moves.
        """
        text, record = self.course.state.save(), self.record
        save = saves.decode(text, "saved game")
        steps = save.steps if record.longest is None else record.longest
        try:
            course, misfit = Course.along(stage, replace(save, steps=steps))
        except RulesError as error:
            self.followed, self.fault = stage, in_words(error)
            return
        notice = f"The rules were reloaded. Every move still fits ({len(course.moves)})."
        if misfit:
            notice = f"The rules were reloaded. The game fits up to move {len(course.moves)}."
            if record.longest is None:
                with _storing():
                    self._store.keep(f"{self.name}-before-edit", text)
        longest = steps if misfit else None
        self.store(replace(record, version=record.version + 1, longest=longest, early={}), course)
        self.course, self.followed = course, stage
        self._rewritten(notice)
        self.fault = in_words(misfit) if isinstance(misfit, RuleFault) else ""

    def _store_move(self, record: Record, move: str) -> None:
        journal, room = [*self._journal, move], len(self.course.moves) // MOVES_A_JOURNAL_ENTRY
        is_plain = record.longest is self.record.longest and not (record.early or self.record.early)
        if len(journal) > room or not is_plain:
            self.store(record)
            return
        with _storing():
            text = json.dumps([record.version - len(journal), journal])
            self._store.write(self.name, "moves", text)
        self.record, self._journal = record, journal

    def _rewritten(self, notice: str) -> None:
        self.epoch, self.notice, self.fault = secrets.token_hex(4), notice, ""
        self._since = [self.record.version] * len(self._since)

    def _expect(self, version: int) -> None:
        if version != self.record.version:
            raise Refusal("The game has moved on since you saw it.", 409)


@contextmanager
def _storing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or "the disk refused"
        raise Refusal(f"The game could not be saved, so nothing changed: {cause}.", 507) from None
