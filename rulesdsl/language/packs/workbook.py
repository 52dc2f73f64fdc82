"""Turns the tabs of a workbook into CSV, which is all that a pack and a save keep of it.

The text has each tab that is asked for, and after it a line with a form feed and the tab's name.
"""

from __future__ import annotations

import contextlib
import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, repeat
from typing import Any

from rulesdsl.diagnostics.record import Diagnostic, RulesError
from rulesdsl.diagnostics.suggest import closest, offer
from rulesdsl.language.packs import limits
from rulesdsl.language.packs.cells import folded
from rulesdsl.language.packs.layout import start_of
from rulesdsl.language.packs.manifest import Sheet

_LAST_ROW = 1_048_576
_COLUMNS = limits.MAX_COLUMNS + 1
_NO_RESULT = "#UNCALCULATED!"

_Rows = Iterator[list[str]]
_Tabs = dict[str, Callable[[], _Rows]]


class _TooBig(Exception):
    """Says which limit is broken."""


def workbook_text(data: bytes, file: str, sheets: Sequence[Sheet]) -> str:
    """Raises `RulesError`."""
    try:
        _mind_size(data)
        with warnings.catch_warnings(action="ignore"):
            tabs = _ods_tabs(data) if file.lower().endswith(".ods") else _xlsx_tabs(data)
            wanted = {tab_key(sheet): _find_tab(sheet, tabs) for sheet in sheets}
            return "".join(f"{_as_csv(rows())}\f{key}\n" for key, rows in wanted.items())
    except RulesError:
        raise
    except _TooBig as error:
        advice = "Keep the things in a workbook of their own, without pictures."
        problem = Diagnostic("too-big", f"This workbook has {error}.", start_of(file), advice)
    except Exception:  # The libraries raise all sorts for a damaged file.
        message = "This workbook is damaged, has a password, or is of another format."
        advice = "Open it in your spreadsheet program, and save it again as .xlsx or .ods."
        problem = Diagnostic("unreadable-file", message, start_of(file), advice)
    raise RulesError([problem])


def tab_key(sheet: Sheet) -> str:
    return " ".join(sheet.tab.text.split()) if sheet.tab else ""


def stretch_of(text: str, sheet: Sheet) -> tuple[int, int]:
    """Where a sheet's tab starts and ends in the text of its workbook."""
    start = 0
    for mark in re.finditer(r"\f(.*)\n", text):
        if mark[1] == tab_key(sheet):
            return start, mark.start()
        start = mark.end()
    return 0, 0


def _mind_size(data: bytes) -> None:
    """`zipfile` unpacks no more of a member than its entry says."""
    most = limits.MAX_WORKBOOK_BYTES
    if len(data) > most:
        raise _TooBig(f"over {most:,} bytes")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    if sum(member.file_size for member in members) > most or len(members) > limits.MAX_FILES:
        raise _TooBig(f"over {most:,} bytes or {limits.MAX_FILES:,} parts when unpacked")


def _find_tab(sheet: Sheet, tabs: _Tabs) -> Callable[[], _Rows]:
    if sheet.tab is None:
        return next(iter(tabs.values()))
    name = sheet.tab.text
    alike = [name] if name in tabs else [tab for tab in tabs if folded(tab) == folded(name)]
    if len(alike) == 1:
        return tabs[alike[0]]
    advice = offer(closest(name, tabs)) or f"Its tabs are: {', '.join(tabs)}."
    message = f"`{sheet.path}` has no tab `{name}`."
    raise RulesError([Diagnostic("bad-sheet", message, sheet.tab.span, advice)])


def _as_csv(rows: _Rows) -> str:
    stream, empty = io.StringIO(), 0
    writer = csv.writer(stream, lineterminator="\n")
    for row in islice(rows, _LAST_ROW):
        if not any(row):
            empty += 1
            continue
        if stream.tell() + empty + sum(map(len, row)) > limits.MAX_FILE_BYTES:
            raise _TooBig(f"a tab of over {limits.MAX_FILE_BYTES:,} characters")
        stream.write("\n" * empty)
        width, empty = max(i for i, value in enumerate(row, 1) if value), 0
        writer.writerow(re.sub(r"\r\n?", "\n", v).replace("\f", " ") for v in row[:width])
    return stream.getvalue()


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return f"{value:.15g}"  # As many digits as spreadsheets show.
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def _xlsx_tabs(data: bytes) -> _Tabs:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def cells(title: str, results: bool) -> Iterator[Any]:
        tab: Any = books[results][title]
        tab.reset_dimensions()  # Some programs state them wrongly.
        yield from tab.iter_rows(max_col=_COLUMNS)

    def text(result: Any, written: Any) -> str:
        is_missing = written.data_type == "f" and (result.value, result.data_type) == (None, "n")
        return _NO_RESULT if is_missing else unescape(_shown(result.value))

    def rows(title: str) -> _Rows:
        empty = None
        for results, written in zip(cells(title, True), cells(title, False), strict=True):
            row = [] if written is empty else list(map(text, results, written))
            empty = empty if any(row) else written
            yield row

    books = {
        results: load_workbook(io.BytesIO(data), read_only=True, data_only=results)
        for results in (True, False)
    }
    return {tab.title: partial(rows, tab.title) for tab in books[True].worksheets}


def _ods_tabs(data: bytes) -> _Tabs:
    from odf.opendocument import load
    from odf.table import Table

    with contextlib.redirect_stdout(io.StringIO()) as complaints:
        book = load(io.BytesIO(data))
    if complaints.getvalue():  # odfpy prints what it cannot parse, and goes on.
        raise ValueError(complaints.getvalue())
    tabs = book.spreadsheet.getElementsByType(Table)
    return {tab.getAttribute("name"): partial(_ods_rows, tab) for tab in tabs}


def _ods_rows(tab: Any) -> _Rows:
    from odf.table import TableRow

    for row in tab.getElementsByType(TableRow):
        values: list[str] = []
        for cell in row.childNodes:
            if cell.tagName.endswith("table-cell") and len(values) < _COLUMNS:
                times = min(_times(cell, "number-columns-repeated"), _COLUMNS - len(values))
                values += [_ods_value(cell)] * times
        yield from repeat(values if any(values) else [], _times(row, "number-rows-repeated"))


def _ods_value(cell: Any) -> str:
    from odf.teletype import extractText
    from odf.text import S

    given = _attributes(cell)
    if given.get("value-type") in ("float", "currency", "percentage") and "value" in given:
        return _shown(float(given["value"]))
    if value := given.get("boolean-value", "").upper() or given.get("date-value"):
        return value
    if sum(_times(space, "c") for space in cell.getElementsByType(S)) > limits.MAX_FILE_BYTES:
        raise _TooBig(f"a cell of over {limits.MAX_FILE_BYTES:,} characters")
    lines = [extractText(child) for child in cell.childNodes if child.tagName == "text:p"]
    return _NO_RESULT if "formula" in given and not lines else "\n".join(lines)


def _attributes(element: Any) -> dict[str, str]:
    return {name: value for (_, name), value in element.attributes.items()}


def _times(element: Any, attribute: str) -> int:
    return max(1, int(_attributes(element).get(attribute, 1)))
