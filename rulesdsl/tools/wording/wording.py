"""The one source of a game's words for people: in print, at the table, in a terminal or editor."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Symbol, Thing
from rulesdsl.recursion import deep_recursion
from rulesdsl.tools.wording.expressions import template
from rulesdsl.tools.wording.faces import Face, face_of


@dataclass(frozen=True)
class Entry:
    """A `Lesson`, in plain text."""

    title: str
    paragraphs: tuple[str, ...]
    owner: Definition | None
    symbol: Symbol | None
    questions: tuple[Span, ...]


@dataclass(frozen=True)
class Guide:
    """How to play. `about` is the game's `##` comment. Terms are in alphabetical order."""

    about: str
    goals: tuple[Entry, ...]
    setup: tuple[Entry, ...]
    phases: tuple[Entry, ...]
    help: tuple[Entry, ...]
    terms: tuple[Entry, ...]

    def help_for(self, question: Span) -> Entry | None:
        """`question` is its site's span. Of several, the help that quotes most of it."""
        found = (entry for entry in reversed(self.help) if question in entry.questions)
        return max(found, key=lambda entry: len(entry.title), default=None)


class Wording:
    """Each text is worked out once."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._faces: dict[Thing, Face] = {}

    def face(self, thing: Thing) -> Face:
        if thing not in self._faces:
            self._faces[thing] = face_of(thing, self.rules)
        return self._faces[thing]

    @cached_property
    def guide(self) -> Guide:
        def entries(sort: str) -> list[Entry]:
            return [
                Entry(
                    lesson.title,
                    tuple(template(paragraph, {}) for paragraph in lesson.text.paragraphs),
                    lesson.owner,
                    lesson.symbol,
                    tuple(lesson.questions),
                )
                for lesson in self.rules.lessons
                if lesson.sort == sort
            ]

        with deep_recursion:
            terms = sorted(entries("term"), key=lambda entry: entry.title.casefold())
            others = (tuple(entries(sort)) for sort in ("goal", "setup", "phase", "help"))
            goals, setup, phases, help = others
        return Guide(" ".join(self.rules.doc.split()), goals, setup, phases, help, tuple(terms))
