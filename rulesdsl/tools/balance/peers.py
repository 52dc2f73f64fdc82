"""Compares a number with its *peers*: those in the same sort of place in other lines."""

from __future__ import annotations

import contextlib
import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.packs.layout import is_rules
from rulesdsl.runtime.game import Game
from rulesdsl.tools.balance.addresses import NoSuchNumber, code_of, numbers_in, table_cells
from rulesdsl.tools.balance.numbers import Number

ALIKE = 0.3
"""Numbers count as alike within about this much of a natural logarithm."""


def sort_of(game: Game, number: Number, known: Mapping[str, Any]) -> str | None:
    """None for a number that is no matter of balance, or is in a cell that does not apply."""
    before, span = number.line[: number.span.column - 1], number.span
    if not is_rules(span.file):
        return f"{span.file} {before.count(',')}"
    if not before.lstrip().startswith("|"):
        words = re.findall(r"[^\W\d]+|[<>=]+", code_of(number.line)[: len(before)]) or [""]
        is_bound = re.search(r"\b(number|track) from [^=]*$", before)
        if is_bound or words[-1] == "player":
            return None
        if "result" in words:  # Its peers change the same query.
            return " ".join(_modified(game, span))
        is_listed = words[-1] == "or" or before.rstrip(" (").endswith(",")
        return f"{words[0]} {words[is_listed - 1]}" + "," * ("," in code_of(number.line))
    lines = game.files[span.file].split("\n")
    top = next(n for n in range(span.line, 0, -1) if code_of(lines[n - 1]).strip()[:1] not in "|")
    heading = lines[top - 1].strip()
    if heading.startswith("table of"):
        return f"{heading} {before.count('|')}"
    for cell in (None, "each,each", "each"):
        with contextlib.suppress(NoSuchNumber):
            cells = table_cells(game, Span(span.file, top, 1, 1), cell, known)
            return heading if any(number in numbers_in(game, at) for at, _ in cells) else None
    return None


def _modified(game: Game, span: Span) -> list[str]:
    """The first words of the `modify` or `query` that a line is in."""
    lines = reversed(game.files[span.file].split("\n")[: span.line])
    heading = next((line for line in lines if re.match(r"\s*(modify|query)\b", line)), "")
    return re.findall(r"\w+", re.sub(r"\([^)]*\)", "", heading))[:2]


def oddness_of(value: int, others: list[int]) -> float:
    """About 1 for an ordinary number."""
    if len(others) < 3:
        return 1
    near = sum(math.exp(-0.5 * (math.log(value / other) / ALIKE) ** 2) for other in others)
    spread = math.log(max(others) / min(others)) + 1
    return max(0.7 / spread / ((near + 0.2) / len(others) + 0.01), 0.6)


def stands_out_from(value: int, written: Counter[int]) -> tuple[int, int] | None:
    """The range of the others, if it alone lies beyond them and they seldom have a new value.

    By Good and Turing, the chance of a new value is the share of those that are written once.
    """
    if written[value] > 1 or min(written) < value < max(written):
        return None
    others = written - Counter([value])
    once = sum(count == 1 for count in others.values())
    return (min(others), max(others)) if 3 * (once + 1) <= others.total() else None
