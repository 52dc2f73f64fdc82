"""Says how one thing looks, and fills texts with values and icons."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from typing import Any

from rulesdsl.language.check.looks.paths import Hole, Icon, Path, Template
from rulesdsl.language.check.looks.reader import Entry, Looks
from rulesdsl.language.check.looks.schema import COLORS
from rulesdsl.language.model.english import capitalised
from rulesdsl.language.model.symbols import Bag, Field, Symbol, Thing
from rulesdsl.language.model.values import things_in
from rulesdsl.language.model.words import amount
from rulesdsl.language.wording.wording import Entry as Term
from rulesdsl.runtime.hints import hinted_back
from rulesdsl.runtime.messages import back_of
from rulesdsl.runtime.names import title_of
from rulesdsl.tools.table.teaching import Teacher
from rulesdsl.tools.table.values import Values, holds, is_empty

Json = dict[str, Any]
Rich = list[str | Json]
"""Text and small pictures, in a line."""

PALETTE = [
    COLORS[name] for name in ("red", "blue", "gold", "green", "purple", "teal", "orange", "pink")
]
MOST_HELD = 12


def key_of(mention: Json) -> str:
    """What ties a move to the things on the table that it is about."""
    if "zone" in mention:
        return f"{mention['zone']}:{mention['index']}"
    return str(mention.get("id", ""))


def seat_color(looks: Looks, seat: int) -> str:
    colors = looks.seats + [color for color in PALETTE if color not in looks.seats]
    return colors[seat % len(colors)]


class Faces:
    def __init__(self, looks: Looks, values: Values, teacher: Teacher) -> None:
        self.teacher = teacher
        self.wording = teacher.wording
        self.guide = teacher.guide(values)
        self.meanings: Json = {}
        """The terms that have been referred to, by title."""
        self.looks = looks
        self.values = values
        self.viewer = values.viewer
        self.shown: set[str] = set()
        """The keys of all that has been drawn."""

    def key(self, thing: Thing) -> str:
        key = key_of(self.viewer.mention(thing))
        self.shown.add(key)
        return key

    def back(self, thing: Thing) -> Json:
        words = hinted_back(self.values.runner.reader, thing, self.values.seat)
        back = {"key": self.key(thing), "back": words, "color": _any(back_of(thing))}
        picture = self.teacher.backs[thing.back]
        return back | {"picture": picture.file} if picture else back

    def face(self, thing: Thing, *, nested: bool = False) -> Json:
        if not self.viewer.knows(thing):
            return self.back(thing)
        card, definition = self._card(thing), thing.definition
        words = self.wording.face(thing)
        face = self.badge(thing) | {
            "key": self.key(thing),
            "kind": words.kind,
            "text": words.note,
            "rules": "\n".join(words.rules),
            "facts": [(capitalised(name), value) for name, value in words.facts],
            "picture": thing.image and thing.image.file,
            "style": card.get("style"),
            "source": [definition.span.file, definition.span.line],
        }
        symbols: list[object] = [definition, *thing.kind.lineage()]
        terms = self.teacher.terms_for(symbols, self.guide)
        terms += self.teacher.terms_in(" ".join([words.note, *words.rules]), self.guide)
        for slot in ("corner", "middle", "foot", "badges"):
            filled = [(line, self.fill(line, thing)) for line in card.get(slot, ())]
            face[slot] = [runs for _, runs in filled if runs]
            terms += self._terms([line for line, runs in filled if runs], thing)
        face["about"] = self._refer(terms)
        if not nested:
            held = [t for p in card.get("holds", ()) for t in things_in(self.values.of(p, thing))]
            face["holds"] = [self.face(inner, nested=True) for inner in held[:MOST_HELD]]
        return {name: value for name, value in face.items() if value}

    def about(self, templates: list[Template], subject: Thing | None) -> list[str]:
        """The meanings of what these texts show. `##` comments stand in if there is no term."""
        words = " ".join(part for line in templates for part in line if isinstance(part, str))
        terms = self._terms(templates, subject) + self.teacher.terms_in(words, self.guide)
        links = (link for path in _paths(templates) for link in path.links[-1:])
        comments = (c for s in links if isinstance(s, Symbol) for c in self.teacher.comment(s))
        return self._refer(terms or comments)

    def _terms(self, templates: list[Template], subject: Thing | None) -> list[Term]:
        """Those of the values in these texts, and of the things that they name."""
        symbols: list[object] = []
        for path in _paths(templates):
            named = filter(self.viewer.knows, things_in(self.values.of(path, subject))[:MOST_HELD])
            fixed = [thing for thing in named if thing.index > self.values.rules.movable]
            symbols += [*path.links, *(s for t in fixed for s in (t.definition, t.kind))]
        return self.teacher.terms_for(dict.fromkeys(symbols), self.guide)

    def _refer(self, terms: Iterable[Term]) -> list[str]:
        found = {term.title: {"title": term.title, "paragraphs": term.paragraphs} for term in terms}
        self.meanings |= found
        return list(found)

    def badge(self, thing: Thing) -> Json:
        """The least that tells a known thing from others."""
        badge = {"title": title_of(thing), "color": self.color(thing), "icon": self.icon(thing)}
        symbol = self._own(thing).get("symbol")
        if thing in self.values.players and not (symbol or badge["icon"]):
            symbol = str(self.values.players.index(thing) + 1)
        return badge | {"symbol": symbol} if symbol else badge

    def color(self, thing: Thing, depth: int = 0) -> str:
        if thing in self.values.players:
            return seat_color(self.looks, self.values.players.index(thing))
        if color := self._own(thing).get("color") or COLORS.get(title_of(thing)):
            return str(color)
        given = self._card(thing).get("color") if depth < 4 else None
        return self.paint(given, thing, depth + 1) or _any(thing.kind.name)

    def paint(self, given: str | Path | None, subject: Thing | None, depth: int = 0) -> str | None:
        """A color, or that of the thing that a path leads to."""
        if not isinstance(given, Path):
            return given
        source = self.first_known(given, subject)
        return self.color(source, depth) if source else None

    def icon(self, thing: Thing) -> str | None:
        given: str | Path | None = self._own(thing).get("icon") or self._card(thing).get("icon")
        if not isinstance(given, Path):
            return given
        source = self.first_known(given, thing)
        return self._own(source).get("icon") if source else None

    def lines(self, templates: list[Template], subject: Thing | None) -> list[Rich]:
        return [line for template in templates if (line := self.fill(template, subject))]

    def fill(self, template: Template, subject: Thing | None) -> Rich:
        """Nothing, if a value in it is empty."""
        line: Rich = []
        for part in template:
            if isinstance(part, Hole):
                value = self.values.of(part.path, subject)
                if is_empty(value) or (part.gate and not holds(value)):
                    return []
                if not (part.gate and value is True):
                    line += self.rich(value, printed=self._is_printed(part.path))
            else:
                line.append({"icon": part.name} if isinstance(part, Icon) else part)
        return line

    def rich(self, value: Any, *, printed: bool = False) -> Rich:
        """What is `printed` on a known thing may name a hidden one: that gives nothing away."""
        match value:
            case bool():
                return ["yes" if value else "no"]
            case Thing() if not self.viewer.knows(value):
                return [title_of(value) if printed else back_of(value)]
            case Thing():
                return [self.badge(value) if self._is_picture(value) else title_of(value)]
            case Bag() if not any(self._is_picture(thing) for thing, _ in value.counts):
                return [", ".join(amount(count, thing) for thing, count in value.counts)]
            case Bag():
                return [self.badge(thing) | {"count": count} for thing, count in value.counts]
            case tuple():
                between = " / " if value and isinstance(value[0], Bag) else ", "
                runs = [
                    run for item in value for run in (between, *self.rich(item, printed=printed))
                ][1:]
                if all(isinstance(run, dict) for run in runs[::2]) and between == ", ":
                    return runs[::2]
                return runs
        return [str(value)]

    def _is_picture(self, thing: Thing) -> bool:
        return not self._own(thing).keys().isdisjoint(("icon", "symbol"))

    def _is_printed(self, path: Path) -> bool:
        field = path.links[-1]
        if not isinstance(field, Field) or field.zone or field.changeable or field.automatic:
            return False
        return not any(field in t.formulas for t in self.values.rules.things_of(field.owner))

    def first_known(self, path: Path, subject: Thing | None) -> Thing | None:
        return next(filter(self.viewer.knows, things_in(self.values.of(path, subject))), None)

    def _own(self, thing: Thing) -> Entry:
        return self.looks.things.get(thing.definition, {})

    def _card(self, thing: Thing) -> Entry:
        card: Entry = {}
        for kind in reversed(thing.kind.lineage()):
            card |= self.looks.cards.get(kind, {})
        return card


def _paths(templates: list[Template]) -> list[Path]:
    return [part.path for template in templates for part in template if isinstance(part, Hole)]


def _any(name: str) -> str:
    return PALETTE[zlib.crc32(name.encode()) % len(PALETTE)]
