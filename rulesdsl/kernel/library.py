"""The kernel, compiled for one game."""

from __future__ import annotations

from dataclasses import asdict

from rulesdsl.ir.nodes import Function
from rulesdsl.ir.subset import compile_module
from rulesdsl.kernel import (
    bots,
    chance,
    flow,
    greedy,
    habits,
    horizon,
    knowledge,
    mind,
    playout,
    resample,
    scratch,
    search,
    tree,
    zones,
)
from rulesdsl.kernel.layout import Links

MODULES = [scratch, chance, knowledge, zones, resample, flow, playout]
MODULES += [mind, greedy, habits, horizon, tree, search, bots]

EXPORTS = [
    "answer",
    "arrange",
    "begin",
    "bot_below",
    "decide",
    "exchange",
    "knowers",
    "play_bot_games",
    "play_games",
    "play_out",
    "resample",
    "seed_generator",
    "set_table",
    "think",
]
"""The kernel's functions that the engine calls."""


def kernel_functions(links: Links) -> dict[str, Function]:
    constants = asdict(links)
    functions: dict[str, Function] = {}
    for module in MODULES:
        functions |= compile_module(module, constants)
    return functions
