"""What one seat knows of a position, as JSON. docs/python.md describes the form."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from rulesdsl.compiler.kernel import layout
from rulesdsl.language.model.rules import Zone
from rulesdsl.language.model.symbols import (
    Bag,
    Cell,
    Definition,
    Field,
    Kind,
    Symbol,
    Thing,
    Value,
    Variable,
)
from rulesdsl.runtime.hints import narrowed
from rulesdsl.runtime.inspector import Decoded, Name
from rulesdsl.runtime.messages import UNKNOWN, back_of
from rulesdsl.runtime.names import numbered, title_of, word_of
from rulesdsl.runtime.questions import Question
from rulesdsl.runtime.runner import Runner

Json = dict[str, Any]


class Viewer:
    """Reads the position that is in the runner's machine. Seat None knows everything."""

    def __init__(self, runner: Runner, seat: int | None) -> None:
        self.runner = runner
        self.seat = seat
        self.program = runner.program
        self.names = runner.names
        self.machine = runner.machine
        self._seen = () if seat is None else runner.observe(seat)
        self.is_active = functools.cache(self._is_active)
        self.contents = functools.cache(self._contents)
        self.fields = functools.cache(self._fields)

    def variables(self) -> Json:
        shown = [
            variable
            for variable in self.program.rules.variables
            if variable in self.program.storage
            and not (variable.setting or variable.zone)
            and self._applies(variable)
        ]
        values = map(self._stored, shown)
        return dict(zip(numbered(v.name for v in shown), values, strict=True))

    def setting(self, setting: Variable) -> Value:
        """Each thing in it that the seat does not know is None."""
        return self._known_part(self.runner.reader.stored(setting))

    def _known_part(self, value: Decoded) -> Value:
        match value:
            case Name():
                return value.thing
            case Thing():
                return self.names.model_of[value] if self.knows(value) else None
            case tuple():
                return tuple(map(self._known_part, value))
        return value if isinstance(value, int) else None

    def things(self) -> list[Json]:
        """The known things in no zone that have variables."""
        return [
            self._thing(thing) | {"active": self.is_active(thing)}
            for thing in self.program.rules.things
            if self.fields(thing.kind)
            and not self.runner.reader.zone_of(thing)
            and self._is_in_game(thing)
            and self.knows(thing)
        ]

    def zones(self) -> list[Json]:
        return [
            {
                "id": self.names.zone_ids[zone.number],
                "name": zone.cell.name,
                "holder": self.names.thing_ids[zone.holder] if zone.holder else None,
                "ordered": _is_ordered(zone),
                "things": [self._thing(thing) for thing in self.contents(zone.number)],
            }
            for zone in self.program.rules.zones
            if self.contents(zone.number) or self._is_in_use(zone)
        ]

    def moves(self, question: Question) -> list[Json]:
        return [
            {"id": move.id, "label": move.label, "things": list(map(self.mention, option.things))}
            for move, option in zip(question.moves, question.options, strict=True)
        ]

    def mention(self, thing: Thing) -> Json:
        """Which thing, or its back; and where it is in `zones`."""
        told = self._face(thing)
        if zone := self.runner.reader.zone_of(thing):
            told |= {"zone": self.names.zone_ids[zone], "index": self.contents(zone).index(thing)}
        return told

    def plain(self, value: Decoded) -> Any:
        match value:
            case Thing():
                return self.mention(value)
            case Name():
                return self._identity(value.thing)
            case Zone():
                return self.names.zone_ids[value.number]
            case Bag():
                bag: dict[str, int] = {}
                for thing, count in value.counts:
                    name = self.names.thing_ids[thing]
                    bag[name] = bag.get(name, 0) + count
                return bag
            case tuple():
                return list(map(self.plain, value))
        return value

    def _stored(self, cell: Cell, thing: Thing | None = None) -> Any:
        if not self.knows_value(cell, thing):
            return {"back": UNKNOWN}
        return self.plain(self.runner.reader.stored(cell, thing))

    def knows_value(self, cell: Cell, thing: Thing | None) -> bool:
        return self.seat is None or bool(self.runner.value_knowers(cell, thing) >> self.seat & 1)

    def _face(self, thing: Thing) -> Json:
        if self.seat is None or self.knows(thing):
            return self._identity(thing)
        could_be = {
            field.name: [self.names.thing_ids[v] if isinstance(v, Thing) else v for v in left]
            for field, (left, _) in narrowed(self.runner.reader, thing, self.seat).items()
        }
        return {"back": back_of(thing)} | ({"could_be": could_be} if could_be else {})

    def _identity(self, thing: Thing) -> Json:
        name = self.names.thing_ids[thing]
        return {"id": name, "title": title_of(thing), "kind": thing.kind.name}

    def _thing(self, thing: Thing) -> Json:
        if not self.knows(thing):
            return self._face(thing)
        variables = {field.name: self._stored(field, thing) for field in self.fields(thing.kind)}
        return self._face(thing) | {"variables": variables}

    def _fields(self, kind: Kind) -> list[Field]:
        return [
            field
            for field in kind.all_fields().values()
            if field.changeable and field in self.program.storage and self._applies(field)
        ]

    def _contents(self, zone: int) -> list[Thing]:
        things = self.runner.reader.contents(zone)
        if not _is_ordered(self.program.rules.zones[zone - 1]):
            things.sort(key=self._rank)
        return things

    def _rank(self, thing: Thing) -> tuple[str, int]:
        return ("", self.names.model_of[thing].index) if self.knows(thing) else (back_of(thing), 0)

    def knows(self, thing: Thing) -> bool:
        return thing.index >= len(self._seen) or bool(self._seen[thing.index])

    def _is_active(self, thing: Thing) -> bool:
        return self.knows(thing) and self.runner.reader.is_active(thing)

    def _applies(self, symbol: Symbol) -> bool:
        """Whether a symbol belongs to the whole game, or to a thing that is seen to be active."""
        return symbol.home is None or any(map(self.is_active, symbol.home.things))

    def _is_in_game(self, thing: Thing) -> bool:
        if thing.kind.is_a(self.program.rules.player):
            seat = word_of(thing) - self.program.links.first_player
            return seat < self.machine.get(layout.PLAYERS)
        if thing.pool and not self.runner.reader.zone_of(thing):
            return False
        return all(any(map(self.is_active, outer.things)) for outer in around(thing.definition))

    def _is_in_use(self, zone: Zone) -> bool:
        holder = zone.holder
        return self._applies(zone.cell) and (
            holder is None or (self._is_in_game(holder) and self.is_active(holder))
        )


def around(definition: Definition) -> Iterator[Definition]:
    while definition.parent:
        definition = definition.parent
        yield definition


def _is_ordered(zone: Zone) -> bool:
    return zone.cell.zone is not None and zone.cell.zone.ordered
