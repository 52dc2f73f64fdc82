"""Packs of shared words: those that neither declare a game nor require one."""

from __future__ import annotations

from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.language.check.environment import World
from rulesdsl.language.model.sizes import MOST_PLAYERS
from rulesdsl.language.packs.pack import Pack

_OF_NO_USE = ("unused", "empty-deck", "never-placed", "never-payable", "never-offered")


def no_game(packs: list[Pack]) -> Diagnostic:
    span = Span(f"{packs[0].root}/pack.yaml", 1, 1, 1)
    advice = 'Declare `game "Title":`, or name the game under `requires:` in pack.yaml.'
    return Diagnostic("no-game", "No pack here declares a game.", span, advice)


def needs_a_game(world: World) -> bool:
    """Whether packs with no game look like a game, or an add-on, that has left it out."""
    lines = [line for pack in world.packs.values() for line in pack.lines]
    lacks = any(
        problem.code in ("unknown-word", "unknown-kind") and not problem.fix
        for problem in world.diagnostics
    )
    return lacks or not lines or any(line.source == "on play" for line in lines)


def stand_in(world: World) -> None:
    """Their scenarios run without a game, for any number of players."""
    world.rules.max_players, world.rules.default_players = MOST_PLAYERS, 2


def is_shared(pack: str, world: World) -> bool:
    return not (world.rules.has_game and world.knows(pack, world.pack_at(world.rules.span)))


def applies(problem: Diagnostic, world: World) -> bool:
    """A game need not use all the words that it is offered, nor an add-on all that it leaves."""
    pack = world.pack_at(problem.span)
    return not (problem.code in _OF_NO_USE and (is_shared(pack, world) or world.is_outdated(pack)))
