"""A game so far: its positions, and its log as each seat knows it."""

from __future__ import annotations

from collections import defaultdict

from rulesdsl.diagnostics.record import RulesError
from rulesdsl.runtime.building import replay_save
from rulesdsl.runtime.questions import Question
from rulesdsl.runtime.saves import Save
from rulesdsl.runtime.state import State
from rulesdsl.tools.table.faces import Json
from rulesdsl.tools.table.renderer import Stage
from rulesdsl.tools.table.story import common_lines, last_row, outcome


class Course:
    """`positions` has the one before each move, and the present one. The state has its trace.

    Making a move, and telling it, take no longer in a long game than in a short one.
    """

    def __init__(self, stage: Stage, state: State) -> None:
        self.stage = stage
        self.state = state
        self.positions = [state.position]
        self.moves: list[str] = []
        self._made_by: dict[int, list[int]] = defaultdict(list)
        self._logs: dict[int | None, tuple[int, list[Json]]] = {}

    @classmethod
    def along(cls, stage: Stage, save: Save) -> tuple[Course, RulesError | None]:
        """Follows a save as far as it fits. Raises `RulesError` if it cannot even be set up."""
        stage = stage.companion if save.opening.companion else stage
        states = replay_save(save, stage.game, "saved game", trace=True)
        course = cls(stage, next(states))
        try:
            for step, state in zip(save.steps, states, strict=False):
                if isinstance(step, str):
                    course._note(step)
                else:
                    course.positions[-1] = state.position
        except RulesError as error:
            return course, error
        return course, None

    def apply(self, move: str) -> None:
        self.state.apply(move)
        self._note(move)

    def take_back(self, to: int) -> None:
        """Leaves so many moves, or as few as can be."""
        while len(self.moves) > to and self.state.can_undo:
            self.state.undo()
            self.positions.pop()
            self.moves.pop()
            self._made_by[self.mover(len(self.moves))].pop()
        self._logs.clear()

    def mover(self, number: int) -> int:
        """The seat that made a move. They count from 0."""
        return self._asked(number + 1).seat

    def last_move_of(self, seats: list[int]) -> int | None:
        return max((made[-1] for seat in seats if (made := self._made_by[seat])), default=None)

    def log(self, seat: int | None) -> list[Json]:
        """With no seat, what all were told."""
        state, (since, rows) = self.state, self._logs.get(seat, (0, []))
        if since < len(self.positions):
            seats = range(state.players) if seat is None else [seat]
            logs = [state.log(each, trace=True, since=since) for each in seats]
            lines = common_lines(logs) if seat is None else logs[0]
            rows += self.stage.storyteller.tell(lines, self._asked)
            if state.over:
                rows.append(last_row(outcome(state.result, state.players), len(self.moves)))
            self._logs[seat] = len(self.positions), rows
        return rows

    def _asked(self, moves: int) -> Question:
        """The question that the last of so many moves answered."""
        question = self.positions[moves - 1].question
        assert question is not None
        return question

    def _note(self, move: str) -> None:
        self._made_by[self.mover(len(self.moves))].append(len(self.moves))
        self.moves.append(move)
        self.positions.append(self.state.position)
