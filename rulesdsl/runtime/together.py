"""Lets players answer simultaneous choices in any order.

The rules ask in turn. So a later seat's question is found by answering for the earlier seats in a
copy of the game, and its answers are kept until their turn comes.
"""

from __future__ import annotations

from collections.abc import Sequence

from rulesdsl.compiler.kernel import layout
from rulesdsl.runtime.errors import IllegalMove, RuleFault
from rulesdsl.runtime.state import State

MOST_PASSED = 200


def asked_early(state: State, seat: int, answers: Sequence[str] = ()) -> State | None:
    """A copy of the game in which the seat, after giving these answers, is asked again.

    None unless that comes within the simultaneous choices now under way, and looks the same to the
    seat whether the others take their first option or their last.
    """
    if not state.position.word(layout.TOGETHER) & 1 or state.to_move in (None, seat):
        return None
    one, other = (_run_on(state, seat, answers, pick) for pick in (0, -1))
    return one if one and other and one.view(seat) == other.view(seat) else None


def _run_on(state: State, seat: int, answers: Sequence[str], pick: int) -> State | None:
    ahead, left, now = state.clone(), list(answers), state.position
    for _ in range(MOST_PASSED):
        position = ahead.position
        if not position.question or position.word(layout.TOGETHER) != now.word(layout.TOGETHER):
            break
        is_mine = position.question.seat == seat
        if is_mine and not left:
            return ahead
        if not position.question.site.secret:
            break
        try:
            ahead.apply(left.pop(0) if is_mine else ahead.legal_moves()[pick])
        except (IllegalMove, RuleFault):
            break
    return None
