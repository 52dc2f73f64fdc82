"""Explains a game as it stands: its goal, its phase, the open question, and what words mean."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import capitalised
from rulesdsl.language.model.symbols import Definition, Picture, Routine, Symbol, Thing
from rulesdsl.language.model.walk import all_rules, walk
from rulesdsl.language.wording.wording import Entry, Guide, Wording
from rulesdsl.runtime.asides import Asides, Asker, Closed
from rulesdsl.runtime.causes import acting
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.names import title_of
from rulesdsl.runtime.questions import id_of
from rulesdsl.runtime.runner import Position
from rulesdsl.tools.table.values import Values, holds

MOST_TERMS = 8
LONGEST_NOTE = 220


class Teacher:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.rules = game.program.rules
        self.wording = Wording(self.rules)
        self._mentioned: dict[str, list[Entry]] = {}

    def guide(self, values: Values) -> Guide:
        """Without what belongs to things that are not seen to be in play."""
        whole = self.wording.guide

        def holding(entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
            active = values.viewer.is_active
            return tuple(e for e in entries if not e.owner or any(map(active, e.owner.things)))

        parts = ("goals", "setup", "phases", "help", "terms")
        return replace(whole, about=whole.about, **{p: holding(getattr(whole, p)) for p in parts})

    def phase(self, guide: Guide, values: Values, asked: Span | None) -> int | None:
        """Which of the guide's phases is under way. `asked` is where the open question stands."""
        for number, phase in enumerate(guide.phases):
            if isinstance(phase.symbol, Routine):
                if holds(values.follow(phase.symbol, None)):
                    return number
            elif asked in phase.questions:
                return number
        return None

    def asides(self, position: Position) -> Asides:
        """Each closed move has a reason."""
        asides = self._asker.asides(position)
        return replace(asides, closed=[replace(c, reason=self._reason(c)) for c in asides.closed])

    def prompt(self, position: Position, asides: Asides) -> str:
        if (question := position.question) is None:
            return ""
        prompt = question.prompt_text
        if self.offer(question.site.span):
            asker = self.asker(position)
            prompt = f"{title_of(asker)}: " if asker else ""
            prompt += f"{question.moves[0].label}?"
        if asides.progress and asides.progress[1] > 1:
            taken, wanted = asides.progress
            prompt += f" ({wanted - taken} of {wanted} left)"
        return prompt

    def offer(self, asked: Span) -> tree.Template | None:
        """The label after `may`, if the question is of that sort. It has no words of its own."""
        match self._questions.get(asked):
            case tree.Menu(entries=[tree.Option() as only]) if only.span == asked:
                return only.label
        return None

    def asker(self, position: Position) -> Thing | None:
        """The thing whose rule has led to the question, if the asked seat knows it."""
        game, question = self.game, position.question
        if question is None:
            return None
        owner = self._askers.get(question.site.span)
        thing = acting(position.frames, game.program, game.names)
        things = [thing] if thing else owner.things if owner else []
        with game.runner.at(position):
            return next((t for t in things if game.runner.knowers(t) >> question.seat & 1), None)

    def note(self, label: str, things: list[Thing], guide: Guide) -> str:
        """What a move does: the rules of a thing in it, or else the term that it starts with."""
        titles, movable = tuple(map(title_of, things)), self.rules.movable
        doers = (thing for thing in things if thing.index <= movable or thing.definition.effect)
        faces = (self.wording.face(thing) for thing in doers if not thing.definition.children)
        notes = [" ".join(face.rules) or face.note for face in faces]

        def opens(term: Entry) -> bool:
            """A word in capitals after it makes another name, unless it is a thing's."""
            if not (found := _pattern(term).match(label)):
                return False
            rest = id_of(label)[found.end() :].strip()
            if term.symbol:  # It tells of a thing or a value, and not of what is done with one.
                return isinstance(term.symbol, Definition) and (not rest or rest.isdigit())
            return not rest[:1].isupper() or rest.startswith(titles)

        own = [text for t in self.terms_in(label, guide) if opens(t) for text in t.paragraphs[:1]]
        return next((note for note in (*own, *notes) if 0 < len(note) <= LONGEST_NOTE), "")

    def terms_for(self, symbols: Iterable[object], guide: Guide) -> list[Entry]:
        return [term for symbol in symbols for term in guide.terms if term.symbol is symbol]

    def terms_in(self, text: str, guide: Guide) -> list[Entry]:
        if text not in self._mentioned:
            if len(self._mentioned) > 5000:
                self._mentioned.clear()
            every = self.wording.guide.terms
            self._mentioned[text] = [term for term in every if _pattern(term).search(text)]
        return [term for term in self._mentioned[text] if term in guide.terms][:MOST_TERMS]

    def comment(self, symbol: Symbol) -> list[Entry]:
        """A `##` comment, for what has no term."""
        title = capitalised(self.wording.name(symbol))
        return [Entry(title, (symbol.description,), None, symbol, ())] if symbol.doc else []

    def _reason(self, closed: Closed) -> str:
        if closed.reason:
            return closed.reason
        words = self.wording.condition(self._conditions.get(closed.span, []))
        return f"Only if {words}." if words else "It cannot be carried out now."

    @cached_property
    def backs(self) -> dict[str | None, Picture | None]:
        """A back has a picture only if all things with it have that one: else it would tell."""
        backs: dict[str | None, Picture | None] = {}
        for thing in self.rules.things:
            if backs.setdefault(thing.back, thing.back_image) != thing.back_image:
                backs[thing.back] = None
        return backs

    @cached_property
    def _asker(self) -> Asker:
        return Asker(self.game)

    @cached_property
    def _questions(self) -> dict[Span, tree.Question]:
        return {node.span: node for node in _questions_in(all_rules(self.rules))}

    @cached_property
    def _askers(self) -> dict[Span, Definition]:
        rules = self.rules
        reactions = [*(r for routine in rules.routines for r in routine.reactions), *rules.watchers]
        owned = [
            *((routine.home, routine.body) for routine in rules.routines),
            *((reaction.owner, reaction.rule.body) for reaction in reactions),
            *((made, made.effect.body) for made in rules.definitions if made.effect),
        ]
        return {
            node.span: owner
            for owner, body in owned
            if isinstance(owner, Definition)
            for node in _questions_in(body)
        }

    @cached_property
    def _conditions(self) -> dict[Span, list[tree.Expr]]:
        """What each option needs: its own `if`, and the `require` lines that it starts with."""
        found: dict[Span, list[tree.Expr]] = {}
        for node in walk([q.entries for q in self._questions.values() if isinstance(q, tree.Menu)]):
            match node:
                case tree.If(then=[tree.Option() as option]):
                    found[option.span] = [node.condition]
                case tree.Option():
                    found.setdefault(node.span, []).extend(_required(node.body, depth=2))
        return found


def _required(body: list[tree.Stmt], depth: int) -> Iterator[tree.Expr]:
    for statement in body:
        match statement:
            case tree.Require():
                yield statement.condition
            case tree.Perform(action=tree.Call(routine=routine)):
                yield from _required(routine.body, depth - 1) if depth else ()
                return
            case tree.Let() | tree.Say():
                continue
            case _:
                return


def _questions_in(root: object) -> Iterator[tree.Question]:
    return (node for node in walk(root) if isinstance(node, tree.Question))


def _pattern(term: Entry) -> re.Pattern[str]:
    """A title may list several words, with commas between."""
    words = "|".join(re.escape(word.strip()) for word in term.title.split(",") if word.strip())
    return re.compile(rf"(?<!\w)(?:{words})(?:e?s)?(?!\w)", re.IGNORECASE)
