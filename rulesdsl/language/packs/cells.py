"""A piece of text inside a CSV or YAML file that knows where each of its letters came from."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from rulesdsl.diagnostics.record import Span


def folded(text: str) -> str:
    """What is left of a heading or a name without its letter case, spaces and separators."""
    return re.sub(
        r"[\s_\-.:@*?'\"\u2018\u2019]+", "", unicodedata.normalize("NFKC", text).casefold()
    )


class Document:
    """The text of a file, with the means to turn an offset into a line and a column."""

    def __init__(self, file: str, text: str) -> None:
        self.file, self.text = file, text
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]

    def span(self, start: int, end: int) -> Span:
        line = min(bisect_right(self.line_starts, start), len(self.line_starts) - 1)
        first = self.line_starts[line - 1]
        end = max(start + 1, min(end, self.line_starts[line] - 1))
        return Span(self.file, line, start - first + 1, end - first + 1)


@dataclass(frozen=True)
class Cell:
    """`text` is what the stretch from `start` to `end` means, once quoting is undone.

    Its accents are composed.
    """

    text: str
    document: Document
    start: int
    end: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", unicodedata.normalize("NFC", self.text))

    @property
    def span(self) -> Span:
        return self.document.span(self.start, self.end)

    def place(self, inner: Span) -> Span:
        """Where a stretch of `text` stands in the file."""
        last = len(self.text) - 1
        if last < 0:
            return self.span
        line_start = self._line_starts[min(inner.line, len(self._line_starts)) - 1]
        first, final = (min(line_start + at - 1, last) for at in (inner.column, inner.end - 1))
        return self.document.span(self._offsets[first][0], self._offsets[final][1])

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    @cached_property
    def _offsets(self) -> list[tuple[int, int]]:
        """Quoting only adds signs, so each letter is the next of its like in the file."""
        offsets, at, text = [], self.start, self.document.text
        for letter in self.text:
            forms = () if letter.isspace() else (letter, unicodedata.normalize("NFD", letter))
            found = ((text.find(form, at, min(at + 200, self.end)), len(form)) for form in forms)
            start, length = min((place for place in found if place[0] >= 0), default=(at, 0))
            offsets.append((start, start + max(1, length)))
            at = start + length
        return offsets
