"""A win rate that a pack promises under `balance:` in its manifest."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.packs.cells import Cell

EACH = "each"

_NUMBER = r"([0-9]{1,3}(?:\.[0-9]{1,6})?) ?%?"
_PERCENTS = re.compile(rf"(?:(under|over) )?{_NUMBER}(?: ?(?:to|\.\.|-) ?{_NUMBER})?")


@dataclass(frozen=True)
class Band:
    """It holds for every combination of `players` and of the settings' values.

    A value may be `EACH`. `low` and `high` are shares of 1, and `seat` counts from 1.
    """

    span: Span
    low: float
    high: float
    bot: Cell | None = None
    seat: Cell | None = None
    players: list[Cell] = field(default_factory=list)
    settings: list[tuple[Cell, list[Cell]]] = field(default_factory=list)


def read_percents(text: str) -> tuple[float, float] | None:
    """The ends of `40 to 60%`, `40..60`, `under 5%` or `over 90%`. Both ends of `55` are 0.55."""
    found = _PERCENTS.fullmatch(" ".join(text.lower().split()))
    if not found or (found[1] and found[3]):
        return None
    low = 0.0 if found[1] == "under" else float(found[2])
    high = 100.0 if found[1] == "over" else float(found[3] or found[2])
    return (low / 100, high / 100) if low <= high <= 100 else None
