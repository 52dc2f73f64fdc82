"""Makes cards and mats of a game's things."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from rulesdsl.language.model.english import capitalised
from rulesdsl.language.model.symbols import Definition, Kind, Picture, Thing, Variable
from rulesdsl.language.model.values import fixed_ends
from rulesdsl.language.model.wording import ENGLISH
from rulesdsl.language.wording.nouns import regular, title
from rulesdsl.language.wording.wording import Wording
from rulesdsl.tools.printing.palette import Palette, accent, plain
from rulesdsl.tools.printing.parts import (
    Back,
    Box,
    Card,
    Grid,
    Mat,
    Paint,
    Rich,
    Rule,
    Text,
    Token,
    Track,
)

LONGEST_TITLE = 80
SUPPLY = 20
"""How many are printed of a piece of which the game has no fixed number."""
_LONGEST_TRACK = 60
_MOST_CHOICES = 15
_LONGEST_STAT = 12
_MOST_STATS = 6


def shortened(text: str, most: int = LONGEST_TITLE) -> str:
    return plain(text if len(text) <= most else f"{text[: most - 1]}…")


def track_numbers(low: int, high: int | None) -> list[int]:
    """A number with no near end is shown by two markers: one for its ones, and one for its tens."""
    if high is not None and high - low <= _LONGEST_TRACK:
        return list(range(low, high + 1))
    return [*range(10), *range(10, 101, 10)]


class Maker:
    """`pictures` gathers those that it has used, by the names that it gives them."""

    def __init__(self, wording: Wording, palette: Palette, files: Mapping[str, str]) -> None:
        self.wording, self.palette, self.rules = wording, palette, wording.rules
        self.files = files
        self.names: dict[Picture, str] = {}
        self.pictures: dict[str, str] = {}
        self._held = {zone.cell.type.of for zone in self.rules.zones}
        self._backs: dict[str, list[Thing]] = {}
        for thing in filter(self.is_card, self.rules.things):
            self._backs.setdefault(thing.back, []).append(thing)
        self._back_looks: dict[str, tuple[Paint, str]] = {}

    def is_card(self, thing: Thing) -> bool:
        return not self._held.isdisjoint(thing.kind.lineage())

    def picture(self, picture: Picture | None) -> str:
        if picture and picture not in self.names:
            name = self.names[picture] = f"picture-{len(self.names)}"
            self.pictures[name] = self.files[picture.file]
        return self.names[picture] if picture else ""

    def several(self, kind: Kind, pack: str) -> str:
        name = self.wording.name(kind)
        is_english = self.wording.language(pack) == ENGLISH
        return plain(kind.given_plural or (regular(name).many if is_english else name))

    def card(self, thing: Thing) -> Card:
        palette, face, paint = self.palette, self.wording.face(thing), self.palette.paint(thing)
        text, style, home = self._text(thing), palette.style(thing), thing.definition.parent
        for inner in self._inside(thing.definition):
            own = self._text(inner)
            steps = tuple(
                s for r in own.rules for s in ((f"{r.opening}:",),) * bool(r.opening) + r.steps
            )
            rule = Rule(plain(title(inner)), steps or ((own.note,),))
            text = replace(text, rules=(*text.rules, rule))
        is_plain = style.get("style") == "plain"
        return Card(
            shortened(face.title),
            shortened(f"{face.kind} · {home.label}" if home else face.kind),
            paint,
            palette.icon(thing),
            self.picture(thing.image),
            palette.filled(style.get("corner", []), thing, paint.line) if is_plain else (),
            palette.filled(style.get("middle", []), thing, paint.line),
            text,
            self._back(thing),
        )

    def mat(self, thing: Thing) -> Mat | None:
        """None for a thing that is only a name."""
        face, groups = self.wording.face(thing), dict[Kind, list[Box]]()
        for inner in self._inside(thing.definition):
            box = Box(
                shortened(title(inner)),
                self.palette.paint(inner),
                self.palette.icon(inner),
                self._text(inner),
            )
            groups.setdefault(inner.kind, []).append(box)
        if not (face.passages or face.grids or groups or face.counters):
            return None
        pack, paint = thing.definition.pack, self.palette.paint(thing)
        return Mat(
            shortened(face.title),
            shortened(face.kind),
            paint,
            self.palette.icon(thing),
            self.picture(thing.image),
            self._text(thing),
            tuple((self.several(kind, pack), tuple(boxes)) for kind, boxes in groups.items()),
            tuple(self._track(counter, paint) for counter in face.counters),
        )

    def badges(self, thing: Thing) -> Iterator[Token]:
        """For each variable on its mat that names things which lie elsewhere, to mark those."""
        paint = self.palette.paint(thing)
        for variable in self.wording.face(thing).counters:
            track, type = self._track(variable, paint), variable.type
            if (type.item or type).shape == "thing" and not (track.cells or variable.zone):
                name = shortened(capitalised(self.wording.name(variable)), 36)
                count = min((type.item or type).of.size, SUPPLY) if type.item else 1
                yield Token(name, paint, "", "", count)

    def _inside(self, definition: Definition) -> Iterator[Thing]:
        """The things that are printed on it, and not by themselves."""
        for child in definition.children:
            for thing in filter(self.wording.is_printed, child.things[:1]):
                if not self.is_card(thing):
                    yield thing
                    yield from self._inside(child)

    def _text(self, thing: Thing) -> Text:
        face, rich = self.wording.face(thing), self.palette.rich
        facts, stats = list[tuple[str, Rich]](), list[tuple[str, Rich]]()
        for field, (label, value) in zip(face.fields, face.facts, strict=True):
            shape = (field.type.item or field.type).shape
            is_short = len(value) <= _LONGEST_STAT and shape not in ("bag", "flag", "text")
            (stats if is_short and len(stats) < _MOST_STATS else facts).append(
                (plain(capitalised(label)), () if field.type.shape == "flag" else rich(value))
            )
        grids = (
            Grid(plain(capitalised(label)), tuple(tuple(map(plain, row)) for row in rows))
            for label, rows in face.grids
        )
        rules = (Rule(plain(p.opening), tuple(map(rich, p.sentences))) for p in face.passages)
        return Text(tuple(facts), tuple(stats), tuple(grids), plain(face.note), tuple(rules))

    def _back(self, thing: Thing) -> Back:
        """Nothing on it tells the thing from others that have the same `back`."""
        family = thing.kind.family
        is_unsaid = thing.back == f"a hidden {family.name.replace('_', ' ')}"
        general = next(kind for kind in thing.kind.lineage()[::-1] if kind in self._held)
        words = self.wording.name(general) if is_unsaid else thing.back
        if self.wording.language(thing.definition.pack) == ENGLISH:
            words = words.removeprefix("a ").removeprefix("an ")
        if thing.back not in self._back_looks:
            alike = self._backs[thing.back]
            ((usual, number),) = Counter(map(self.palette.paint, alike)).most_common(1)
            icons = set(map(self.palette.icon, alike))
            self._back_looks[thing.back] = (
                usual if 2 * number > len(alike) else accent(len(self._back_looks)),
                "" if len(icons) > 1 else icons.pop(),
            )
        paint, icon = self._back_looks[thing.back]
        return Back(shortened(capitalised(words)), paint, icon, self.picture(thing.back_image))

    def _track(self, variable: Variable, paint: Paint) -> Track:
        heading, type = (shortened(capitalised(self.wording.name(variable))),), variable.type
        values: list[object] = []
        if type.shape == "number":
            low, high = fixed_ends(variable)
            values = list(track_numbers(low, high))
        elif type.shape == "flag":
            values = [False, True]
        elif type.shape == "thing" and not type.of.fields and type.of.size <= _MOST_CHOICES:
            values = list(self.rules.things_of(type.of))
        is_known = variable.formula is None and variable.start in values
        cells = tuple((_label(value), ()) for value in values)
        if type.shape == "number" and variable.start and not is_known and not variable.formula:
            heading = (f"{heading[0]} ({variable.start})",)
        start = values.index(variable.start) if is_known else -1
        return Track(heading, paint, cells, start, plain(variable.description))


def _label(value: object) -> str:
    if isinstance(value, bool):
        return "✓" if value else "–"
    return shortened(title(value), 30) if isinstance(value, Thing) else str(value)
