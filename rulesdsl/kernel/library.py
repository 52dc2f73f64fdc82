"""The kernel, compiled for one game."""

from __future__ import annotations

from dataclasses import asdict

from rulesdsl.ir.nodes import Function
from rulesdsl.ir.subset import compile_module
from rulesdsl.kernel import chance, flow, knowledge, playout, resample, scratch, zones
from rulesdsl.kernel.layout import Links

MODULES = [scratch, chance, knowledge, zones, resample, flow, playout]

EXPORTS = [
    "answer",
    "arrange",
    "begin",
    "bot_below",
    "decide",
    "exchange",
    "knowers",
    "play_games",
    "play_out",
    "resample",
    "seed_generator",
    "set_table",
]
"""The kernel's functions that the engine calls."""


def kernel_functions(links: Links) -> dict[str, Function]:
    constants = asdict(links)
    functions: dict[str, Function] = {}
    for module in MODULES:
        functions |= compile_module(module, constants)
    return functions
