"""Writes a game down as a scenario."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from rulesdsl.compiler.lower.program import SETUP_ONLY
from rulesdsl.diagnostics.text import printable
from rulesdsl.language.model.types import LARGEST
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.runner import Position
from rulesdsl.runtime.script import Script
from rulesdsl.runtime.state import State
from rulesdsl.tools.table.refusal import Refusal


def scenario(state: State, name: str) -> tuple[str, str]:
    """A name for its file, and its text."""
    name = " ".join(printable(name).split())
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")[:60]
    if not stem:
        raise Refusal("Give the scenario a name.")
    if state.seed > LARGEST:
        raise Refusal("Only a game that was started in author mode can become a scenario.")
    return stem, "\n".join(_lines(state, name)) + "\n"


def _lines(state: State, name: str) -> Iterator[str]:
    choices = [f"    choose {_written(move)}" for move in state.history]
    in_setup = _moves_in_setup(state)
    yield f"scenario {_written(name)}:"
    yield "  given:"
    yield f"    players: {state.players}"
    yield f"    seed: {state.seed}"
    for setting, value in state.opening_settings.items():
        if value != state.game.settings[setting].default:
            yield f"    {setting}: {_written(value)}"
    yield from choices[:in_setup]
    yield "  when:"
    yield "    play"
    yield from choices[in_setup:]
    yield "  then:"
    shown = state.view(None)["variables"]
    for variable in state.game.program.rules.variables:
        if variable.home is None and type(shown.get(variable.name)) is int:
            yield f"    {variable.name} == {_written(shown[variable.name])}"
    if result := state.result:
        yield f"    ending == {_written(result.reason)}"
        yield f"    count(winners) == {len(result.winners)}"
        yield from (f"    (player {seat + 1}) in winners" for seat in result.winners)
    elif state.to_move is not None:
        yield f"    asked == player {state.to_move + 1}"
        yield f"    moves: {_written([move.id for move in state.legal_moves()])}"


def _moves_in_setup(state: State) -> int:
    runner, moves = state.game.runner, iter(state.history)
    blank = Position(state.game.blank_image(state.players, state.opening_settings), Script())
    try:
        position = runner.start(blank, state.seed, SETUP_ONLY, [])
    except SettingsError as error:
        raise Refusal(str(error)) from None
    while position.question:
        if (move := next(moves, None)) is None:
            raise Refusal("Finish setting the game up first.")
        position = runner.play(position, position.question.find(move), [])
    return position.moves


def _written(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return str(value) if value >= 0 else f"({value})"
        case str():
            return '"' + re.sub(r'(["\\{])', r"\\\1", value) + '"'
        case [_, *_]:
            return ", ".join(map(_written, value))
    return "none"
