"""Chance that is dictated: by a scenario, or to follow a game on a real table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rulesdsl.language.model.symbols import Thing
from rulesdsl.runtime.arguments import whole_number
from rulesdsl.runtime.errors import ScriptError
from rulesdsl.runtime.names import Names, did_you_mean, title_of, word_of

Outcome = int | tuple[Thing, ...] | None
"""A number; any of several things; or None, to leave it to chance."""


@dataclass(frozen=True)
class Script:
    """The outcomes still to come. `shuffles` is by zone; each has its things topmost first."""

    rolls: tuple[Outcome, ...] = ()
    picks: tuple[Outcome, ...] = ()
    shuffles: Mapping[int, tuple[tuple[Outcome, ...], ...]] = field(default_factory=dict)

    def then(self, later: Script) -> Script:
        shuffles = dict(self.shuffles)
        for zone, orders in later.shuffles.items():
            shuffles[zone] = shuffles.get(zone, ()) + orders
        return Script(self.rolls + later.rolls, self.picks + later.picks, shuffles)

    def roll(self, sides: int) -> tuple[int | None, Script]:
        """The next roll, counted from 0, and the rest of the script."""
        if not self.rolls:
            return None, self
        wanted, rest = self.rolls[0], replace(self, rolls=self.rolls[1:])
        if wanted is None:
            return None, rest
        if not isinstance(wanted, int) or not 1 <= wanted <= sides:
            raise ScriptError(f"The next roll is from 1 to {sides}: it cannot be {_name(wanted)}.")
        return wanted - 1, rest

    def pick(self, items: Sequence[int]) -> tuple[int | None, Script]:
        """The index of the next random item, and the rest of the script."""
        if not self.picks:
            return None, self
        wanted, rest = self.picks[0], replace(self, picks=self.picks[1:])
        if wanted is None:
            return None, rest
        words = {wanted} if isinstance(wanted, int) else set(map(word_of, wanted))
        for index, item in enumerate(items):
            if item in words:
                return index, rest
        raise ScriptError(f"The next random pick cannot be {_name(wanted)}: it is not on offer.")

    def shuffle(self, zone: int, name: str, things: list[Thing]) -> tuple[list[Thing], Script]:
        """The order, bottom first, of a zone that has a script; and the rest of the script."""
        order, *later = self.shuffles[zone]
        if len(order) > len(things):
            raise ScriptError(
                f"The next shuffle of {name} lists {len(order)} things, and it has {len(things)}."
            )
        rest = list(things)
        named: list[Thing | None] = []
        for wanted in order:
            found = next((t for t in rest if isinstance(wanted, tuple) and t in wanted), None)
            if found:
                rest.remove(found)
            elif wanted is not None:
                lack = "no more of" if set(things) & set(_things(wanted)) else "no"
                raise ScriptError(f"When {name} is shuffled, it has {lack} {_name(wanted)}.")
            named.append(found)
        top = [thing or rest.pop() for thing in named]
        return rest + top[::-1], replace(self, shuffles={**self.shuffles, zone: tuple(later)})


def _things(outcome: Outcome) -> tuple[Thing, ...]:
    return outcome if isinstance(outcome, tuple) else ()


def _name(outcome: Outcome) -> str:
    return f'"{title_of(outcome[0])}"' if isinstance(outcome, tuple) else str(outcome)


def read_script(given: Any, names: Names) -> tuple[Script, dict[str, Any]]:
    """The script that a caller wrote as plain data, and that data as a save holds it."""
    if not isinstance(given, Mapping):
        raise ScriptError('A script maps "roll", "random" or the name of a zone to a list.')
    script, plain = Script(), {}
    for key, outcomes in given.items():
        entries = _listed(outcomes, f'The script for "{key}"')
        if key in ("roll", "random"):
            read = tuple(_outcome(entry, names) for entry in entries)
            script = script.then(Script(rolls=read) if key == "roll" else Script(picks=read))
        else:
            zone = find_zone(key, names)
            entries = [_listed(order, f'Each shuffle of "{key}"') for order in entries]
            orders = tuple(tuple(_outcome(entry, names) for entry in order) for order in entries)
            script = script.then(Script(shuffles={zone: orders}))
        plain[key] = entries
    return script, plain


def find_zone(name: Any, names: Names) -> int:
    zone = names.zone_called(name) if isinstance(name, str) else None
    if zone is None:
        hint = did_you_mean(str(name), names.zone_ids.values())
        raise ScriptError(f'There is no zone "{name}".{hint}')
    return zone


def find_things(name: Any, names: Names) -> tuple[Thing, ...]:
    things = names.things_called(name) if isinstance(name, str) else []
    if not things:
        hint = did_you_mean(str(name), names.thing_ids.values())
        raise ScriptError(f'Nothing in this game is called "{name}".{hint}')
    return tuple(things)


def _listed(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise ScriptError(f"{what} must be a list.")
    return [entry if (number := whole_number(entry)) is None else number for entry in value]


def _outcome(entry: Any, names: Names) -> Outcome:
    if isinstance(entry, str):
        return find_things(entry, names)
    if entry is not None and type(entry) is not int:
        raise ScriptError(f"A scripted outcome is a title, a whole number or None, not {entry!r}.")
    return entry
