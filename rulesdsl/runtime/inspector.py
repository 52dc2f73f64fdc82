"""Reads a game out of a machine's memory, and asks its queries. All tools go through here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower.program import Program
from rulesdsl.language.model.rules import Zone
from rulesdsl.language.model.symbols import Bag, Cell, Field, Routine, Thing
from rulesdsl.language.model.types import Type
from rulesdsl.runtime.machines.machine import Machine
from rulesdsl.runtime.names import Names, word_of


@dataclass(frozen=True)
class Name:
    """A sort of thing. It is no secret, wherever the copies lie."""

    thing: Thing


Decoded = int | bool | str | Thing | Name | Zone | Bag | tuple["Decoded", ...] | None


def _row(cell: Cell, thing: Thing | None) -> int:
    return thing.index - cell.owner.first if thing and isinstance(cell, Field) else 0


class Inspector:
    """It changes nothing, so it may be used in the middle of a move. It keeps no secret.

    `spent` adds up the steps that its queries have taken.
    """

    def __init__(self, program: Program, names: Names, machine: Machine) -> None:
        self.program = program
        self.names = names
        self.machine = machine
        self.spent = 0

    def decode(self, type: Type, word: int) -> Decoded:
        """The word of a list or a bag is its address."""
        match type.shape:
            case "number":
                return word
            case "flag":
                return bool(word)
            case "text":
                return self.program.texts[word]
            case "thing" if word < 0:
                return Name(self.names.thing(word - layout.NAME))
            case "thing" if word:
                return self.names.thing(word)
            case "zone" if word:
                return self.program.rules.zones[word - 1]
            case "list":
                return tuple([self.decode(type.element, item) for item in self.items(word)])
            case "bag":
                things = self.program.rules.things_of(type.of.family)
                counts = self.machine.read(word, len(things)) if word else ()
                return Bag(tuple((t, n) for t, n in zip(things, counts, strict=False) if n))
        return None

    def stored(self, cell: Cell, thing: Thing | None = None) -> Decoded:
        """A variable, or a thing's own; also a zone. None if the program does not store it."""
        if cell.zone:
            return self.program.rules.zones[cell.zone.first + _row(cell, thing) - 1]
        if cell not in self.program.storage:
            return None
        address = self.address_of(cell, thing)
        word = address if cell.type.is_collection else self.machine.get(address)
        return self.decode(cell.type, word)

    def address_of(self, cell: Cell, thing: Thing | None) -> int:
        storage = self.program.storage[cell]
        return storage.address + _row(cell, thing) * storage.words

    def items(self, address: int) -> Sequence[int]:
        return self.machine.read(address + 1, self.machine.get(address)) if address else ()

    def contents(self, zone: int) -> list[Thing]:
        """From the bottom to the top."""
        links, things = self.program.links, []
        word = self.machine.get(links.bottom + zone)
        while word:
            things.append(self.names.thing(word))
            word = self.machine.get(links.above + word - THING)
        return things

    def zone_of(self, thing: Thing) -> int:
        links = self.program.links
        return self.machine.get(links.zone_of + thing.index) if thing.index <= links.movable else 0

    def ask(self, function: str, *arguments: int, steps: int = layout.STEPS_A_MOVE) -> int:
        """Calls a function of the program that changes nothing. May raise `Trap`."""
        machine = self.machine
        held = machine.read(0, layout.GENERATOR)
        machine.set(layout.FUEL, steps)
        machine.set(layout.MODE, 0)
        try:
            return machine.call(function, *arguments)
        finally:
            self.spent += steps - machine.get(layout.FUEL)
            machine.write(0, held)

    def evaluate(
        self, source: Field | Routine, thing: Thing | None, steps: int = layout.STEPS_A_MOVE
    ) -> Decoded:
        """A field with a formula, or a query. None if `Program.entries` lacks it."""
        type = source.result if isinstance(source, Routine) else source.type
        if type is None or source not in self.program.entries:
            return None
        argument = word_of(thing) if thing else 0
        word = self.ask("evaluate", self.program.entries[source], argument, steps=steps)
        return self.decode(type, word)

    def knowers(self, thing: Thing) -> int:
        """The seats that know a thing, as bits."""
        links = self.program.links
        if self.is_stand_in(thing):
            return 0
        if not links.has_secrets or thing.index > links.movable:
            return -1
        return self.ask("knowers", word_of(thing))

    def observe(self, seat: int) -> Sequence[int]:
        """By the index of a movable thing: not 0 if the seat knows it."""
        links = self.program.links
        seen = self.machine.read(self.ask("observe", seat), links.movable + 1)
        for thing in self.program.rules.things[: links.movable * links.is_companion]:
            seen[thing.index] *= not self.is_stand_in(thing)
        return seen

    def is_stand_in(self, thing: Thing) -> bool:
        """In a companion: whether what really lies in its place has yet to be told."""
        links = self.program.links
        if not links.is_companion or thing.index > links.movable:
            return False
        batch = self.machine.get(links.batches + thing.index)
        is_in_a_heap = batch == self.zone_of(thing) and not self.machine.get(links.ordered + batch)
        return bool(batch) and not is_in_a_heap

    def viewers(self, zone: int) -> int:
        """The seats that see a zone, as bits."""
        return self.ask("viewers", zone)

    def is_active(self, thing: Thing) -> bool:
        return bool(self.ask("is_active", word_of(thing)))
