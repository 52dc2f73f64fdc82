"""Loads packs for the commands that work with them, and tells of their warnings on the way."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rulesdsl.apps.cli.output import tell
from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.host.packs.reading import analyse
from rulesdsl.language.model.english import counted

if TYPE_CHECKING:
    from rulesdsl.language.check.load import Analysis
    from rulesdsl.runtime.game import Game

_MOST_SHOWN = 5


def load_game(*packs: str | Path) -> Game:
    from rulesdsl.host.loading import load_with_warnings  # Not every command needs the engine.

    game, warnings = load_with_warnings(packs)
    _mention(warnings)
    return game


def checked_packs(*packs: str | Path) -> Analysis:
    """Raises `RulesError` if they have errors."""
    analysis = analyse(packs)
    analysis.checked()
    _mention(analysis.diagnostics)
    return analysis


def _mention(warnings: Sequence[Diagnostic]) -> None:
    for warning in warnings[:_MOST_SHOWN]:
        tell(f"{warning} [{warning.code}]")
    if more := warnings[_MOST_SHOWN:]:
        tell(f"And {counted(len(more), 'more warning')}, which `rulesdsl check` lists.")
