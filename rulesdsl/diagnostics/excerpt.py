"""Shows a diagnostic to a person: the cause, the source line with a marker, and what to do."""

from __future__ import annotations

import re
from collections.abc import Mapping

from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.diagnostics.text import printable, width, without_commands

_STYLES = {"error": "1;31", "warning": "1;33", "note": "1;36", "help": "1;32", "margin": "2"}
_CONTEXT = 80


class Excerpts:
    def __init__(self, sources: Mapping[str, str], color: bool) -> None:
        self._sources, self._color = sources, color
        self._lines: dict[str, list[str]] = {}

    def show(self, problem: Diagnostic) -> str:
        severity, code = problem.severity, self._paint(f"[{problem.code}]", "margin")
        lines = [f"{self._heading(problem.span, severity, problem.message)} {code}"]
        lines += self._marked(problem.span, severity)
        for note in problem.notes:
            lines += ["  " + self._heading(note.span, "note", note.message)]
            lines += self._marked(note.span, "note")
        if problem.help:
            advice = printable(problem.help, lines=True).replace("\n", "\n        ")
            lines.append(f"  {self._paint('help:', 'help')} {advice}")
        return without_commands("\n".join(lines)) + "\n"

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._color else text

    def _heading(self, span: Span, label: str, message: str) -> str:
        place = printable(str(span))
        return f"{place}: {self._paint(f'{label}:', label)} {printable(message)}"

    def _marked(self, span: Span, style: str) -> list[str]:
        if span.file not in self._lines:
            text = self._sources.get(span.file)
            self._lines[span.file] = re.split(r"\r\n|\r|\n", text) if text else []
        if not 1 <= span.line <= len(self._lines[span.file]):
            return []
        line, start = self._lines[span.file][span.line - 1], max(0, span.column - 1)
        end = max(start, min(span.end - 1, start + _CONTEXT))
        before = line[:start] if start <= _CONTEXT else "..." + line[start - _CONTEXT // 2 : start]
        after = line[end : end + _CONTEXT] + ("..." if len(line) > end + _CONTEXT else "")
        before, marked, after = map(printable, (before, line[start:end], after))
        marker = " " * width(before) + self._paint("^" * max(1, width(marked)), style)
        number = f"{span.line:>5}"
        return [
            f"{self._paint(f'{number} |', 'margin')} {before}{marked}{after}".rstrip(),
            f"{self._paint(' ' * len(number) + ' |', 'margin')} {marker}",
        ]
