"""Text from rules, kept in pieces so that each reader is told only what they know."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower.program import Blank, Program
from rulesdsl.language.model.symbols import Thing
from rulesdsl.language.model.types import Type
from rulesdsl.language.model.words import amount
from rulesdsl.runtime.machines.machine import Machine
from rulesdsl.runtime.names import Names, title_of

UNKNOWN = "?"
MOST_TOLD = 10_000_000
"""The most that is said between two decisions, by `size`."""


class Detail(NamedTuple):
    """A field of `subject`, for those who know that thing."""

    subject: Thing
    value: Phrase


Phrase = tuple["str | Thing | Detail", ...]


def back_of(thing: Thing) -> str:
    return thing.back or "something hidden"


def render(phrase: Phrase, knows: Callable[[Thing], object] = bool) -> str:
    """By default, for a reader who knows everything."""
    text = ""
    for piece in phrase:
        if isinstance(piece, str):
            text += piece
        elif isinstance(piece, Thing):
            text += title_of(piece) if knows(piece) else back_of(piece)
        else:
            text += render(piece.value, knows) if knows(piece.subject) else UNKNOWN
    return text


def size(phrase: Phrase) -> int:
    """Its characters, and some more for each piece: about what it costs to show."""
    total = 30 * len(phrase)
    for piece in phrase:
        if isinstance(piece, str):
            total += len(piece)
        else:
            total += len(piece.title) if isinstance(piece, Thing) else size(piece.value)
    return total


def mentions(phrase: Phrase, *, within_details: bool = True) -> Iterator[Thing]:
    for piece in phrase:
        if isinstance(piece, Thing):
            yield piece
        elif isinstance(piece, Detail):
            yield piece.subject
            if within_details:
                yield from mentions(piece.value)


def renamed(phrase: Phrase, becomes: Mapping[Thing, Thing]) -> Phrase:
    """The phrase after hidden things have been exchanged. Their fields are forgotten."""
    pieces: list[str | Thing | Detail] = []
    for piece in phrase:
        if isinstance(piece, Thing):
            pieces.append(becomes.get(piece, piece))
        elif isinstance(piece, str):
            pieces.append(piece)
        elif piece.subject in becomes:
            pieces.append(Detail(becomes[piece.subject], (UNKNOWN,)))
        else:
            pieces.append(Detail(piece.subject, renamed(piece.value, becomes)))
    return tuple(pieces)


class Reader:
    """Reads typed values from a machine's memory."""

    def __init__(self, program: Program, names: Names, machine: Machine) -> None:
        self.program = program
        self.names = names
        self.machine = machine

    def items(self, address: int) -> Sequence[int]:
        return self.machine.read(address + 1, self.machine.get(address)) if address else ()

    def counts(self, bag: Type, address: int) -> list[tuple[Thing, int]]:
        """What a bag has any of."""
        things = self.program.rules.things_of(bag.of.family)
        counts = self.machine.read(address, len(things)) if address else [0] * len(things)
        return [(thing, count) for thing, count in zip(things, counts, strict=True) if count]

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

    def value(self, type: Type, word: int, separator: str = ", ") -> Phrase:
        match type.shape:
            case "number":
                return (str(word),)
            case "flag":
                return ("yes" if word else "no",)
            case "text":
                return (self.program.texts[word],)
            case "thing" if word:
                return (self.names.thing(word),)
            case "zone" if word:
                return (self.names.zone_title(word),)
            case "bag":
                counts = self.counts(type, word)
                return (", ".join(amount(n, t) for t, n in counts) or "nothing",)
            case "list" if items := self.items(word):
                if separator == ", " and type.element.shape == "bag":
                    separator = " or "
                pieces = [p for item in items for p in (separator, *self.value(type.element, item))]
                return tuple(pieces[1:])
            case "list" if separator != ", ":
                return ()
        return ("none",)

    def fill(self, template: Sequence[str | Blank], arguments: Sequence[int]) -> Phrase:
        """A template with its holes filled. One that could not be worked out stays unknown.

        It is cut off once it is larger than `MOST_TOLD`.
        """
        pieces: list[str | Thing | Detail] = []
        room = MOST_TOLD
        holes = zip(arguments[::2], arguments[1::2], strict=True)
        for part in template:
            if isinstance(part, str):
                pieces.append(part)
            elif (hole := next(holes, None)) is None:
                pieces.append(UNKNOWN)
            else:
                value = self.value(part.type, hole[1], part.separator)
                pieces += [Detail(self.names.thing(hole[0]), value)] if hole[0] else value
                if part.type.is_collection and (room := room - size(value)) < 0:
                    break
        return tuple(pieces)
