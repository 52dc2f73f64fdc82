"""Turns positions, logs and results into lines of text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from rulesdsl.apps.terminal.screen import Line
from rulesdsl.language.model.english import spaced
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.log import LogLine
from rulesdsl.runtime.state import Result, State

Json = Mapping[str, Any]


def player(seat: int) -> str:
    return f"Player {seat + 1}"


def draw_table(state: State, reader: int | None) -> list[str]:
    """A game draws its table only for a seat, so a referee gets that of the seat to move."""
    seat = (state.to_move or 0) if reader is None else reader
    return state.table(seat) or draw_view(state.view(reader))


def draw_view(view: Json) -> list[str]:
    """The table of a game that does not draw its own."""
    lines = [f"{spaced(name)}: {_value(value)}" for name, value in view["variables"].items()]
    holders: dict[str | None, list[str]] = {None: []}
    for thing in view["things"]:
        if details := _details(thing, zeros=thing["kind"] == "player"):
            holders[thing["id"]] = [details]
    for zone in view["zones"]:
        if zone["things"] or zone["holder"] is None:
            holders.setdefault(zone["holder"], []).append(f"{spaced(zone['name'])}: {_pile(zone)}")
    lines += holders.pop(None)
    for holder, parts in holders.items():
        lines += [f"{holder}: {parts[0]}", *(f"  {part}" for part in parts[1:])]
    return lines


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


def traced(lines: Iterable[LogLine], game: Game) -> Iterator[Line]:
    """Each line, then the rule and source line that made it."""
    for (span, rule), group in groupby(lines, lambda line: (line.span, line.rule)):
        for text, run in groupby(str(n) if n.kind == "move" else f"  {n}" for n in group):
            count = len(list(run))
            yield Line(text + f" ({count} times)" * (count > 1))
        source = (game.source_line(span.file, span.line) or "").strip()
        place = f"      {_short(span.file, game)}:{span.line}, in {rule}"
        yield Line(place + (source and f":  {source}"), "faint")


def _short(file: str, game: Game) -> str:
    """A pack that lies far from the current folder goes by its name."""
    for pack in game.sources:
        far = PurePosixPath(pack.root).is_absolute() or ":" in pack.root
        if far and file.startswith(f"{pack.root}/"):
            return pack.name + file.removeprefix(pack.root)
    return file


def _value(value: Any) -> str:
    match value:
        case None | []:
            return "none"
        case bool():
            return "yes" if value else "no"
        case list():
            return ", ".join(map(_value, value))
        case {"title": str(title)} | {"back": str(title)}:
            return title
        case dict():
            return ", ".join(f"{count} {name}" for name, count in value.items()) or "none"
    return str(value)


def _details(thing: Json, *, zeros: bool = False) -> str:
    variables = thing.get("variables", {}).items()
    return ", ".join(f"{spaced(name)} {_value(v)}" for name, v in variables if v or zeros)


def _pile(zone: Json) -> str:
    things = zone["things"][::-1] if zone["ordered"] else zone["things"]
    names = [_value(thing) + (f" ({d})" if (d := _details(thing)) else "") for thing in things]
    if zone["ordered"]:
        runs = [(name, len(list(run))) for name, run in groupby(names)]
    else:
        runs = list(Counter(names).items())
    text = ", ".join(name if count == 1 else f"{name} x{count}" for name, count in runs)
    return f"{text} (top first)" if zone["ordered"] and runs[1:] else text or "empty"
