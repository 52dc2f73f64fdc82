"""Reads what callers of the Python API pass, so that only plain values reach a view or a save."""

from __future__ import annotations

import operator
from typing import Any


def whole_number(value: Any) -> int | None:
    """A plain `int` for any library's integer, such as NumPy's. None for a flag or all else."""
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None
