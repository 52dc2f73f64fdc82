"""`looks.yaml` as a JSON Schema, for editors. It is made from the tables that the reader follows.

It knows the file's form. Only `check` knows the game's names.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rulesdsl.language.check.looks import schema

Schema = dict[str, Any]

_MEANINGS = {
    "icons": "Icons of your own, each as SVG path data in a square of 24.",
    "felt": "The table's color.",
    "seats": "A color for each seat.",
    "things": "By a thing's name: how it looks. In `holds`: the things to place by their `at`.",
    "cards": "By a kind's name: how its things look.",
    "table": "The parts of the table, from top to bottom.",
    "ending": "Parts that are shown under the result.",
    "icon": "An icon. On a card, also a value whose thing lends its own.",
    "color": "A color. On a card or a part, also a value whose thing lends its own.",
    "symbol": "A short text that stands for the thing.",
    "at": "Where it lies: across, then down, on a map 100 wide. In `holds`: a thing's place.",
    "corner": "Texts for the card's top left.",
    "middle": "Texts for the card's middle.",
    "foot": "Texts for the card's bottom.",
    "badges": "Texts that mark the card.",
    "holds": "Values whose things lie on the card or stand on the place.",
    "style": "How it is drawn.",
    "where": "Only the things for which this value holds.",
    "as": "The shape of the things.",
    "for each": "Repeats the part for each of a value's things.",
    "if": "Shows the part only while a value holds.",
    "title": "A text above the part.",
    "grow": "Its share of a row's width.",
    "size": "How large its text and things are.",
    "move": "The move that the part stands for.",
    "row": "Parts, side by side.",
    "column": "Parts, one under another.",
    "mat": "Parts in a frame, under a heading.",
    "text": "Texts, as lines.",
    "values": "Texts, as small labels.",
    "own": "The variables, zones and timed rules inside a thing.",
    "show": "A value's things.",
    "empty": "Whether it shows with no things.",
    "track": "A number, as a track.",
    "from": "The track's first number.",
    "to": "The track's last number.",
    "marks": "Texts under the track, by number.",
    "grid": "Things, by their column and row.",
    "map": "Places, with their links as roads.",
    "label": "A text on each place.",
    "tint": "A value whose thing colors each place.",
    "marked": "Lights up each place for which this value holds.",
    "moves": "The move that each cell stands for.",
    "span": "The columns that one cell covers.",
    "coast": "Points around the land.",
    "roads": "Values whose things stand on a road.",
}
_TEXT: Schema = {"type": ["string", "number", "boolean"], "minLength": 1}
_NAME: Schema = {"type": "string", "minLength": 1}
_COLOR: Schema = {
    "anyOf": [{"enum": list(schema.COLORS)}, {"type": "string", "pattern": "^#[0-9a-fA-F]{6}$"}]
}
_ICON: Schema = {"anyOf": [{"enum": list(schema.ICONS)}, _NAME]}
_NUMBER: Schema = {"type": "integer", "minimum": -9999, "maximum": 9999}
_POINT: Schema = {"type": "string", "pattern": f"^{schema.POINT}$"}
_PLAIN: dict[str, Schema] = {
    "text": _TEXT,
    "template": _TEXT,
    "path": _NAME,
    "road": _NAME,
    "color": _COLOR,
    "paint": {"anyOf": [_COLOR, _NAME | {"pattern": "^[^#]"}]},
    "icon": _ICON,
    "picture": _ICON,
    "number": _NUMBER,
    "amount": {"anyOf": [_NUMBER, _NAME]},
    "point": _POINT,
    "part": {"$ref": "#/definitions/part"},
}


def looks_schema() -> Schema:
    parts = [
        _entry(schema.EVERY_PART | keys) | {"required": [sort]}
        for sort, keys in schema.PARTS.items()
    ]
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "The looks of a rulesdsl pack",
        **_entry(schema.TOP),
        "definitions": {"part": {"anyOf": parts}},
    }


def _entry(keys: Mapping[str, str]) -> Schema:
    described = {key: {"description": _MEANINGS[key], **_value(sort)} for key, sort in keys.items()}
    return {"type": "object", "properties": described, "additionalProperties": False}


def _by_name(value: Schema) -> Schema:
    return {"type": "object", "additionalProperties": value}


def _value(sort: str) -> Schema:
    match sort.removeprefix("item "):
        case listed if listed.startswith("["):
            one = _value(listed[1:-1])
            return {"anyOf": [{"type": "array", "items": one}, one]}
        case "held":
            return {"anyOf": [_NAME, _entry(schema.HELD) | {"required": ["things", "at"]}]}
        case "icons":
            return _by_name({"type": "string", "pattern": f"^{schema.OUTLINE}$"})
        case "things":
            return _by_name(_entry(schema.THING))
        case "cards":
            return _by_name(_entry(schema.CARD))
        case "positions":
            return _by_name(_POINT)
        case "marks":
            return _by_name(_TEXT)
        case plain:
            return _PLAIN.get(plain) or {"enum": plain.split("|")}
