"""Tells a sheet's things from its other rows: notes, totals, and the titles of sections."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.language.packs.cells import Cell, folded
from rulesdsl.language.packs.sheets.columns import IGNORED, NAME

_TOTAL = re.compile(r"(?:sub|grand)?(?:totals?|sum)(?:cards|count|copies)?")
_DECORATED = re.compile(r"[-=*_#~/\[<\u2013\u2014]|.*:$")
_SET_ASIDE = "If it is not meant to, delete it, or start the row with `# `."


def text_at(row: list[Cell], index: int) -> str:
    return row[index].text.strip() if index < len(row) else ""


def without_asides(
    headings: list[Cell], rows: list[list[Cell]], problems: list[Diagnostic]
) -> list[list[Cell]]:
    """Leaves out comments, a chat's code fence, and the headings over again."""
    kept, heads = [], _filled(headings)
    for row in rows:
        texts, first = _filled(row), row[0].text.strip()
        if first.startswith("# "):
            is_note = not any(text.lstrip("-").isdigit() for text in texts)
            if not is_note and not _TOTAL.fullmatch(folded(first)):
                message = "This row is filled in, but is left out, as it starts with `# `."
                advice = "To have it, start it otherwise. To leave it out, give it 0 copies."
                problems.append(Diagnostic("stray-row", message, row[0].span, advice, "warning"))
        elif texts not in (["```"], heads):
            kept.append(row)
    return kept


def doubtful_rows(kind: str, uses: list[str], rows: list[list[Cell]]) -> Iterator[Diagnostic]:
    """Warns of each row that makes a thing, though it looks like a total or a section's title."""
    at = uses.index(NAME)
    others = [index for index, use in enumerate(uses) if use not in (NAME, IGNORED)]
    is_full = [any(text_at(row, index) for index in others) for row in rows]
    full = [row for row, it_is in zip(rows, is_full, strict=True) if it_is]
    has_steady_column = any(all(text_at(row, index) for row in full) for index in others)
    all_shout = all(text_at(row, at).isupper() for row in full)
    for number, row in enumerate(rows):
        name = " ".join(text_at(row, at).split())
        heads_rows = has_steady_column and any(is_full[number + 1 : number + 2])
        stands_out = _DECORATED.match(name) or (name.isupper() and name[2:] and not all_shout)
        if _TOTAL.fullmatch(folded(name)):
            advice = _SET_ASIDE
        elif name and not is_full[number] and (heads_rows or stands_out):
            advice = f"It has only a name. {_SET_ASIDE} If it is, fill in another cell."
        else:
            continue
        message = f"This row makes a {kind} called `{name}`."
        yield Diagnostic("stray-row", message, row[at].span, advice, "warning")


def _filled(row: list[Cell]) -> list[str]:
    return [text for cell in row if (text := cell.text.strip().casefold())]
