"""What can be changed in the packs' text: a number, a line, or a thing that is left out."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model.symbols import Definition
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.game import Game
from rulesdsl.tools.balance.edits import Edit


@dataclass(frozen=True)
class Number:
    """A whole number as it is written in `line`. `picks` has a table's keys, for its cell.

    `twins` are the same number further on in the line, which change with it.
    """

    span: Span
    line: str
    picks: Mapping[str, str] = field(default_factory=dict, compare=False)
    twins: tuple[Span, ...] = field(default=(), compare=False)

    @property
    def value(self) -> int:
        return int(self.line[self.span.column - 1 : self.span.end - 1])

    @property
    def nearby(self) -> tuple[int, int]:
        """The values that are worth a try, if nobody says."""
        value = self.value
        low, high = sorted((value // 3, 3 * value))
        return (max(low, 1), high + 1) if value > 0 else (low, high + 3 * (value == 0))

    def line_with(self, value: int) -> str:
        """A table's next bar stays in its column, if there is room."""
        line = self.line
        for twin in reversed(self.twins):
            line = f"{line[: twin.column - 1]}{value}{line[twin.end - 1 :]}"
        before, after = line[: self.span.column - 1], line[self.span.end - 1 :]
        if before.lstrip().startswith("|") and after.lstrip().startswith("|"):
            width = len(line) - len(before) - len(after.lstrip())
            return before + f"{value} ".ljust(width) + after.lstrip()
        return f"{before}{value}{after}"


@dataclass(frozen=True)
class Line:
    """A statement that has a line to itself. The value 0 leaves it out."""

    span: Span
    line: str
    value: int = 1


@dataclass(frozen=True)
class Presence:
    """A thing, which the value 0 leaves out by making `line` into `without`."""

    span: Span
    line: str
    without: tuple[str, ...]
    value: int = 1


Lever = Number | Line | Presence


def edits_of(values: Mapping[Lever, int]) -> list[Edit]:
    """Several numbers may share a line."""
    edits: dict[tuple[str, int], Edit] = {}
    for lever, value in sorted(values.items(), key=lambda item: -item[0].span.column):
        place = lever.span[:2]
        if value == lever.value:
            continue
        after = lever.without if isinstance(lever, Presence) else ()
        if isinstance(lever, Number):
            line = edits[place].after[0] if place in edits else lever.line
            after = (replace(lever, line=line).line_with(value),)
        edits[place] = Edit(*place, lever.line, after)
    return list(edits.values())


def owner_at(game: Game, span: Span) -> Definition | None:
    """The outermost thing that a place is written inside."""
    lines = game.files.get(span.file, "").split("\n")[: span.line]
    tops = [n for n, line in enumerate(lines, 1) if line[:1].strip() and line[0] != "#"]
    place = span.file, max(tops, default=0)
    return next((d for d in game.program.rules.definitions if d.span[:2] == place), None)


def setting_for(game: Game, thing: Definition) -> str | None:
    """The setting that puts a thing in the game. Of several, one that always has a value."""
    fitting = [
        variable
        for variable in game.program.rules.settings
        if (kind := (variable.type.item or variable.type).kind) and thing.kind.is_a(kind)
    ]
    best = min(fitting, key=lambda variable: variable.start is None, default=None)
    return best.name if best and len(thing.things) == 1 else None


def setup_for(game: Game, number: Number) -> tuple[int | None, dict[str, Any]]:
    """The players and settings under which a number counts, as far as its place tells."""
    owner = owner_at(game, number.span)
    settings: dict[str, Any] = {}
    for name, label in number.picks.items():
        with contextlib.suppress(SettingsError):
            settings |= game.settle({name: label})
    if owner and (chooser := setting_for(game, owner)) and chooser not in settings:
        settings |= game.settle({chooser: game.names.thing_ids[owner.things[0]]})
    counts = [int(text) for text in re.findall(r"[0-9]{1,9}", number.picks.get("players", ""))]
    if not counts:
        return None, settings
    return min(max(game.default_players, counts[0]), counts[-1]), settings
