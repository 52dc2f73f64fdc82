"""Turns a seat's view into arrays whose shapes depend only on the game."""

from __future__ import annotations

import re
import zlib
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulesdsl.language.model.symbols import Thing
from rulesdsl.language.model.types import Type
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.names import numbered

WORD_SLOTS = 64
"""Text is told by its words, each hashed to one of so many slots."""
MOVE_THINGS = 4
MOVE_WORDS = 8
MOVE_WIDTH = 1 + MOVE_THINGS + MOVE_WORDS
LARGEST_WORD = 2**15

Feature = tuple[Hashable, ...]
Json = Mapping[str, Any]


class Encoder:
    """`features` names each number of an observation. Of a state it reads nothing but a view."""

    def __init__(self, game: Game) -> None:
        self._game = game
        rules, names = game.program.rules, game.names
        things = {names.thing_ids[thing]: thing for thing in rules.things}
        self._numbers = {name: number for number, name in enumerate(things, 1)}
        self._zones = {name: number for number, name in names.zone_ids.items()}
        self._texts = {text: number for number, text in enumerate(game.program.texts)}
        self.features: list[Feature] = list(dict.fromkeys(self._features(things)))
        self._places = {feature: place for place, feature in enumerate(self.features)}
        self.largest_in_moves = max(LARGEST_WORD, len(things))

    def position(self, view: Json) -> NDArray[np.float32]:
        numbers = np.zeros(len(self.features), np.float32)
        for feature, value in self._readings(view):
            if (place := self._places.get(feature)) is not None:
                numbers[place] += value
        return numbers

    def moves(self, view: Json, rows: int) -> NDArray[np.int32]:
        """A row for each legal move: 1, its things' numbers, and a hash of each word of its id."""
        table = np.zeros((rows, MOVE_WIDTH), np.int32)
        for row, move in zip(table, view["moves"], strict=False):
            things = [self._numbers.get(thing.get("id"), 0) for thing in move["things"]]
            words = [1 + word % LARGEST_WORD for word in _hashed_words(move["id"])]
            things, words = things[:MOVE_THINGS], words[:MOVE_WORDS]
            row[: 1 + len(things)] = [1, *things]
            row[1 + MOVE_THINGS : 1 + MOVE_THINGS + len(words)] = words
        return table

    def _features(self, things: Mapping[str, Thing]) -> Iterator[Feature]:
        game, rules = self._game, self._game.program.rules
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
            zone_id, held = game.names.zone_ids[zone.number], self._of(zone.cell.type)
            yield from (("zone", zone_id, game.names.thing_ids[thing]) for thing in held)
            yield "hidden", zone_id
        for name, thing in things.items():
            fields = [f for f in thing.kind.all_fields().values() if f.changeable and not f.zone]
            if thing.index <= rules.movable:
                yield "depth", name
            if fields:
                yield "active", name
            for field in fields:
                yield from self._cells(("field", name, field.name), field.type)

    def _of(self, type: Type) -> list[Thing]:
        kind = (type.item or type).kind
        if kind is None:
            return []
        return self._game.program.rules.things_of(kind.family if type.shape == "bag" else kind)

    def _cells(self, key: Feature, type: Type) -> Iterator[Feature]:
        """A collection, and a variable's thing, has a number for each thing that it may be."""
        yield key
        if type.is_collection or (type.shape == "thing" and key[0] == "variable"):
            yield from ((*key, self._game.names.thing_ids[thing]) for thing in self._of(type))

    def _readings(self, view: Json) -> Iterator[tuple[Feature, float]]:
        yield from ((("seat", view["seat"]), 1), (("to_move", view["to_move"]), 1))
        yield ("players",), view["players"]
        yield from ((("prompt", w % WORD_SLOTS), 1) for w in _hashed_words(view["prompt"] or ""))
        for name, value in view["settings"].items():
            if isinstance(value, int):
                yield ("setting", name, None), value
                continue
            for place, choice in enumerate(value if isinstance(value, list) else [value], 1):
                yield ("setting", name, choice), place
        for name, value in view["variables"].items():
            yield from self._value(("variable", name), value)
        for thing in view["things"]:
            yield ("active", thing["id"]), thing["active"]
            yield from self._fields(thing)
        for zone in view["zones"]:
            for depth, thing in enumerate(reversed(zone["things"]), 1):
                if "id" not in thing:
                    yield ("hidden", zone["id"]), 1
                    continue
                yield ("zone", zone["id"], thing["id"]), 1
                yield ("depth", thing["id"]), depth * zone["ordered"]
                yield from self._fields(thing)

    def _fields(self, thing: Json) -> Iterator[tuple[Feature, float]]:
        for name, value in thing["variables"].items():
            yield from self._value(("field", thing["id"], name), value)

    def _value(self, key: Feature, value: Any) -> Iterator[tuple[Feature, float]]:
        match value:
            case int():
                yield key, value
            case str():
                yield key, self._zones.get(value) or self._texts.get(value, 0)
            case {"id": str(name)}:
                yield from ((key, self._numbers[name]), ((*key, name), 1))
            case {"back": str()}:
                yield key, -1
            case dict():
                yield key, sum(value.values())
                yield from (((*key, name), count) for name, count in value.items())
            case list():
                yield key, len(value)
                for place, item in enumerate(value, 1):
                    if isinstance(item, dict) and "id" in item:
                        yield (*key, item["id"]), place


def _hashed_words(text: str) -> list[int]:
    return [zlib.crc32(word.encode()) for word in re.findall(r"\w+", text.casefold())]
