"""Names the numbers of an observation, and plans how the kernel is to fill them in."""

from __future__ import annotations

import functools
import itertools
import re
import zlib
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from rulesdsl.compiler.kernel import features as kernel
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.language.model.rules import Zone
from rulesdsl.language.model.sizes import HINT_BITS
from rulesdsl.language.model.symbols import Cell, Definition, Field, Thing, Value, Variable
from rulesdsl.language.model.types import Type
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.names import numbered, word_of
from rulesdsl.runtime.view import around

WORD_SLOTS = 64
"""Text is told by its words, each hashed to one of so many slots."""

HINT_INDEXES = 10
"""An ordered zone tells the hints on so many of its things apart. The rest count as the last."""

Feature = tuple[Hashable, ...]

_SHAPES = {"thing": kernel.ONE_THING, "list": kernel.LIST, "bag": kernel.BAG}


@functools.lru_cache(maxsize=4096)
def hashed_words(text: str) -> tuple[int, ...]:
    return tuple(zlib.crc32(word.encode()) for word in re.findall(r"\w+", text.casefold()))


def _hint_indexes(zone: Zone) -> Sequence[int | None]:
    return range(HINT_INDEXES) if zone.cell.zone and zone.cell.zone.ordered else [None]


class Features:
    """`names` depends only on the game. `numbers` has one for each thing's id, from 1."""

    def __init__(self, game: Game) -> None:
        self.game, self.rules, self.ids = game, game.program.rules, game.names.thing_ids
        things = {self.ids[thing]: thing for thing in self.rules.things}
        self.numbers = {name: number for number, name in enumerate(things, 1)}
        self.hinted = [thing for thing in self.rules.things if thing.index in self.rules.hinted]
        self.names: list[Feature] = list(dict.fromkeys(self._names(things)))
        self._places = {feature: place for place, feature in enumerate(self.names)}

    def place(self, *feature: Hashable) -> int:
        """The spare one, if there is no such feature."""
        return self._places.get(feature, len(self.names))

    def prompt_places(self, prompt: str) -> list[int]:
        first = self.place("prompt", 0)
        return [first + word % WORD_SLOTS for word in hashed_words(prompt)]

    def things_of(self, type: Type) -> list[Thing]:
        kind = (type.item or type).kind
        if kind is None:
            return []
        return self.rules.things_of(kind.family if type.shape == "bag" else kind)

    def trait(self, field: Field, value: Value) -> Feature:
        return field.name, self.ids[value] if isinstance(value, Thing) else value

    def traits(self, things: Iterable[Thing]) -> list[Feature]:
        """The values that hints can tell of these things."""
        hinted = [thing for thing in things if thing.index in self.rules.hinted]
        pairs = itertools.product(self.rules.hinted_fields, hinted)
        return list(dict.fromkeys(self.trait(f, t.values[f]) for f, t in pairs if f in t.values))

    def _names(self, things: Mapping[str, Thing]) -> Iterator[Feature]:
        game, rules = self.game, self.rules
        for seat in range(game.max_players):
            yield from (("seat", seat), ("to_move", seat))
        yield ("players",)
        yield from (("prompt", slot) for slot in range(WORD_SLOTS))
        for name, setting in game.settings.items():
            yield from (("setting", name, choice) for choice in setting.choices or [None])
        shown = [v for v in rules.variables if not (v.setting or v.zone)]
        for variable in shown:
            yield from self._cells(("variable", variable.name), variable.type)
        # Things that are active together may each have a variable of one name.
        for name, variable in zip(numbered(v.name for v in shown), shown, strict=True):
            yield from self._cells(("variable", name), variable.type)
        for zone in rules.zones:
            zone_id, held = game.names.zone_ids[zone.number], self.things_of(zone.cell.type)
            yield from (("zone", zone_id, self.ids[thing]) for thing in held)
            yield "hidden", zone_id
            if zone.cell.zone and zone.cell.zone.seen_by:
                places = itertools.product(_hint_indexes(zone), self.traits(held))
                yield from (("could_be", zone_id, index, *trait) for index, trait in places)
        for name, thing in things.items():
            fields = [f for f in thing.kind.all_fields().values() if f.changeable and not f.zone]
            if thing.index <= rules.movable:
                yield "depth", name
            if fields:
                yield "active", name
            for field in fields:
                yield from self._cells(("field", name, field.name), field.type)

    def _cells(self, key: Feature, type: Type) -> Iterator[Feature]:
        """A collection, and a variable's thing, has a number for each thing that it may be."""
        yield key
        if type.is_collection or (type.shape == "thing" and key[0] == "variable"):
            yield from ((*key, self.ids[thing]) for thing in self.things_of(type))


