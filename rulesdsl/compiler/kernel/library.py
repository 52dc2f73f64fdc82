"""The kernel, compiled for one game."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import asdict
from typing import cast

from rulesdsl.compiler.ir.nodes import Function
from rulesdsl.compiler.ir.subset import OnDemand
from rulesdsl.compiler.kernel import (
    bots,
    chance,
    companion,
    copies,
    cutoff,
    flow,
    greedy,
    hints,
    journal,
    knowledge,
    observe,
    paths,
    playout,
    policy,
    race,
    redraw,
    resample,
    scratch,
    search,
    series,
    trail,
    tree,
    worlds,
    zones,
)
from rulesdsl.compiler.kernel.layout import Links

MODULES = [scratch, paths, chance, knowledge, zones, resample, flow, playout, observe]
MODULES += [worlds, greedy, policy, cutoff, tree, trail, race, search, bots]
MODULES += [copies, hints, journal, redraw]

EXPORTS = [
    "answer",
    "arrange",
    "begin",
    "bot_below",
    "decide",
    "exchange",
    "forget_private",
    "knowers",
    "observe",
    "play_bot_games",
    "play_games",
    "play_out",
    "resample",
    "resample_things",
    "seed_generator",
    "set_table",
    "think",
    "value_knowers",
]
"""The kernel's functions that the engine calls."""


def with_kernel(own: dict[str, Function], links: Links) -> Mapping[str, Function]:
    """A game's functions, and the kernel's. Many of those it never calls."""
    modules = MODULES + [series] * links.has_series + [companion] * links.is_companion
    return ChainMap(own, cast(dict[str, Function], OnDemand(modules, asdict(links))))
