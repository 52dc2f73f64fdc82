"""Asks the open question what it leaves out, and how far it has got."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.kernel.layout import Channel
from rulesdsl.compiler.lower import asides
from rulesdsl.diagnostics.record import RulesError, Span
from rulesdsl.language.model.symbols import Thing
from rulesdsl.runtime.builds import PRESERVED
from rulesdsl.runtime.machines.interpreter import Interpreter
from rulesdsl.runtime.messages import Phrase, mentions, render
from rulesdsl.runtime.questions import id_of
from rulesdsl.runtime.runner import Position, Runner

if TYPE_CHECKING:
    from rulesdsl.runtime.game import Game

MOST_CLOSED = 60


@dataclass(frozen=True)
class Closed:
    """A move that is not open. With no `reason`, the option at `span` was ruled out by itself."""

    label: str
    things: tuple[Thing, ...]
    span: Span
    reason: str = ""


@dataclass
class Asides:
    """In a choice of several, `progress` is how many are taken, and how many are wanted."""

    closed: list[Closed] = field(default_factory=list)
    progress: tuple[int, int] | None = None


class Asker(Runner):
    def __init__(self, game: Game) -> None:
        super().__init__(game.program, game.names, game.files)
        listeners = {Channel.ASIDE.value: self._on_aside}
        self.machine = self.reader.machine = Interpreter(game.program.module, listeners, PRESERVED)
        self._heard: list[tuple[int, Phrase]] = []
        self._progress: tuple[int, int] | None = None

    def asides(self, position: Position) -> Asides:
        """As the asked seat may know them. Of closed moves with one id, the first stands."""
        if (question := position.question) is None:
            return Asides()
        seat, found = question.seat, list[Closed]()
        with suppress(RulesError), self.at(position) as machine:
            self._heard, self._progress = [], None
            machine.call("answer", layout.AGAIN)

            def knows(thing: Thing) -> int:
                return self.knowers(thing) >> seat & 1

            for number, phrase in self._heard:
                site, text = self.program.sites[number], render(phrase, knows)
                if site.message == asides.LABEL:
                    things = filter(knows, mentions(phrase, within_details=False))
                    found.append(Closed(text, tuple(things), site.span))
                elif found and found[-1].span == site.span:
                    found[-1] = replace(found[-1], reason=text)
            taken, first = {id_of(move.label) for move in question.moves}, dict[str, Closed]()
            for closed in found:
                if id_of(closed.label) not in taken:
                    first.setdefault(id_of(closed.label), closed)
            return Asides(list(first.values())[:MOST_CLOSED], self._progress)
        return Asides()

    def _on_aside(self, number: int, arguments: tuple[int, ...]) -> None:
        site = self.program.sites[number]
        if site.message == asides.PROGRESS:
            self._progress = arguments[0], arguments[1]
        elif site.message and (arguments or all(isinstance(p, str) for p in site.template)):
            self._heard.append((number, self._fill(number, arguments)))
