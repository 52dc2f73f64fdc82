"""The colours and icons that a game's looks give its things, as far as they never change."""

from __future__ import annotations

import re
import zlib
from functools import cached_property
from typing import Any

from rulesdsl.diagnostics.text import printable
from rulesdsl.language.check.looks import paths
from rulesdsl.language.check.looks.reader import Entry, Looks
from rulesdsl.language.check.looks.schema import COLORS
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Bag, Cell, Field, Thing
from rulesdsl.language.model.values import things_in
from rulesdsl.language.wording.nouns import sort_noun, title
from rulesdsl.tools.printing.parts import Icon, Paint, Rich
from rulesdsl.tools.table.faces import seat_color

_ACCENTS = ("#28536b", "#5b3a6e", "#2f6152", "#7a3e3e", "#4b5178", "#6b5526")
_CUBE = "M3 3h18v18H3z"
_DARK = "#221a10"
_LONGEST_WORD = 18
_MOST_PICTURED = 200


def paint_of(color: str) -> Paint:
    red, green, blue = (int(color[at : at + 2], 16) for at in (1, 3, 5))
    light = 0.3 * red + 0.59 * green + 0.11 * blue
    line = "".join(
        f"{round(part * min(1, 120 / max(light, 1))):02x}" for part in (red, green, blue)
    )
    return Paint(color, _DARK if light > 145 else "#ffffff", f"#{line}")


def accent(key: str | int) -> Paint:
    number = key if isinstance(key, int) else zlib.crc32(key.encode())
    return paint_of(_ACCENTS[number % len(_ACCENTS)])


def plain(text: str) -> str:
    """Harmless to show, and able to break inside a word that no line could hold."""
    return re.sub(rf"(\S{{{_LONGEST_WORD}}})(?=\S{{4}})", "\\1\u200b", printable(text))


class Palette:
    def __init__(self, rules: Rules, looks: Looks) -> None:
        self.rules, self.looks = rules, looks

    def style(self, thing: Thing) -> Entry:
        card: Entry = {}
        for kind in reversed(thing.kind.lineage()):
            card |= self.looks.cards.get(kind, {})
        return card

    def paint(self, thing: Thing) -> Paint:
        color = self._color(thing)
        return paint_of(color) if color else accent(thing.kind.name)

    def icon(self, thing: Thing) -> str:
        given = self._own(thing).get("icon") or self.style(thing).get("icon")
        if isinstance(given, paths.Path):
            source = next(iter(things_in(self.value(given, thing))), None)
            given = self._own(source).get("icon") if source else None
        return self.looks.icons[given] if given else ""

    def value(self, path: paths.Path, thing: Thing | None) -> Any:
        """None if it can change."""
        value: Any = thing
        for link in path.links:
            if not isinstance(value, Thing):
                return None
            if isinstance(link, Field) and not link.changeable:
                value = value.values.get(link)
            elif link != "this":
                value = title(value) if link == "title" else None
        return value

    def filled(self, templates: list[paths.Template], thing: Thing | None, ink: str) -> Rich:
        """Without those that have a value that is empty or can change."""
        lines = (self._filled(template, thing, ink) for template in templates)
        return tuple(run for line in lines if line for run in (" ", *line))[1:]

    def rich(self, text: str) -> Rich:
        """With an icon before each word that names something that is counted."""
        pattern, icons = self._pictured
        runs: list[str | Icon] = []
        for at, piece in enumerate(pattern.split(text) if icons else [text]):
            runs += [icons[piece], plain(piece)] if at % 2 else [plain(piece)] * bool(piece)
            if at % 2 and runs[2:] and isinstance(before := runs[-3], str):
                runs[-3] = re.sub(r"(?<=\d) $", "\u00a0", before)
        return tuple(runs)

    def _filled(self, template: paths.Template, thing: Thing | None, ink: str) -> list[str | Icon]:
        runs: list[str | Icon] = []
        for part in template:
            if isinstance(part, paths.Hole):
                value = self.value(part.path, thing)
                if value in (None, (), "", Bag(())) or (part.gate and not value):
                    return []
                runs += [] if part.gate and value is True else self._shown(value)
            elif isinstance(part, paths.Icon):
                runs.append(Icon(self.looks.icons[part.name], ink))
            else:
                runs.append(plain(part))
        return runs

    def _shown(self, value: Any) -> list[str | Icon]:
        match value:
            case Thing() if "icon" in self._own(value):
                return [Icon(self.icon(value), self.paint(value).line)]
            case Thing():
                return [plain(self._own(value).get("symbol") or title(value))]
            case Bag():
                return [r for thing, n in value.counts for r in (f" {n}", *self._shown(thing))]
            case tuple():
                return [run for item in value for run in (" / ", *self._shown(item))][1:]
        return [plain(str(value))]

    def _color(self, thing: Thing, depth: int = 0) -> str | None:
        if thing.kind is self.rules.player:
            return seat_color(self.looks, thing.index - thing.kind.first)
        if color := self._own(thing).get("color") or COLORS.get(title(thing).lower()):
            return str(color)
        given = self.style(thing).get("color") if depth < 4 else None
        if isinstance(given, paths.Path):
            source = next(iter(things_in(self.value(given, thing))), None)
            return self._color(source, depth + 1) if source and source is not thing else None
        named = (
            title(value).lower() for value in thing.values.values() if isinstance(value, Thing)
        )
        return given or next((COLORS[name] for name in named if name in COLORS), None)

    def _own(self, thing: Thing) -> Entry:
        return self.looks.things.get(thing.definition, {})

    @cached_property
    def _pictured(self) -> tuple[re.Pattern[str], dict[str, Icon]]:
        kinds = self.rules.kinds.values()
        cells: list[Cell] = [*self.rules.variables, *(f for k in kinds for f in k.fields.values())]
        bags = (cell.type.item or cell.type for cell in cells if cell.home is None)
        icons: dict[str, Icon] = {}
        for kind in dict.fromkeys(bag.of for bag in bags if bag.shape == "bag"):
            for thing in self.rules.things_of(kind):
                path = self.icon(thing) or (_CUBE if self._color(thing) else "")
                if path and len(icons) < _MOST_PICTURED:
                    paint = self.paint(thing)
                    icon = Icon(path, paint.color if path == _CUBE else paint.line)
                    icons |= dict.fromkeys(sort_noun(thing, counted=True), icon)
        words = "|".join(map(re.escape, sorted(icons, key=len, reverse=True)))
        return re.compile(rf"\b({words})\b"), icons
