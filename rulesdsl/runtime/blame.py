"""Finds the lines that led to a rule fault: the author's own, and each one of a loop."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rulesdsl.compiler.lower.program import Program, Site
from rulesdsl.diagnostics.record import Note, Span
from rulesdsl.language.model import tree
from rulesdsl.language.model.footprints import Footprints
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Routine
from rulesdsl.language.model.walk import walk
from rulesdsl.runtime.causes import Frame
from rulesdsl.runtime.log import Entry

MOST_NOTES = 20


class Blame(NamedTuple):
    """The line to name first, with its rule, and the others."""

    span: Span
    rule: str
    notes: tuple[Note, ...] = ()


def blame(
    site: Site,
    frames: Sequence[Frame],
    log: Sequence[Entry],
    program: Program,
    sources: Mapping[str, str],
) -> Blame:
    """`frames` and `log` are those of a traced move."""
    calls = [(program.sites[number], this) for number, (this, *_) in reversed(frames)]
    routine = next((r for r in program.rules.routines if r.name == site.rule), None)
    if site.role == "loop":
        lines = [*(call.span for call, _ in calls), *_watchers_started(log, program.rules)]
        loop = [span for span, times in Counter(lines).items() if times > 2]
        loop += _calls_in_circle(routine, program.rules) if routine else ()
        others = sorted({span[:2]: span for span in loop if span[:2] != site.span[:2]}.values())
        notes = (Note(span, "This line is part of the loop.") for span in others[:MOST_NOTES])
        return Blame(site.span, site.rule, tuple(notes))
    calls = [(call, this) for call, this in calls if call.span[:2] != site.span[:2]]
    for call, this in calls if routine else ():
        if this or _pack_of(call.span, sources) != _pack_of(site.span, sources):
            return Blame(
                call.span, call.rule, (Note(site.span, f"It went wrong here, in {site.rule}."),)
            )
        if call.role == "reaction":
            break
    notes = (Note(call.span, "This line led to it.") for call, _ in calls[:1] if routine)
    return Blame(site.span, site.rule, tuple(notes))


def _pack_of(span: Span, sources: Mapping[str, str]) -> str:
    folder = span.file
    while folder and f"{folder}/pack.yaml" not in sources:
        folder = folder.rpartition("/")[0]
    return folder


def _watchers_started(log: Sequence[Entry], rules: Rules) -> Iterator[Span]:
    watchers = {watcher.rule.span for watcher in rules.watchers}
    return (entry.site.span for entry in log if entry.site.span in watchers)


def _calls_in_circle(query: Routine, rules: Rules) -> Iterator[Span]:
    """Queries leave no frames, but the text shows which of them come back to this one."""
    footprints = Footprints(rules)
    reached = footprints.does([query.body, query.reactions]) if query.sort == "query" else 0
    for other in (other for other in rules.routines if reached & footprints.bit(other)):
        for node in walk([other.body, other.reactions]):
            if isinstance(node, tree.Call) and footprints.does(node) & footprints.bit(query):
                yield node.span