class Plan:
    """`words` are what `kernel.features` follows, for games with these players and settings."""

    def __init__(self, features: Features, players: int, settings: Mapping[str, Any]) -> None:
        self._features, self._program = features, features.game.program
        self._start = self._program.links.arena
        self._written: dict[tuple[int, ...], int] = {}
        self._asked: dict[Thing, None] = {}
        self.words = array("i", [0] * kernel.PLAN_WORDS)
        rules, place = features.rules, features.place
        entries = [word for thing in rules.things for word in self._entry(thing)]
        loose = [thing for thing in rules.things if self._fields(thing) and not thing.pool]
        traits = features.traits(features.hinted)
        zones = []
        for zone in rules.zones:
            name = features.game.names.zone_ids[zone.number]
            tables = (
                self._add([place("could_be", name, index, *trait) for trait in traits])
                for index in _hint_indexes(zone)
            )
            known = self._map(("zone", name), zone.cell.type)
            zones += [known, place("hidden", name), self._list(tables)]
        head = {
            kernel.WIDTH: len(features.names),
            kernel.BLANK: self._add(self._blank(players, settings)),
            kernel.VARIABLES: self._variables(),
            kernel.ZONES: self._add(zones),
            kernel.THINGS: self._add(entries),
            kernel.LOOSE: self._list(map(word_of, loose)),
            kernel.ASKED: self._list(map(word_of, self._asked | dict.fromkeys(loose))),
            kernel.TRAITS: self._list(self._traits(traits)),
            kernel.ACTIVE: self._start + len(self.words),
        }
        self.words.extend([0] * (len(rules.things) + 1))
        for offset, word in head.items():
            self.words[offset] = word

    def _add(self, words: Sequence[int]) -> int:
        key = tuple(words)
        if key not in self._written:
            self._written[key] = self._start + len(self.words)
            self.words.extend(key)
        return self._written[key]

    def _list(self, items: Iterable[int], stride: int = 1) -> int:
        words = list(items)
        return self._add([len(words) // stride, *words])

    def _blank(self, players: int, settings: Mapping[str, Any]) -> list[int]:
        place = self._features.place
        row = [0] * (len(self._features.names) + 1)
        row[place("players")] = players
        for name in (each.name for each in self._features.rules.settings if not each.changeable):
            value = settings[name]
            if isinstance(value, int):
                row[place("setting", name, None)] = value
                continue
            for position, choice in enumerate(value if isinstance(value, list) else [value], 1):
                row[place("setting", name, choice)] += position
        return row

    def _traits(self, numbered_traits: list[Feature]) -> Iterator[int]:
        features, alike = self._features, defaultdict(list)
        for thing in features.hinted:
            alike[thing.kind.family, thing.back].append(thing)
        for things, field in itertools.product(alike.values(), features.rules.hinted_fields):
            having = defaultdict(list)
            for thing in (thing for thing in things if field in thing.values):
                having[features.trait(field, thing.values[field])].append(thing)
            words = [*self._mask(things), len(having)]
            for trait, those in having.items():
                words += [numbered_traits.index(trait), *self._mask(those)]
            yield self._add(words)

    def _mask(self, things: Iterable[Thing]) -> list[int]:
        links = self._program.links
        words = [0] * links.hint_words
        for thing in things if words else ():
            word, bit = divmod(thing.index - links.first_hinted, HINT_BITS)
            words[word] |= 1 << bit
        return words

    def _map(self, key: Feature, type: Type) -> int:
        features = self._features
        things = features.things_of(type)
        name = features.game.spelled if key[0] == "setting" else features.ids.__getitem__
        places = [features.place(*key, name(thing)) for thing in things]
        return self._add([word_of(things[0]) if things else THING, len(things), *places])

    def _condition(self, definitions: Iterable[Definition]) -> int:
        runs = []
        for definition in definitions:
            first = word_of(definition.things[0]) if definition.things else THING
            runs += [first, first + len(definition.things)]
            self._asked |= dict.fromkeys(definition.things)
        return self._list(runs, 2)

    def _value(self, cell: Cell, row: int, keys: Sequence[Feature]) -> list[int]:
        """It has the last of `keys` if all the variables of its name before it are shown."""
        storage, place = self._program.storage[cell], self._features.place
        pairs = [word for key in keys for word in (place(*key), self._map(key, cell.type))]
        return [
            self._condition([cell.home] if cell.home else []),
            _SHAPES.get(cell.type.shape, kernel.PLAIN),
            storage.address + row * storage.words,
            self._add(pairs),
            len(keys) > 1,
        ]

    def _variables(self) -> int:
        by_name = defaultdict(list)
        for variable in self._features.rules.variables:
            if variable in self._program.storage and not (variable.setting or variable.zone):
                by_name[variable.name].append(variable)
        words = []
        for name, namesakes in by_name.items():
            keys = [("variable", key) for key in numbered([name] * len(namesakes))]
            for count, variable in enumerate(namesakes, 1):
                words += self._value(variable, 0, keys[:count])
        for setting in self._features.rules.settings:
            words += self._setting(setting) if setting.changeable else []
        return self._list(words, kernel.VALUE_WORDS)

    def _setting(self, setting: Variable) -> list[int]:
        has_things = setting.type.shape in _SHAPES
        return self._value(setting, 0, [("setting", setting.name, *[None] * (not has_things))])

    def _fields(self, thing: Thing) -> list[Field]:
        fields = thing.kind.all_fields().values()
        return [field for field in fields if field.changeable and field in self._program.storage]

    def _entry(self, thing: Thing) -> list[int]:
        name, place, values = self._features.ids[thing], self._features.place, []
        for field in self._fields(thing):
            row = thing.index - field.owner.first
            values += self._value(field, row, [("field", name, field.name)])
        return [
            self._features.numbers[name],
            place("depth", name),
            place("active", name),
            self._condition(around(thing.definition) if values else ()),
            self._list(values, kernel.VALUE_WORDS),
        ]
