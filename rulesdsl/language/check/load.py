"""The one way from packs to checked rules, for every command, the editor and saved games."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rulesdsl.diagnostics.record import Diagnostic, RulesError
from rulesdsl.language.check.advice.in_sheets import by_cell
from rulesdsl.language.check.checker import check
from rulesdsl.language.check.looks.reader import read_looks
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.packs.gather import Gathered, gather_texts
from rulesdsl.language.packs.loader import Parse, leaves_gaps, parse_packs
from rulesdsl.language.packs.pack import Pack
from rulesdsl.language.syntax.limits import MAX_ERRORS
from rulesdsl.language.syntax.parser import parse


@dataclass(frozen=True)
class Analysis:
    """`rules` is None if a whole file or pack is missing; with other errors it is incomplete."""

    packs: list[Pack]
    rules: Rules | None
    diagnostics: list[Diagnostic]

    @property
    def sources(self) -> dict[str, str]:
        """The text of each file, by the name that spans give it."""
        return _sources(self.packs)

    @property
    def ok(self) -> bool:
        return all(problem.severity != "error" for problem in self.diagnostics)

    def checked(self) -> Rules:
        """The rules, fit to run. Raises `RulesError` if there are errors."""
        if self.rules is None or not self.ok:
            raise RulesError(self.diagnostics, self.sources)
        return self.rules


def analyse_sources(sources: Sequence[tuple[str, Mapping[str, str]]]) -> Analysis:
    """Checks packs, given as pairs of `Pack.root` and `Pack.files`. Nothing is raised."""
    return analyse_gathered(gather_texts(sources))


def analyse_gathered(gathered: Gathered, parse: Parse = parse) -> Analysis:
    """For a caller that has read the packs already, to look them up in a cache."""
    packs, problems = parse_packs(gathered, parse)
    rules = None
    if not leaves_gaps(problems):
        rules, found = check(packs)
        problems = problems + found
    sources = _sources(packs)
    if rules and all(problem.severity != "error" for problem in problems):
        problems = problems + read_looks(rules, sources)[1]
    order = {file: index for index, file in enumerate(sources)}
    problems = sorted(dict.fromkeys(problems), key=lambda p: (order.get(p.file, -1), p.span))
    if rules:
        of_files = set(gathered.problems)
        rules.warnings = by_cell([p for p in problems if p not in of_files][:MAX_ERRORS], packs)
    problems[:MAX_ERRORS] = by_cell(problems[:MAX_ERRORS], packs)
    return Analysis(packs, rules, problems)


def _sources(packs: list[Pack]) -> dict[str, str]:
    return {f"{pack.root}/{path}": text for pack in packs for path, text in pack.files.items()}
