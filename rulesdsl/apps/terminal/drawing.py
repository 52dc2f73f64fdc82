"""Turns logs and results into lines of text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from rulesdsl.apps.terminal.screen import Line
from rulesdsl.diagnostics.record import Span
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.log import LogLine
from rulesdsl.runtime.saves import by_pack_names
from rulesdsl.runtime.state import Result


def player(seat: int) -> str:
    return f"Player {seat + 1}"


def outcome(result: Result) -> list[Line]:
    names = [player(seat) for seat in result.winners]
    if result.drawn:
        verdict = "The game is drawn"
    elif not names:
        verdict = "Everyone loses"
    elif len(names) == len(result.scores) > 1:
        verdict = "Everyone wins"
    else:
        verdict = f"{' and '.join(names)} {'win' if names[1:] else 'wins'}"
    scores = ", ".join(f"{player(seat)}: {score}" for seat, score in enumerate(result.scores))
    lines = [f"Game over. {verdict}: {result.reason}.", *([scores] if any(result.scores) else [])]
    return [Line(text, "strong") for text in lines]


def traced(lines: Iterable[LogLine], game: Game, *, causes: bool = False) -> Iterator[Line]:
    """Each line, then the rule and source line that made it; with `causes`, that led to it."""

    def origin(line: LogLine) -> tuple[Span, str, str]:
        change = line.change if causes else None
        # A loop that is at the variable's own holder explains nothing.
        has_occasion = change and change.occasion not in ((), (" for ", change.holder))
        if change and (change.span != line.span or change.source or has_occasion):
            return change.span, "", change.cause
        return line.span, line.rule, ""

    for (span, rule, cause), group in groupby(lines, origin):
        for text, run in groupby(str(n) if n.kind == "move" else f"  {n}" for n in group):
            count = len(list(run))
            yield Line(text + f" ({count} times)" * (count > 1))
        if cause:
            yield Line(f"      {cause}")
        source = (game.source_line(span.file, span.line) or "").strip()
        if span.file:
            file = by_pack_names(span.file, game.sources)
            place = f"      {file}:{span.line}" + (rule and f", in {rule}")
            yield Line(place + (source and f":  {source}"), "faint")
