"""Reads a CSV file, as any spreadsheet saves it, into rows of cells under their headings."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator

from rulesdsl.diagnostics.record import Diagnostic, RulesError, Span
from rulesdsl.language.packs import limits
from rulesdsl.language.packs.cells import Cell, Document
from rulesdsl.language.packs.layout import start_of

_HEADING_ROW = re.compile(r'(?im)(?:^|([,;\t|]))[ \u00a0]*"? *name *"?[ \u00a0]*(?:([,;\t|])|$)')


def read_csv(text: str, file: str) -> list[list[tuple[Cell, Cell]]]:
    """Each row's filled cells, paired with their headings. Raises `RulesError`.

    The headings are in the first row with a cell `name`. Rows above it are a title.
    """
    headings: list[Cell] = []
    rows = []
    for cells in _records(Document(file, text)):
        if not headings:
            if any(_heading(cell) == "name" for cell in cells):
                headings = _checked(cells)
        elif not _is_aside(cells, headings):
            rows.append(_under_headings(cells, headings))
    if not headings:
        advice = "Give the sheet a row of headings, one of them `name`."
        raise _bad("This sheet has no column called `name`.", start_of(file), advice)
    return rows


def cell_name(text: str, span: Span) -> str | None:
    """What a spreadsheet calls the cell at `span`, such as `C7`."""
    document = Document(span.file, text)
    offset = document.line_starts[min(span.line, len(document.line_starts)) - 1] + span.column - 1
    try:
        for row, cells in enumerate(_records(document), 1):
            for column, cell in enumerate(cells):
                if offset <= cell.end:
                    first, second = divmod(column, 26)
                    return f"{chr(64 + first) if first else ''}{chr(65 + second)}{row}"
    except RulesError:
        pass
    return None


def _records(document: Document) -> Iterator[list[Cell]]:
    text = document.text
    found = _HEADING_ROW.search(text)
    delimiter = (found and (found[1] or found[2])) or ","
    stream = io.StringIO(text, newline="\n")
    reader = csv.reader(stream, delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        at = stream.tell()
        try:
            values = next(reader, None)
        except csv.Error:
            message = "A cell in this row has a quote that is not closed, or text after its end."
            advice = 'Put the whole cell in quotes, and write each quote inside it twice: `""`.'
            raise _bad(message, document.span(at, len(text)), advice) from None
        if values is None:
            return
        if len(values) > limits.MAX_COLUMNS:
            values[limits.MAX_COLUMNS :] = ["".join(values[limits.MAX_COLUMNS :])]
        cells = []
        for value in values:
            while text.startswith(" ", at):
                at += 1
            quoted = text.startswith('"', at)
            end = at + quoted + len(value) + (value.count('"') if quoted else 0)
            cells.append(Cell(value, document, at + quoted, end))
            at = end + quoted + 1
        yield cells


def _heading(cell: Cell) -> str:
    return cell.text.strip().casefold()


def _checked(headings: list[Cell]) -> list[Cell]:
    if len(headings) > limits.MAX_COLUMNS and _heading(headings[-1]):
        message = f"This sheet has over {limits.MAX_COLUMNS} columns."
        raise _bad(message, headings[-1].span, "Delete those that are not fields.")
    return headings


def _is_aside(cells: list[Cell], headings: list[Cell]) -> bool:
    """Whether a row is empty, a comment, a chat's code fence, or the headings over again."""
    texts = [_heading(cell) for cell in cells]
    if not any(texts) or (texts[0] == "```" and not any(texts[1:])):
        return True
    return texts[0].startswith("# ") or texts == list(map(_heading, headings))


def _under_headings(cells: list[Cell], headings: list[Cell]) -> list[tuple[Cell, Cell]]:
    row = []
    for index, cell in enumerate(cells):
        if not cell.text.strip():
            continue
        if index >= len(headings) or not _heading(headings[index]):
            advice = "Give the column a heading. If a cell holds a comma, put it in quotes."
            raise _bad("This cell is under no heading.", cell.span, advice)
        row.append((headings[index], cell))
    return row


def _bad(message: str, span: Span, advice: str) -> RulesError:
    return RulesError([Diagnostic("bad-sheet", message, span, advice)])
