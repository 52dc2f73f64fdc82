"""Holds `looks.yaml` to its schema and to the game's names.

A mistake is a warning: the game still runs, and the table leaves out the faulty entry.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.language.check.looks import schema
from rulesdsl.language.check.looks.paths import Mistake, Path, Vocabulary, unknown
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Kind
from rulesdsl.language.packs.cells import Cell
from rulesdsl.language.packs.layout import LOOKS
from rulesdsl.language.packs.yaml_tree import Node, YamlList, YamlMap, read_yaml

Entry = dict[str, Any]
"""A map of the file, with its values read. A part also has its sort under `part`."""

_parsed = functools.lru_cache(maxsize=32)(read_yaml)


@dataclass
class Looks:
    """Those of all the packs together. An add-on's entry changes only the keys that it gives."""

    icons: dict[str, str] = field(default_factory=lambda: dict(schema.ICONS))
    felt: str = "#24513f"
    seats: list[str] = field(default_factory=list)
    things: dict[Definition, Entry] = field(default_factory=dict)
    cards: dict[Kind, Entry] = field(default_factory=dict)
    table: list[Entry] = field(default_factory=list)
    ending: list[Entry] = field(default_factory=list)


def read_looks(rules: Rules, files: Mapping[str, str]) -> tuple[Looks, list[Diagnostic]]:
    """`files` are the packs' texts in load order, by the names that spans give them."""
    reader = _Reader(rules)
    for file, text in files.items():
        root = file.removesuffix(f"/{LOOKS}")
        if root != file and f"{root}/pack.yaml" in files:
            before = len(reader.problems)
            reader.read_file(text, file)
            if root in rules.outdated:  # It may name what an add-on has removed.
                del reader.problems[before:]
    return reader.looks, reader.problems


