"""Parses the rule files and sheets of packs that have been gathered."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.language.packs import layout
from rulesdsl.language.packs.gather import Gathered
from rulesdsl.language.packs.pack import Pack
from rulesdsl.language.packs.sheets.reading import read_sheets
from rulesdsl.language.syntax.nodes import Line
from rulesdsl.language.syntax.parser import parse

Parse = Callable[[str, str], tuple[list[Line], list[Diagnostic]]]
"""Takes a text and its file's name."""

parse_again: Parse = lru_cache(maxsize=512)(parse)
"""For tools that check the same files many times."""

_GAPS = frozenset(
    {"bad-manifest", "bad-yaml", "bad-sheet", "unreadable-file", "outside-pack", "too-big"}
    | {"missing-pack", "wrong-version", "circular-requires", "duplicate-pack", "too-many-errors"}
)


def leaves_gaps(diagnostics: Sequence[Diagnostic]) -> bool:
    """Whether whole files or packs are missing, so that checking the rest would only mislead."""
    return any(problem.code in _GAPS for problem in diagnostics)


def parse_packs(gathered: Gathered, parse: Parse = parse) -> tuple[list[Pack], list[Diagnostic]]:
    ordered, problems = gathered.sources, list(gathered.problems)
    lines: dict[str, dict[str, list[Line]]] = {}
    for source in ordered:
        lines[source.name] = by_path = {}
        for path in sorted(filter(layout.is_rules, source.files)):
            by_path[path], errors = parse(source.files[path], source.file(path))
            problems += errors
    grids, in_sheets = read_sheets(ordered, lines)
    problems += in_sheets
    packs = [
        Pack(
            source.name,
            source.manifest.version,
            source.manifest.description,
            source.root,
            tuple(other.name for other in ordered if other.name in gathered.needs[source.name]),
            dict(sorted(source.files.items())),
            [
                line
                for _, in_file in sorted(lines[source.name].items(), key=_by_path)
                for line in in_file
            ],
            source.manifest.language,
            grids[source.name],
            {sheet.replaces: sheet.path for sheet in source.manifest.sheets if sheet.replaces},
        )
        for source in ordered
    ]
    return packs, problems


def _by_path(file: tuple[str, list[Line]]) -> str:
    return layout.composed(file[0])
