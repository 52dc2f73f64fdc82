"""Makes a game from packs' texts, and a state from a save, with no disk."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rulesdsl.diagnostics.record import RulesError
from rulesdsl.runtime import saves
from rulesdsl.runtime.errors import IllegalMove, ScriptError, SettingsError
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.hosting import NO_HOST, Host
from rulesdsl.runtime.saves import PackSource, Save
from rulesdsl.runtime.state import State

if TYPE_CHECKING:
    from rulesdsl.language.check.load import Analysis


def game_from(sources: Sequence[PackSource], host: Host = NO_HOST, companion: bool = False) -> Game:
    """From a `Game.sources`. Raises `RulesError` if the packs have errors."""
    if companion:
        return game_from(sources, host).companion
    if program := host.fetch_program(sources):
        return Game(program, list(sources), host)
    from rulesdsl.language.check.load import analyse_sources

    return game_of(analyse_sources([(pack.root, pack.files) for pack in sources]), host)


def sources_of(analysis: Analysis) -> list[PackSource]:
    return [PackSource(pack.name, pack.root, pack.files) for pack in analysis.packs]


def game_of(analysis: Analysis, host: Host = NO_HOST) -> Game:
    """Compiles packs that have been checked, unless the host has kept them."""
    rules, sources = analysis.checked(), sources_of(analysis)
    if not rules.has_game:
        from rulesdsl.language.check.shared_words import no_game

        raise RulesError([no_game(analysis.packs)], analysis.sources)
    program = host.fetch_program(sources)
    if program is None:
        from rulesdsl.compiler.lower.compiler import compile_rules

        program = compile_rules(rules)
        host.keep_program(sources, program)
    return Game(program, sources, host)


def replay_save(save: Save, game: Game, file: str, *, trace: bool = False) -> Iterator[State]:
    """Yields one and the same state: at the start, and after each step.

    Raises `RulesError`, naming `file`, at the first step that does not fit the game's rules.
    """
    opening = save.opening
    try:
        state = game.new(
            opening.players,
            opening.seed,
            opening.settings,
            script=opening.script,
            checked=opening.checked,
            trace=trace,
            companion=opening.companion,
        )
    except (SettingsError, ScriptError) as error:
        raise saves.bad_save(file, f"This saved game cannot be set up. {error}") from None
    state.notes = save.notes
    yield state
    for number, step in enumerate(save.steps, 1):
        try:
            state.redo(step)
        except (IllegalMove, ScriptError, SettingsError) as error:
            message = f"Step {number} of this saved game does not fit the rules. {error}"
            raise saves.bad_save(file, message) from None
        yield state
