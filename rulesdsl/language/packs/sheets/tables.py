"""Turns a sheet that is one table, such as Health by players, into the lines of an `override`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

from rulesdsl.language.packs.cells import Cell
from rulesdsl.language.packs.sheets.declared import Written
from rulesdsl.language.packs.sheets.grid import Grid
from rulesdsl.language.packs.sheets.things import Translator, line_of
from rulesdsl.language.packs.sheets.values import words_of
from rulesdsl.language.syntax import nodes as n


def fit(texts: Sequence[str]) -> int:
    """How well a row would do as a table's headings. A title above them fills one cell."""
    return max(0, sum(bool(text.strip()) for text in texts) - 1)


def table_lines(grid: Grid, translator: Translator) -> list[n.Line]:
    filled = (cells for _, cells in grid.rows if not words_of(cells[0]).startswith("# "))
    rows = list(dropwhile(lambda cells: not fit([cell.text for cell in cells]), filled))
    if not rows:
        return []
    used = sorted({at for cells in rows for at, cell in enumerate(cells) if words_of(cell)})
    body = [_row([cells[at] for at in used if at < len(cells)], translator) for cells in rows]
    field = translator.sheet.kind
    heading = line_of(field.span, [n.Word(field.span, words_of(field))], body)
    return translator.placed("override", [heading])


def _row(cells: list[Cell], translator: Translator) -> n.Line:
    span = cells[0].span.to(cells[-1].span)
    source = f"| {' | '.join(map(words_of, cells))} |"
    return n.Line(span, n.Row(span, [_value(cell, translator) for cell in cells]), source)


def _value(cell: Cell, translator: Translator) -> n.Expr | None:
    if not words_of(cell) or not translator.is_sound(cell):
        return None
    declared = translator.values.declared
    words = {*declared.words, "players", "to"}

    def as_declared(word: re.Match[str]) -> str:
        is_other_case = word[0] not in words and word[0].lower() in words
        return word[0].lower() if is_other_case else word[0]

    cell = replace(cell, text=re.sub(r"\w+", as_declared, cell.text))
    is_thing = declared.things_like(words_of(cell), "thing")
    match translator.value(cell, "", Written(item="thing" if is_thing else "")):
        case [n.Line(clause=n.Plain(value=value), colon=False, tails=[])]:
            return value
        case [n.Line(clause=n.Broken())] | []:
            return None
    translator.error(cell.span, "A table's cell holds one value.", "Write a number or a name.")
    return None
