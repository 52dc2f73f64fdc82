"""The set-ups in which a game is tested: each player count, with each value of each setting."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import Any

from rulesdsl.runtime.game import Game
from rulesdsl.runtime.settings import Setting

MOST_COMBINATIONS = 48
"""Beyond this many for one player count, settings are varied one at a time."""


def setups(game: Game) -> Iterator[tuple[int, dict[str, Any]]]:
    """Player counts and settings, the defaults first. The rules may refuse some of the others."""
    settings = list(game.settings.values())
    crossed = [setting for setting in settings if setting.kind in ("choice", "flag")]
    for players in range(game.min_players, game.max_players + 1):
        others = {setting.name: _other_values(setting, players) for setting in settings}
        if math.prod(len(others[setting.name]) + 1 for setting in crossed) > MOST_COMBINATIONS:
            crossed = []
        changes = [[{}, *({s.name: value} for value in others.pop(s.name))] for s in crossed]
        for combination in itertools.product(*changes):
            yield players, {name: value for change in combination for name, value in change.items()}
        for name, values in others.items():
            yield from ((players, {name: value}) for value in values)


def describe(players: int, settings: dict[str, Any]) -> str:
    """As one would type it after `rulesdsl simulate PACK`."""
    words = [f"--players {players}"]
    for name, value in settings.items():
        if isinstance(value, bool):
            value = "yes" if value else "no"
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        words.append(f'--set "{name}={text}"' if " " in text else f"--set {name}={text}")
    return " ".join(words)


def _other_values(setting: Setting, players: int) -> list[Any]:
    values: list[Any] = list(setting.choices)
    if setting.kind == "flag":
        values = [True, False]
    elif setting.kind == "number":
        values = list(dict.fromkeys(end for end in (setting.low, setting.high) if end is not None))
    elif setting.kind == "list" and values:
        # Lists as long as the default, or as the players are many, that hold each choice in turn.
        assert isinstance(setting.default, list)
        size = min(len(setting.default) or players, len(values))
        values = [(values * 2)[start : start + size] for start in range(0, len(values), size)]
    return [value for value in values if value != setting.default]
