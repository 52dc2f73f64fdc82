"""Works out the values that looks name, from what one seat knows."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from rulesdsl.compiler.kernel import layout
from rulesdsl.language.check.looks.paths import Link, Path
from rulesdsl.language.model.rules import Zone
from rulesdsl.language.model.symbols import (
    Bag,
    Cell,
    Definition,
    Field,
    Kind,
    Routine,
    Thing,
    Variable,
)
from rulesdsl.language.model.values import things_in
from rulesdsl.language.wording.wording import Wording
from rulesdsl.runtime.certainty import deals
from rulesdsl.runtime.inspector import Decoded, Name
from rulesdsl.runtime.machines.machine import Trap
from rulesdsl.runtime.messages import UNKNOWN, back_of
from rulesdsl.runtime.names import title_of
from rulesdsl.runtime.runner import Position, Runner
from rulesdsl.runtime.view import Viewer


@contextmanager
def seen_by(
    runner: Runner, position: Position, seat: int | None, wording: Wording
) -> Iterator[Values]:
    """All that the seat cannot know is dealt again first, so that no query can give it away.

    With no seat, it is for an onlooker, who sits behind the first and knows what all know.
    """
    with runner.as_known_to_all(position) if seat is None else runner.as_known_to(position, seat):
        yield Values(runner, seat or 0, wording)


def is_empty(value: Any) -> bool:
    return value in (None, (), "") or (isinstance(value, Bag) and not value.counts)


def holds(value: Any) -> bool:
    return bool(value) and not is_empty(value)


class Values:
    """A value is as in `model.symbols.Value`. One that cannot be worked out is None.

    One that depends on what the seat does not know is `?` if it is a number or a text, else None.
    """

    def __init__(self, runner: Runner, seat: int, wording: Wording) -> None:
        self.runner = runner
        self._wording = wording
        self.program = runner.program
        self.rules = runner.program.rules
        self.machine = runner.machine
        self.viewer = Viewer(runner, seat)
        self.players = self.rules.things_of(self.rules.player)[: self.machine.get(layout.PLAYERS)]
        self.seat = seat
        self._known: dict[tuple[Link, Thing | None], Any] = {}

    def of(self, path: Path, subject: Thing | None) -> Any:
        value: Any = subject
        for link in path.links:
            if link == "count":
                is_bag = isinstance(value, Bag)
                value = sum(n for _, n in value.counts) if is_bag else len(things_in(value))
            elif link == "top":
                value = next(reversed(things_in(value)), None)
            elif isinstance(value, tuple | Bag):
                found = (self.follow(link, thing) for thing in things_in(value))
                each = (x for f in found for x in (f if isinstance(f, tuple) else [f]))
                value = tuple(x for x in each if x is not None)
            else:
                value = self.follow(link, value)
        return value

    def follow(self, link: Link, subject: Thing | None) -> Any:
        if (link, subject) not in self._known:
            self._known[link, subject] = self._follow(link, subject)
        return self._known[link, subject]

    def _follow(self, link: Link, subject: Thing | None) -> Any:
        match link:
            case "me":
                return self.players[self.seat]
            case "others":
                return (*self.players[self.seat + 1 :], *self.players[: self.seat])
            case Kind():
                things = self.players if link is self.rules.player else self.rules.things_of(link)
                return tuple(t for t in things if not t.pool or self.runner.reader.zone_of(t))
            case Definition():
                return next(iter(link.things), None)
            case Variable():
                return self._stored(link, None)
            case Routine() if not link.parameters:
                return self._evaluated(link, None)
        if subject is None or link == "this":
            return subject
        if not (isinstance(subject, Thing) and self.viewer.knows(subject)):
            return None
        match link:
            case "title":
                return title_of(subject)
            case "description":
                return subject.definition.description
            case "text":
                return self._wording.face(subject).line
            case Routine() if subject.kind.is_a(link.parameters[0].type.of):
                return self._evaluated(link, subject)
            case Field() if subject.kind.is_a(link.owner):
                return self._field(link, subject)
        return None

    def _field(self, field: Field, thing: Thing) -> Any:
        if field.zone or field.changeable:
            return self._stored(field, thing)
        if field.automatic and field.name == "active":
            return self.viewer.is_active(thing)
        if field in thing.formulas:
            return self._evaluated(field, thing)
        return thing.values.get(field)

    def _stored(self, cell: Cell, thing: Thing | None) -> Any:
        if not self.viewer.knows_value(cell, thing):
            return UNKNOWN if (cell.type.item or cell.type).shape in ("number", "text") else None
        return self._opened(self.runner.reader.stored(cell, thing))

    def _evaluated(self, source: Field | Routine, thing: Thing | None) -> Any:
        value = self._work_out(source, thing)
        if deals(self.runner)[1:]:
            drawn = self.runner.image()
            try:
                for image in self._other_deals:
                    self.machine.write(layout.STATE, image)
                    if self._looks(self._work_out(source, thing)) != self._looks(value):
                        return UNKNOWN if type(value) in (int, str) else None
            finally:
                self.machine.write(layout.STATE, drawn)
        return self._opened(value)

    def _work_out(self, source: Field | Routine, thing: Thing | None) -> Decoded:
        try:
            return self.runner.reader.evaluate(source, thing, layout.STEPS_A_MOVE // 100)
        except Trap:
            return None

    def _looks(self, value: Decoded) -> object:
        """All that the seat could see of it."""
        if isinstance(value, Thing) and not self.viewer.knows(value):
            return back_of(value)
        return tuple(map(self._looks, value)) if isinstance(value, tuple) else value

    @cached_property
    def _other_deals(self) -> list[array[int]]:
        images = []
        for deal in deals(self.runner)[1:]:
            self.machine.call("resample", self.seat, deal, 0)
            images.append(self.runner.image())
        return images

    def _opened(self, value: Decoded) -> Any:
        """A zone stands for the things in it, and the name of a hidden thing for its title."""
        if isinstance(value, Name):
            return value.thing if self.viewer.knows(value.thing) else title_of(value.thing)
        if isinstance(value, Zone):
            return tuple(self.viewer.contents(value.number))
        return tuple(map(self._opened, value)) if isinstance(value, tuple) else value
