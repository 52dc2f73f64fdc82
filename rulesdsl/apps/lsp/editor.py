"""One editor's documents and diagnostics, in the protocol's terms."""

from __future__ import annotations

import asyncio
import os
import re
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from rulesdsl.apps.lsp.places import column_of_index, index_of_column, index_of_units
from rulesdsl.apps.lsp.project import Project, Reading, path_of
from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.language.syntax.limits import MAX_ERRORS
from rulesdsl.language.syntax.lines import physical_lines

GATHERING = 0.005
"""Seconds for which to wait for edits that are already on their way."""
PAUSE = 0.8
"""Seconds without an edit, after which whole packs are checked."""


class Editor(LanguageServer):
    def __init__(self, version: str) -> None:
        super().__init__("rulesdsl", version, lsp.TextDocumentSyncKind.Full)
        self.project = Project()
        self._uris: dict[Path, str] = {}
        self._shown: dict[Path, list[lsp.Diagnostic]] = {}
        self._warned: dict[Path, list[tuple[lsp.Diagnostic, str]]] = {}
        """The warnings of the last whole check, each with the text of its line."""
        self._timers: list[asyncio.TimerHandle] = []

    def path(self, uri: str) -> Path:
        """A document that is no file gets a relative path, which is in no pack."""
        name = to_fs_path(uri) if uri.startswith("file:") else None
        return Path(os.path.realpath(name) if name else re.sub(r"\W", "_", uri))

    def uri(self, path: Path) -> str:
        return self._uris.get(path) or from_fs_path(str(path)) or ""

    def lines(self, path: Path) -> list[str]:
        return physical_lines(self.project.unsaved.get(path, ""))

    def units(self, text: str) -> int:
        return int(self.workspace.position_codec.client_num_units(text))

    def cursor(self, path: Path, position: lsp.Position) -> tuple[str, int]:
        """The text of the line, and the index of the cursor in it."""
        line = "".join(self.lines(path)[position.line : position.line + 1])
        return line, index_of_units(line, position.character, self.units)

    def place(self, path: Path, position: lsp.Position) -> tuple[int, int]:
        """The line and the column, as the checker counts."""
        return position.line + 1, column_of_index(*self.cursor(path, position))

    def range(self, span: Span, line: str) -> lsp.Range:
        start, end = (self.units(line[: index_of_column(line, c)]) for c in (span.column, span.end))
        return lsp.Range(lsp.Position(span.line - 1, start), lsp.Position(span.line - 1, end))

    def location(self, span: Span, reading: Reading) -> lsp.Location:
        path = Path(span.file) if span.file in reading.loose else path_of(span.file)
        return lsp.Location(self.uri(path), self.range(span, reading.line(span.file, span.line)))

    def diagnostic(self, problem: Diagnostic, reading: Reading) -> lsp.Diagnostic:
        severities = lsp.DiagnosticSeverity
        return lsp.Diagnostic(
            self.location(problem.span, reading).range,
            "\n".join(filter(None, [problem.message, problem.help])),
            severities.Error if problem.severity == "error" else severities.Warning,
            code=problem.code,
            source="rulesdsl",
            related_information=[
                lsp.DiagnosticRelatedInformation(self.location(note.span, reading), note.message)
                for note in problem.notes
            ],
        )

    def take(self, uri: str, text: str | None, *, typing: bool = False) -> None:
        """Notes a document's new text (None if it is closed), and has it checked."""
        path = self.path(uri)
        self._uris[path] = uri
        self.project.change(path, text)
        self.check_soon(path if typing else None)

    def check_soon(self, typed_in: Path | None = None) -> None:
        for timer in self._timers:
            timer.cancel()
        later = asyncio.get_running_loop().call_later
        self._timers = [later(PAUSE if typed_in else GATHERING, self._check_all)]
        if typed_in:
            self._timers.append(later(GATHERING, self._check_one, typed_in))

    def _check_one(self, path: Path) -> None:
        reading = self.project.focused(path)
        file = reading.file_of(path)
        own = [problem for problem in reading.analysis.diagnostics if problem.file == file]
        errors = [self.diagnostic(p, reading) for p in own[:MAX_ERRORS] if p.severity == "error"]
        warnings = [
            warning
            for warning, line in self._warned.get(path, [])
            if reading.line(file, warning.range.start.line + 1) == line
        ]
        self._publish(path, errors + warnings)

    def _check_all(self) -> None:
        found: dict[Path, list[lsp.Diagnostic]] = {path: [] for path in self.project.unsaved}
        self._warned = {}
        readings = {id(r): r for r in map(self.project.whole, list(self.project.unsaved))}
        for reading in readings.values():
            for problem in reading.analysis.diagnostics[:MAX_ERRORS]:
                path = self.path(self.location(problem.span, reading).uri)
                made = self.diagnostic(problem, reading)
                if made not in found.setdefault(path, []):
                    found[path].append(made)
                    if problem.severity == "warning":
                        line = reading.line(problem.file, problem.line)
                        self._warned.setdefault(path, []).append((made, line))
        for path in {*found, *self._shown}:
            if path in self.project.unsaved or found.get(path, []) != self._shown.get(path, []):
                self._publish(path, found.get(path, []))

    def _publish(self, path: Path, diagnostics: list[lsp.Diagnostic]) -> None:
        self._shown[path], uri = diagnostics, self.uri(path)
        is_open = path in self.project.unsaved
        version = self.workspace.get_text_document(uri).version if is_open else None
        self.text_document_publish_diagnostics(
            lsp.PublishDiagnosticsParams(uri, diagnostics, version)
        )
