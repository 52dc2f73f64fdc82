"""Lays out a rule file in the standard way. Only what means nothing changes."""

from __future__ import annotations

import re
from itertools import groupby

from rulesdsl.diagnostics.record import RulesError
from rulesdsl.diagnostics.text import width
from rulesdsl.language.syntax.keywords import LINE_STARTERS, RESERVED
from rulesdsl.language.syntax.lines import (
    TEXT,
    as_typed,
    indent_of,
    logical_lines,
    physical_lines,
    split_comment,
)
from rulesdsl.language.syntax.parser import parse

_STEP = "  "
_SIGNS = r"-\s\"=!<>+*/%()\[\],.:|"
_TOKEN = re.compile(rf"(\s*)({TEXT}|[=!<>+-]=|[^{_SIGNS}]+|\S)")
_OPERATORS = frozenset({"=", "+=", "-=", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"})


def format_source(text: str, file: str = "<text>") -> str:
    """`text` with two-space indentation, even spacing and aligned tables and comments.

    Raises `RulesError` if it has syntax errors, since its meaning is then not known.
    """
    if problems := parse(text, file)[1]:
        raise RulesError(problems, {file: text})
    text = text.removeprefix("\ufeff")
    lines = [as_typed(line) for line in physical_lines(text)]
    comments = [split_comment(line)[1] for line in lines]
    code, levels = _code(text, len(lines))
    _align_tables(code)
    _place_comments(code, comments, lines, levels)
    tidy = re.sub(r"\n{4,}", "\n\n\n", "\n".join(code).strip("\n"))
    return tidy + "\n" if tidy else ""


def _code(text: str, count: int) -> tuple[list[str], dict[int, list[int]]]:
    """Each physical line's code; and at each logical line, the old widths of the open blocks."""
    code, levels = [""] * count, {}
    widths: list[int] = []
    for logical in logical_lines(text):
        own = len(logical.indent.expandtabs(4))
        widths = [*(outer for outer in widths if outer < own), own]
        levels[logical.number - 1] = widths
        indent = _STEP * (len(widths) - 1)
        # A heading's later lines stand deeper than its block, so that the two are told apart.
        hang = _STEP * (2 if logical.text.endswith(":") else 1)
        for offset, part in enumerate(logical.text.split("\n")):
            if part:
                hangs = offset and not part.lstrip().startswith((")", "]"))
                code[logical.number - 1 + offset] = indent + hang * bool(hangs) + _spaced(part)
    return code, levels


def _spaced(code: str) -> str:
    result, previous, is_sign = "", "", False
    for match in _TOKEN.finditer(code):
        blank, token = match.groups()
        is_word = previous not in RESERVED | LINE_STARTERS and previous not in _OPERATORS
        follows_value = is_word and previous not in ("", "(", "[", ",", ":", "|")
        if not previous or is_sign or previous in "([." or token in ")][,.:":
            space = False
        elif token == "(" and (follows_value or previous in LINE_STARTERS):
            space = bool(blank)  # `count(x)` and `deploy (n + 1)` both read best as written
        else:
            space = True
        result += " " * space + token
        leans_right = bool(blank) and code[match.end() : match.end() + 1].isalnum()  # `from -5`
        is_sign = token == "-" and (not follows_value or leans_right)
        previous = token
    return result


def _cells(row: str) -> list[str]:
    bars = [match.start(2) for match in _TOKEN.finditer(row) if match[2] == "|"]
    return [row[start + 1 : end].strip() for start, end in zip(bars, bars[1:], strict=False)]


def _align_tables(code: list[str]) -> None:
    def table_indent(index: int) -> str | None:
        row = code[index].strip()
        return indent_of(code[index]) if row[0] == row[-1] == "|" and len(row) > 1 else None

    for indent, group in groupby((i for i, line in enumerate(code) if line), table_indent):
        if indent is None:
            continue
        rows = {index: _cells(code[index]) for index in group}
        widths: dict[int, int] = {}
        for cells in rows.values():
            for column, cell in enumerate(cells):
                widths[column] = max(widths.get(column, 0), width(cell))
        for index, cells in rows.items():
            padded = (cell + " " * (widths[i] - width(cell)) for i, cell in enumerate(cells))
            code[index] = f"{indent}| {' | '.join(padded)} |"


def _place_comments(
    code: list[str], comments: list[str], lines: list[str], levels: dict[int, list[int]]
) -> None:
    """A comment alone is indented like the code below, unless it closes a deeper block above."""
    below, indents = "", [""] * len(code)
    for index in reversed(range(len(code))):
        below = indents[index] = indent_of(code[index]) if code[index] else below
    widths: list[int] = []
    trailing = [bool(line and comment) for line, comment in zip(code, comments, strict=True)]
    for trails, group in groupby(range(len(code)), trailing.__getitem__):
        run = list(group)
        column = max(width(code[index]) for index in run) + 2
        for index in run:
            widths = levels.get(index, widths)
            if trails:
                code[index] += " " * (column - width(code[index])) + comments[index]
            elif comments[index]:
                own = len(indent_of(lines[index]).expandtabs(4))
                depth = sum(outer <= own for outer in widths[1:])
                code[index] = max(indents[index], _STEP * depth) + comments[index]
