"""What a sheet must know of the rule files before they are checked: fields, and names of things.

A spreadsheet has no quotes, so only a field's type tells whether `Old Mill` is text or a thing.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rulesdsl.language.packs.cells import folded
from rulesdsl.language.syntax import nodes as n
from rulesdsl.language.syntax.grammar import is_name
from rulesdsl.language.syntax.keywords import keywords

_ROOT = "thing"
_OF_THE_KIND = keywords("in a kind")
_TYPE = re.compile(r"((?:(?:list|bag|link) of )*)([\w']*)")


class Written(NamedTuple):
    """A field's type as written: `list of bag of ` is its `holder`, and `color` its `item`."""

    holder: str = ""
    item: str = ""


class Declared:
    def __init__(self, lines: Iterable[n.Line]) -> None:
        self.titles: set[str] = set()
        self.words: set[str] = set()
        """The names of variables, settings, zones and queries."""
        self._fields: dict[str, dict[str, Written]] = defaultdict(dict)
        self._parents: dict[str, str] = {}
        self._things: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for line in lines:
            self._scan(line)

    def fields_of(self, kind: str) -> dict[str, Written]:
        """By name, the inherited ones too."""
        families = reversed(list(self._lineage(kind)))
        return {name: type_ for family in families for name, type_ in self._fields[family].items()}

    def add_thing(self, kind: str, name: str, title: str = "") -> None:
        for known in filter(None, (name, title)):
            self._things[folded(known)].add((kind, name))

    def things_like(self, text: str, kind: str) -> list[str]:
        """The names of the things of `kind` that are called so, but for letter case and spacing."""
        alike = self._things.get(folded(text), ())
        return sorted({name for its, name in alike if kind in self._lineage(its)})

    def _lineage(self, kind: str) -> Iterator[str]:
        seen = set()
        while kind not in seen:
            seen.add(kind)
            yield kind
            kind = self._parents.get(kind, _ROOT)

    def _scan(self, line: n.Line, table_of: str = "") -> None:
        words = line.source.split()
        words = words[1:] if words[:1] == ["extend"] else words
        if len(words) > 1 and words[0] == "kind":
            self._scan_kind(words, line.children)
        elif len(words) > 1 and words[0] in ("var", "setting", "zone", "query"):
            self.words.add(words[1])
        else:
            self._scan_things(line, table_of)
        for child in line.children:
            self._scan(child, words[2] if words[:2] == ["table", "of"] and words[2:] else "")

    def _scan_kind(self, words: list[str], children: list[n.Line]) -> None:
        if len(words) == 5 and words[2] == "is":
            self._parents[words[1]] = words[4]
        for child in children:
            name = child.source.removeprefix("var ").strip()
            if child.children and is_name(name) and name not in _OF_THE_KIND:
                written = _TYPE.match(" ".join(child.children[0].source.split()))
                self._fields[words[1]][name] = Written(*written.groups()) if written else Written()

    def _scan_things(self, line: n.Line, kind: str) -> None:
        """Whatever has the shape of `kind Name "Title", Other` counts, whatever its first word."""
        for value in _values(line.clause):
            if not isinstance(value, n.Phrase) or len(value.atoms) > 3:
                return
            texts = [_plain(atom) for atom in value.atoms]
            if isinstance(value.atoms[-1], n.Text) and texts[-1]:
                self.titles.add(texts[-1])
            if not kind:
                kind, *texts = texts
            if len(texts) in (1, 2) and all(texts):
                self.add_thing(kind, *texts)


def _plain(atom: n.Atom) -> str:
    if isinstance(atom, n.Text):
        return atom.plain or ""
    return atom.text if isinstance(atom, n.Word) else ""


def _values(clause: n.Clause) -> list[n.Expr | None]:
    if isinstance(clause, n.Row):
        return clause.cells[:1]
    if not isinstance(clause, n.Plain):
        return []
    return list(clause.value.items) if isinstance(clause.value, n.Items) else [clause.value]
