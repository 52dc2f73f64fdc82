"""One editor's documents and diagnostics, in the protocol's terms."""

from __future__ import annotations

import asyncio
import os
import re
from pathlib import Path
from typing import TypeVar

from lsprotocol import types as lsp
from lsprotocol.converters import get_converter
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from rulesdsl.apps.lsp.answers import Answers, Json
from rulesdsl.apps.lsp.project import Project, Reading
from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.language.syntax.limits import MAX_ERRORS

GATHERING = 0.005
"""Seconds for which to wait for edits that are already on their way."""
PAUSE = 0.8
"""Seconds without an edit, after which whole packs are checked."""

_T = TypeVar("_T")
_converter = get_converter()


def typed(answer: Json, form: type[_T]) -> _T:
    """The protocol's JSON as pygls wants it."""
    return _converter.structure(answer, form)


class Editor(LanguageServer):
    def __init__(self, version: str) -> None:
        super().__init__("rulesdsl", version, lsp.TextDocumentSyncKind.Full)
        self.project = Project()
        self.answers = Answers(self.project, self.units, self.uri)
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

    def units(self, text: str) -> int:
        return int(self.workspace.position_codec.client_num_units(text))

    def diagnostic(self, problem: Diagnostic, reading: Reading) -> lsp.Diagnostic:
        return typed(self.answers.diagnostic(problem, reading), lsp.Diagnostic)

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
        errors = [self.diagnostic(problem, reading) for problem in self.answers.errors_in(path)]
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
                path = self.path(self.answers.location(problem.span, reading)["uri"])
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
