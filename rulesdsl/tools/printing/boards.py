"""Makes the boards, tracks and tokens that a game's looks lay on the table."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from rulesdsl.language.check.looks.paths import Path
from rulesdsl.language.check.looks.reader import Entry
from rulesdsl.language.model.english import capitalised
from rulesdsl.language.model.symbols import Cell, Definition, Kind, Thing, Variable
from rulesdsl.language.model.values import things_in
from rulesdsl.language.wording.nouns import title
from rulesdsl.tools.printing.cards import SUPPLY, Maker, shortened, track_numbers
from rulesdsl.tools.printing.palette import accent, paint_of
from rulesdsl.tools.printing.parts import Board, Place, Rich, Token, Track
from rulesdsl.tools.table.spacing import laid_out, spots

_MAP = (100, 60)
"""The plane in which looks give positions."""
_PAGE = (262, 186)
"""What fits both A4 and Letter, lying on the long side."""
_NAMES = {"map": (11, 17.0, 6.0), "hex": (0, 4.0, 3.0)}
"""How far a place's name is above its middle, and how far it reaches across and down."""
_CELL, _CARD_CELL = (24.0, 24.0), (67.0, 92.0)
_COUNTERS = {"1": 30, "5": 10, "10": 10}

Wanted = Callable[[Definition], bool]


