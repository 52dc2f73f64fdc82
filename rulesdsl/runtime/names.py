"""Gives things and zones the names by which views, scripts and saves know them."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.diagnostics.suggest import closest
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Thing


def folded(text: str) -> str:
    """A typed name, without what should not matter: letter case, spacing, composed accents."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def numbered(names: Iterable[str]) -> list[str]:
    """The names made unique: a repeated one gets ` #2`, ` #3`."""
    counts: dict[str, int] = {}
    unique = []
    for name in names:
        free = name
        while free in counts:
            counts[name] += 1
            free = f"{name} #{counts[name]}"
        counts[free] = 1
        unique.append(free)
    return unique


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    """A sentence to add to a message, or nothing."""
    near = closest(word, candidates)
    return f' Did you mean "{near}"?' if near else ""


def title_of(thing: Thing) -> str:
    return thing.title or thing.definition.name


def word_of(thing: Thing) -> int:
    """The thing as it is in memory."""
    return THING + thing.index


class Names:
    """A thing's id is its title, numbered if another has it too. Alike movable copies share one.

    A zone's id is its name, after its holder's id and a dot if it has one.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.model_of = {thing: rules.first_alike(thing) for thing in rules.things}
        models = [thing for thing, model in self.model_of.items() if thing is model]
        ids = dict(zip(models, numbered(map(title_of, models)), strict=True))
        self.thing_ids = {thing: ids[model] for thing, model in self.model_of.items()}
        zones = numbered(
            f"{self.thing_ids[zone.holder]}.{zone.cell.name}" if zone.holder else zone.cell.name
            for zone in rules.zones
        )
        self.zone_ids = dict(enumerate(zones, 1))
        self._zones = {folded(name): number for number, name in self.zone_ids.items()}
        self._things: dict[str, list[Thing]] = defaultdict(list)
        for thing, name in self.thing_ids.items():
            for key in {folded(name), folded(title_of(thing))}:
                self._things[key].append(thing)
        titled = set(self._things)
        for thing in rules.things:
            if (key := folded(thing.definition.name)) not in titled:
                self._things[key].append(thing)

    def thing(self, word: int) -> Thing:
        return self.rules.things[word - THING - 1]

    def things_called(self, name: str) -> list[Thing]:
        """Those with this id or title; failing that, with this name in the rules."""
        return self._things.get(folded(name), [])

    def zone_called(self, name: str) -> int | None:
        return self._zones.get(folded(name))

    def zone_title(self, number: int) -> str:
        zone = self.rules.zones[number - 1]
        return f"{title_of(zone.holder)}'s {zone.cell.name}" if zone.holder else zone.cell.name
