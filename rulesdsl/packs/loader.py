"""Loads packs: gathers them, then parses their rule files and sheets."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.packs import layout
from rulesdsl.packs.find import UnknownPack
from rulesdsl.packs.gather import Gathered, gather, gather_texts
from rulesdsl.packs.pack import Pack
from rulesdsl.packs.sheets import read_sheets
from rulesdsl.syntax.nodes import Line
from rulesdsl.syntax.parser import parse

__all__ = ["UnknownPack", "leaves_gaps", "load_packs", "packs_from_sources", "parse_packs"]

Parse = Callable[[str, str], tuple[list[Line], list[Diagnostic]]]
"""Takes a text and its file's name."""

parse_again: Parse = lru_cache(maxsize=512)(parse)
"""For tools that check the same files many times."""

_GAPS = frozenset(
    {"bad-manifest", "bad-yaml", "bad-sheet", "unreadable-file", "outside-pack", "too-big"}
    | {"missing-pack", "wrong-version", "circular-requires", "duplicate-pack", "too-many-errors"}
)


def load_packs(
    names_or_paths: Sequence[str | Path], overlay: Mapping[Path, str] | None = None
) -> tuple[list[Pack], list[Diagnostic]]:
    """The packs and those they require, required ones first and otherwise by name.

    `overlay` is an editor's unsaved text. Raises `UnknownPack` if a name or path leads to none.
    """
    return parse_packs(gather(names_or_paths, overlay))


def packs_from_sources(
    sources: Sequence[tuple[str, Mapping[str, str]]],
) -> tuple[list[Pack], list[Diagnostic]]:
    """As `load_packs`, from pairs of `Pack.root` and `Pack.files`. The disk is not touched."""
    return parse_packs(gather_texts(sources))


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
    problems += read_sheets(ordered, lines)
    packs = [
        Pack(
            source.name,
            source.manifest.version,
            source.manifest.description,
            source.root,
            tuple(other.name for other in ordered if other.name in gathered.needs[source.name]),
            dict(sorted(source.files.items())),
            [line for _, in_file in sorted(lines[source.name].items()) for line in in_file],
        )
        for source in ordered
    ]
    return packs, problems
