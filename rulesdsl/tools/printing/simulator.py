"""A saved object for Tabletop Simulator, and the pictures that it needs.

The keys are those of the classes in the program's "Save File Format" page. The objects' names are
from its API reference, under "Built-in Objects" and "Custom Game Objects".
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from rulesdsl.tools.printing.parts import Back, Kit

Json = dict[str, Any]

PIXELS_AN_INCH = 165
LONGEST_SIDE = 630
"""In millimetres, which come to just under the 4,096 pixels that the program advises."""
MOST_COLUMNS, MOST_ROWS = 10, 7
_UNIT = 28
"""The millimetres in one unit of the table, at which a card has its real size."""


@dataclass(frozen=True)
class Wanted:
    """A picture to draw: of the kit's part with that `number`, or a sheet of `cards`."""

    file: str
    sort: str
    number: int = 0
    cards: list[int] = field(default_factory=list)
    columns: int = 0
    rows: int = 0


class SavedObject:
    """`address` gives the URL of one of its files."""

    def __init__(self, kit: Kit, address: Callable[[str], str]) -> None:
        self.kit, self.address = kit, address
        self.pictures: list[Wanted] = []
        decks: dict[tuple[Back, str], list[int]] = {}
        for number, card in enumerate(kit.cards):
            decks.setdefault((card.back, card.footer.partition(" · ")[2]), []).append(number)
        self._decks = [self._deck(back, home, cards) for (back, home), cards in decks.items()]
        self._tiles = {
            sort: [self._wanted(sort, number) for number in range(len(parts))]
            for sort, parts in (
                ("board", kit.boards),
                ("mat", kit.mats),
                ("track", kit.tracks),
                ("token", kit.tokens),
            )
        }

    def json(self, sizes: dict[str, tuple[int, int]], rulebook: str) -> Json:
        """`sizes` has the width and height of each picture, in pixels."""
        kit, tiles = self.kit, self._tiles
        book = _object("Custom_PDF", kit.title, CustomPDF={"PDFUrl": self.address(rulebook)})
        boards = [self._tile(file, kit.labels["Board"], sizes) for file in tiles["board"]]
        mats = [self._tile(f, m.title, sizes) for f, m in zip(tiles["mat"], kit.mats, strict=True)]
        tracks = [self._tile(file, "", sizes) for file in tiles["track"]]
        tokens = []
        for file, token in zip(tiles["token"], kit.tokens, strict=True):
            tile = self._tile(file, token.title, sizes, shrink=2)
            bag = _object("Infinite_Bag", token.title, ContainedObjects=[tile[0]])
            tokens.append((bag, 3.0, 3.0) if token.count > 1 else tile)
        decks = [(deck, 3.0, 4.0) for deck in self._decks]
        rows = [boards, [(book, 6.0, 8.0), *tracks], decks, tokens, mats]
        return {"SaveName": _plain(kit.title), "ObjectStates": list(_laid_out(rows))}

    def _wanted(self, sort: str, number: int, **sheet: Any) -> str:
        file = f"{sort}-{sum(each.sort == sort for each in self.pictures) + 1}.png"
        self.pictures.append(Wanted(file, sort, number, **sheet))
        return file

    def _deck(self, back: Back, home: str, numbers: list[int]) -> Json:
        back_url, most = self.address(self._wanted("back", numbers[0])), MOST_COLUMNS * MOST_ROWS
        sheets: Json = {}
        cards: list[Json] = []
        # The last place of a full sheet stays empty: the program may use it for a hidden card.
        for part in (numbers[at : at + most - 1] for at in range(0, len(numbers), most - 1)):
            columns = min(MOST_COLUMNS, len(part) + 1)
            rows = max(2, math.ceil((len(part) + 1) / columns))
            face = self._wanted("sheet", 0, cards=part, columns=columns, rows=rows)
            key = len(self.pictures)
            sheet = {
                "FaceURL": self.address(face),
                "BackURL": back_url,
                "NumWidth": columns,
                "NumHeight": rows,
                "BackIsHidden": True,
                "UniqueBack": False,
            }
            sheets[str(key)] = sheet
            for place, card in enumerate(self.kit.cards[number] for number in part):
                made = _object("Card", card.title, CardID=100 * key + place)
                cards += [made | {"CustomDeck": {str(key): sheet}}] * card.count
        if len(cards) == 1:
            return cards[0]
        ids = [card["CardID"] for card in cards]
        name = f"{back.title} · {home}" if home else back.title
        deck = _object("DeckCustom", name, DeckIDs=ids, CustomDeck=sheets, ContainedObjects=cards)
        return deck | {"Transform": deck["Transform"] | {"rotZ": 180.0}}

    def _tile(
        self, file: str, name: str, sizes: dict[str, tuple[int, int]], shrink: int = 1
    ) -> tuple[Json, float, float]:
        """The tile, and its width and depth on the table."""
        width, depth = (side / PIXELS_AN_INCH * 25.4 / _UNIT / shrink for side in sizes[file])
        shape = {"Type": 0, "Thickness": 0.1, "Stackable": False, "Stretch": True}
        tile = _object(
            "Custom_Tile", name, CustomImage={"ImageURL": self.address(file), "CustomTile": shape}
        )
        scale = round(min(width, depth) / 2, 3)
        tile["Transform"] |= {"scaleX": scale, "scaleZ": scale}
        return tile, width, depth


def _object(sort: str, name: str, **more: Any) -> Json:
    transform = {"posX": 0.0, "posY": 1.5, "posZ": 0.0, "rotX": 0.0, "rotY": 180.0, "rotZ": 0.0}
    transform |= {"scaleX": 1.0, "scaleY": 1.0, "scaleZ": 1.0}
    white = {"r": 1.0, "g": 1.0, "b": 1.0}
    return {
        "Name": sort,
        "Nickname": _plain(name),
        "Transform": transform,
        "ColorDiffuse": white,
    } | more


def _plain(text: str) -> str:
    """The program reads square brackets as markup."""
    return text.translate({ord("["): "(", ord("]"): ")", 0x200B: None})


def _laid_out(rows: list[list[tuple[Json, float, float]]], room: float = 56) -> Iterator[Json]:
    """From the far side of the table to the near one."""
    z = 18.0
    for row in rows:
        x, deepest = -room / 2, 0.0
        for thing, width, depth in row:
            if x + width > room / 2:
                x, z, deepest = -room / 2, z - deepest - 0.5, 0.0
            place = {"posX": round(x + width / 2, 2), "posZ": round(z - depth / 2, 2)}
            yield thing | {"Transform": thing["Transform"] | place}
            x, deepest = x + width + 0.5, max(deepest, depth)
        z -= deepest + 0.5
