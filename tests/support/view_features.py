"""An observation, worked out from the documented view alone: what the kernel's must equal."""

import re
import zlib

import numpy as np

WORD_SLOTS = 64


class FromView:
    def __init__(self, game, features):
        ids = dict.fromkeys(game.names.thing_ids.values())
        self._numbers = {name: number for number, name in enumerate(ids, 1)}
        self._zones = {name: number for number, name in game.names.zone_ids.items()}
        self._texts = {text: number for number, text in enumerate(game.program.texts)}
        self._places = {feature: place for place, feature in enumerate(features)}

    def position(self, view):
        numbers = np.zeros(len(self._places), np.float32)
        for feature, value in self._readings(view):
            if (place := self._places.get(feature)) is not None:
                numbers[place] += value
        return numbers

    def _readings(self, view):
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
                    index = min(len(zone["things"]) - depth, 9) if zone["ordered"] else None
                    for field, left in thing.get("could_be", {}).items():
                        yield from ((("could_be", zone["id"], index, field, v), 1) for v in left)
                    continue
                yield ("zone", zone["id"], thing["id"]), 1
                yield ("depth", thing["id"]), depth * zone["ordered"]
                yield from self._fields(thing)

    def _fields(self, thing):
        for name, value in thing["variables"].items():
            yield from self._value(("field", thing["id"], name), value)

    def _value(self, key, value):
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


def _hashed_words(text):
    return [zlib.crc32(word.encode()) for word in re.findall(r"\w+", text.casefold())]
