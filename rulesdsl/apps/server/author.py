"""Author mode: a game follows its pack's files, and can become a scenario."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rulesdsl.apps.server.refusal import Refusal
from rulesdsl.apps.server.table import Course, Table, in_words
from rulesdsl.compiler.lower.program import SETUP_ONLY
from rulesdsl.diagnostics.record import RulesError
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.files import write_atomically
from rulesdsl.host.loading import replay
from rulesdsl.host.packs.reading import analyse
from rulesdsl.language.model.types import LARGEST
from rulesdsl.runtime.errors import RuleFault, SettingsError
from rulesdsl.runtime.runner import Position
from rulesdsl.runtime.script import Script
from rulesdsl.runtime.state import State
from rulesdsl.tools.table.renderer import Stage


def follow(table: Table, stage: Stage) -> None:
    """Plays the table's game again under edited rules, as far as it still fits.

    The moves that do not fit come back with a later edit that lets them, until a new move is made.
    """
    with table.lock:
        problem = in_words(RulesError(stage.warnings, stage.game.files)) if stage.warnings else ""
        if stage is not table.now.course.stage:
            save = table.longest or table.now.course.state.save()
            try:
                course, misfit = Course.along(stage, replay(save, game=stage.game))
            except RulesError as error:
                table.report(in_words(error))
                return
            kept = len(course.positions) - 1
            notice = f"The rules were reloaded. Every move still fits ({kept})."
            if misfit:
                notice = f"The rules were reloaded. The game fits up to move {kept}."
                if table.longest is None:
                    backup = table.file.with_name(f"{table.name}-before-edit.json")
                    write_atomically(backup, save.encode())
            if isinstance(misfit, RuleFault):
                problem = in_words(misfit)
            table.change(course, rewritten=True, notice=notice)
            table.longest = save if misfit else None
        table.now = replace(table.now, problem=problem)


def write_scenario(state: State, folders: list[Path], name: str) -> Path:
    """Adds a file to the first pack's `scenarios` folder, unless it would not pass `check`."""
    name = " ".join(printable(name).split())
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")[:60]
    if not stem:
        raise Refusal("Give the scenario a name.")
    if state.seed > LARGEST:
        raise Refusal("Only a game that was started in author mode can become a scenario.")
    file = folders[0] / "scenarios" / f"{stem}.rules"
    if file.exists() or file.is_symlink() or file.parent.is_symlink():
        raise Refusal(f"There is already a file scenarios/{file.name}. Pick another name.", 409)
    text = "\n".join(_scenario(state, name)) + "\n"
    analyse(folders, {file: text}).checked()
    file.parent.mkdir(exist_ok=True)
    write_atomically(file, text.encode())
    return file


def _scenario(state: State, name: str) -> Iterator[str]:
    choices = [f"    choose {_written(move)}" for move in state.history]
    in_setup = _moves_in_setup(state)
    yield f"scenario {_written(name)}:"
    yield "  given:"
    yield f"    players: {state.players}"
    yield f"    seed: {state.seed}"
    for setting, value in state.settings.items():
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
    blank = Position(state.game.blank_image(state.players, state.settings), Script())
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
