"""Makes a game from packs, and a state from a save."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.host.cache import DISK
from rulesdsl.host.packs.reading import gather
from rulesdsl.runtime import building, saves
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.saves import PackSource
from rulesdsl.runtime.state import State

if TYPE_CHECKING:
    from rulesdsl.language.check.load import Analysis


def load(pack: str | os.PathLike[str], *add_ons: str | os.PathLike[str]) -> Game:
    """Loads packs, each by its bundled name or its folder, with those that they require.

    Raises `RulesError` if they have errors, and `UnknownPack` if one cannot be found.
    """
    return load_with_warnings([pack, *add_ons])[0]


def load_with_warnings(packs: Sequence[str | os.PathLike[str]]) -> tuple[Game, list[Diagnostic]]:
    gathered = gather([name if isinstance(name, str) else Path(name) for name in packs])
    sources = [PackSource(source.name, source.root, source.files) for source in gathered.sources]
    is_whole = all(problem.severity != "error" for problem in gathered.problems)
    if is_whole and (program := DISK.fetch_program(sources)):
        game = Game(program, sources, DISK)
    else:
        from rulesdsl.language.check.load import analyse_gathered

        game = game_of(analyse_gathered(gathered))
    return game, gathered.problems + game.program.rules.warnings


def load_sources(sources: Sequence[PackSource]) -> Game:
    """As `load`, from a `Game.sources`. It reads no pack from the disk."""
    return building.game_from(sources, DISK)


def game_of(analysis: Analysis) -> Game:
    """Compiles packs that have been checked, unless the cache has them."""
    return building.game_of(analysis, DISK)


def restore(text: str | bytes, *, file: str = "saved game") -> State:
    """The state that `State.save` saved, under the packs as they were then.

    Raises `RulesError` for a damaged save, naming `file`, and `RuleFault` for that of a fault.
    """
    return deque(replay(text, file=file), maxlen=1)[0]


def replay(
    text: str | bytes, *, file: str = "saved game", game: Game | None = None, trace: bool = False
) -> Iterator[State]:
    """Plays a save again. Yields one and the same state: at the start, and after each step.

    With `game`, it follows those rules and not the saved ones, and raises `RulesError` at the first
    step that no longer fits.
    """
    if not isinstance(game, Game | None):
        raise TypeError(f"`game` is what `rulesdsl.load` gives, not {type(game).__name__}.")
    save = saves.decode(text, file)
    yield from building.replay_save(save, game or load_sources(save.packs), file, trace=trace)
