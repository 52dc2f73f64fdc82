"""A number in the packs' text: the setup that it counts in, and the game with another value."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rulesdsl.diagnostics.record import Span
from rulesdsl.host.files import write_atomically
from rulesdsl.host.loading import load_sources
from rulesdsl.language.model.symbols import Definition
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.game import Game


@dataclass(frozen=True)
class Number:
    """A whole number as it is written in `line`. `picks` has a table's keys, for its cell."""

    span: Span
    line: str
    picks: Mapping[str, str] = field(default_factory=dict)

    @property
    def value(self) -> int:
        return int(self.line[self.span.column - 1 : self.span.end - 1])

    def line_with(self, value: int) -> str:
        """A table's next bar stays in its column, if there is room."""
        before, after = self.line[: self.span.column - 1], self.line[self.span.end - 1 :]
        if before.lstrip().startswith("|") and after.lstrip().startswith("|"):
            width = len(self.line) - len(before) - len(after.lstrip())
            return before + f"{value} ".ljust(width) + after.lstrip()
        return f"{before}{value}{after}"

    def game_with(self, game: Game, value: int) -> Game:
        """Raises `RulesError` if the rules do not allow the value."""
        if value == self.value:
            return game
        lines = game.files[self.span.file].split("\n")
        lines[self.span.line - 1] = self.line_with(value)
        sources = []
        for pack in game.sources:
            path = self.span.file.removeprefix(f"{pack.root}/")
            is_here = f"{pack.root}/{path}" == self.span.file and path in pack.files
            edited = {path: "\n".join(lines)} if is_here else {}
            sources.append(replace(pack, files=pack.files | edited))
        return load_sources(sources)

    def write(self, value: int) -> bool:
        """Edits the file, if it still has this line byte for byte, and says whether it did."""
        path, old = Path(self.span.file), self.line.encode()
        lines = path.read_bytes().split(b"\n")
        at = self.span.line - 1
        if at >= len(lines) or lines[at].removesuffix(b"\r") != old:
            return False
        lines[at] = self.line_with(value).encode() + lines[at][len(old) :]
        write_atomically(path, b"\n".join(lines))
        return True


def owner_at(game: Game, span: Span) -> Definition | None:
    """The outermost thing that a place is written inside."""
    lines = game.files.get(span.file, "").split("\n")[: span.line]
    tops = [n for n, line in enumerate(lines, 1) if line[:1].strip() and line[0] != "#"]
    place = span.file, max(tops, default=0)
    return next((d for d in game.program.rules.definitions if d.span[:2] == place), None)


def setup_for(game: Game, number: Number) -> tuple[int | None, dict[str, Any]]:
    """The players and settings under which a number counts, as far as its place tells."""
    owner = owner_at(game, number.span)
    settings: dict[str, Any] = {}
    for variable in game.program.rules.settings:
        item, typed = variable.type.item or variable.type, number.picks.get(variable.name)
        if owner and item.kind and owner.kind.is_a(item.kind) and len(owner.things) == 1:
            typed = typed or game.names.thing_ids[owner.things[0]]
        with contextlib.suppress(SettingsError):
            settings |= game.settle({variable.name: typed} if typed else {})
    players = re.match(r"[0-9]{1,9}", number.picks.get("players", ""))
    return int(players[0]) if players else None, settings
