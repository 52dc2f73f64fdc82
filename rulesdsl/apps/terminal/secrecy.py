"""What people who share a keyboard must not learn from the screen or from the trace."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from rulesdsl.runtime.log import LogLine
from rulesdsl.runtime.state import State


def has_secrets(state: State, people: Sequence[int], since: int) -> bool:
    """Whether these seats differ in what they see, or in what they were told from a move on."""
    if len(people) < 2:
        return False
    question = state.position.question
    if question and question.site.secret:
        return True

    def knowledge(seat: int) -> object:
        view = state.view(seat)
        told = [line.text for line in state.log(seat, since=since)]
        return view["variables"], view["things"], view["zones"], told

    first = knowledge(people[0])
    return any(knowledge(seat) != first for seat in people[1:])


def trace_for(state: State, seat: int, people: Collection[int]) -> list[LogLine]:
    """The trace, less the changes after another person's move that this seat did not wholly see."""
    lines = state.log(seat, trace=True)
    made = {line.moves: line for line in state.log(None) if line.kind == "move"}
    veiled = {
        line.moves
        for line in lines
        if line.kind == "move" and line.seat in people and line.seat != seat
        if line.text != made[line.moves].text
    }
    return [line for line in lines if line.kind != "trace" or line.moves not in veiled]
