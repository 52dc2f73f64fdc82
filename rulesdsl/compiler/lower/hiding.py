"""Makes the constant tables by which the kernel tells copies apart, and finds secret variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower.program import Storage
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.sizes import Mark, room
from rulesdsl.language.model.symbols import Cell, Field, Kind, Lasting
from rulesdsl.language.model.tree import Once


def next_copies(rules: Rules) -> list[int]:
    table = [THING + index for index in range(len(rules.things) + 1)]
    for thing in rules.things:
        first = rules.first_alike(thing).index
        table[thing.index], table[first] = table[first], THING + thing.index
    return table


def _copied(rules: Rules) -> set[Kind]:
    kinds = {thing.kind for thing in rules.things[: rules.movable] if thing.copies[1:]}
    return {base for kind in kinds for base in kind.lineage()}


def traits(
    rules: Rules, storage: Mapping[Cell, Storage], marks: Mapping[Mark, int], counts: int
) -> Iterator[tuple[int, ...]]:
    """`counts` is the address of the table of how many things each zone has."""
    copied = _copied(rules)
    for field in (field for kind in rules.kinds.values() for field in kind.fields.values()):
        kind = field.owner
        if kind in copied and field.zone:
            yield counts + field.zone.first, kind.first, kind.size, 0
        elif kind in copied and field in storage:
            yield storage[field].address, kind.first, kind.size, storage[field].words
    for once, address in marks.items():
        if isinstance(once, Once) and once.this and once.this.type.of in copied:
            yield address, once.this.type.of.first, once.this.type.of.size, 1


def mentions(
    rules: Rules, storage: Mapping[Cell, Storage], marks: Mapping[Mark, int]
) -> Iterator[tuple[int, ...]]:
    copied = _copied(rules)
    for cell, place in storage.items():
        held = cell.type.item or cell.type
        if held.shape == "thing" and held.of in copied and not cell.seen_by:
            yield place.address, place.address + room(cell)
    for lasting, address in marks.items():
        if isinstance(lasting, Lasting) and any(x.type.kind in copied for x in lasting.captured):
            yield address, address + room(lasting)


def secret_rows(storage: Mapping[Cell, Storage]) -> Iterator[tuple[int, ...]]:
    for cell, place in storage.items():
        rows = cell.owner.size if isinstance(cell, Field) else 1
        if cell.seen_by and place.words:
            yield from ((place.address + row * place.words,) for row in range(rows))
