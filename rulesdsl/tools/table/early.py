"""The answers that people have given to simultaneous choices before their turn."""

from __future__ import annotations

from collections.abc import Mapping

from rulesdsl.compiler.kernel.layout import TOGETHER
from rulesdsl.runtime.errors import IllegalMove, RuleFault
from rulesdsl.runtime.runner import Position
from rulesdsl.tools.table.course import Course

Answers = Mapping[str, list[str]]
"""By seat, as JSON has it."""


def are_together(one: Position, other: Position) -> bool:
    """Whether both lie within the same simultaneous choices."""
    return bool(one.word(TOGETHER) & 1) and one.word(TOGETHER) == other.word(TOGETHER)


def hand_in(course: Course, answers: Answers, start: Position) -> dict[str, list[str]]:
    """Makes the moves whose turn has come, and gives the rest. One that no longer fits is lost."""
    left = {seat: list(moves) for seat, moves in answers.items()}
    while are_together(start, course.state.position):
        moves = left.get(str(course.state.to_move))
        if not moves:
            return {seat: moves for seat, moves in left.items() if moves}
        try:
            course.apply(moves.pop(0))
        except (IllegalMove, RuleFault):
            moves.clear()
    return {}