class Furniture:
    """`wanted` says whether a thing belongs to the packs that are being printed."""

    def __init__(self, maker: Maker, wanted: Wanted, labels: dict[str, str]) -> None:
        self.maker, self.wanted, self.labels = maker, wanted, labels
        self.rules, self.palette, self.wording = maker.rules, maker.palette, maker.wording
        self._parts = list(_flat(self.palette.looks.table, 1, self.rules.max_players))

    def boards(self, *, whole: bool) -> Iterator[Board]:
        """Unless the `whole` game is printed, only those that have changed."""
        seen: set[Kind] = set()
        for part, copies in self._parts:
            kind = part[part["part"]].kind if part["part"] in ("map", "grid") else None
            if kind is None or kind in seen or (kind.grid and kind.grid.of):
                continue
            seen.add(kind)
            places = list(filter(self.wording.is_printed, self.rules.things_of(kind)))
            roads = self.rules.things_of(kind.links.owner) if kind.links else []
            if places and (whole or any(self.wanted(t.definition) for t in (*places, *roads))):
                is_map = part["part"] == "map"
                board = self._map(part, places, roads) if is_map else self._grid(part, places)
                yield from [_tiled(board)] * (self.rules.max_players if copies > 1 else 1)

    def tracks(self) -> Iterator[Track]:
        seen: set[object] = set()
        for part, copies in self._parts:
            link = part["track"].links[-1] if part["part"] == "track" else None
            if link is None or link in seen or getattr(link, "home", None):
                continue
            seen.add(link)
            low, high = part.get("from", 0), part.get("to")
            low = low if isinstance(low, int) else 0
            numbers = track_numbers(low, high if isinstance(high, int) else None)
            color = part.get("color")
            paint = paint_of(color) if isinstance(color, str) else accent("track")
            marks = {
                n: self.palette.filled([m], None, paint.line)
                for n, m in part.get("marks", {}).items()
            }
            cells = tuple((str(n), marks.get(n, ())) for n in numbers)
            heading = self.palette.filled([part.get("title", ())], None, paint.line)
            start = link.start if isinstance(link, Variable) and not link.formula else None
            at = numbers.index(start) if isinstance(start, int) and start in numbers else -1
            # Each player has a number of their own; but a query, such as a lead, is one for all.
            yield from [Track(heading, paint, cells, at)] * (
                copies if isinstance(link, Cell) else 1
            )

    def tokens(self) -> Iterator[Token]:
        counts: dict[Thing, int] = {}
        for part, _ in self._parts:
            board = part[part["part"]].kind if part["part"] in ("map", "grid") else None
            for held in [*part.get("holds", ()), *part.get("roads", ())] if board else ():
                path: Path = held.get("place") or held["things"]
                things = self.rules.things_of(path.kind) if path.kind else []
                if things and board and not self._lies_there_itself(part, held, things[0]):
                    for thing in things:
                        number = _number(path, "place" in held, len(things), board.size)
                        counts[thing] = max(counts.get(thing, 0), number)
        for thing, number in self._kept_by_others():
            counts.setdefault(thing, number)
        for thing, number in counts.items():
            if self.wording.is_printed(thing) and self.wanted(thing.definition):
                picture = "" if self.maker.is_card(thing) else self.maker.picture(thing.image)
                paint, icon = self.palette.paint(thing), self.palette.icon(thing)
                yield Token(shortened(self._title(thing), 36), paint, icon, picture, number)

    def counters(self) -> Iterator[Token]:
        """For the numbers that players and cards have, such as coins or damage."""
        tracked = {part["track"].links[-1] for part, _ in self._parts if part["part"] == "track"}
        kinds = [k for k in self.rules.kinds.values() if k is not self.rules.root and k.size]
        fields = (
            field
            for kind in kinds
            if kind is self.rules.player or kind.first <= self.rules.movable or kind.links
            for field in kind.fields.values()
        )
        if any(f.changeable and f.type.shape == "number" and f not in tracked for f in fields):
            for worth, number in _COUNTERS.items():
                yield Token(worth, accent(worth), "", "", number)

    def _kept_by_others(self) -> Iterator[tuple[Thing, int]]:
        """Things that a player can hold with no zone, and those that players or cards collect."""
        player = self.rules.player
        for field in (f for k in self.rules.kinds.values() for f in k.fields.values()):
            kind, owner = (field.type.item or field.type).kind, field.owner
            if not (field.changeable and kind) or field in self.rules.phrasing.unprinted:
                continue
            is_holder = owner is player or owner.first <= self.rules.movable
            if kind is player and not (is_holder or field.type.item or owner.grid):
                yield from ((thing, 1) for thing in self.rules.things_of(owner))
            elif is_holder and field.type.item and kind.pack and kind.first > self.rules.movable:
                number = self.rules.max_players if owner is player else SUPPLY // 2
                yield from ((thing, number) for thing in self.rules.things_of(kind))

    def _title(self, thing: Thing) -> str:
        if thing.kind is not self.rules.player:
            return title(thing)
        return f"{self.labels['Player']} {thing.index - thing.kind.first + 1}".strip()

    def _lies_there_itself(self, part: Entry, held: Entry, thing: Thing) -> bool:
        """A card on a grid needs no token to stand for it."""
        shape = held.get("as", part.get("as"))
        return self.maker.is_card(thing) and (part["part"] == "grid" or shape in ("card", "tile"))

    def _place(self, part: Entry, thing: Thing, x: float, y: float) -> Place:
        tints = things_in(self.palette.value(part["tint"], thing)) if "tint" in part else []
        paint = self.palette.paint(tints[0] if tints else thing)
        if not tints and isinstance(part.get("color"), str):
            paint = paint_of(part["color"])
        label = self.palette.filled([part.get("label", ())], thing, paint.line)
        icon, picture = self.palette.icon(thing), self.maker.picture(thing.image)
        return Place(x, y, shortened(title(thing), 36), paint, icon, picture, label)

    def _map(self, part: Entry, things: list[Thing], links: list[Thing]) -> Board:
        numbers, field = {thing: at for at, thing in enumerate(things)}, part["map"].kind.links
        ends = ([numbers.get(end, -1) for end in things_in(r.values.get(field))] for r in links)
        roads = tuple((pair[0], pair[1]) for pair in ends if len(pair) == 2 and -1 not in pair)
        positions, shore = laid_out(part, self.palette.looks, things)
        found = spots(tuple(tuple(positions.get(t.definition, ())) for t in things), roads)
        scale = 2.5 if len(things) <= 5 else 5 if len(things) <= 24 else 10
        places = []
        for at, thing in enumerate(things):
            x, y = found[at]
            place = self._place(part, thing, x * scale, y * scale)
            places.append(replace(place, number=at + 1, label=self._tags(part, thing, place.label)))
        coast = tuple((x * scale, y * scale) for x, y in shore)
        width, height = (max(_MAP[n], *(spot[n] + 5 for spot in found)) * scale for n in (0, 1))
        return Board(width, height, "map", 44, 36, tuple(places), roads, coast)

    def _tags(self, part: Entry, thing: Thing, label: Rich) -> Rich:
        """Its label, and the facts that the label leaves out."""
        holes = (hole for hole in part.get("label", ()) if hasattr(hole, "path"))
        shown, face = {hole.path.links[0] for hole in holes}, self.wording.face(thing)
        tags = [
            capitalised(name) if field.type.shape == "flag" else
            value if field.type.shape == "thing" else f"{capitalised(name)} {value}"
            for field, (name, value) in zip(face.fields, face.facts, strict=True)
            if field not in shown
        ]  # fmt: skip
        return (*label, shortened(" " * bool(label) + " · ".join(tags), 40))

    def _grid(self, part: Entry, things: list[Thing]) -> Board:
        """Things that are no grid's cells lie in a row."""
        grid, shapes = things[0].kind.grid, [part, *part.get("holds", ())]
        is_hex = grid is not None and grid.shape == "hexes"
        holds_cards = any(each.get("as") in ("card", "tile") for each in shapes)
        across, down = _CARD_CELL if holds_cards else _CELL
        across = down if is_hex else across
        down = across * 2 / math.sqrt(3) if is_hex else down
        points = [grid.spots[t] if grid else (4 * at, 0) for at, t in enumerate(things)]
        left, top = min(x for x, _ in points), max(y for _, y in points)
        places = tuple(
            self._place(
                part,
                thing,
                ((x - left) / 4 + 0.5) * across,
                ((top - y) / (8 if is_hex else 4) + 0.5) * down,
            )
            for thing, (x, y) in zip(things, points, strict=True)
        )
        shape = "hex" if is_hex else "disc" if part.get("style") == "holes" else "box"
        width, height = max(p.x for p in places) + across / 2, max(p.y for p in places) + down / 2
        return Board(width, height, shape, across, down, places)


