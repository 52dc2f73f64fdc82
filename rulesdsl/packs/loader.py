"""Loads packs with all that they require, and parses them in a fixed order."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from rulesdsl.diagnostics.record import Diagnostic, Note
from rulesdsl.diagnostics.suggest import closest
from rulesdsl.packs import layout, limits, versions
from rulesdsl.packs.find import UnknownPack, bundled_packs, find_pack, packs_beside, shown
from rulesdsl.packs.manifest import Requirement
from rulesdsl.packs.pack import Pack
from rulesdsl.packs.sheets import read_sheets
from rulesdsl.packs.source import Source, from_folder, from_texts, manifest_in
from rulesdsl.syntax.nodes import Line
from rulesdsl.syntax.parser import parse

__all__ = ["UnknownPack", "leaves_gaps", "load_packs", "packs_from_sources"]

_Finder = Callable[[str, Source], Source | None]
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
    unsaved = {Path(os.path.realpath(path)): text for path, text in (overlay or {}).items()}

    def read(folder: Path) -> Source:
        return from_folder(folder, shown(folder), unsaved)

    def find(name: str, wanted_by: Source) -> Source | None:
        if folder := bundled_packs().get(name):
            return read(folder)
        assert wanted_by.folder is not None
        siblings = packs_beside(wanted_by.folder.parent)
        for folder in sorted(siblings, key=lambda sibling: sibling.name != name):
            if manifest_in(folder, unsaved).name == name:
                return read(folder)
        return None

    folders = [find_pack(given, unsaved) for given in names_or_paths]
    distinct = {folder.resolve(): folder for folder in reversed(folders)}
    return _assemble([read(folder) for folder in distinct.values()], find)


def packs_from_sources(
    sources: Sequence[tuple[str, Mapping[str, str]]],
) -> tuple[list[Pack], list[Diagnostic]]:
    """As `load_packs`, from pairs of `Pack.root` and `Pack.files`. The disk is not touched."""
    return _assemble([from_texts(*source) for source in sources[: limits.MAX_PACKS + 1]], None)


def leaves_gaps(diagnostics: Sequence[Diagnostic]) -> bool:
    """Whether whole files or packs are missing, so that checking the rest would only mislead."""
    return any(problem.code in _GAPS for problem in diagnostics)


def _assemble(given: list[Source], find: _Finder | None) -> tuple[list[Pack], list[Diagnostic]]:
    resolver = _Resolver(find)
    for source in sorted(given, key=lambda source: (source.name, source.root)):
        resolver.add(source)
    for source in list(resolver.by_name.values()):
        resolver.visit(source, ())
    ordered = resolver.in_order()
    problems = [problem for source in ordered for problem in source.problems] + resolver.problems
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
            tuple(other.name for other in ordered if other.name in resolver.needs[source.name]),
            dict(sorted(source.files.items())),
            [line for _, in_file in sorted(lines[source.name].items()) for line in in_file],
        )
        for source in ordered
    ]
    return packs, problems


class _Resolver:
    """Follows `requires`. `needs` has all that each visited pack requires, at any remove."""

    def __init__(self, find: _Finder | None) -> None:
        self.find = find
        self.by_name: dict[str, Source] = {}
        self.needs: dict[str, set[str]] = {}
        self.problems: list[Diagnostic] = []

    def add(self, source: Source) -> bool:
        span = source.manifest.span
        if first := self.by_name.get(source.name):
            message = f"Two packs are called `{source.name}`."
            note = Note(first.manifest.span, "This is the other.")
            advice = "Rename one, or leave one out."
            self.problems.append(Diagnostic("duplicate-pack", message, span, advice, notes=(note,)))
        elif len(self.by_name) == limits.MAX_PACKS:
            message = f"At most {limits.MAX_PACKS} packs can be loaded together."
            self.problems.append(Diagnostic("too-big", message, span))
        else:
            self.by_name[source.name] = source
        return self.by_name.get(source.name) is source

    def visit(self, source: Source, chain: tuple[str, ...]) -> None:
        if source.name in self.needs:
            return
        needs = self.needs[source.name] = set()
        chain = (*chain, source.name)
        for wanted in source.manifest.requires[: limits.MAX_PACKS + 1]:
            if wanted.name in chain:
                circle = " requires ".join((*chain[chain.index(wanted.name) :], wanted.name))
                message = f"Packs cannot require each other: {circle}."
                advice = "Move what they share into a pack of its own."
                self.problems.append(Diagnostic("circular-requires", message, wanted.span, advice))
            elif other := self.required(wanted, source):
                self.visit(other, chain)
                needs |= {other.name, *self.needs[other.name]}

    def required(self, wanted: Requirement, source: Source) -> Source | None:
        other = self.by_name.get(wanted.name)
        if other is None:
            other = self.find(wanted.name, source) if self.find else None
            if other is None:
                self.missing(wanted, source)
            if other is None or not self.add(other):
                return None
        if not versions.satisfies(other.manifest.version, wanted.range):
            message = (
                f"This pack needs `{wanted.name}` {wanted.range}, "
                f"but version {other.manifest.version} is here."
            )
            advice = "Get a version that fits, or change the range if this one works too."
            note = Note(other.manifest.span, "This is the pack that was found.")
            self.problems.append(
                Diagnostic("wrong-version", message, wanted.span, advice, notes=(note,))
            )
        return other

    def missing(self, wanted: Requirement, source: Source) -> None:
        known = [name for name in self.by_name if name != source.name]
        if source.folder:
            known += [*bundled_packs(), *(f.name for f in packs_beside(source.folder.parent))]
        meant = closest(wanted.name, known)
        advice = "Put its folder beside this pack's, or name it with `--with`."
        advice = f"Did you mean `{meant}`?" if meant else advice
        message = f"The required pack `{wanted.name}` cannot be found."
        self.problems.append(Diagnostic("missing-pack", message, wanted.span, advice, fix=meant))

    def in_order(self) -> list[Source]:
        ordered: dict[str, Source] = {}
        while len(ordered) < len(self.needs):
            ready = (n for n in self.needs if n not in ordered and self.needs[n] <= ordered.keys())
            name = min(ready)
            ordered[name] = self.by_name[name]
        return list(ordered.values())
