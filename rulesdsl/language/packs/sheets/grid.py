"""Reads CSV, as any spreadsheet saves it, into rows of cells that know their places."""

from __future__ import annotations

import csv
import io
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rulesdsl.diagnostics.record import Diagnostic, RulesError, Span
from rulesdsl.language.packs import limits
from rulesdsl.language.packs.cells import Cell, Document

TITLE_ROWS = 200
"""The headings are looked for in this many filled rows."""
_DELIMITERS = ",;\t|"

Fit = Callable[[Sequence[str]], int]
"""Says how well a row would do as the headings. 0 is not at all."""


@dataclass(frozen=True)
class Grid:
    """The rows that hold anything, each with its number. `tab` is empty unless one is named."""

    tab: str
    rows: list[tuple[int, list[Cell]]]

    def cell_at(self, span: Span) -> str | None:
        """What a spreadsheet calls the cell at `span`, such as `C7`."""
        if not self.rows:
            return None
        starts = self.rows[0][1][0].document.line_starts
        offset = starts[min(span.line, len(starts)) - 1] + span.column - 1
        index = bisect_left(self.rows, offset, key=lambda row: row[1][-1].end)
        if index == len(self.rows) or offset < self.rows[0][1][0].start - 1:
            return None
        number, cells = self.rows[index]
        first, second = divmod(bisect_left(cells, offset, key=lambda cell: cell.end), 26)
        name = f"{chr(64 + first) if first else ''}{chr(65 + second)}{number}"
        return f"{self.tab}!{name}" if self.tab else name


def delimiter_of(text: str, fit: Fit) -> str:
    """The one under which some row makes the best headings."""

    def best_fit(delimiter: str) -> int:
        lines = filter(str.strip, io.StringIO(text, newline="\n"))
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        best = 0
        try:
            for row in islice((row for row in rows if any(row)), TITLE_ROWS):
                best = max(best, fit(row[: limits.MAX_COLUMNS]))
        except csv.Error:
            pass  # `read_grid` says what is wrong.
        return best

    return max(_DELIMITERS, key=best_fit)


def read_grid(document: Document, start: int, end: int, delimiter: str, tab: str = "") -> Grid:
    """Reads the stretch of `document` from `start` to `end`. Raises `RulesError`."""
    rows = []
    for number, (at, values) in enumerate(_records(document, start, end, delimiter), 1):
        if "".join(values).strip():
            rows.append((number, _cells(document, at, values)))
        if len(rows) > limits.MAX_ROWS + TITLE_ROWS:
            raise too_many_rows(rows[-1][1][0].span)
    return Grid(tab, rows)


def _records(
    document: Document, start: int, end: int, delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    stream = io.StringIO(document.text[start:end], newline="\n")
    reader = csv.reader(stream, delimiter=delimiter, strict=True, skipinitialspace=True)
    at = start
    try:
        for values in reader:
            yield at, values
            at = start + stream.tell()
    except csv.Error as error:
        span = document.span(at, end)
        if "field limit" in str(error):
            message = f"A cell in this row has over {csv.field_size_limit():,} characters."
            advice = "Shorten it. If it starts with a quote, see that the quote is closed."
            raise RulesError([Diagnostic("too-big", message, span, advice)]) from None
        message = "A cell in this row has a quote that is not closed, or text after its end."
        advice = 'Put the whole cell in quotes, and write each quote inside it twice: `""`.'
        raise RulesError([Diagnostic("bad-sheet", message, span, advice)]) from None


def _cells(document: Document, at: int, values: list[str]) -> list[Cell]:
    if len(values) > limits.MAX_COLUMNS:
        values[limits.MAX_COLUMNS :] = ["".join(values[limits.MAX_COLUMNS :])]
    text, cells = document.text, []
    for value in values:
        while text.startswith(" ", at):
            at += 1
        quoted = text.startswith('"', at)
        end = at + quoted + len(value) + (value.count('"') if quoted else 0)
        cells.append(Cell(value, document, at + quoted, end))
        at = end + quoted + 1
    return cells


def too_many_rows(span: Span) -> RulesError:
    message = f"A game has at most {limits.MAX_ROWS:,} things, and its sheets have more rows."
    return RulesError([Diagnostic("too-big", message, span, "Leave out what is not played.")])
