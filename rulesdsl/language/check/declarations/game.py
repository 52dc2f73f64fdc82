"""Reads the `game` declaration."""

from __future__ import annotations

from rulesdsl.diagnostics.record import Note
from rulesdsl.language.check import patterns
from rulesdsl.language.check.declarations.cells import one_of
from rulesdsl.language.check.environment import (
    GivingUp,
    Mistake,
    World,
    duplicate,
    listing,
    mistake,
    unknown,
)
from rulesdsl.language.model.sizes import MOST_PLAYERS
from rulesdsl.language.syntax import nodes as syn

_PROPERTIES = ("players", "default players", "forced moves")


def _counts(line: syn.Line) -> tuple[int, int]:
    value = patterns.value_of(line)
    match patterns.atoms_of(value):
        case [syn.Number(value=low)]:
            high = low
        case [syn.Number(value=low), syn.Word(text="to"), syn.Number(value=high)]:
            pass
        case _:
            raise mistake("wrong-type", value.span, "Write a number, or a range such as `2 to 5`.")
    if not 1 <= low <= high <= MOST_PLAYERS:
        message = f"A game has from 1 to {MOST_PLAYERS} players, and a range goes upward."
        raise mistake("out-of-range", value.span, message)
    return low, high


def declare_game(line: syn.Line, earlier: syn.Line | None, world: World) -> None:
    if earlier:
        advice = "Packs that are played together have one game between them."
        # Two games share words, and each of those would be reported too.
        world.diagnostics.clear()
        note = Note(earlier.span, "The other one is here.")
        raise GivingUp("duplicate", line.span, "A game is declared twice.", advice, [note])
    rules = world.rules
    rules.span, rules.doc = line.span, line.doc
    rules.title = patterns.plain_text(patterns.head(line)[1], "A game's title")
    rules.max_players = MOST_PLAYERS
    reported = len(world.diagnostics)
    given: dict[str, syn.Line] = {}
    for child in line.children:
        with world.reporting():
            name = " ".join(child.source.split())
            if isinstance(child.clause, syn.Broken):
                reported = -1
                raise Mistake
            if name not in _PROPERTIES:
                message, advice = f"A game has no `{name}`.", f"It has {listing(_PROPERTIES)}."
                raise unknown("unknown-field", child.span, message, name, _PROPERTIES, advice)
            if name in given:
                raise duplicate(f"`{name}` is given", child.span, given[name].span)
            given[name] = child
            if name == "players":
                rules.min_players, rules.max_players = _counts(child)
            elif name == "forced moves":
                rules.skips_forced_moves = one_of(child, ("asked", "skipped")) == "skipped"
    rules.default_players = rules.min_players
    with world.reporting():
        if default := given.get("default players"):
            low, high = _counts(default)
            if not rules.min_players <= low == high <= rules.max_players:
                message = "The default must be one of the game's player counts."
                raise mistake("out-of-range", patterns.value_of(default).span, message)
            rules.default_players = low
        if "players" not in given and reported == len(world.diagnostics):
            raise mistake(
                "missing-field", line.span, "The game must say how many play.", "Add `players: 2`."
            )
