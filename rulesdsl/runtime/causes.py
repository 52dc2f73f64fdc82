"""Credits each change of a variable to the line, card or action that brought it about."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from rulesdsl.compiler.kernel.layout import THING, Channel
from rulesdsl.compiler.lower.program import Program, Site
from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model.symbols import Thing
from rulesdsl.runtime.builds import PRESERVED
from rulesdsl.runtime.machines.interpreter import Interpreter, Listener
from rulesdsl.runtime.machines.machine import Machine
from rulesdsl.runtime.machines.mailbox import Mailbox
from rulesdsl.runtime.messages import Phrase, Reader, back_of, mentions, render
from rulesdsl.runtime.names import Names

if TYPE_CHECKING:
    from rulesdsl.runtime.game import Game

Frame = tuple[int, tuple[int, ...]]
"""A site and its arguments, as `lower.causes` emits them."""

_TIMING = re.compile(r"^(early |late )?(on )?")
_SLOT = re.compile(r"\((\w+)[^)]*\)")


@dataclass(frozen=True)
class Change:
    """`variable` of `holder`, or of the game, has changed: by `amount`, if it is a number.

    `source` is the thing whose rule did it, if any, and `span` and `rule` are that line.
    `cause` says so in words, as in "Dragon, end of turn: 2 for the Fire at the Mill".
    """

    variable: str
    holder: Thing | None
    amount: int
    source: Thing | None
    span: Span
    rule: str
    heading: str
    occasion: Phrase

    @property
    def cause(self) -> str:
        who = filter(None, [render((self.source,)) if self.source else "", self.heading])
        amount = f": {abs(self.amount)}" if self.amount else ""
        return ", ".join(who) + amount + render(self.occasion)

    def as_known(self, knows: Callable[[Thing], object]) -> Change:
        """For a reader who knows the holder."""
        if self.source and not knows(self.source):
            hidden, nowhere = back_of(self.source), Span("", 0, 0, 0)
            return replace(self, source=None, span=nowhere, rule="", heading=hidden, occasion=())
        return self if all(map(knows, mentions(self.occasion))) else replace(self, occasion=())


class Causes:
    """Listens to a machine. `frames` are the lines that are running, outermost first."""

    def __init__(
        self,
        reader: Callable[[], Reader],
        on_change: Callable[[Change], None],
        variables: Collection[str] | None = None,
    ) -> None:
        self.frames: list[Frame] = []
        self.listeners: dict[int, Listener] = {
            Channel.CALL: lambda site, arguments: self.frames.append((site, arguments)),
            Channel.RETURN: lambda *_: self.frames.__delitem__(slice(-1, None)),
            Channel.CHANGE: self._on_change,
        }
        self._reader, self._tell, self._variables = reader, on_change, variables

    @cached_property
    def _names(self) -> dict[int, str]:
        """By address: one line may change either of two variables."""
        return {place.address: cell.name for cell, place in self._reader().program.storage.items()}

    def _on_change(self, number: int, arguments: tuple[int, ...]) -> None:
        reader = self._reader()
        holder, before, after = arguments[:3]
        variable = reader.program.sites[number].message
        if holder < THING:
            variable, holder = self._names[holder], 0
        if self._variables is not None and variable not in self._variables:
            return
        chain = [(number, arguments[3:]), *reversed(self.frames)]
        site, (this, *holes) = _credited([(reader.program.sites[n], a) for n, a in chain])
        source = reader.names.thing(this) if this else None
        occasion = _with_articles(reader.fill(site.template, holes), reader)
        self._tell(
            Change(
                variable,
                reader.names.thing(holder) if holder else None,
                after - before,
                source,
                site.span,
                site.rule,
                _heading(site, source),
                occasion,
            )
        )


def acting(frames: Sequence[Frame], program: Program, names: Names) -> Thing | None:
    """The thing whose own rule has led, through verbs, to the innermost of these lines."""
    chain = [(program.sites[number], arguments) for number, arguments in reversed(frames)]
    this = _credited(chain)[1][0] if chain else 0
    return names.thing(this) if this else None


def _credited(chain: list[tuple[Site, tuple[int, ...]]]) -> tuple[Site, tuple[int, ...]]:
    """A thing's own rule, if it led here through verbs; else the line that gave the amount."""
    for site, arguments in chain:
        if arguments[0]:
            return site, arguments
        if site.role == "reaction":
            break
    return next((frame for frame in chain if frame[0].role != "generic"), chain[0])


def _heading(site: Site, source: Thing | None) -> str:
    if site.role == "effect":
        return ""
    heading = site.rule.partition(": ")[2] if source else site.rule
    heading = _SLOT.sub(r"\1", _TIMING.sub("", heading.removesuffix(":")))
    return heading.partition(" if ")[0]


def _with_articles(phrase: Phrase, reader: Reader) -> Phrase:
    """Players, and the things that a setting chooses among, have proper names."""
    rules = reader.program.rules
    chosen = [(v.type.item or v.type).kind for v in rules.variables if v.setting] if phrase else []
    named = [rules.player, *filter(None, chosen)]
    pieces: Phrase = ()
    for piece in phrase:
        is_common = isinstance(piece, Thing) and not any(map(piece.kind.is_a, named))
        has_none = not re.match(r"(?i)(the|an?) ", render((piece,)))
        pieces += ("the ", piece) if is_common and has_none else (piece,)
    return pieces


class Ledger:
    """A `machine` of the caller's own, which adds to `changes` as games are played on it.

    It has no bots. `variables` are the names of those to follow. Call `clear` before each game.
    """

    def __init__(self, game: Game, variables: Collection[str]) -> None:
        self.changes: list[Change] = []
        self._causes = Causes(lambda: reader, self.changes.append, variables)
        module, listeners = game.program.module, self._causes.listeners
        self.machine: Machine
        self._mailbox = None
        if compiled := game.builds.telling:
            self._mailbox = Mailbox(compiled, module.size, listeners, dict.fromkeys(PRESERVED, 0))
            self.machine = self._mailbox.machine
        else:
            self.machine = Interpreter(module, listeners, PRESERVED)
        reader = Reader(game.program, game.names, self.machine)
        self.clear()

    def clear(self) -> None:
        self.changes.clear()
        self._causes.frames.clear()
        if self._mailbox:
            self._mailbox.open()
