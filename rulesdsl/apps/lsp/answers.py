"""What the language server answers, as the protocol's JSON. It needs no connection and no library,
so the studio has the same answers in a browser."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rulesdsl.apps.lsp import rename as renaming
from rulesdsl.apps.lsp.completion import Offer, offers
from rulesdsl.apps.lsp.places import (
    Units,
    column_of_index,
    index_of_column,
    index_of_units,
    text_at,
)
from rulesdsl.apps.lsp.project import Project, Reading, path_of
from rulesdsl.apps.lsp.symbols import explanation, places_of, symbol_at
from rulesdsl.diagnostics.record import Diagnostic, RulesError, Span
from rulesdsl.language.model.symbols import Definition, Field, Kind, Routine, Symbol
from rulesdsl.language.packs.layout import is_rules
from rulesdsl.language.syntax.format import format_source
from rulesdsl.language.syntax.limits import MAX_ERRORS
from rulesdsl.language.syntax.lines import physical_lines
from rulesdsl.language.wording.signatures import signature

Json = dict[str, Any]

# The protocol's numbers: CompletionItemKind, InsertTextFormat and DiagnosticSeverity.
_FUNCTION, _FIELD, _VARIABLE, _CLASS, _KEYWORD, _ENUM_MEMBER = 3, 5, 6, 7, 14, 20
_PLAIN, _SNIPPET = 1, 2
_SEVERITIES = {"error": 1, "warning": 2}
_ICONS: dict[type, int] = {
    Routine: _FUNCTION,
    Kind: _CLASS,
    Definition: _ENUM_MEMBER,
    Field: _FIELD,
    type(None): _KEYWORD,
}
_SIGNS = {":": "colon", '"': "closing quote", ".": "full stop", ";": "semicolon"}


class Answers:
    """`units` measures a text as the editor does, and `uri` says what it calls a file."""

    def __init__(self, project: Project, units: Units, uri: Callable[[Path], str]) -> None:
        self.project = project
        self.units = units
        self.uri = uri

    def errors_in(self, path: Path) -> list[Diagnostic]:
        """Those that the quick reading finds."""
        reading = self.project.focused(path)
        file = reading.file_of(path)
        own = [problem for problem in reading.analysis.diagnostics if problem.file == file]
        return [problem for problem in own[:MAX_ERRORS] if problem.severity == "error"]

    def diagnostic(self, problem: Diagnostic, reading: Reading) -> Json:
        return {
            "range": self.location(problem.span, reading)["range"],
            "message": "\n".join(filter(None, [problem.message, problem.help])),
            "severity": _SEVERITIES[problem.severity],
            "code": problem.code,
            "source": "rulesdsl",
            "relatedInformation": [
                {"location": self.location(note.span, reading), "message": note.message}
                for note in problem.notes
            ],
        }

    def quick_fix(self, problem: Diagnostic, reading: Reading) -> Json | None:
        if problem.fix is None:
            return None
        wrong = text_at(reading.line(problem.file, problem.line), problem.span).strip()
        return {
            "title": _title_of_fix(wrong, problem.fix),
            "kind": "quickfix",
            "diagnostics": [self.diagnostic(problem, reading)],
            "isPreferred": True,
            "edit": self._edit({problem.span: problem.fix}, reading),
        }

    def hover(self, path: Path, position: Json) -> Json | None:
        reading = self.project.focused(path)
        if not reading.rules or not (found := self._symbol(reading, path, position)):
            return None
        contents = {"kind": "markdown", "value": explanation(found[1], reading.rules)}
        return {"contents": contents, "range": self.location(found[0], reading)["range"]}

    def definition(self, path: Path, position: Json) -> Json | None:
        reading = self.project.focused(path)
        found = self._symbol(reading, path, position)
        return self.location(found[1].span, reading) if found else None

    def references(self, path: Path, position: Json, *, declaration: bool) -> list[Json] | None:
        reading = self.project.whole(path)
        if not (found := self._symbol(reading, path, position)):
            return None
        spans = places_of(found[1], reading, declaration=declaration)
        return [self.location(span, reading) for span in spans]

    def completion(self, path: Path, position: Json, *, snippets: bool) -> list[Json]:
        reading = self.project.focused(path)
        if reading.rules is None or not is_rules(path.name):
            return []
        line, index = self._cursor(path, position)
        above = self.lines(path)[: position["line"]]
        start = self.units(re.sub(r"[\w'\u0300-\u036f]*$", "", line[:index]))
        typed = {"start": position | {"character": start}, "end": position}
        found = offers(reading.rules, reading.file_of(path), [*above, line[:index]])
        return [_item(offer, rank, typed, snippets) for rank, offer in enumerate(found)]

    def prepare_rename(self, path: Path, position: Json) -> Json:
        """Raises `CannotRename`, as `rename` does."""
        reading = self.project.whole(path)
        span, _, name = renaming.target(reading, path, *self._place(path, position))
        return {"range": self.location(span, reading)["range"], "placeholder": name}

    def rename(self, path: Path, position: Json, name: str) -> Json:
        self.project.forget()
        edits = renaming.rename(self.project, path, *self._place(path, position), name)
        return self._edit(edits, self.project.whole(path))

    def formatting(self, path: Path) -> list[Json] | None:
        if path not in self.project.unsaved or (path.suffix and not is_rules(path.name)):
            return None
        text, lines = self.project.unsaved[path], self.lines(path)
        try:
            tidy = format_source(text)
        except RulesError:
            return None
        if "\r\n" in text and "\r\n" not in tidy:
            tidy = tidy.replace("\n", "\r\n")
        end = {"line": len(lines) - 1, "character": self.units(lines[-1])}
        whole = {"start": {"line": 0, "character": 0}, "end": end}
        return [] if tidy == text else [{"range": whole, "newText": tidy}]

    def lines(self, path: Path) -> list[str]:
        return physical_lines(self.project.unsaved.get(path, ""))

    def range(self, span: Span, line: str) -> Json:
        start, end = (
            {"line": span.line - 1, "character": self.units(line[: index_of_column(line, column)])}
            for column in (span.column, span.end)
        )
        return {"start": start, "end": end}

    def location(self, span: Span, reading: Reading) -> Json:
        path = Path(span.file) if span.file in reading.loose else path_of(span.file)
        line = reading.line(span.file, span.line)
        return {"uri": self.uri(path), "range": self.range(span, line)}

    def _cursor(self, path: Path, position: Json) -> tuple[str, int]:
        """The text of the line, and the index of the cursor in it."""
        line = "".join(self.lines(path)[position["line"] : position["line"] + 1])
        return line, index_of_units(line, position["character"], self.units)

    def _place(self, path: Path, position: Json) -> tuple[int, int]:
        """The line and the column, as the checker counts."""
        return position["line"] + 1, column_of_index(*self._cursor(path, position))

    def _symbol(self, reading: Reading, path: Path, position: Json) -> tuple[Span, Symbol] | None:
        return symbol_at(reading, reading.file_of(path), *self._place(path, position))

    def _edit(self, edits: renaming.Edits, reading: Reading) -> Json:
        changes: dict[str, list[Json]] = {}
        for span, text in sorted(edits.items()):
            place = self.location(span, reading)
            changes.setdefault(place["uri"], []).append({"range": place["range"], "newText": text})
        return {"changes": changes}


def _item(offer: Offer, rank: int, typed: Json, snippets: bool) -> Json:
    words = [part for part in offer.parts if isinstance(part, str)]
    is_snippet = snippets and len(words) < len(offer.parts)
    if is_snippet:
        text = " ".join(
            part if isinstance(part, str) else f"${{{number}:{part.name}}}"
            for number, part in enumerate(offer.parts, 1)
        )
    elif isinstance(offer.parts[0], str):
        slots = (i for i, part in enumerate(offer.parts) if not isinstance(part, str))
        text = " ".join(words[: next(slots, None)])
    else:
        text = offer.label
    return {
        "label": offer.label,
        "kind": _ICONS.get(type(offer.symbol), _VARIABLE),
        "detail": signature(offer.symbol) if offer.symbol else None,
        "documentation": (offer.symbol and offer.symbol.doc) or None,
        "sortText": f"{rank:05}",
        "filterText": " ".join(words).strip('"'),
        "insertTextFormat": _SNIPPET if is_snippet else _PLAIN,
        "textEdit": {"range": typed, "newText": text},
    }


def _title_of_fix(wrong: str, right: str) -> str:
    """Where one sign is all that differs, it is named: by itself it would be hard to see."""
    right = right.strip()
    if not wrong:
        return "Line it up"
    for verb, short, long in (("Add", wrong, right), ("Leave out", right, wrong)):
        for sign, name in _SIGNS.items():
            before, found, after = long.rpartition(sign)
            if found and before + after == short:
                return f"{verb} the {name}"
    return f"Change `{wrong}` to `{right}`" if right else f"Leave out `{wrong}`"
