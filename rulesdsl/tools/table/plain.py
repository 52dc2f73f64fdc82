"""The table as lines of plain text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from rulesdsl.language.model.english import spaced
from rulesdsl.language.model.symbols import Thing
from rulesdsl.language.model.words import amount
from rulesdsl.runtime.state import State

Json = Mapping[str, Any]
Things = Mapping[str, Thing]


def draw_table(state: State, reader: int | None) -> list[str]:
    """A game draws its table only for a seat, so a referee gets that of the seat to move."""
    seat = (state.to_move or 0) if reader is None else reader
    return state.table(seat) or draw_view(state, reader)


def draw_view(state: State, reader: int | None) -> list[str]:
    """The table of a game that does not draw its own."""
    view = state.view(reader)
    by_id = {name: thing for thing, name in state.game.names.thing_ids.items()}
    lines = [f"{spaced(name)}: {_value(value, by_id)}" for name, value in view["variables"].items()]
    holders: dict[str | None, list[str]] = {None: []}
    for thing in view["things"]:
        if details := _details(thing, by_id, zeros=thing["kind"] == "player"):
            holders[thing["id"]] = [details]
    for zone in view["zones"]:
        if zone["things"] or zone["holder"] is None:
            holders.setdefault(zone["holder"], []).append(
                f"{spaced(zone['name'])}: {_pile(zone, by_id)}"
            )
    lines += holders.pop(None)
    for holder, parts in holders.items():
        lines += [f"{holder}: {parts[0]}", *(f"  {part}" for part in parts[1:])]
    return lines


def _value(value: Any, by_id: Things) -> str:
    match value:
        case None | []:
            return "none"
        case bool():
            return "yes" if value else "no"
        case list():
            return ", ".join(_value(item, by_id) for item in value)
        case {"title": str(title)} | {"back": str(title)}:
            return title
        case dict():
            return ", ".join(amount(count, by_id[name]) for name, count in value.items()) or "none"
    return str(value)


def _details(thing: Json, by_id: Things, *, zeros: bool = False) -> str:
    variables = thing.get("variables", {}).items()
    return ", ".join(f"{spaced(name)} {_value(v, by_id)}" for name, v in variables if v or zeros)


def _pile(zone: Json, by_id: Things) -> str:
    things = zone["things"][::-1] if zone["ordered"] else zone["things"]
    names = [
        _value(thing, by_id) + (f" ({d})" if (d := _details(thing, by_id)) else "")
        for thing in things
    ]
    if zone["ordered"]:
        runs = [(name, len(list(run))) for name, run in groupby(names)]
    else:
        runs = list(Counter(names).items())
    text = ", ".join(name if count == 1 else f"{name} x{count}" for name, count in runs)
    return f"{text} (top first)" if zone["ordered"] and runs[1:] else text or "empty"
