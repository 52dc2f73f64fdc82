"""Lays a position out as the looks say, in parts that the browser can draw for any game."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rulesdsl.language.check.looks.paths import Hole, Path
from rulesdsl.language.check.looks.reader import Entry
from rulesdsl.language.model.symbols import Bag, Cell, Thing
from rulesdsl.language.model.values import things_in
from rulesdsl.tools.table.defaults import part_for, words_of
from rulesdsl.tools.table.faces import Faces, Json
from rulesdsl.tools.table.spacing import laid_out, spots
from rulesdsl.tools.table.values import holds

MOST_CARDS = 16
"""More things than this are shown small, unless the looks say how."""
MOST_PARTS = 2000
MOST_THINGS = 5000
"""A scene stops growing at these, whatever the looks ask for."""


def cells_in(entry: object) -> Iterator[Cell]:
    """The variables and fields that some looks name."""
    match entry:
        case Cell():
            yield entry
        case Hole():
            yield from cells_in(entry.path)
        case Path():
            yield from cells_in(entry.links)
        case dict():
            yield from cells_in(list(entry.values()))
        case list() | tuple():
            yield from (cell for inner in entry for cell in cells_in(inner))


class Scene:
    def __init__(self, faces: Faces) -> None:
        self.faces = faces
        self.values = faces.values
        self._parts_left, self._things_left = MOST_PARTS, MOST_THINGS

    def parts(self, parts: list[Entry], subject: Thing | None = None) -> list[Json]:
        return [drawn for part in parts for drawn in self._repeated(part, subject)]

    def _repeated(self, part: Entry, outer: Thing | None) -> Iterator[Json]:
        subjects = self._known(part["for each"], outer) if "for each" in part else [outer]
        for subject in subjects:
            self._parts_left -= 1
            if self._parts_left < 0:
                return
            if "if" in part and not holds(self.values.of(part["if"], subject)):
                continue
            sort = part["part"]
            body = getattr(self, f"_{sort}")(part, subject)
            if body is None:
                continue
            if sort == "mat" and subject and "for each" in part:
                body |= {"key": self.faces.key(subject), "badge": self.faces.badge(subject)}
                paint = part.get("color")
                owner = self.faces.first_known(paint, subject) if isinstance(paint, Path) else None
                for player in (p for p in (owner, subject) if p in self.values.players):
                    body["seat"] = self.values.players.index(player)
                if subject not in self.values.players:
                    body["face"] = self.faces.face(subject, nested=True)
            yield body | {
                "part": body.get("part", sort),
                "title": self.faces.fill(part.get("title", ()), subject),
                "color": self.faces.paint(part.get("color"), subject),
                "about": self._about(part, subject),
                "grow": part.get("grow"),
                "size": part.get("size"),
                "move": self._move(part.get("move", ()), subject),
            }

    def _about(self, part: Entry, subject: Thing | None) -> list[str]:
        shown, texts = part[part["part"]], [part.get("title", ())]
        if part["part"] in ("show", "track"):
            texts.insert(0, (Hole(shown),))
        return self.faces.about(texts, subject)

    def _row(self, part: Entry, subject: Thing | None) -> Json | None:
        parts = self.parts(part[part["part"]], subject)
        return {"parts": parts} if parts or "for each" in part else None

    _column = _mat = _row

    def _text(self, part: Entry, subject: Thing | None) -> Json | None:
        lines = self.faces.lines(part[part["part"]], subject)
        return {"lines": lines} if lines else None

    def _values(self, part: Entry, subject: Thing | None) -> Json | None:
        filled = [
            (text, line) for text in part["values"] if (line := self.faces.fill(text, subject))
        ]
        abouts = [self.faces.about([text], subject) for text, _ in filled]
        return {"lines": [line for _, line in filled], "abouts": abouts} if filled else None

    def _own(self, part: Entry, subject: Thing | None) -> Json | None:
        homes = [thing.definition for thing in self._known(part["own"], subject)]
        cells = [v for v in self.values.rules.variables if v.home in homes and not v.setting]
        unprinted = self.values.rules.phrasing.unprinted  # These show only while they are set.
        parts = self.parts(
            [
                part_for(cell, words_of(cell.name), most_open=0)
                | ({"if": Path((cell,))} if cell in unprinted else {})
                for cell in cells
            ]
        )
        parts.sort(key=lambda drawn: drawn["part"] != "track")
        rules = [rule for home in homes for rule in self.faces.wording.timed(home)]
        return {"parts": parts, "rules": rules} if parts or rules else None

    def _show(self, part: Entry, subject: Thing | None) -> Json | None:
        things = self._chosen(part, "show", subject)
        shape = part.get("as") or self._shape(things, part.get("most", MOST_CARDS))
        if not things and part.get("empty", "shown" if shape == "pile" else "hidden") == "hidden":
            return None
        if shape == "pile":
            return {"as": shape, "count": len(things), "things": self._pile(things)}
        return {"as": shape, "count": len(things), "things": self._faces(things)}

    def _pile(self, things: list[Thing]) -> list[Json]:
        """As they lie. In a zone that the seat does not see, known things lie face down too."""
        reader, knows = self.values.runner.reader, self.values.viewer.knows
        zones = set(map(reader.zone_of, things))
        if len(zones) == 1 and (zone := zones.pop()):
            viewers, seats = reader.viewers(zone), range(len(self.values.players))
            if not (viewers >> self.values.seat & 1 and any(map(knows, things))):
                return [self.faces.back(things[-1])]
            if all(viewers >> seat & 1 for seat in seats):
                things = sorted(things, key=reader.contents(zone).index)
        before = set(self.faces.shown)
        faces = self._faces(things)
        self.faces.shown = before | {face["key"] for face in faces[-1:]}
        return faces

    def _shape(self, things: list[Thing], most: int) -> str:
        if things and not any(map(self.values.viewer.knows, things)):
            return "fan"
        return "card" if len(things) <= most else "chip"

    def _track(self, part: Entry, subject: Thing | None) -> Json | None:
        value, low, high = (
            self.values.of(given, subject) if isinstance(given, Path) else given
            for given in (part["track"], part.get("from", 0), part.get("to", 10))
        )
        if not all(isinstance(number, int) for number in (value, low, high)):
            return None
        marks = {at: self.faces.fill(mark, subject) for at, mark in part.get("marks", {}).items()}
        return {"value": value, "from": low, "to": high, "icon": part.get("icon"), "marks": marks}

    def _grid(self, part: Entry, subject: Thing | None) -> Json | None:
        cells = []
        for index, (thing, cell) in enumerate(self._places(part, "grid", subject), 1):
            fields = {field.name: value for field, value in thing.values.items()}
            column, row = fields.get("column", index), fields.get("row", 1)
            if isinstance(column, int) and isinstance(row, int):
                move = self._move(part.get("moves", ()), thing)
                if subject and subject in self.values.follow("others", None):
                    cell["key"] = f"{cell['key']} of {self.faces.key(subject)}"  # Not one's own.
                cells.append(cell | {"column": column, "row": row, "move": move})
        grid = part["grid"].kind.grid
        style = part.get("style", "hexes" if grid and grid.shape == "hexes" else "squares")
        return {"cells": cells, "span": part.get("span", 1), "style": style} if cells else None

    def _map(self, part: Entry, subject: Thing | None) -> Json | None:
        places = dict(self._places(part, "map", subject))
        positions, coast = laid_out(part, self.faces.looks, places)
        regions = {}
        for thing, place in places.items():
            for region in self._known(part["tint"], thing)[:1] if "tint" in part else ():
                regions[region] = place["tint"] | {"at": positions.get(region.definition)}
        numbers = {thing: number for number, thing in enumerate(places)}
        roads, links = list[Json](), part["map"].kind.links
        for road in self.values.rules.things_of(links.owner) if links else ():
            ends = [numbers.get(end) for end in things_in(road.values.get(links))]
            if len(ends) == 2 and None not in ends:
                held = self._held(part.get("roads", ()), road, subject, "token")
                roads.append(self._spot(road) | {"ends": ends, "holds": held})
        given = tuple(tuple(positions.get(thing.definition, ())) for thing in places)
        found = spots(given, tuple(tuple(road["ends"]) for road in roads))
        for place, spot in zip(places.values(), found, strict=True):
            place["at"] = spot
        return {
            "places": list(places.values()),
            "roads": roads,
            "regions": list(regions.values()),
            "coast": coast,
        }

    def _places(
        self, part: Entry, sort: str, subject: Thing | None
    ) -> Iterator[tuple[Thing, Json]]:
        for thing in self._known(part[sort], subject):
            tints = self._known(part["tint"], thing) if "tint" in part else []
            held = self._held(part.get("holds", ()), thing, subject, part.get("as", "token"))
            place, label = self._spot(thing), part.get("label", ())
            runs = self.faces.fill(label, thing)
            about = self.faces.about([label], thing) if runs else []
            place |= {
                "label": runs,
                "about": about + place.get("about", []),
                "marked": "marked" in part and holds(self.values.of(part["marked"], thing)),
                "tint": self.faces.badge(tints[0]) if tints else None,
                "holds": held,
            }
            yield thing, place

    def _spot(self, thing: Thing) -> Json:
        return self.faces.badge(thing) | self.faces.face(thing, nested=True)

    def _held(
        self, entries: list[Entry], place: Thing, subject: Thing | None, shape: str
    ) -> list[Json]:
        held = []
        for entry in entries:
            if "place" in entry:
                value = self.values.of(entry["place"], place)
            else:
                value = tuple(
                    thing
                    for thing in self._chosen(entry, "things", subject)
                    if place in things_in(self.values.of(entry["at"], thing))
                )
            counts = [n for _, n in value.counts] if isinstance(value, Bag) else []
            for index, face in enumerate(self._faces(things_in(value))):
                more = {"count": counts[index]} if counts else {}
                held.append(face | more | {"as": entry.get("as", shape)})
        return held

    def _faces(self, things: list[Thing]) -> list[Json]:
        things = things[: self._things_left]
        self._things_left -= len(things)
        return [self.faces.face(thing) for thing in things]

    def _chosen(self, part: Entry, key: str, subject: Thing | None) -> list[Thing]:
        things = things_in(self.values.of(part[key], subject))
        if "where" in part:
            return [thing for thing in things if holds(self.values.of(part["where"], thing))]
        return things

    def _known(self, path: Path, subject: Thing | None) -> list[Thing]:
        things = things_in(self.values.of(path, subject))[:MOST_THINGS]
        return list(filter(self.values.viewer.knows, things))

    def _move(self, template: Any, subject: Thing | None) -> str:
        runs = self.faces.fill(template, subject)
        return "".join(run if isinstance(run, str) else run.get("title", "") for run in runs)
