"""What a sheet must know of the rule files before they are checked: fields and titles.

A spreadsheet has no quotes, so only a field's type tells whether `Old Mill` is text or a thing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from rulesdsl.language.syntax import nodes as n


class Declared:
    def __init__(self, lines: Iterable[n.Line]) -> None:
        self.titles: set[str] = set()
        self._fields: dict[str, dict[str, str]] = defaultdict(dict)
        self._parents: dict[str, str] = {}
        for line in lines:
            self._scan(line)

    def fields_of(self, kind: str) -> dict[str, str]:
        """The first word of each field's type, by the field's name; inherited ones too."""
        fields: dict[str, str] = {}
        seen = set()
        while kind and kind not in seen:
            seen.add(kind)
            fields = self._fields[kind] | fields
            kind = self._parents.get(kind, "")
        return fields

    def _scan(self, line: n.Line) -> None:
        words = line.source.split()
        words = words[1:] if words[:1] == ["extend"] else words
        if len(words) > 1 and words[0] == "kind":
            if len(words) == 5 and words[2] == "is":
                self._parents[words[1]] = words[4]
            for child in line.children:
                name = child.source.removeprefix("var ").strip()
                if child.children and " " not in name:
                    type_ = child.children[0].source.replace("=", " ").split()
                    self._fields[words[1]][name] = type_[0] if type_ else ""
        for value in _values(line.clause):
            if isinstance(value, n.Phrase) and len(value.atoms) <= 3:
                last = value.atoms[-1]
                if isinstance(last, n.Text) and last.plain:
                    self.titles.add(last.plain)
        for child in line.children:
            self._scan(child)


def _values(clause: n.Clause) -> list[n.Expr | None]:
    if isinstance(clause, n.Row):
        return clause.cells[:1]
    if not isinstance(clause, n.Plain):
        return []
    return list(clause.value.items) if isinstance(clause.value, n.Items) else [clause.value]
