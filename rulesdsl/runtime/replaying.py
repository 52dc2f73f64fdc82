"""Plays a save again, step by step."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.runtime.errors import IllegalMove, ScriptError, SettingsError
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.saves import Save, bad_save
from rulesdsl.runtime.state import State


def follow(
    save: Save, game: Game, *, file: str = "saved game", trace: bool = False
) -> Iterator[State]:
    """Yields one and the same state: at the start, and after each step that fits the rules."""
    opening = save.opening
    try:
        state = game.new(
            opening.players,
            opening.seed,
            opening.settings,
            script=opening.script,
            checked=opening.checked,
            trace=trace,
        )
    except (SettingsError, ScriptError) as error:
        raise bad_save(file, f"This saved game cannot be set up. {error}") from None
    state.notes = save.notes
    yield state
    for number, step in enumerate(save.steps, 1):
        try:
            state.redo(step)
        except (IllegalMove, ScriptError, SettingsError) as error:
            message = f"Step {number} of this saved game does not fit the rules. {error}"
            raise bad_save(file, message) from None
        yield state
