"""Converts between an editor's positions and the checker's.

The checker counts characters from 1, after accents are composed. An editor counts units of its own
encoding from 0, in the text as it is.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Callable

from rulesdsl.diagnostics.record import Span

Units = Callable[[str], int]


def _checked_length(text: str) -> int:
    return len(unicodedata.normalize("NFC", text.removeprefix("\ufeff")))


def index_of_column(line: str, column: int) -> int:
    """The index in `line` at which the checker's column starts."""
    if line.isascii():
        return min(column - 1, len(line))
    low, high = 0, len(line)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if _checked_length(line[:middle]) < column else (low, middle - 1)
    return low


def column_of_index(line: str, index: int) -> int:
    return _checked_length(line[:index]) + 1


def index_of_units(line: str, count: int, units: Units) -> int:
    for index, sign in enumerate(line):
        count -= units(sign)
        if count < 0:
            return index
    return len(line)


def text_at(line: str, span: Span) -> str:
    stretch = line[index_of_column(line, span.column) : index_of_column(line, span.end)]
    return unicodedata.normalize("NFC", stretch)