def _tiled(board: Board) -> Board:
    """On as few pages as it needs, which meet where they cut the fewest names."""
    above, across, down = _NAMES.get(board.shape, (0, board.across / 2, board.down / 2))
    names = ([(p.x, across) for p in board.places], [(p.y - above, down) for p in board.places])
    sides = zip((board.width, board.height), _PAGE, names, strict=True)
    return replace(board, cuts=tuple(_cuts(length, page, set(at)) for length, page, at in sides))


def _cuts(length: float, page: int, names: set[tuple[float, float]]) -> tuple[float, ...]:
    """`names` has the middle of each, and how far it reaches to either side."""
    cuts = [0]
    for left in range(math.ceil(length / page) - 1, 0, -1):
        even = cuts[-1] + (length - cuts[-1]) / (left + 1)
        options = range(max(cuts[-1] + 1, math.ceil(length - left * page)), cuts[-1] + page + 1)
        crossed = {at: sum(abs(at - middle) < reach for middle, reach in names) for at in options}
        cuts.append(min(options, key=lambda at: (crossed[at], abs(at - even))))
    return (*cuts, length)


def _flat(parts: list[Entry], copies: int, seats: int) -> Iterator[tuple[Entry, int]]:
    """Each part, and how many a real table needs of it."""
    for part in parts:
        is_for_seats = "for each" in part and part["for each"].links[0] in ("me", "others")
        own = seats if is_for_seats else copies
        yield part, own
        if part["part"] in ("row", "column", "mat"):
            yield from _flat(part[part["part"]], own, seats)


def _number(path: Path, is_on_place: bool, sorts: int, places: int) -> int:
    """How many tokens a thing needs."""
    link = path.links[-1]
    if not (is_on_place and isinstance(link, Cell) and link.changeable):
        return 1
    if link.type.shape == "bag":
        return SUPPLY
    is_seat = link.type.kind is not None and link.type.kind.pack == ""
    return math.ceil(places / sorts) if is_seat else min(places, SUPPLY)
