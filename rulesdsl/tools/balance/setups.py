"""Spreads a report's games over the player counts and the settings that were left open."""

from __future__ import annotations

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rulesdsl.runtime.bot_driver import bots_by_seat
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.settings import Setting
from rulesdsl.runtime.simulation.batches import Plan
from rulesdsl.tools.balance.observations import Notes
from rulesdsl.tools.balance.scheduler import Run

PLAYERS = "players"
MOST_SETUPS = 1000


@dataclass(frozen=True)
class Factor:
    """Something that is varied. Of a list, each value leads a line-up that chance fills."""

    name: str
    values: tuple[Any, ...]
    is_list: bool = False

    def applies(self, value: Any, plan: Plan) -> bool:
        given: Any = plan.players if self.name == PLAYERS else plan.settings[self.name]
        return bool(value in given if self.is_list else value == given)


def values_of(setting: Setting) -> tuple[Any, ...]:
    return (False, True) if setting.kind == "flag" else setting.choices


def factors_of(
    game: Game, players: int | None, pinned: Mapping[str, Any], own: Mapping[str, Sequence[str]]
) -> list[Factor]:
    """A choice that is `none` by default switches on a variant, and is left alone."""
    factors = [
        Factor(name, tuple(own.get(name) or values_of(setting)), setting.kind == "list")
        for name, setting in reversed(game.settings.items())
        if name not in pinned and (setting.default is not None or name in own)
    ]
    if players is None:
        factors.append(Factor(PLAYERS, tuple(range(game.min_players, game.max_players + 1))))
    varied = (f for f in factors if len(f.values) > 1 or f.name in own)
    return sorted(varied, key=lambda factor: factor.is_list)


def plan_runs(
    game: Game,
    players: int | None,
    asked: Plan,
    games: int,
    own: Mapping[str, Sequence[str]],
    rival: Game | None = None,
) -> tuple[list[Factor], list[Run]]:
    """Every combination gets as many games; if there are too many, a random sample of them does.

    A setting in `own` takes only those values. Runs that differ only in a line-up share their
    notes. Raises `SettingsError`.
    """
    seats, seed, bots = asked.players, asked.seed, asked.bots
    bots_by_seat(bots, seats)
    lone = {n: v[0] for n, v in own.items() if len(v) == 1 and game.settings[n].kind != "list"}
    pinned = lone | asked.settings
    factors = factors_of(game, players, pinned, own)
    combinations = math.prod(len(factor.values) for factor in factors)
    if combinations >= 2**63:
        raise SettingsError("This game has too many settings to vary. Fix some with --set.")
    chance = random.Random(seed)
    # The order is random too, so that a report that is cut short favours no value.
    sample = chance.sample(range(combinations), min(combinations, games, MOST_SETUPS))
    each, extra = divmod(games, len(sample))
    notes: dict[tuple[Any, ...], Notes] = {}
    runs: list[Run] = []
    first = 0
    for place, number in enumerate(sample):
        chosen = {}
        for factor in factors:
            number, index = divmod(number, len(factor.values))
            chosen[factor.name] = factor.values[index]
        group = tuple(chosen[factor.name] for factor in factors if not factor.is_list)
        count = chosen.pop(PLAYERS, seats)
        for factor in factors:
            if factor.is_list:
                setting = game.settings[factor.name]
                chosen[factor.name] = _line_up(setting, chosen[factor.name], count, chance)
        plan = Plan(count, seed, pinned | chosen, bots=bots)
        share = each + (place < extra)
        runs.append(Run(game, plan, share, first, notes.setdefault(group, Notes()), rival))
        first += share
    return factors, runs


def _line_up(setting: Setting, leader: str, players: int, chance: random.Random) -> list[str]:
    """As long as the default; or, if that is empty, one for each player."""
    size = len(setting.default) if isinstance(setting.default, list) else 0
    others = [choice for choice in setting.choices if choice != leader]
    return [leader, *chance.sample(others, min((size or players) - 1, len(others)))]
