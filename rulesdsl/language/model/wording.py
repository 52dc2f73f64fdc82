"""What a pack says to people: how its words read, its own texts, and how the game is taught."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model.symbols import Definition, Kind, Local, Routine, Rule, Symbol
from rulesdsl.language.model.tree import Hole, Template

PRINTED = "text of"
"""The field that `text of x` reads. It has no value until all rules have been checked."""
ENGLISH = "en"
LABELS = (
    *("Goal", "Components", "Set-up", "Course of play", "Glossary", "Players", "Player"),
    *("Board", "Tokens", "or", "Mats", "Track marker", "Counter"),
)
"""All the words that a printed game has of its own."""

Role = Literal["use", "not", "on", "before", "instead", "modify", "every", "effect", "fact"]
"""Which reading of a symbol an entry of `wording:` gives."""
Form = Literal["plain", "a", "each", "one", "plural"]
"""Of the words for a value. `one` and `plural` have no article."""


@dataclass(frozen=True)
class Blank:
    """Stands for the value in a slot. `then` is the slot or the words that agree with it."""

    slot: int
    form: Form | Literal["possessive"] = "plain"
    then: int | str | None = None


Reading = tuple[str | Blank, ...]


@dataclass(eq=False)
class Text:
    """An author's own words. With no paragraph, nothing is printed."""

    span: Span
    pack: str
    this: Local | None
    paragraphs: list[Template]
    roots: tuple[str, ...] = ()
    """The folders of its pack, and of those that it requires."""

    def covers(self, rule: Span) -> bool:
        """It does not speak for what a later pack adds."""
        return any(rule.file.startswith(f"{root}/") for root in self.roots)


@dataclass(eq=False)
class Phrasing:
    """All that `wording:` blocks and `text:` lines say. `languages` is by pack.

    A `Hole` in a reading is a value that does not depend on the slots.
    """

    languages: dict[str, str] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    readings: dict[tuple[Symbol, Role], list[str | Blank | Hole]] = field(default_factory=dict)
    unprinted: set[Symbol] = field(default_factory=set)
    texts: dict[Definition | Kind | Routine | Rule, Text] = field(default_factory=dict)


@dataclass(eq=False)
class Lesson:
    """One entry of `teaching:`. With an `owner`, it holds only while that thing is active."""

    sort: Literal["goal", "setup", "phase", "help", "term"]
    title: str
    text: Text
    owner: Definition | None
    symbol: Symbol | None = None
    """What a term explains; or the query that says whether a phase is under way."""
    questions: list[Span] = field(default_factory=list)
    """Those that a help is for, or that are asked in a phase."""
