"""Text from rules, kept in pieces so that each reader is told only what they know."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rulesdsl.compiler.lower.program import Blank
from rulesdsl.language.model.rules import Zone
from rulesdsl.language.model.symbols import Bag, Thing
from rulesdsl.language.model.types import Type
from rulesdsl.language.model.words import amount
from rulesdsl.runtime.inspector import Decoded, Inspector, Name
from rulesdsl.runtime.names import title_of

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


def render(
    phrase: Phrase, knows: Callable[[Thing], object] = bool, back: Callable[[Thing], str] = back_of
) -> str:
    """By default, for a reader who knows everything."""
    text = ""
    for piece in phrase:
        if isinstance(piece, str):
            text += piece
        elif isinstance(piece, Thing):
            text += title_of(piece) if knows(piece) else back(piece)
        else:
            text += render(piece.value, knows, back) if knows(piece.subject) else UNKNOWN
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


class Reader(Inspector):
    """Also puts what it reads into words."""

    def value(self, type: Type, word: int, separator: str = ", ") -> Phrase:
        return self._phrase(self.decode(type, word), separator)

    def spell(self, value: Decoded) -> str:
        """For a reader who knows everything."""
        return render(self._phrase(value))

    def _phrase(self, value: Decoded, separator: str = ", ") -> Phrase:
        match value:
            case Thing() | str():
                return (value,)
            case Name():
                return (title_of(value.thing),)
            case bool():
                return ("yes" if value else "no",)
            case int():
                return (str(value),)
            case Zone():
                return (self.names.zone_title(value.number),)
            case Bag():
                return (", ".join(amount(n, t) for t, n in value.counts) or "nothing",)
            case tuple() if value:
                if separator == ", " and isinstance(value[0], Bag):
                    separator = " or "
                return tuple([p for item in value for p in (separator, *self._phrase(item))][1:])
            case tuple() if separator != ", ":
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
                pieces += [Detail(self.names.thing(hole[0]), value)] if hole[0] > 0 else value
                if part.type.is_collection and (room := room - size(value)) < 0:
                    break
        return tuple(pieces)
