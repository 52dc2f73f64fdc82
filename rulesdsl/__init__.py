"""A language, compiler and engine for tabletop game rules. docs/python.md is the manual."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulesdsl.diagnostics.record import RulesError
    from rulesdsl.host.loading import load, replay, restore
    from rulesdsl.host.packs.find import UnknownPack
    from rulesdsl.runtime.errors import IllegalMove, RuleFault, ScriptError, SettingsError
    from rulesdsl.runtime.game import Game
    from rulesdsl.runtime.log import LogLine
    from rulesdsl.runtime.questions import Move
    from rulesdsl.runtime.settings import Setting
    from rulesdsl.runtime.state import Result, State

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
    "runtime.errors": ("IllegalMove", "RuleFault", "ScriptError", "SettingsError"),
    "runtime.game": ("Game",),
    "host.loading": ("load", "replay", "restore"),
    "runtime.log": ("LogLine",),
    "runtime.questions": ("Move",),
    "runtime.settings": ("Setting",),
    "runtime.state": ("Result", "State"),
    "host.packs.find": ("UnknownPack",),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"rulesdsl.{module}"), name)
        raise AttributeError(f"module 'rulesdsl' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
