"""Writes diagnostics for people, for scripts, and for the services that run CI."""

from __future__ import annotations

import hashlib
import json
import posixpath
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from rulesdsl.diagnostics.codes import cause_of
from rulesdsl.diagnostics.excerpt import Excerpts
from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.diagnostics.text import printable, printable_json

Json = dict[str, object]

_SARIF_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(
    diagnostics: Sequence[Diagnostic],
    format: str = "text",
    sources: Mapping[str, str] | None = None,
    color: bool = False,
) -> str:
    """All of `diagnostics` in one of `FORMATS`. `sources` has each file's text, by its name."""
    if format == "text":
        excerpts = Excerpts(sources or {}, color)
        return "\n".join(excerpts.show(problem) for problem in diagnostics)
    if format == "github":
        return "".join(map(_github, diagnostics))
    return printable_json(_DOCUMENTS[format](diagnostics)) + "\n"


def _path(span: Span) -> str:
    return posixpath.normpath(span.file)


def _in_full(problem: Diagnostic) -> list[str]:
    notes = [f"{note.span}: {note.message}" for note in problem.notes]
    return [printable(part) for part in (problem.message, problem.help, *notes) if part]


def _place(span: Span) -> Json:
    return {"file": _path(span), "line": span.line, "column": span.column, "end_column": span.end}


def _json(diagnostics: Sequence[Diagnostic]) -> object:
    return {
        "diagnostics": [
            {
                "severity": problem.severity,
                "code": problem.code,
                "message": problem.message,
                **_place(problem.span),
                "help": problem.help,
                "fix": problem.fix,
                "notes": [{"message": n.message, **_place(n.span)} for n in problem.notes],
            }
            for problem in diagnostics
        ]
    }


def _github(problem: Diagnostic) -> str:
    """A workflow command. Nothing in a pack can end its line, and so start another.

    GitHub shows ten annotations a step. The rest are only in the log, which has only the message.
    """
    span = problem.span
    file = printable(_path(span)).replace("%", "%25").replace(":", "%3A").replace(",", "%2C")
    text = "\n".join(_in_full(problem))
    text = f"{printable(str(span))}: {text}".replace("%", "%25").replace("\n", "%0A")
    place = f"line={span.line},endLine={span.line},col={span.column},endColumn={span.end}"
    return f"::{problem.severity} file={file},{place},title={problem.code}::{text}\n"


def _sarif_location(span: Span) -> Json:
    path = Path(_path(span))
    uri = path.as_uri() if path.is_absolute() else quote(_path(span), errors="surrogateescape")
    region = {"startLine": span.line, "startColumn": span.column, "endColumn": span.end}
    return {"artifactLocation": {"uri": uri}, "region": region}


def _sarif_text(text: str) -> Json:
    """SARIF reads `[a](b)` as a link, and `{0}` as a placeholder."""
    return {"text": text.translate(_SARIF_ESCAPES)}


def _sarif_result(problem: Diagnostic, codes: list[str]) -> Json:
    location = _sarif_location(problem.span)
    result: Json = {
        "ruleId": problem.code,
        "ruleIndex": codes.index(problem.code),
        "level": problem.severity,
        "message": _sarif_text(" ".join(_in_full(problem)[: 2 if problem.help else 1])),
        "locations": [{"physicalLocation": location}],
        "relatedLocations": [
            {
                "id": i,
                "physicalLocation": _sarif_location(n.span),
                "message": _sarif_text(n.message),
            }
            for i, n in enumerate(problem.notes)
        ],
    }
    if problem.fix is not None:
        replacement = {
            "deletedRegion": location["region"],
            "insertedContent": {"text": problem.fix},
        }
        change = {"artifactLocation": location["artifactLocation"], "replacements": [replacement]}
        result["fixes"] = [{"artifactChanges": [change]}]
    return result


def _sarif_rule(code: str) -> Json:
    cause = cause_of(code)
    advice = f"{cause} Run `rulesdsl check` to see the line, and what to do about it."
    return {
        "id": code,
        "shortDescription": _sarif_text(f"{code.replace('-', ' ').capitalize()}."),
        "fullDescription": _sarif_text(cause),
        "help": _sarif_text(advice),
    }


def _sarif(diagnostics: Sequence[Diagnostic]) -> object:
    codes = sorted({problem.code for problem in diagnostics})
    run = {
        "tool": {"driver": {"name": "rulesdsl", "rules": list(map(_sarif_rule, codes))}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(problem, codes) for problem in diagnostics],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _gitlab(diagnostics: Sequence[Diagnostic]) -> object:
    """A Code Quality report. Fingerprints leave out the line, so a moved problem is not new."""
    seen: Counter[tuple[str, ...]] = Counter()
    report = []
    for problem in diagnostics:
        key = (_path(problem.span), problem.code, problem.message)
        seen[key] += 1
        report.append(
            {
                "description": " ".join(_in_full(problem)),
                "check_name": problem.code,
                "fingerprint": hashlib.sha256(json.dumps([key, seen[key]]).encode()).hexdigest(),
                "severity": "major" if problem.severity == "error" else "minor",
                "location": {"path": key[0], "lines": {"begin": problem.line}},
            }
        )
    return report


_DOCUMENTS: dict[str, Callable[[Sequence[Diagnostic]], object]] = {
    "json": _json,
    "sarif": _sarif,
    "gitlab": _gitlab,
}
FORMATS = ("text", "json", "github", "sarif", "gitlab")
