"""Changes numbers, and leaves lines out, without compiling again.

The packs are compiled once more, with a *dial* for each: a setting that stands in for the number,
or that switches the line off. Where the language needs a constant, as in `copies:`, there can be no
dial, and each value is compiled.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from rulesdsl.diagnostics.record import Span
from rulesdsl.runtime.building import game_of
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.saves import PackSource
from rulesdsl.runtime.simulation.batches import Plan
from rulesdsl.tools.balance.edits import Edit, analysed, game_with, sources_with
from rulesdsl.tools.balance.numbers import Lever, Line, Number, edits_of

ATTEMPTS = 4
_HOLE = re.compile(r"\{[^{}\n]*\}")
_QUOTED_NUMBER = re.compile(r"\bnumber +[0-9]+")


class Dials:
    """`game` plays as the original does until a dial is turned."""

    def __init__(self, original: Game, levers: Iterable[Lever]) -> None:
        self.game = self._original = original
        self._names: dict[Lever, str] = {}
        stem = "dial"
        while any(stem in text for text in original.files.values()):
            stem += "x"
        wanted: list[Lever] = [lever for lever in levers if isinstance(lever, Number | Line)]
        for _ in range(ATTEMPTS):
            if not wanted:
                return
            names: dict[Lever, str] = {lever: f"{stem}_{n}" for n, lever in enumerate(wanted)}
            analysis = analysed(_with_dials(original, names, f"{stem}.rules"))
            if analysis.ok:
                self.game, self._names = game_of(analysis, original.host), names
                return
            errors = [p.span for p in analysis.diagnostics if p.severity == "error"]
            kept = _without(names, errors, analysis.sources)
            wanted = kept if len(kept) < len(wanted) else []

    def __contains__(self, lever: Lever) -> bool:
        return lever in self._names

    def turned(self, plan: Plan, values: Mapping[Lever, int]) -> tuple[Game, Plan]:
        """What to play for these values. Raises `RulesError` if one with no dial is not allowed."""
        if all(lever in self._names for lever in values):
            trial = {self._names[lever]: value for lever, value in values.items()}
            return self.game, replace(plan, trial=trial)
        return game_with(self._original, edits_of(values)), plan


def _with_dials(game: Game, names: Mapping[Lever, str], file: str) -> list[PackSource]:
    """Every line keeps its number. Each pack declares its own dials, in a new file."""
    edits: dict[tuple[str, int], Edit] = {}
    for lever in sorted(names, key=lambda lever: (isinstance(lever, Line), -lever.span.column)):
        place, column = lever.span[:2], lever.span.column
        line = edits[place].after[0] if place in edits else lever.line
        if isinstance(lever, Number):
            for span in reversed((lever.span, *lever.twins)):
                line = line[: span.column - 1] + names[lever] + line[span.end - 1 :]
        else:
            line = f"{line[: column - 1]}if {names[lever]} > 0: {line[column - 1 :]}"
        edits[place] = Edit(*place, lever.line, (line,))
    sources = []
    for pack in sources_with(game, edits.values()):
        own = {f"{pack.root}/{path}" for path in pack.files}
        declared = "".join(
            f"setting {name}: number = {lever.value}\n"
            for lever, name in names.items()
            if lever.span.file in own
        )
        if declared:
            files = {path: _quoting_no_numbers(text) for path, text in pack.files.items()}
            pack = replace(pack, files=files | {file: declared})
        sources.append(pack)
    return sources


def _quoting_no_numbers(text: str) -> str:
    """A printed text's `{number 2}` finds no number where a dial stands, and no bot reads it."""

    def plain(hole: re.Match[str]) -> str:
        return _QUOTED_NUMBER.sub(lambda found: "1".ljust(len(found[0])), hole[0])

    return _HOLE.sub(plain, text)


def _without(
    names: Mapping[Lever, str], errors: list[Span], texts: Mapping[str, str]
) -> list[Lever]:
    """The levers but those whose dial an error marks; or, if it marks none, those of its line."""
    refused: set[Lever] = set()
    for error in errors:
        beside = [lever for lever in names if lever.span[:2] == error[:2]]
        line = texts[error.file].split("\n")[error.line - 1] if beside else ""
        marked = re.findall(r"\w+", line[error.column - 1 : error.end - 1])
        refused.update([lever for lever in beside if names[lever] in marked] or beside)
    return [lever for lever in names if lever not in refused]
