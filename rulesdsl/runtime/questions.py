"""The open question, and the moves that answer it."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from rulesdsl.compiler.kernel.layout import ASK_SEAT, SKIP, THING
from rulesdsl.compiler.lower.program import Site
from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model.symbols import Thing
from rulesdsl.runtime.errors import IllegalMove
from rulesdsl.runtime.hints import hinted_back
from rulesdsl.runtime.messages import Phrase, Reader, mentions, renamed, render
from rulesdsl.runtime.names import did_you_mean, numbered

_LAST_BRACKETS = re.compile(r"(?<=\S)\s*\((?:[^()]|\([^()]*\))*\)\Z")


class _Offered:
    """Holds a move's question beside its fields, until its text is read."""

    __slots__ = ("_unread", "__dict__", "__weakref__")
    _unread: Question | None


@dataclass(frozen=True)
class Move(_Offered):
    """A legal move. `id` is unique among them, and is what a save holds; `label` is for people.

    `index` is its place in `legal_moves()`. The id and the label are worked out when first read.
    """

    id: str
    label: str
    index: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return self.label

    def __reduce__(self) -> tuple[Any, ...]:
        return Move, (self.id, self.label, self.index)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name == "_unread":
                return None
            if name not in ("id", "label"):
                raise AttributeError(f"'Move' object has no attribute {name!r}")
            return vars(self)[name]

        @property
        def __dict__(self):
            fields = _fields_of(self)
            if question := self._unread:
                worded = question.moves[fields["index"]]
                fields.update(id=worded.id, label=worded.label, index=fields.pop("index"))
                _set_unread(self, None)
            return fields


_fields_of = vars(_Offered)["__dict__"].__get__
_set_unread = vars(_Offered)["_unread"].__set__


@dataclass(frozen=True)
class Option:
    label: Phrase
    things: tuple[Thing, ...]
    """What it is about."""
    span: Span | None = None
    """Where it is written, if it is a menu's `option`."""


@dataclass(frozen=True)
class Question:
    """`prompt_text` and `moves` are as the asked seat sees them.

    One made by `unworded` works out all but its seat and its site when first read. So give no field
    a default, which would be found instead.
    """

    seat: int
    site: Site
    prompt: Phrase
    options: tuple[Option, ...]
    prompt_text: str
    moves: tuple[Move, ...]

    @classmethod
    def unworded(cls, seat: int, site: Site, word: Callable[[], Question | None]) -> Question:
        question = object.__new__(cls)
        vars(question).update(seat=seat, site=site, _word=word)
        return question

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name not in self.__dataclass_fields__:
                raise AttributeError(f"'Question' object has no attribute {name!r}")
            vars(self).update(vars(self._word()))
            return vars(self)[name]

    def unread_moves(self, count: int) -> list[Move]:
        """The moves, at no cost in text until one of them is read."""
        moves = list(map(object.__new__, [Move] * count))
        for index, move in enumerate(moves):
            _fields_of(move)["index"] = index
            _set_unread(move, self)
        return moves

    def is_unread(self, move: object) -> bool:
        """Whether this is one of `unread_moves`, and still so."""
        return type(move) is Move and move._unread is self

    def find(self, move: Any) -> Move:
        """The legal move that is given as itself, by its id, or by its label."""
        name = move.id if isinstance(move, Move) else move
        if not isinstance(name, str):
            raise IllegalMove(f"A move is a Move or its id, not {type(move).__name__}.")
        by_id = [m for m in self.moves if m.id == name]
        found = by_id or [m for m in self.moves if m.label == name]
        if not found:
            hint = did_you_mean(name, (m.id for m in self.moves))
            raise IllegalMove(f'"{name[:200]}" is not a legal move now.{hint}')
        return found[0]

    def renamed(self, becomes: Mapping[Thing, Thing]) -> Question:
        """The question after hidden things have been exchanged."""
        options = tuple(
            Option(renamed(o.label, becomes), tuple(becomes.get(t, t) for t in o.things), o.span)
            for o in self.options
        )
        return replace(self, prompt=renamed(self.prompt, becomes), options=options)


def id_of(label: str) -> str:
    """Before it is numbered."""
    return _LAST_BRACKETS.sub("", label)


def read_question(
    reader: Reader, prompt: Phrase, labels: Sequence[Phrase], knowers: Callable[[Thing], int]
) -> Question:
    """The question in a paused machine, given the prompt and the menu labels that it emitted."""
    seat, number, address, count, stride = reader.machine.read(ASK_SEAT, 5)
    site = reader.program.sites[number]
    words = reader.machine.read(address, count * stride)
    menu = iter(labels)
    options = []
    for start in range(0, len(words), stride):
        first, *values = words[start : start + stride]
        span = None
        if first == SKIP:
            label: Phrase = (site.message,)
        elif site.role == "menu":
            label, span = next(menu), reader.program.sites[first].span
        else:
            assert site.type is not None
            label = reader.value(site.type, first)
        things = [reader.names.thing(word) for word in values if word > THING]
        things += mentions(label, within_details=False)
        options.append(Option(label, tuple(dict.fromkeys(things)), span))
    return pose(seat, site, prompt, tuple(options), knowers, reader)


def pose(
    seat: int,
    site: Site,
    prompt: Phrase,
    options: tuple[Option, ...],
    knowers: Callable[[Thing], int],
    reader: Reader,
) -> Question:
    def back(thing: Thing) -> str:
        return hinted_back(reader, thing, seat)

    def knows(thing: Thing) -> int:
        return knowers(thing) >> seat & 1

    labels = [render(option.label, knows, back) for option in options]
    ids = numbered(map(id_of, labels))
    moves = tuple(map(Move, ids, labels, range(len(ids))))
    return Question(seat, site, prompt, options, render(prompt, knows), moves)
