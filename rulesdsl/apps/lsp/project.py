"""The packs that an editor has open, with their unsaved texts, as the checker reads them."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from importlib.resources import files
from pathlib import Path

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.host.packs.find import UnknownPack, find_pack
from rulesdsl.host.packs.reading import gather
from rulesdsl.language.check.checker import STANDARD_FILE, standard_source
from rulesdsl.language.check.load import Analysis, analyse_gathered
from rulesdsl.language.check.statements import reactions
from rulesdsl.language.check.wording import texts
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.packs.layout import is_rules, start_of
from rulesdsl.language.packs.loader import Parse, parse_again
from rulesdsl.language.syntax import nodes as syn
from rulesdsl.language.syntax.lines import physical_lines
from rulesdsl.language.syntax.parser import parse

_MOST_PARTS = 100
_BEFORE_DECLARATION = re.compile(r"(?<=\n\n)(?=(?:#.*\n){0,50}+\w)")


def path_of(file: str) -> Path:
    """The real path of the file that a span names."""
    if file == STANDARD_FILE:
        return Path(str(files("rulesdsl.language.check").joinpath("standard.rules")))
    return Path(os.path.realpath(file))


@dataclass
class Reading:
    """An analysis, with the texts that the editor has for its files."""

    analysis: Analysis
    unsaved: Mapping[Path, str]
    loose: Mapping[str, str]
    """The text of a file that is in no pack, by its name."""

    @property
    def rules(self) -> Rules | None:
        return self.analysis.rules

    @cached_property
    def texts(self) -> dict[str, str]:
        saved = self.analysis.sources | {STANDARD_FILE: standard_source(), **self.loose}
        return {file: self.unsaved.get(path_of(file), text) for file, text in saved.items()}

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        return {}

    def file_of(self, path: Path) -> str:
        """What spans call the file."""
        named = (file for file in self.texts if Path(file).name == path.name)
        return next((file for file in named if path_of(file) == path), str(path))

    def line(self, file: str, number: int) -> str:
        if file not in self._lines:
            self._lines[file] = physical_lines(self.texts.get(file, ""))
        lines = self._lines[file]
        return lines[number - 1] if 0 < number <= len(lines) else ""


class Project:
    def __init__(self) -> None:
        self.unsaved: dict[Path, str] = {}
        self._readings: dict[tuple[Path, bool], Reading] = {}

    def change(self, path: Path, text: str | None) -> None:
        """None says that the file is closed."""
        if text is None:
            self.unsaved.pop(path, None)
        else:
            self.unsaved[path] = text
        self.forget()

    def forget(self) -> None:
        """For when files on disk may have changed."""
        self._readings.clear()

    def whole(self, path: Path) -> Reading:
        """All that `rulesdsl check` would find in the file's pack."""
        key = self._folder(path) or path, True
        if key not in self._readings:
            self._readings[key] = self.read(path, self.unsaved)
        return self._readings[key]

    def focused(self, path: Path) -> Reading:
        """Quicker: of other files, it has only what they declare.

        Its diagnostics hold for this file alone, and lack those that need all the rules.
        """

        def parse_one(text: str, file: str) -> tuple[list[syn.Line], list[Diagnostic]]:
            is_focus = Path(file).name == path.name and path_of(file) == path
            return parse_in_parts(text, file) if is_focus else (_declarations(text, file), [])

        if whole := self._readings.get((self._folder(path) or path, True)):
            return whole
        if (path, False) not in self._readings:
            self._readings[path, False] = self.read(path, self.unsaved, parse_one)
        return self._readings[path, False]

    def read(self, path: Path, unsaved: Mapping[Path, str], parse: Parse = parse_again) -> Reading:
        unsaved = dict(unsaved)
        if folder := self._folder(path):
            return Reading(analyse_gathered(gather([folder], unsaved), parse), unsaved, {})
        file, text = str(path), unsaved.get(path, "")
        problems = []
        if is_rules(path.name) or not path.suffix:
            message = "This file is in no pack, so only its syntax is checked."
            advice = "Save it in a folder with a pack.yaml. `rulesdsl new` makes one."
            lonely = Diagnostic("no-pack", message, start_of(file), advice, "warning")
            problems = [lonely, *parse_again(text, file)[1]]
        return Reading(Analysis([], None, problems), unsaved, {file: text})

    def _folder(self, path: Path) -> Path | None:
        try:
            return find_pack(path, self.unsaved) if path.is_absolute() else None
        except UnknownPack:
            return None


def parse_in_parts(text: str, file: str) -> tuple[list[syn.Line], list[Diagnostic]]:
    """As `parse`, but a declaration that has neither changed nor moved is not parsed again."""
    lines: list[syn.Line] = []
    problems: list[Diagnostic] = []
    above = 0
    for part in _BEFORE_DECLARATION.split(text, maxsplit=_MOST_PARTS):
        parsed, found = _parse_part(part, above, file)
        lines += parsed
        problems += found
        above += part.count("\n")
    return lines, problems


@lru_cache(maxsize=512)
def _parse_part(part: str, above: int, file: str) -> tuple[list[syn.Line], list[Diagnostic]]:
    return parse("\n" * above + part, file)


@lru_cache(maxsize=512)
def _declarations(text: str, file: str) -> list[syn.Line]:
    lines = _without_rules(parse_again(text, file)[0])
    # A broken line is one that the checker passes over in silence. Having met one, it also leaves
    # out the checks that would need every rule.
    return [*lines, _passed_over(lines[0])] if lines else []


def _without_rules(lines: list[syn.Line]) -> list[syn.Line]:
    kept = []
    for line in lines:
        word = line.source.partition(" ")[0]
        if reactions.is_reaction(line) or line.source.startswith(('scenario "', 'invariant "')):
            continue
        if line.source == "text" and texts.is_quoted(line):
            continue
        if word == "verb" and line.source != word:
            kept.append(replace(line, children=[_passed_over(line)]))
        else:
            children = _without_rules(line.children)
            kept.append(replace(line, children=children or line.children))
    return kept


def _passed_over(line: syn.Line) -> syn.Line:
    return syn.Line(line.span, syn.Broken(line.span, []), "")
