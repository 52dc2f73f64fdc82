"""A change to one line of a pack, and the packs with such changes made."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from rulesdsl.language.check.load import Analysis, analyse_sources
from rulesdsl.runtime.building import game_from
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.saves import PackSource


@dataclass(frozen=True)
class Edit:
    """The lines `after` take the place of the line `before`."""

    file: str
    line: int
    before: str
    after: tuple[str, ...]

    def fits(self, text: str) -> bool:
        return text.split("\n")[self.line - 1 : self.line] == [self.before]

    def made_in(self, text: str) -> str:
        lines = text.split("\n")
        lines[self.line - 1 : self.line] = self.after
        return "\n".join(lines)

    def diff(self, text: str) -> str:
        """In the unified format, with a line of context on each side."""
        lines = text.removesuffix("\n").split("\n")
        above, below = lines[: self.line - 1][-1:], lines[self.line : self.line + 1]
        start, kept = self.line - len(above), len(above) + len(below)
        parts = [
            f"--- {self.file}",
            f"+++ {self.file}",
            f"@@ -{start},{kept + 1} +{start},{kept + len(self.after)} @@",
            *(f" {line}" for line in above),
            f"-{self.before}",
            *(f"+{line}" for line in self.after),
            *(f" {line}" for line in below),
        ]
        return "\n".join(parts) + "\n"

    def json(self) -> dict[str, Any]:
        after = "\n".join(self.after)
        return {"file": self.file, "line": self.line, "before": self.before, "after": after}


def sources_with(game: Game, edits: Iterable[Edit]) -> list[PackSource]:
    """At most one edit for a line."""
    texts = dict(game.files)
    for edit in sorted(edits, key=lambda edit: -edit.line):
        texts[edit.file] = edit.made_in(texts[edit.file])
    return [
        replace(pack, files={path: texts[f"{pack.root}/{path}"] for path in pack.files})
        for pack in game.sources
    ]


def analysed(sources: Iterable[PackSource]) -> Analysis:
    return analyse_sources([(pack.root, pack.files) for pack in sources])


def game_with(game: Game, edits: Iterable[Edit]) -> Game:
    """Raises `RulesError` if the rules do not allow the edits."""
    sources = sources_with(game, edits)
    return game if sources == game.sources else game_from(sources, game.host)
