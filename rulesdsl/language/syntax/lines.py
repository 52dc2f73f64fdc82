"""Cuts source text into logical lines: comments off, continued lines joined."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rulesdsl.diagnostics.record import Span

HOLE = r'\{(?:[^"{}\n]|"(?:[^"\\\n]|\\.)*+")*+\}'
TEXT = rf'"(?:[^"\\{{\n]|\\.|{HOLE})*+"'
_QUOTED_OR_COMMENT = re.compile(rf'{TEXT}|".*|#.*')
_CURLY_QUOTE = re.compile(rf'{TEXT}|#.*|(?P<rest>["\u201c\u201d\u201e].*)')
_STRAIGHT = str.maketrans(dict.fromkeys("\u201c\u201d\u201e", '"'))
_PLAIN = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u202f", " ") | dict.fromkeys("\u2018\u2019", "'")
)
_LONGEST_CLUSTER = 32
_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_GOES_ON = re.compile(r"(?:,|(?<![\w'.])(?:and|or))$")


@dataclass(slots=True)
class LogicalLine:
    """`text` is the code of the lines from `number` on, with its indentation and line breaks.

    Its accents are composed. `written` has the same lines as they are in the file, if they differ.
    """

    number: int
    indent: str
    text: str
    doc: str = ""
    written: Sequence[str] = ()

    def span(self, file: str, start: int, end: int) -> Span:
        """The place of `text[start:end]`, cut off at the end of the line where it starts."""
        line_start = self.text.rfind("\n", 0, start) + 1
        line_end = self.text.find("\n", start, end)
        end = max(start + 1, end if line_end < 0 else line_end)
        line = self.number + self.text.count("\n", 0, start)
        start, end = start - line_start, end - line_start
        if self.written:
            start, end = (
                _index_as_written(self.written[line - self.number], i) for i in (start, end)
            )
        return Span(file, line, start + 1, end + 1)

    def whole(self, file: str) -> Span:
        return self.span(file, len(self.indent), len(self.text))


def _index_as_written(line: str, index: int) -> int:
    """Where in `line` the letter stands that has this index once accents are composed."""
    starts = _letter_starts(line)
    return starts[index] if index < len(starts) else len(line) + index - len(starts)


@lru_cache(maxsize=4)
def _letter_starts(line: str) -> list[int]:
    starts: list[int] = []
    cluster = ""
    for index, sign in enumerate(line):
        composed = unicodedata.normalize("NFC", cluster + sign)
        starts += [index] * (len(composed) - len(cluster))
        cluster = composed[-_LONGEST_CLUSTER:]
    return starts


def physical_lines(text: str) -> list[str]:
    """The lines as an editor counts them, which `str.splitlines` does not."""
    return _LINE_BREAK.split(text)


def plain_signs(text: str) -> str:
    """`text` with composed accents, plain spaces and straight apostrophes."""
    return unicodedata.normalize("NFC", text).translate(_PLAIN)


def as_typed(line: str) -> str:
    """Undoes what word processors do to a line: curly quotes, hard spaces, accents set apart.

    Curly double quotes inside properly quoted text are meant, and stay.
    """
    if line.isascii():
        return line
    line = plain_signs(line)
    return _CURLY_QUOTE.sub(
        lambda match: match[0].translate(_STRAIGHT) if match["rest"] else match[0], line
    )


def split_comment(line: str) -> tuple[str, str]:
    """The code and the comment of one physical line."""
    if "#" in line:
        for match in _QUOTED_OR_COMMENT.finditer(line):
            if match[0][0] == "#":
                return line[: match.start()].rstrip(), match[0].rstrip()
    return line.rstrip(), ""


def mask_text(code: str) -> str:
    """`code` with `_` in place of all that stands between quotes."""
    if '"' not in code:
        return code
    return _QUOTED_OR_COMMENT.sub(lambda match: '"'.ljust(len(match[0]) - 1, "_") + '"', code)


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def open_brackets(masked: str) -> int:
    return masked.count("(") + masked.count("[") - masked.count(")") - masked.count("]")


def logical_lines(text: str) -> Iterator[LogicalLine]:
    written = physical_lines(text)
    lines = [split_comment(as_typed(line)) for line in written]
    doc: list[str] = []
    index = 0
    while index < len(lines):
        code, comment = lines[index]
        if code:
            last = _last_of_logical_line(lines, index)
            if last > index:
                code = "\n".join(part for part, _ in lines[index : last + 1])
            logical = LogicalLine(index + 1, indent_of(code), code, "\n".join(doc).strip())
            own = written[index : last + 1]
            if not all(unicodedata.is_normalized("NFC", line) for line in own):
                logical.written = own
            yield logical
            doc, index = [], last
        elif comment.startswith("##") and not comment.startswith("###"):
            doc.append(comment[2:].removeprefix(" "))
        elif not comment:
            doc = []
        index += 1


def _last_of_logical_line(lines: list[tuple[str, str]], first: int) -> int:
    """A line goes on only into deeper lines, so a forgotten bracket cannot swallow the file."""
    indent = len(indent_of(lines[first][0]))
    last, depth = first, 0
    while True:
        masked = mask_text(lines[last][0])
        depth += open_brackets(masked)
        if masked.endswith(":") or not (depth > 0 or _GOES_ON.search(masked[-4:])):
            return last
        following = next((i for i in range(last + 1, len(lines)) if lines[i][0]), None)
        if following is None:
            return last
        code = lines[following][0]
        if len(indent_of(code)) <= indent and not (depth > 0 and code.lstrip()[0] in ")]"):
            return last
        last = following
