"""The declarations of a file, from its syntax alone, so that a half-written file has them too."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from lsprotocol.types import SymbolKind

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.statements import reactions
from rulesdsl.language.syntax import nodes as syn

_SORTS = {
    "game": SymbolKind.Package,
    "kind": SymbolKind.Class,
    "verb": SymbolKind.Function,
    "query": SymbolKind.Function,
    "event": SymbolKind.Event,
    "var": SymbolKind.Variable,
    "setting": SymbolKind.Constant,
    "zone": SymbolKind.Array,
    "invariant": SymbolKind.Boolean,
    "scenario": SymbolKind.Method,
}


@dataclass(frozen=True)
class Entry:
    name: str
    sort: SymbolKind
    span: Span
    last_line: int
    children: list[Entry]


def outline(lines: list[syn.Line], *, inside: str = "") -> Iterator[Entry]:
    """`inside` is `kind` or `thing` for the lines under one."""
    for line in lines:
        words = line.source.split()
        children: list[Entry] = []
        if reactions.is_reaction(line):
            sort = SymbolKind.Event
        elif not words or not isinstance(line.clause, syn.Plain | syn.Broken):
            continue
        elif words[0] in _SORTS and words[0] != "kind" and words[1:]:
            sort = _SORTS[words[0]]
        elif inside == "kind":
            sort = SymbolKind.Field
        elif not inside or (line.colon and _defines(line)):
            is_kind = "kind" in words[:2]
            sort = SymbolKind.Class if is_kind else SymbolKind.Object
            children = list(outline(line.children, inside="kind" if is_kind else "thing"))
        else:
            continue
        yield Entry(" ".join(words), sort, line.span, _last_line(line), children)


def _defines(line: syn.Line) -> bool:
    words = line.source.split()
    is_statement = words[0] in ("repeat", "until", "at", "option", "copy") or line.tails
    return bool(words[1:]) and not is_statement


def _last_line(line: syn.Line) -> int:
    if line.children:
        return _last_line(line.children[-1])
    return line.span.line + line.source.count("\n")
