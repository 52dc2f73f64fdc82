"""What has happened in a game, as each seat was told it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from rulesdsl.compiler.lower.program import Site
from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model.symbols import Thing
from rulesdsl.runtime.causes import Change
from rulesdsl.runtime.messages import Phrase, back_of, mentions, render

Sort = Literal["say", "move", "trace"]

SECRET_MOVE = "(a secret choice)"


@dataclass(frozen=True)
class LogLine:
    """A line that a rule said, a move that `seat` made, or a change that the trace noted.

    `span` and `rule` are where it comes from. `moves` is how many moves had been made, counting
    this one. A move's `prompt` is the question that it answers, if the reader may know that.
    """

    kind: Sort
    text: str
    span: Span
    rule: str
    moves: int
    seat: int | None = None
    prompt: str = ""
    change: Change | None = field(default=None, compare=False, repr=False)
    """For this package's own tools: in a trace, what caused a change that the reader can see."""

    def __str__(self) -> str:
        if self.seat is None:
            return self.text
        asked = self.prompt.strip()
        if asked:
            asked += " " if asked.endswith((".", "?", "!", ":")) else ": "
        return f"Player {self.seat + 1}: {asked}{self.text}"


@dataclass(frozen=True)
class Entry:
    """`texts` has one for each seat: None if it is told nothing. `full` keeps no secret."""

    kind: Sort
    site: Site
    moves: int
    full: str
    texts: tuple[str | None, ...]
    seat: int | None = None
    prompt: str = ""
    changes: tuple[Change | None, ...] = ()
    """In a trace: as each seat knows it, and last in full."""

    def with_change(self, change: Change, knowers: Callable[[Thing], int]) -> Entry:
        def known_to(seat: int) -> Change:
            return change.as_known(lambda thing: knowers(thing) >> seat & 1)

        known = (known_to(n) if text == self.full else None for n, text in enumerate(self.texts))
        return replace(self, changes=(*known, change))

    def line(self, reader: int | None) -> LogLine | None:
        text = self.full if reader is None else self.texts[reader]
        if text is None:
            return None
        prompt = self._prompt_for(reader)
        change = self.changes[-1 if reader is None else reader] if self.changes else None
        site = self.site
        return LogLine(self.kind, text, site.span, site.rule, self.moves, self.seat, prompt, change)

    def as_known_to(self, seat: int) -> Entry | None:
        """The entry without anything that this seat was not told."""
        text = self.texts[seat]
        if text is None:
            return None
        prompt = self._prompt_for(seat)
        changes = self.changes[seat : seat + 1] * len(self.changes)
        is_alike = (prompt, changes) == (self.prompt, self.changes)
        if is_alike and self.texts.count(self.full) == len(self.texts):
            return self
        texts = tuple(None if told is None else text for told in self.texts)
        return replace(self, full=text, texts=texts, prompt=prompt, changes=changes)

    def _prompt_for(self, reader: int | None) -> str:
        """A hole in a question may hold what only the asked seat knows."""
        if reader is None or reader == self.seat or not self.prompt:
            return self.prompt
        is_fixed = all(isinstance(part, str) for part in self.site.template)
        return self.prompt if is_fixed and not self.site.secret else ""


def tell(
    phrase: Phrase,
    players: int,
    audience: int,
    knowers: Callable[[Thing], int],
    back: Callable[[Thing, int], str] = lambda thing, _: back_of(thing),
) -> tuple[str | None, ...]:
    """The phrase for each seat. `audience` and `knowers` give seats as bits."""
    known = {thing: knowers(thing) for thing in mentions(phrase)}

    def text_for(seat: int) -> str:
        return render(
            phrase, lambda thing: known[thing] >> seat & 1, lambda thing: back(thing, seat)
        )

    return tuple(text_for(seat) if audience >> seat & 1 else None for seat in range(players))
