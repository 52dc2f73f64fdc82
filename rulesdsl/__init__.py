"""A language, compiler and engine for tabletop game rules. docs/python.md is the manual."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulesdsl.diagnostics.record import RulesError
    from rulesdsl.engine.errors import IllegalMove, RuleFault, ScriptError, SettingsError
    from rulesdsl.engine.game import Game
    from rulesdsl.engine.loading import load, replay, restore
    from rulesdsl.engine.log import LogLine
    from rulesdsl.engine.questions import Move
    from rulesdsl.engine.settings import Setting
    from rulesdsl.engine.state import Result, State
    from rulesdsl.packs.find import UnknownPack

__all__ = [
    "Game",
    "IllegalMove",
    "LogLine",
    "Move",
    "Result",
    "RuleFault",
    "RulesError",
    "ScriptError",
    "Setting",
    "SettingsError",
    "State",
    "UnknownPack",
    "load",
    "replay",
    "restore",
]

# Each name is imported when it is first used, so that commands which play nothing start quickly.
_HOMES = {
    "diagnostics.record": ("RulesError",),
    "engine.errors": ("IllegalMove", "RuleFault", "ScriptError", "SettingsError"),
    "engine.game": ("Game",),
    "engine.loading": ("load", "replay", "restore"),
    "engine.log": ("LogLine",),
    "engine.questions": ("Move",),
    "engine.settings": ("Setting",),
    "engine.state": ("Result", "State"),
    "packs.find": ("UnknownPack",),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"rulesdsl.{module}"), name)
        raise AttributeError(f"module 'rulesdsl' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
