"""Says whether a player may have learned something by a move."""

from __future__ import annotations

from rulesdsl.compiler.kernel import layout
from rulesdsl.language.model.symbols import Thing
from rulesdsl.runtime.errors import IllegalMove, RuleFault
from rulesdsl.runtime.runner import Position
from rulesdsl.runtime.state import State

TRIALS = 12
_GENERATOR = slice(layout.GENERATOR - layout.STATE, layout.REMOVALS - layout.STATE)


def may_have_learned(state: State, seat: int) -> bool:
    """Whether the last move drew on chance, showed a thing, or depended on what is hidden.

    The last is tried out: the move must look the same after other deals of the hidden things.
    """
    if state.game.program.links.is_companion:
        return False  # The real table has not changed, and a wrong entry must be put right.
    before = state.clone()
    before.undo()
    if before.position.image[_GENERATOR] != state.position.image[_GENERATOR]:
        return True
    if not _known(state, state.position, seat) <= _known(state, before.position, seat):
        return True
    seen = state.view(seat), state.log(seat)
    for seed in range(TRIALS if state.game.program.links.has_secrets else 0):
        other = before.resample(seat, seed)
        try:
            other.apply(state.history[-1])
        except (IllegalMove, RuleFault):
            return True
        if (other.view(seat), other.log(seat)) != seen:
            return True
    return False


def _known(state: State, position: Position, seat: int) -> set[Thing]:
    runner = state.game.runner
    with runner.at(position):
        return {t for t in state.game.program.rules.things if runner.knowers(t) >> seat & 1}
