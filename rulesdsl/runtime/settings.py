"""What is chosen before a game: the player count and the settings."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from rulesdsl.compiler.kernel.layout import PLAYERS, STATE
from rulesdsl.compiler.lower.program import Program
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Thing, Value, Variable
from rulesdsl.language.model.types import Type
from rulesdsl.language.model.values import fixed_ends
from rulesdsl.runtime.arguments import whole_number
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.names import Names, did_you_mean, folded, title_of, word_of

SettingValue = int | bool | str | list[str] | list[int] | None

_FLAGS = dict.fromkeys(("yes", "true", "on", "1"), True) | dict.fromkeys(
    ("no", "false", "off", "0"), False
)


@dataclass(frozen=True)
class Setting:
    """A `choice` is one of `choices`, and a `list` any of them. A `number` may have ends."""

    name: str
    kind: Literal["number", "flag", "choice", "list"]
    default: SettingValue
    choices: tuple[str, ...] = ()
    low: int | None = None
    high: int | None = None
    doc: str = ""


def count_players(rules: Rules, players: Any) -> int:
    if players is None:
        return rules.default_players
    low, high, count = rules.min_players, rules.max_players, whole_number(players)
    if count is None:
        raise SettingsError(f"The player count is a whole number, not {players!r}.")
    if not low <= count <= high:
        allowed = str(low) if low == high else f"{low} to {high}"
        noun = "player" if high == 1 else "players"
        raise SettingsError(f"{rules.title} is for {allowed} {noun}, not {count}.")
    return count


class Settings:
    """Reads a game's settings as people type them, and puts them in a state."""

    def __init__(self, program: Program, names: Names) -> None:
        self.program = program
        self.names = names
        self.variables = {variable.name: variable for variable in program.rules.settings}
        self.described = {name: self._describe(v) for name, v in self.variables.items()}

    def read(self, given: Any) -> dict[Variable, Value]:
        if not isinstance(given, Mapping):
            raise SettingsError("Settings map each one's name to its value.")
        by_key = {folded(name): variable for name, variable in self.variables.items()}
        chosen = {}
        for name, typed in given.items():
            variable = self.variables.get(name) or by_key.get(folded(str(name)))
            if variable is None:
                known = ", ".join(self.variables) or "none"
                hint = did_you_mean(str(name), self.variables) or f" The settings are: {known}."
                raise SettingsError(f'There is no setting "{name}".{hint}')
            chosen[variable] = self._read(variable, variable.type, typed)
        return chosen

    def plain(self, value: Value) -> Any:
        """A value as JSON, in the form that `read` takes."""
        if isinstance(value, tuple):
            return [self.plain(item) for item in value]
        if not isinstance(value, Thing):
            return value
        name = value.definition.name
        is_clear = all(thing in (value, *value.copies) for thing in value.definition.things)
        return name if name and is_clear else self.names.thing_ids[value]

    def image(self, players: int, chosen: Mapping[Variable, Value]) -> array[int]:
        """The state before a game, but for its seed."""
        links = self.program.links
        size = links.state_end - STATE
        image = array("i", self.program.module.memory[links.start : links.start + size])
        image[PLAYERS - STATE] = players
        for variable, value in chosen.items():
            storage = self.program.storage[variable]
            if variable.type.shape == "list":
                items = value if isinstance(value, tuple) else (value,) if value else ()
                words = [len(items), *map(_word, items)]
            else:
                words = [_word(value)]
            if len(words) > storage.words:
                raise SettingsError(f"{variable.name} takes at most {storage.words - 1} values.")
            start = storage.address - STATE
            words += [0] * (storage.words - len(words))
            image[start : start + storage.words] = array("i", words)
        return image

    def _things(self, type: Type) -> list[Thing]:
        things = self.program.rules.things_of(type.of)
        return [thing for thing in things if self.names.model_of[thing] is thing]

    def _describe(self, variable: Variable) -> Setting:
        name, default, type = variable.name, self.plain(variable.start), variable.type
        if type.shape == "flag":
            return Setting(name, "flag", bool(default), doc=variable.doc)
        if type.shape == "number":
            low, high = fixed_ends(variable) if variable.bounds else (None, None)
            return Setting(name, "number", default or 0, low=low, high=high, doc=variable.doc)
        item = type.item or type
        choices = tuple(map(self.plain, self._things(item))) if item.kind else ()
        if type.shape == "list":
            return Setting(name, "list", default or [], choices, doc=variable.doc)
        return Setting(name, "choice", default, choices, doc=variable.doc)

    def _read(self, variable: Variable, type: Type, typed: Any) -> Value:
        if type.shape == "list":
            return self._read_list(variable, type.element, typed)
        text = folded(str(typed))
        if type.shape == "flag":
            if text not in _FLAGS:
                raise SettingsError(f'{variable.name} is yes or no, not "{typed}".')
            return _FLAGS[text]
        if type.shape == "number":
            return _read_number(variable, text)
        things = self._things(type)
        for spelling in (self.plain, title_of, lambda thing: thing.definition.name):
            for thing in things:
                if folded(spelling(thing)) == text:
                    return thing
        if variable.start is None and text == "none":
            return None
        choices = [self.plain(thing) for thing in things]
        hint = did_you_mean(str(typed), choices) or f" Choose from: {', '.join(choices)}."
        raise SettingsError(f'{variable.name} cannot be "{typed}".{hint}')

    def _read_list(self, variable: Variable, item: Type, typed: Any) -> Value:
        if isinstance(typed, Iterable) and not isinstance(typed, str | list | tuple):
            given = type(typed).__name__
            raise SettingsError(f"{variable.name} is a list, or text with commas; not {given}.")
        if not isinstance(typed, list | tuple):
            text = str(typed).strip()
            parts = [] if folded(text) == "none" else text.split(",")
            typed = [part.strip() for part in parts if part.strip()]
        values = [self._read(variable, item, part) for part in typed]
        for value in values:
            if isinstance(value, Thing) and values.count(value) > max(len(value.copies), 1):
                raise SettingsError(f'{variable.name} names "{self.plain(value)}" too often.')
        return tuple(value for value in values if value is not None)


def _read_number(variable: Variable, text: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,30}", text):
        raise SettingsError(f'{variable.name} is a whole number, not "{text}".')
    low, high = fixed_ends(variable)
    if not low <= int(text) <= high:
        raise SettingsError(f"{variable.name} is from {low} to {high}, not {text}.")
    return int(text)


def _word(value: Value) -> int:
    if isinstance(value, Thing):
        return word_of(value)
    assert value is None or isinstance(value, int), value
    return int(value or 0)
