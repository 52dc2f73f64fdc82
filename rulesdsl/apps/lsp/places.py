"""Converts between an editor's positions and the checker's.

The checker counts characters from 1, after any byte order mark. An editor counts units of its own
encoding from 0.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Callable

from rulesdsl.diagnostics.record import Span

Units = Callable[[str], int]


def index_of_column(line: str, column: int) -> int:
    """The index in `line` at which the checker's column starts."""
    return min(column - 1 + line.startswith("\ufeff"), len(line))


def column_of_index(line: str, index: int) -> int:
    return len(line[:index].removeprefix("\ufeff")) + 1


def index_of_units(line: str, count: int, units: Units) -> int:
    for index, sign in enumerate(line):
        count -= units(sign)
        if count < 0:
            return index
    return len(line)


def text_at(line: str, span: Span) -> str:
    stretch = line[index_of_column(line, span.column) : index_of_column(line, span.end)]
    return unicodedata.normalize("NFC", stretch)