class _Reader:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.looks = Looks()
        self.problems: list[Diagnostic] = []

    @functools.cached_property
    def words(self) -> Vocabulary:
        return Vocabulary(self.rules)

    def read_file(self, text: str, file: str) -> None:
        root, problems = _parsed(text, file)
        self.problems += [replace(problem, severity="warning") for problem in problems]
        if root is not None:
            with self.reporting(root):
                top = self.entry(root, schema.TOP, None)
                vars(self.looks).update({k: v for k, v in top.items() if v is not None})

    @contextmanager
    def reporting(self, node: Node) -> Iterator[None]:
        try:
            yield
        except Mistake as mistake:
            message, advice = mistake.args
            self.problems.append(Diagnostic("bad-looks", message, node.span, advice, "warning"))

    def entry(self, node: Node, keys: Mapping[str, str], subject: Kind | None) -> Entry:
        """Keys are read in the schema's order, since later ones speak of the things of earlier."""
        given = {}
        for key, value in _pairs(node):
            with self.reporting(key):
                if key.text not in keys:
                    raise unknown("a key here", key.text, keys)
                given[key.text] = value
        entry: Entry = {}
        item = None
        for name, sort in keys.items():
            if name not in given:
                continue
            with self.reporting(given[name]):
                entry[name] = self.value(given[name], sort, subject, item)
            if name in ("for each", "show", "grid", "map", "things") and sort == "path":
                item = entry[name].kind if name in entry else None
                if item is None:
                    if name in entry:
                        with self.reporting(given[name]):
                            raise Mistake(f"`{name}` needs things.", "Name a zone or a list.")
                    return {}
                subject = item if name == "for each" else subject
        return entry

    def value(self, node: Node, sort: str, subject: Kind | None, item: Kind | None) -> Any:
        if sort.startswith("["):
            values = []
            for inner in node.items if isinstance(node, YamlList) else [node]:
                with self.reporting(inner):
                    values.append(self.value(inner, sort[1:-1], subject, item))
            return [value for value in values if value]
        match sort:
            case "part":
                return self.part(node, subject)
            case "held" if isinstance(node, Cell):
                return {"place": self.words.path(node.text, item)}
            case "held":
                held = self.entry(node, schema.HELD, subject)
                if held and not {"things", "at"} <= {key.text for key, _ in _pairs(node)}:
                    raise Mistake("This needs both `things` and `at`.", None)
                return held if {"things", "at"} <= held.keys() else None
            case "road":
                if not (item and item.links):
                    raise Mistake("These places have no roads.", "A `link of` field makes them.")
                return {"place": self.words.path(_text(node), item.links.owner)}
            case "icons" | "things" | "cards" | "positions" | "marks":
                found: dict[Any, Any] = getattr(self.looks, sort, {})
                for key, inner in _pairs(node):
                    with self.reporting(key):
                        name = self.name(key.text, sort)
                        with self.reporting(inner):
                            found[name] = self.named(name, inner, sort, subject)
                return found
        if sort.startswith("item "):
            sort, subject = sort.removeprefix("item "), item
        return self.plain(_text(node), sort, subject)

    def part(self, node: Node, subject: Kind | None) -> Entry | None:
        keys = [key.text for key, _ in _pairs(node)]
        sort = next((key for key in keys if key in schema.PARTS), None)
        if sort is None:
            strange = next((key for key in keys if key not in schema.EVERY_PART), "nothing")
            raise unknown("a part of the table", strange, schema.PARTS)
        part = self.entry(node, schema.EVERY_PART | schema.PARTS[sort], subject)
        return part | {"part": sort} if sort in part else None

    def name(self, text: str, sort: str) -> Any:
        if sort == "marks":
            return self.plain(text, "number", None)
        if sort == "icons":
            return text
        known: Mapping[str, Any] = self.rules.kinds if sort == "cards" else self.words.things
        if text not in known:
            raise unknown(f"a {'kind' if sort == 'cards' else 'thing'} of this game", text, known)
        return known[text]

    def named(self, name: Any, node: Node, sort: str, subject: Kind | None) -> Any:
        if sort == "things":
            return self.looks.things.get(name, {}) | self.entry(node, schema.THING, None)
        if sort == "cards":
            return self.looks.cards.get(name, {}) | self.entry(node, schema.CARD, name)
        inner = {"icons": "outline", "positions": "point", "marks": "template"}[sort]
        return self.plain(_text(node), inner, subject)

    def plain(self, text: str, sort: str, subject: Kind | None) -> Any:
        icons = self.looks.icons
        is_color = text in schema.COLORS or text.startswith("#")
        match sort:
            case "text":
                return text
            case "template":
                return self.words.template(text, subject, icons)
            case "color" | "paint" if is_color or sort == "color":
                if re.fullmatch("#[0-9a-fA-F]{6}", text):
                    return text
                if text not in schema.COLORS:
                    raise unknown('a color name, or a code such as "#3572b8"', text, schema.COLORS)
                return schema.COLORS[text]
            case "icon" | "picture" if text in icons or sort == "icon":
                if text not in icons:
                    raise unknown("an icon", text, icons)
                return text
            case "number" | "amount" if re.fullmatch("-?[0-9]{1,4}", text):
                return int(text)
            case "number":
                raise Mistake(f"`{text}` is not a whole number below 10000.", None)
            case "point":
                if not re.fullmatch(schema.POINT, text):
                    raise Mistake(f"`{text}` is no position.", "Write across, then down: `40 25`.")
                return [float(word) for word in text.split()]
            case "outline":
                if not re.fullmatch(schema.OUTLINE, text):
                    raise Mistake("This is not SVG path data.", "It looks like `M2 2h20v20z`.")
                return text
            case "path" | "paint" | "picture" | "amount":
                path: Path = self.words.path(text, subject)
                return path
        if text not in sort.split("|"):
            raise unknown("a choice here", text, sort.split("|"))
        return text


def _pairs(node: Node) -> list[tuple[Cell, Node]]:
    if not isinstance(node, YamlMap):
        raise Mistake("This needs `key: value` lines.", None)
    return node.pairs


def _text(node: Node) -> str:
    if not isinstance(node, Cell):
        raise Mistake("This needs a single value.", "Put a text that starts with `{` in quotes.")
    if not node.text:
        raise Mistake("The value is missing.", "Put one that starts with `#` in quotes.")
    return node.text
