"""The outcome of one test."""

from __future__ import annotations

from dataclasses import dataclass, field

from rulesdsl.diagnostics.record import Diagnostic, Span


@dataclass(frozen=True)
class Problem:
    """`details` are lines to show under the diagnostic. `save` replays the game that had it.

    `events` counts those of a scenario whose `details` show only the last.
    """

    diagnostic: Diagnostic
    details: list[str] = field(default_factory=list)
    save: str | None = None
    events: int = 0


@dataclass(frozen=True)
class Case:
    """A scenario, or the random games of one set-up. It has passed if it has no problems."""

    group: str
    name: str
    span: Span
    seconds: float
    problems: list[Problem] = field(default_factory=list)
    games: int = 0
