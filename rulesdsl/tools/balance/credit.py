"""Sums up which lines moved each track, and when."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any

from rulesdsl.runtime.game import Game
from rulesdsl.tools.balance.observations import Cause, Notes
from rulesdsl.tools.balance.recorder import clock_of


def causes_in(game: Game, notes: Notes) -> list[dict[str, Any]]:
    """For each track, its lines, the greatest first.

    `amount` is a game's mean, and `share` is of all the track's changes, either way. `course` has
    each time with the mean of the games that lasted so long.
    """
    games = notes.lengths.total()
    ends = notes.rounds if clock_of(game) else notes.lengths
    lasted: dict[int, int] = {}
    courses: dict[str, dict[Cause, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    for (cause, time), amount in sorted(notes.credit.items()):
        courses[cause.track][cause][time] = amount
        if time not in lasted:
            lasted[time] = sum(count for end, count in ends.items() if end >= time) or games
    tracks = []
    for track, causes in courses.items():
        total = sum(course.total() for course in causes.values())
        lines = []
        for cause, course in sorted(causes.items(), key=lambda item: -item[1].total()):
            sign = 1 if cause.rises else -1
            lines.append(
                {
                    "subject": cause.subject,
                    "file": cause.file,
                    "line": cause.line,
                    "text": (game.source_line(cause.file, cause.line) or "").strip(),
                    "amount": round(sign * course.total() / games, 2),
                    "share": round(course.total() / total, 4),
                    "course": [
                        [t, round(sign * n / lasted[t], 3)] for t, n in sorted(course.items())
                    ],
                }
            )
        tracks.append({"track": track, "games": games, "lines": lines})
    return tracks
