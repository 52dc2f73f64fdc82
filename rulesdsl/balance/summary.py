"""Puts a report into lines for a terminal."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


def percent(row: Mapping[str, Any]) -> str:
    return f"{row['rate']:6.1%} ({row['low'] * 100:4.1f} to {row['high'] * 100:5.1f})"
