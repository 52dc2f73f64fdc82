"""Renames a symbol, and proves that the rules still mean the same."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from rulesdsl.apps.lsp.places import index_of_column, text_at
from rulesdsl.apps.lsp.project import Project, Reading, path_of
from rulesdsl.apps.lsp.symbols import WORD, mentions, symbol_at
from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.expressions.phrases import forms
from rulesdsl.language.model.english import plural, plurals
from rulesdsl.language.model.symbols import Definition, Field, Kind, Local, Routine, Symbol
from rulesdsl.language.packs.layout import is_rules, is_workbook
from rulesdsl.language.syntax.grammar import is_name
from rulesdsl.language.syntax.lines import (
    HOLE,
    TEXT,
    LogicalLine,
    as_typed,
    physical_lines,
    plain_signs,
    split_comment,
)

Edits = dict[Span, str]
_MOST_REPAIRS = 3


class CannotRename(ValueError):
    """The message says why."""


def target(reading: Reading, path: Path, line: int, column: int) -> tuple[Span, Symbol, str]:
    """The word there, its symbol, and the name or the heading's word that it is a form of."""
    file = reading.file_of(path)
    found = symbol_at(reading, file, line, column)
    word = next((span for span in _words(reading, file, line) if _holds(span, column)), None)
    if not found or not word:
        raise CannotRename("There is no name here to rename.")
    symbol, written = found[1], text_at(reading.line(file, line), word)
    names = symbol.pattern if isinstance(symbol, Routine) else [symbol.name]
    old = next((n for n in names if isinstance(n, str) and written in {n + "s", *forms(n)}), None)
    is_made_up = isinstance(symbol, Local) and symbol.name in ("it", "this", "result")
    if old is None or is_made_up or (isinstance(symbol, Field) and symbol.automatic):
        raise CannotRename(f"`{written}` is not a name that you gave.")
    if not symbol.span.file.startswith(f"{_root(reading, file)}/"):
        raise CannotRename(
            f"`{written}` belongs to {symbol.pack or 'the language'}, not to this pack."
        )
    return word, symbol, old


def rename(project: Project, path: Path, line: int, column: int, new: str) -> Edits:
    reading, new = project.whole(path), plain_signs(new.strip())
    _, symbol, old = target(reading, path, line, column)
    if not is_name(new):
        raise CannotRename(f"`{new}` is not a name. A name is one word, and starts with a letter.")
    if not reading.analysis.ok:
        raise CannotRename("Mend the pack's errors first: a broken line may use this name.")
    renamed = dict.fromkeys(forms(old), new) | dict.fromkeys(plurals(old), plural(new))
    renamed[old] = new
    edits = dict(_edits(reading, symbol, renamed, reading.file_of(path)))
    for _ in range(_MOST_REPAIRS):
        after = project.read(path, project.unsaved | _applied(reading, edits))
        errors = [problem for problem in after.analysis.diagnostics if problem.severity == "error"]
        # Some uses are not among the references, such as those in sheets. They show as errors.
        missed = {
            span: renamed[word]
            for span in (problem.span for problem in errors)
            if (word := text_at(reading.line(span.file, span.line), span)) in renamed
            and span not in edits
        }
        if not missed:
            break
        edits |= missed
    if errors:
        raise CannotRename(f"That would make an error: {errors[0].span}: {errors[0].message}")
    misread = {p.file for p in reading.analysis.diagnostics if p.code == "not-unicode"}
    for file in sorted({span.file for span in edits}):
        if file in misread:
            raise CannotRename(f"{file} would change, and is not Unicode. Save it as UTF-8 first.")
        if is_workbook(file):
            raise CannotRename(f"The workbook {file} uses this name, and cannot be changed here.")
    if _meanings(after) != _meanings(reading):
        raise CannotRename(f"`{new}` already means something, so a rule would change its meaning.")
    return edits


def _holds(span: Span, column: int) -> bool:
    return span.column <= column <= span.end


def _root(reading: Reading, file: str) -> str:
    roots = (pack.root for pack in reading.analysis.packs if file.startswith(f"{pack.root}/"))
    return max(roots, key=len, default="")


def _words(reading: Reading, file: str, line: int) -> Iterator[Span]:
    """The words of a line outside comments, and outside text but for its holes."""

    def holes_only(text: re.Match[str]) -> str:
        parts = re.split(f"({HOLE})", re.sub(r"\\.", "  ", text[0]))
        return "".join(part if i % 2 else " " * len(part) for i, part in enumerate(parts))

    written = reading.line(file, line).removeprefix("\ufeff")
    code, _ = split_comment(as_typed(written))
    logical = LogicalLine(line, "", code, written=[written])
    for match in WORD.finditer(re.sub(TEXT, holes_only, code)):
        yield logical.span(file, *match.span())


def _edits(
    reading: Reading, symbol: Symbol, renamed: dict[str, str], file: str
) -> Iterator[tuple[Span, str]]:
    places = [span for span, other in mentions(reading) if other is symbol]
    if isinstance(symbol, Kind):
        # A kind lends its name to slots, loop names and lists, so the word changes everywhere.
        root = f"{_root(reading, file)}/"
        places = [
            Span(name, number, 1, len(line) + 1)
            for name, text in reading.texts.items()
            if name.startswith(root) and is_rules(name.removeprefix(root))
            for number, line in enumerate(physical_lines(text), 1)
        ]
    for place in places:
        line = reading.line(place.file, place.line)
        is_untitled = isinstance(symbol, Definition) and symbol.title is None
        if is_untitled and text_at(line, place) == f'"{symbol.name}"':
            yield place, f'"{renamed[symbol.name]}"'
        for word in _words(reading, place.file, place.line):
            if place.column <= word.column < place.end and text_at(line, word) in renamed:
                opened = line[index_of_column(line, place.column) : index_of_column(line, word.end)]
                if not (isinstance(symbol, Routine) and opened.count("(") > opened.count(")")):
                    yield word, renamed[text_at(line, word)]


def _applied(reading: Reading, edits: Edits) -> dict[Path, str]:
    lines = {span.file: physical_lines(reading.texts[span.file]) for span in edits}
    for span in sorted(edits, reverse=True):
        line = lines[span.file][span.line - 1]
        start, end = index_of_column(line, span.column), index_of_column(line, span.end)
        lines[span.file][span.line - 1] = line[:start] + edits[span] + line[end:]
    return {path_of(file): "\n".join(parts) for file, parts in lines.items()}


def _meanings(reading: Reading) -> dict[tuple[str, int], list[tuple[str, str, int]]]:
    """For each line, where its words are declared. A rename moves no line."""
    meanings = defaultdict(list)
    for span, symbol in sorted(
        reading.rules.references if reading.rules else [], key=lambda r: r[0]
    ):
        meanings[span.file, span.line].append((type(symbol).__name__, *symbol.span[:2]))
    return meanings
