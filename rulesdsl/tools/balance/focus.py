"""What a report is about: the things that an add-on brings, and the band that applies to them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from rulesdsl.language.model.symbols import Definition
from rulesdsl.runtime.bot_driver import BotName
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.simulation.batches import Plan
from rulesdsl.tools.balance.bands import Case, bands_of, cases_in
from rulesdsl.tools.balance.numbers import setting_for
from rulesdsl.tools.balance.scheduler import Run

MOST_NAMED = 3


def add_ons_among(game: Game, packs: Collection[str]) -> list[str]:
    """Those that do not declare the game."""
    home = game.program.rules.span.file
    return [
        pack.name
        for pack in game.sources
        if pack.name in packs and home.removeprefix(f"{pack.root}/") not in pack.files
    ]


def own_values(game: Game, packs: Collection[str]) -> dict[str, list[str]]:
    """By setting, the values that put these add-ons' own things in a game.

    A setting that takes a list counts only if they add to no other.
    """
    found: dict[str, list[str]] = {}
    for made in _added(game, packs):
        if name := setting_for(game, made):
            value = game.settle({name: game.names.thing_ids[made.things[0]]})[name]
            found.setdefault(name, []).extend(value if isinstance(value, list) else [value])
    settings = game.settings
    return {name: v for name, v in found.items() if settings[name].kind != "list"} or found


def title_for(game: Game, packs: Collection[str], given: Mapping[str, Any]) -> str:
    if not (add_ons := add_ons_among(game, packs)):
        return game.title
    values = [
        value
        for name, own in own_values(game, packs).items()
        for value in own
        if name not in given or value == given[name]
    ]
    labels = [game.names.things_called(value)[0].definition.label for value in values]
    return f"{', '.join(labels if 0 < len(labels) <= MOST_NAMED else add_ons)}, for {game.title}"


def cases_for(
    game: Game, own: Mapping[str, Sequence[str]], players: int | None, asked: Plan
) -> list[Case]:
    """The setups of the first band that fits what was asked: the last pack's, or failing that its
    game's. `own` values take the place of the game's own.
    """
    kinds = {BotName.read(bot).kind for bot in asked.bots}
    lists = {name for name, setting in game.settings.items() if setting.kind == "list"}
    open_own = {name: values for name, values in own.items() if name not in asked.settings}
    for pack in reversed(game.sources):
        for band in bands_of(pack):
            cases: dict[str, Case] = {}
            for case in cases_in(game, band, asked.seed):
                plan = case.run.plan
                if {BotName.read(bot).kind for bot in plan.bots} != kinds:
                    break
                if players not in (None, plan.players):
                    continue
                if any(
                    plan.settings.get(name, value) != value and value not in own.get(name, ())
                    for name, value in asked.settings.items()
                ):
                    continue
                choices = [
                    [plan.settings[name]] if plan.settings.get(name) in values else values
                    for name, values in open_own.items()
                ]
                for values in product(*choices):
                    chosen = {
                        name: [value] if name in lists else value
                        for name, value in zip(open_own, values, strict=True)
                    }
                    settings = plan.settings | chosen | asked.settings
                    fitted = replace(asked, players=plan.players, settings=settings)
                    cases[repr(fitted)] = Case(band, case.seat, Run(game, fitted, 0))
            if cases:
                return list(cases.values())
    return []


def _added(game: Game, packs: Collection[str]) -> list[Definition]:
    add_ons = add_ons_among(game, packs)
    return [d for d in game.program.rules.definitions if d.pack in add_ons and d.parent is None]
