"""All that one of the page's Pythons keeps between its calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from rulesdsl.apps.lsp.answers import Json
from rulesdsl.apps.server.packs import DiskPacks
from rulesdsl.apps.studio.balancing import Balancing, Players
from rulesdsl.apps.studio.desk import Desk
from rulesdsl.apps.studio.playing import DeskPacks, Tables
from rulesdsl.apps.studio.shelf import Shelf
from rulesdsl.host.packs.find import packs_beside
from rulesdsl.tools.table.refusal import part_of
from rulesdsl.tools.testing.cases import Case

MOST_PLACES = 3


class Place:
    """One pack's desk, its tables, and the tests that are under way."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.tests: Iterator[Case] = iter(())

    @cached_property
    def packs(self) -> DeskPacks:
        return DeskPacks(self.desk)

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.packs, author=True)


@dataclass
class Bench:
    """`hire` gives what is to play a balance study's games."""

    shelf: Shelf
    hire: Callable[[], Players]
    balancing: Balancing | None = None
    _places: dict[str, Place] = field(default_factory=dict)
    _exported: Tables | None = None

    def place(self, body: Json) -> Place:
        pack = part_of(body, "pack", str)
        place = self._places.pop(pack, None) or Place(Desk(self.shelf.folder(pack)))
        self._places = dict([*self._places.items(), (pack, place)][-MOST_PLACES:])
        return place

    def desk(self, body: Json) -> Desk:
        return self.place(body).desk

    def exported(self, body: Json) -> Tables:
        """The tables of an exported game. Its folder holds all its packs, the named one first."""
        if self._exported is None:
            first = self.shelf.folder(part_of(body, "pack", str)) / part_of(body, "game", str)
            folders = dict.fromkeys([first, *packs_beside(first.parent)])
            self._exported = Tables(DiskPacks([*map(str, folders)]), author=False)
            self._exported.hall.library.settings = part_of(body, "settings", dict)
        return self._exported

    def stop_balancing(self) -> None:
        if self.balancing:
            self.balancing.players.close()
            self.balancing = None
