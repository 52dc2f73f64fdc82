"""Lays out one game's memory, and fills in its constants."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence

from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.kernel.layout import THING, Links
from rulesdsl.compiler.lower import hiding
from rulesdsl.compiler.lower.program import Storage
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.sizes import (
    HINT_BITS,
    journal_words,
    marks,
    room,
    stored_cells,
    words_of,
)
from rulesdsl.language.model.symbols import Bag, Cell, Field, Thing, Value, Variable
from rulesdsl.language.model.types import Type

STACK_WORDS = 16_384
ARENA_WORDS = 4 << 20


class Memory:
    def __init__(self, rules: Rules, companion: bool = False) -> None:
        self.rules = rules
        self.words = [0] * at.HEADER_END
        self.texts = {"": 0}
        self.storage: dict[Cell, Storage] = {}
        self.tables: dict[Hashable, int] = {}
        movable, zones, things = rules.movable + 1, len(rules.zones) + 1, len(rules.things)
        secrets = any(zone.cell.zone and zone.cell.zone.seen_by for zone in rules.zones)
        secrets = secrets or rules.secrecy is not None
        zone_of, above, below = (self._reserve(movable) for _ in range(3))
        bottom, top, count = (self._reserve(zones) for _ in range(3))
        cells = len(self.words)
        self._place_variables([cell for cell in stored_cells(rules) if not cell.seen_by])
        self._place_scenarios()
        secret_cells = len(self.words)
        self._place_variables([cell for cell in stored_cells(rules) if cell.seen_by])
        secret_words = len(self.words) - secret_cells
        self._reserve(2 * secret_words)
        self.marks = {mark: self._reserve(room(mark)) for mark in marks(rules)}
        self.side = self._reserve(rules.twins is not None)
        """See `twins`."""
        journal = self._reserve(journal_words(rules))
        knowledge = self._reserve(2 * rules.max_players * movable * secrets)
        batches, drawers, inquiry = (self._reserve(n * companion) for n in (movable, zones, 4))
        hinted = rules.hinted if secrets else range(0)
        hint_words = -(-len(hinted) // HINT_BITS)
        hints = self._reserve(rules.max_players * len(hinted) * hint_words)
        state_end = len(self.words)
        self._reserve(STACK_WORDS + 8 * things)
        stack_limit = len(self.words)
        self._reserve(STACK_WORDS + 8 * things + state_end)
        work_limit = len(self.words)
        # A list of things is written before its length is checked, so there is room to spill.
        self._reserve(8 * things + 64)
        self.constants_from = len(self.words)
        self.zeros = self._reserve(things + 1)
        """An empty list, and an empty bag of any kind."""
        self.words[at.SP], self.words[at.WORK] = state_end, stack_limit
        self.words[at.PLAYERS], self.words[at.ASK_SEAT] = rules.default_players, -1
        backs: dict[tuple[object, str], int] = {}
        self.fixed = {
            "max_players": rules.max_players,
            "first_player": THING + rules.player.first,
            "things": things,
            "movable": rules.movable,
            "zones": len(rules.zones),
            "has_secrets": int(secrets),
            "has_series": int(rules.series is not None),
            "is_companion": int(companion),
            "batches": batches,
            "drawers": drawers,
            "inquiry": inquiry,
            "alike": self.by_thing("alike", lambda t: THING + rules.first_alike(t).index),
            "has_secret_values": int(rules.secrecy is not None),
            "hides_copies": int(rules.sorts.hides_copies),
            "first_hinted": hinted.start,
            "hinted": len(hinted),
            "hint_words": hint_words,
            "cells": cells,
            "cells_end": secret_cells + secret_words,
            "secret_cells": secret_cells,
            "secret_words": secret_words,
            "journal": journal,
            "journal_words": journal_words(rules),
            "hints": hints,
            "zone_of": zone_of,
            "above": above,
            "below": below,
            "bottom": bottom,
            "top": top,
            "count": count,
            "knowledge": knowledge,
            "state_end": state_end,
            "stack_limit": stack_limit,
            "work_limit": work_limit,
            "start": self._append(self.words[at.STATE : state_end]),
            "ordered": self._append(
                [0, *(int(z.cell.zone.ordered) for z in rules.zones if z.cell.zone)]
            ),
            "back": self.by_thing(
                "back", lambda t: backs.setdefault((t.kind.family, t.back), len(backs))
            ),
            "original": self.by_thing("original", lambda t: THING + t.copies[0].index),
            "rows": self._rows(secret_words),
            "next_copy": self._append(hiding.next_copies(rules)),
            "traits": self._listed(hiding.traits(rules, self.storage, self.marks, count)),
            "mentions": self._listed(hiding.mentions(rules, self.storage, self.marks)),
            "secret_rows": self._listed(hiding.secret_rows(self.storage)),
        }
        self.links = Links(**self.fixed, arena=0, arena_end=0)
        """All but the arena, which `close` places."""

    def close(self) -> Links:
        arena = len(self.words)
        image = self.links.stack_limit
        self.links = Links(**self.fixed, arena=arena, arena_end=arena + ARENA_WORDS + 4 * image)
        return self.links

    def table(self, key: Hashable, make: Callable[[], Sequence[int]]) -> int:
        """The address of some constants, which are made once for each key."""
        if key not in self.tables:
            self.tables[key] = self._append(make())
        return self.tables[key]

    def by_thing(self, key: Hashable, entry: Callable[[Thing], int]) -> int:
        return self.table(key, lambda: [0, *map(entry, self.rules.things)])

    def encode(self, value: Value, type: Type) -> int:
        """A constant as one word."""
        if type.is_collection:
            words = tuple(self._spell(value, type))
            return self.table(words, lambda: words) if any(words) else self.zeros
        if isinstance(value, Thing):
            return THING + value.index
        if isinstance(value, str):
            return self.texts.setdefault(value, len(self.texts))
        assert value is None or isinstance(value, int)
        return int(value or 0)

    def _spell(self, value: Value, type: Type) -> list[int]:
        """A constant as it lies in a variable."""
        if isinstance(value, tuple):
            return [len(value), *(self.encode(item, type.element) for item in value)]
        if isinstance(value, Bag):
            counts = dict(value.counts)
            return [counts.get(thing, 0) for thing in self.rules.things_of(type.of)]
        return [0] if value is None else [self.encode(value, type)]

    def _reserve(self, count: int) -> int:
        return self._append([0] * count)

    def _append(self, words: Sequence[int]) -> int:
        self.words += words
        return len(self.words) - len(words)

    def _listed(self, entries: Iterable[tuple[int, ...]]) -> int:
        rows = list(entries)
        return self._append([len(rows), *(word for row in rows for word in row)])

    def _place_variables(self, cells: list[Cell]) -> None:
        for cell in cells:
            place = self.storage[cell] = Storage(self._reserve(room(cell)), words_of(cell.type))
            if isinstance(cell, Field):
                starts = [thing.values.get(cell) for thing in self.rules.things_of(cell.owner)]
            else:
                starts = [cell.start] if isinstance(cell, Variable) else []
            for row, start in enumerate(starts):
                words, address = self._spell(start, cell.type), place.address + row * place.words
                if cell in self.rules.sorts.named:
                    words = [word | at.NAME if word > THING else word for word in words]
                self.words[address : address + len(words)] = words

    def _place_scenarios(self) -> None:
        """One runs at a time, so all share their room."""
        scenarios = self.rules.scenarios
        shared = self._reserve(max((len(scenario.variables) for scenario in scenarios), default=0))
        for scenario in scenarios:
            for address, variable in enumerate(scenario.variables, shared):
                self.storage[variable] = Storage(address, 1)

    def _rows(self, secret_words: int) -> int:
        """A variable that starts alike for all things says nothing of a thing's identity."""
        rows = []
        for cell, place in self.storage.items():
            if (
                isinstance(cell, Field)
                and cell.owner.size
                and cell.owner.first <= self.rules.movable
            ):
                things = self.rules.things_of(cell.owner)
                if len({thing.values.get(cell, thing) for thing in things}) == 1:
                    for part in range(3 if cell.seen_by else 1):
                        address = place.address + part * secret_words
                        rows.append((address, cell.owner.first, cell.owner.end, place.words))
        return self._listed(rows)
