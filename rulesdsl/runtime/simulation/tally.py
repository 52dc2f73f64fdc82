"""What many games came to."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

KEPT_FAILURES = 20
SHOWN_FAILURES = 3


@dataclass(frozen=True, order=True)
class Failure:
    """Game `number` faulted at `site` after so many decisions; or it stalled, with `site` None."""

    number: int
    decisions: int
    site: int | None = field(compare=False)


@dataclass
class Tally:
    """The tallies of parts of a run add up to the same, however it is cut and in whatever order.

    `losses` are games that everyone lost. `course` is the sum of the games' hashes, each of which
    takes in the game's number. `failures` has the first few faults and stalls.
    """

    wins: list[int]
    games: int = 0
    draws: int = 0
    losses: int = 0
    stalls: int = 0
    faults: int = 0
    decisions: int = 0
    course: int = 0
    seconds: float = 0.0
    reasons: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)

    def add(self, other: Tally) -> None:
        self.wins = [mine + theirs for mine, theirs in zip(self.wins, other.wins, strict=True)]
        self.games += other.games
        self.draws += other.draws
        self.losses += other.losses
        self.stalls += other.stalls
        self.faults += other.faults
        self.decisions += other.decisions
        self.course += other.course
        self.seconds += other.seconds
        self.reasons.update(other.reasons)
        self.failures = sorted(self.failures + other.failures)[:KEPT_FAILURES]

    def shortest_failures(self) -> list[Failure]:
        """Of the kept games that failed at one place, the shortest; for a few places."""
        shortest: dict[int | None, Failure] = {}
        for failure in sorted(self.failures, key=lambda failure: failure.decisions):
            shortest.setdefault(failure.site, failure)
        return list(shortest.values())[:SHOWN_FAILURES]

    def counts(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "wins": self.wins,
            "draws": self.draws,
            "losses": self.losses,
            "stalls": self.stalls,
            "faults": self.faults,
            "reasons": dict(sorted(self.reasons.items(), key=lambda item: (-item[1], item[0]))),
            "decisions": self.decisions,
        }

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.course, self.counts()]).encode()).hexdigest()[:32]
