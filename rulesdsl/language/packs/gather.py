"""Puts packs in order, with all that they require. No rule file is parsed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from rulesdsl.diagnostics.record import Diagnostic, Note
from rulesdsl.diagnostics.suggest import closest, offer
from rulesdsl.language.packs import limits, versions
from rulesdsl.language.packs.manifest import Requirement
from rulesdsl.language.packs.source import Source, from_texts


class Shelf(Protocol):
    """Where a required pack is looked for, when it is not among those given."""

    def find(self, name: str, wanted_by: Source) -> Source | None: ...

    def names(self, wanted_by: Source) -> list[str]: ...


@dataclass(frozen=True)
class Gathered:
    """`sources` are in load order. `needs` has all that each requires, at any remove, by name."""

    sources: list[Source]
    needs: dict[str, set[str]]
    problems: list[Diagnostic]


def gather_texts(sources: Sequence[tuple[str, Mapping[str, str]]]) -> Gathered:
    return resolve([from_texts(*source) for source in sources[: limits.MAX_PACKS + 1]])


def resolve(given: list[Source], shelf: Shelf | None = None) -> Gathered:
    resolver = _Resolver(shelf)
    for source in sorted(given, key=lambda source: (source.name, source.root)):
        resolver.add(source)
    for source in list(resolver.by_name.values()):
        resolver.visit(source, ())
    ordered = resolver.in_order()
    problems = [problem for source in ordered for problem in source.problems] + resolver.problems
    return Gathered(ordered, resolver.needs, problems)


class _Resolver:
    """Follows `requires`."""

    def __init__(self, shelf: Shelf | None) -> None:
        self.shelf = shelf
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
            other = self.shelf.find(wanted.name, source) if self.shelf else None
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
        if self.shelf:
            known += self.shelf.names(source)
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
