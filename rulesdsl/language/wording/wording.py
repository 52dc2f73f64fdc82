"""The one source of a game's words for people: in print, at the table, in a terminal or editor."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.language.model.english import capitalised
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Kind, Symbol, Thing
from rulesdsl.language.model.tree import Expr, Hole
from rulesdsl.language.model.wording import ENGLISH, Reading, Role
from rulesdsl.language.wording.bookkeeping import Bookkeeping
from rulesdsl.language.wording.expressions import all_of
from rulesdsl.language.wording.faces import Face, FaceMaker, Own
from rulesdsl.language.wording.foreign import labels_in, language_of
from rulesdsl.language.wording.passages import Writer, filled, when
from rulesdsl.language.wording.voice import Voice
from rulesdsl.recursion import deep_recursion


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
        self._named: dict[Thing, set[Symbol]] = {}

    def face(self, thing: Thing) -> Face:
        if thing not in self._faces:
            inner = [child.things[0] for child in thing.definition.children if child.things]
            for each in inner:
                self.face(each)
            language, voice = self.language(thing.definition.pack), self._voice()
            writer = Writer(thing, voice, self._books, english=language == ENGLISH)
            shared = [
                reaction
                for kind in thing.kind.lineage()[::-1]
                for reaction in self._own[kind].reactions
                # What the game says of a whole kind belongs in its rulebook.
                if kind.pack not in ("", self.rules.pack) or reaction.rule in writer.texts
            ]
            either = labels_in(language, self.rules)["or"]
            maker = FaceMaker(writer, self._own[thing.definition], shared, either)
            words = {word for each in inner for word in self._named[each]}
            with deep_recursion:
                self._faces[thing] = maker.make(words)
            self._named[thing] = voice.named | words
        return self._faces[thing]

    def timed(self, definition: Definition) -> list[tuple[str, list[str]]]:
        """The moments of the game at which a thing acts, each with the sentences of what it does.

        A moment is an event with no slot that the game itself declares, such as a round's end.
        """
        steps: dict[str, list[str]] = {}
        passages = self.face(definition.things[0]).passages if definition.things else ()
        english = self.language(definition.pack) == ENGLISH
        moments = {passage.moment for passage in passages}
        for moment in (each for each in self.rules.routines if each in moments and each.pack):
            heading = capitalised(when(moment, self._voice(), english=english))
            own = (each for each in passages if each.moment is moment)
            for passage in sorted(own, key=lambda each: not each.opening.startswith("Before")):
                is_plain = passage.opening in ("", heading)
                steps.setdefault(heading, []).extend(
                    passage.sentences if is_plain else [passage.line]
                )
        return list(steps.items())

    def name(self, symbol: Symbol) -> str:
        """What players call a kind, a field, a variable or a zone."""
        return self._voice().name_of(symbol)

    def condition(self, tests: list[Expr]) -> str:
        """That all of these hold. Nothing, if that cannot be put well."""
        voice = self._voice()
        if not tests or self.language(self.rules.pack) != ENGLISH:
            return ""
        with deep_recursion:
            words = all_of(tests, voice)
        return "" if voice.doubts else words

    def language(self, pack: str) -> str:
        return language_of(pack, self.rules)

    def is_printed(self, thing: Thing) -> bool:
        return self.rules.phrasing.unprinted.isdisjoint([thing.definition, *thing.kind.lineage()])

    def warnings(self, definitions: list[Definition]) -> list[Diagnostic]:
        """Asks for a sentence for each of these things that has a rule that reads badly."""
        found = []
        for definition in definitions:
            for thing in filter(self.is_printed, definition.things[:1]):
                for span in {s[:2]: s for s in reversed(self.face(thing).doubts)}.values():
                    message = f"This rule of `{definition.label}` cannot be put well in words."
                    advice = (
                        'Say it yourself: write `text: "…"` first in the rule, or in the thing.'
                    )
                    found.append(Diagnostic("needs-text", message, span, advice, "warning"))
        return sorted(found, key=lambda warning: warning.span)

    @cached_property
    def guide(self) -> Guide:
        entries: dict[str, list[Entry]] = defaultdict(list)
        with deep_recursion:
            for lesson in self.rules.lessons:
                text, voice = lesson.text, self._voice()
                english = self.language(text.pack) == ENGLISH
                if lesson.owner and lesson.owner.things:
                    writer = Writer(lesson.owner.things[0], voice, self._books, english=english)
                    voice = writer.voice_for(text.this)
                lines = tuple(filled(line, voice, english=english) for line in text.paragraphs)
                asked = tuple(lesson.questions)
                entries[lesson.sort].append(
                    Entry(lesson.title, lines, lesson.owner, lesson.symbol, asked)
                )
        entries["term"].sort(key=lambda entry: entry.title.casefold())
        parts = (tuple(entries[sort]) for sort in ("goal", "setup", "phase", "help", "term"))
        return Guide(" ".join(self.rules.doc.split()), *parts)

    def _voice(self) -> Voice:
        return Voice(self.rules, self._readings, self._books.silent)

    @cached_property
    def _readings(self) -> dict[tuple[Symbol, Role], Reading]:
        """With words in place of their values, by the entries before them."""
        readings: dict[tuple[Symbol, Role], Reading] = {}
        voice = Voice(self.rules, readings)
        for (symbol, role), parts in self.rules.phrasing.readings.items():
            english = self.language(symbol.pack) == ENGLISH
            with deep_recursion:
                readings[symbol, role] = tuple(
                    filled([part], voice, english=english) if isinstance(part, Hole) else part
                    for part in parts
                )
        return readings

    @cached_property
    def _books(self) -> Bookkeeping:
        return Bookkeeping(self.rules)

    @cached_property
    def _own(self) -> dict[Definition | Kind | None, Own]:
        rules, own = self.rules, defaultdict[Definition | Kind | None, Own](Own)
        unprinted = {rules.standard["outlook of"], *rules.phrasing.unprinted, *self._books.silent}
        printed = [routine for routine in rules.routines if routine not in unprinted]
        reactions = [*(r for routine in printed for r in routine.reactions), *rules.watchers]
        for reaction in sorted(reactions, key=lambda reaction: reaction.order[1:]):
            own[reaction.owner].reactions.append(reaction)
        for routine in printed:
            own[routine.home].routines.append(routine)
        for variable in rules.variables:
            own[variable.home].variables.append(variable)
        return own
