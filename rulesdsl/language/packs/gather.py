"""Reads packs with all that they require, and puts them in order. No rule file is parsed."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rulesdsl.diagnostics.record import Diagnostic, Note
from rulesdsl.diagnostics.suggest import closest, offer
from rulesdsl.language.packs import limits, versions
from rulesdsl.language.packs.find import bundled_packs, find_pack, packs_beside, shown
from rulesdsl.language.packs.manifest import Requirement
from rulesdsl.language.packs.source import Source, from_folder, from_texts, manifest_in

_Finder = Callable[[str, Source], Source | None]


@dataclass(frozen=True)
class Gathered:
    """`sources` are in load order. `needs` has all that each requires, at any remove, by name."""

    sources: list[Source]
    needs: dict[str, set[str]]
    problems: list[Diagnostic]


def gather(
    names_or_paths: Sequence[str | Path], overlay: Mapping[Path, str] | None = None
) -> Gathered:
    """Raises `UnknownPack` if a name or path leads to no pack."""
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
    return _resolve([read(folder) for folder in distinct.values()], find)


def gather_texts(sources: Sequence[tuple[str, Mapping[str, str]]]) -> Gathered:
    return _resolve([from_texts(*source) for source in sources[: limits.MAX_PACKS + 1]], None)


def _resolve(given: list[Source], find: _Finder | None) -> Gathered:
    resolver = _Resolver(find)
    for source in sorted(given, key=lambda source: (source.name, source.root)):
        resolver.add(source)
    for source in list(resolver.by_name.values()):
        resolver.visit(source, ())
    ordered = resolver.in_order()
    problems = [problem for source in ordered for problem in source.problems] + resolver.problems
    return Gathered(ordered, resolver.needs, problems)


class _Resolver:
    """Follows `requires`."""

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
        advice = offer(meant) or "Put its folder beside this pack's, or name it with `--with`."
        message = f"The required pack `{wanted.name}` cannot be found."
        self.problems.append(Diagnostic("missing-pack", message, wanted.span, advice, fix=meant))

    def in_order(self) -> list[Source]:
        ordered: dict[str, Source] = {}
        while len(ordered) < len(self.needs):
            ready = (n for n in self.needs if n not in ordered and self.needs[n] <= ordered.keys())
            name = min(ready)
            ordered[name] = self.by_name[name]
        return list(ordered.values())
