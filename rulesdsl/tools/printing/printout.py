"""The page of mats and cards to print."""

from __future__ import annotations

import re
import zlib
from collections.abc import Collection, Iterator

from rulesdsl.language.model.english import plural, spaced
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Thing
from rulesdsl.language.packs.pack import Pack
from rulesdsl.tools.printing.pages import Html, page, tag, with_code
from rulesdsl.tools.wording.faces import Face
from rulesdsl.tools.wording.nouns import title
from rulesdsl.tools.wording.wording import Wording

_CARDS_A_PAGE = 9
_HUES = {
    "red": "#a8322d",
    "orange": "#b45a12",
    "yellow": "#8f7000",
    "green": "#2e7040",
    "blue": "#275d9e",
    "purple": "#6a3f96",
    "pink": "#ad3f74",
    "brown": "#6f4a2a",
    "grey": "#5c6168",
    "gray": "#5c6168",
    "black": "#222222",
}
_ACCENTS = ("#28536b", "#5b3a6e", "#2f6152", "#7a3e3e", "#4b5178", "#6b5526")
# The largest type, in points, at which so many characters still fit a card.
_SIZES = ((170, 12), (240, 11), (320, 10), (420, 9), (560, 8), (780, 7), (1100, 6))


def sheets_page(rules: Rules, packs: Collection[Pack], reference_file: str) -> str:
    """Has the things that these packs define or change."""
    own = [d for d in rules.definitions if d.things and _is_from(d, packs, rules)]
    movable = [d for d in own if d.things[0].index <= rules.movable]
    outermost = dict.fromkeys(d.home or d for d in own if d.things[0].index > rules.movable)
    mats = [mat for definition in outermost if (mat := _mat(definition, rules))]
    cards = [
        _card(thing, rules)
        for definition in sorted(movable, key=lambda d: d.things[0].index)
        for thing in definition.things
    ]
    pages = (cards[start : start + _CARDS_A_PAGE] for start in range(0, len(cards), _CARDS_A_PAGE))
    header = tag(
        "header",
        tag("h1", rules.title),
        tag(
            "p",
            f"Mats: {len(mats)}. Cards: {len(cards)}. Print at full size, on A4 or Letter. ",
            "Text in italics is the author's; the rest is made from the rules. ",
            tag("a", "The game's words", href=reference_file),
        ),
    )
    sheets = (tag("section", on_page, class_="sheet") for on_page in pages)
    heading = f"{rules.title}: mats and cards"
    return page(
        heading, "printing/files/sheets.css", header, tag("section", mats, class_="mats"), sheets
    )


def _is_from(definition: Definition, packs: Collection[Pack], rules: Rules) -> bool:
    spans = [definition.span, *(formula.span for formula in definition.given.values())]
    spans += [definition.effect.span] if definition.effect else []
    spans += [
        r.rule.span for each in rules.routines for r in each.reactions if r.owner is definition
    ]
    return any(span.file.startswith(f"{pack.root}/") for span in spans for pack in packs)


def _accent(thing: Thing) -> str:
    """The colour that one of its fields names, or else one for its family."""
    named = (title(value).lower() for value in thing.values.values() if isinstance(value, Thing))
    family = thing.definition.home or thing.definition
    key = family.name if family.children else thing.kind.name
    fallback = _ACCENTS[zlib.crc32(key.encode()) % len(_ACCENTS)]
    return f"--accent: {next((_HUES[name] for name in named if name in _HUES), fallback)}"


def _body(face: Face) -> Iterator[Html]:
    if face.facts:
        facts = ((label, re.sub(r"(?<=\d) ", "\u00a0", value)) for label, value in face.facts)
        yield tag("dl", (tag("div", tag("dt", label), tag("dd", value)) for label, value in facts))
    for label, (top, *rows) in face.grids:
        body = (tag("tr", tag("th", row[0]), (tag("td", cell) for cell in row[1:])) for row in rows)
        yield tag("table", tag("caption", label), tag("tr", (tag("th", c) for c in top)), body)
    if face.note:
        yield tag("p", with_code(face.note), class_="note")
    for rule in face.rules:
        opening, colon, rest = rule.partition(": ")
        if colon and re.match("At |When|Before |After |Instead ", rule):
            yield tag("p", tag("b", opening + colon), rest)
        else:
            yield tag("p", rule)


def _card(thing: Thing, rules: Rules) -> Html:
    face, parent = Wording(rules).face(thing), thing.definition.parent
    length = sum(len(line) + 20 for line in face.text) + 2 * len(face.title)
    length += sum(max(30, len(label) + len(value)) for label, value in face.facts)
    size = next((points for most, points in _SIZES if length <= most), 5)
    footer = f"{face.kind} · {parent.label}" if parent else face.kind
    return tag(
        "article",
        tag("h2", face.title),
        tag("div", _body(face), class_="text"),
        tag("footer", footer),
        class_="card",
        style=f"{_accent(thing)}; font-size: {size}pt",
    )


def _mat(definition: Definition, rules: Rules) -> Html | None:
    """None for a thing that is only a name, or a part of the board."""
    thing = definition.things[0]
    face = Wording(rules).face(thing)
    if thing.index <= rules.movable or not (face.rules or face.grids or definition.children):
        return None
    groups: dict[str, list[Html]] = {}
    for child in definition.children:
        if child.things and (part := child.things[0]).index > rules.movable:
            inner = Wording(rules).face(part)
            box = tag("div", tag("h4", inner.title), _body(inner), style=_accent(part))
            groups.setdefault(plural(spaced(child.kind.name)), []).append(box)
    return tag(
        "article",
        tag("h2", face.title, tag("small", face.kind)),
        tag(
            "div",
            _body(face),
            (tag("section", tag("h3", name), boxes) for name, boxes in groups.items()),
            class_="text",
        ),
        class_="mat",
        style=_accent(thing),
    )
