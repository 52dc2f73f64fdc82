"""The rules that are printed on a thing: its author's own text, or else text made from them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import capitalised, spaced, with_article
from rulesdsl.language.model.symbols import Local, Reaction, Routine, Rule, Thing
from rulesdsl.language.model.walk import walk
from rulesdsl.language.model.wording import Text
from rulesdsl.language.wording import foreign
from rulesdsl.language.wording.bookkeeping import Bookkeeping
from rulesdsl.language.wording.expressions import cases
from rulesdsl.language.wording.headings import counts_a_noun, heading
from rulesdsl.language.wording.inflection import definite
from rulesdsl.language.wording.names import called
from rulesdsl.language.wording.prose import reaction_steps, run, steps_of
from rulesdsl.language.wording.readings import always, fill
from rulesdsl.language.wording.shapes import bare, is_op
from rulesdsl.language.wording.templates import template
from rulesdsl.language.wording.triggers import Trigger
from rulesdsl.language.wording.voice import Voice

LONGEST_SENTENCE = 42
"""In words."""
_UNCLEAR = re.compile(r"it is not so that|\((if|unless|for|choose|once) |\([^)]*\(")


@dataclass(frozen=True)
class Passage:
    """One rule. `opening` says when it applies, and `moment` is that event, if it is one."""

    opening: str
    sentences: tuple[str, ...]
    moment: Routine | None = None

    @property
    def line(self) -> str:
        return f"{self.opening}: " * bool(self.opening) + " ".join(self.sentences)


class Writer:
    """Writes the rules of one thing. `voice.doubts` has those that it could not put well."""

    def __init__(self, thing: Thing, voice: Voice, books: Bookkeeping, *, english: bool) -> None:
        self.thing, self.voice, self.books, self.english = thing, voice, books, english
        self.texts = voice.rules.phrasing.texts

    def voice_for(self, this: Local | None, parts: object = None) -> Voice:
        named = [node.local for node in walk(parts) if isinstance(node, _NAMING) and node.local]
        named += [slot for slot in getattr(parts, "parameters", ()) if slot.name]
        kinds = Counter(local.type.of.family for local in named if local.type.shape == "thing")
        voice = replace(self.voice, crowded=frozenset(k for k, n in kinds.items() if n > 1))
        if this is None:
            return voice
        return replace(voice.naming(this, called(self.thing, voice)), known={this: self.thing})

    def paragraphs(self, text: Text) -> list[str]:
        voice = self.voice_for(text.this)
        return [filled(line, voice, english=self.english) for line in text.paragraphs]

    def effect(self, rule: Rule) -> Iterator[Passage]:
        voice = self.voice_for(rule.this, rule.body)
        if not self.english:
            yield from self._made("", foreign.steps_in_own_words(rule.body, voice), rule.span)
            return
        steps = [step.text for step in steps_of(rule.body, voice)]
        limits = next((at for at, s in enumerate(rule.body) if not isinstance(s, _GUARDS)), 0)
        opening, steps = ", ".join(sorted(steps[:limits])), steps[limits:]
        if steps and (reading := voice.inherited(self.thing.kind, "effect")):
            steps[0] = fill(reading, [always(steps[0])])
            opening, steps = "", steps + [f"this works {opening}"] * bool(opening)
        yield from self._made(opening, steps, rule.span)

    def reaction(self, reaction: Reaction) -> Iterator[Passage]:
        routine, rule = reaction.routine, reaction.rule
        is_moment = routine and routine.sort == "event" and not routine.parameters
        moment = routine if is_moment else None
        voice = self.voice_for(rule.this, reaction)
        if text := self.texts.get(rule):
            for line in self.paragraphs(text):
                opening, colon, rest = line.partition(": ")
                is_headed = colon and ". " not in opening
                steps = re.split(r"(?<=\.) (?=[A-Z])", rest) if is_headed else [line]
                yield Passage(opening if is_headed else "", tuple(steps), moment)
        elif self.english:
            before = len(voice.doubts)
            opening, made = reaction_steps(self.books.plainly(reaction), voice)
            if not made:
                del voice.doubts[before:]
                return
            yield from self._made(opening, [step.text for step in made], rule.span, moment)
        elif steps := foreign.steps_in_own_words(rule.body, voice):
            opening = when(moment, voice, english=False) if moment else ""
            if not opening or reaction.condition or reaction.timing != "on":
                voice.doubts.append(rule.span)
            yield from self._made(opening, steps, rule.span, moment)

    def meaning(self, routine: Routine) -> Iterator[Passage]:
        """Of one of the thing's own verbs or queries."""
        if text := self.texts.get(routine):
            yield from (Passage("", (line,)) for line in self.paragraphs(text))
            return
        if not self.english:
            self.voice.doubts.append(routine.span)
            return
        body, this = routine.body, None
        if body and isinstance(first := body[0], tree.Let) and first.local.name == "this":
            body, this = body[1:], first.local
        voice = self.voice_for(this, body)
        slots = [_any_value(slot, routine, voice) for slot in routine.parameters]
        value = _answer(body)
        steps = [] if value else steps_of(body, voice, guarded=True)
        words = cases(value, voice) if value else run(steps)
        name = f"“{capitalised(heading(routine, slots))}” means"
        yield from self._made(name, [words] * bool(words), routine.span)

    def _made(
        self, opening: str, steps: list[str], span: Span, moment: Routine | None = None
    ) -> Iterator[Passage]:
        if any(len(s.split()) > LONGEST_SENTENCE or _UNCLEAR.search(s) for s in (opening, *steps)):
            self.voice.doubts.append(span)
        if steps:
            sentences = tuple(f"{capitalised(step)}." for step in steps)
            yield Passage(capitalised(opening), sentences, moment)


_NAMING = tree.Let | tree.For | tree.Choose
_GUARDS = tree.Require | tree.Once


def when(moment: Routine, voice: Voice, *, english: bool) -> str:
    """The opening of any reaction `on` an event with no slot."""
    if english:
        empty = Reaction("on", moment, (0, 0, "", 0), None, Rule("", moment.span, None, []))
        return Trigger(empty, voice).opening("on")
    reading = voice.reading(moment, "on")
    return fill(reading, []) if reading else spaced(moment.name) * bool(moment.pack)


def filled(text: tree.Template, voice: Voice, *, english: bool) -> str:
    """An author's own words, which are never in doubt."""
    voice = replace(voice, doubts=[])
    if english:
        return template(text, voice)
    words = foreign.value_in_own_words
    return "".join(part if isinstance(part, str) else words(part.value, voice) for part in text)


def _any_value(slot: Local, routine: Routine, voice: Voice) -> str:
    if slot.name == "you" or slot.type.shape not in ("thing", "number"):
        return definite(slot.name)
    return with_article(voice.noun(slot)) + " of" * counts_a_noun(routine, slot)


def _answer(body: Sequence[tree.Stmt]) -> tree.Expr | None:
    """A rule that only picks among answers, as one value."""
    match body:
        case [tree.Answer(value=value), *_]:
            return None if is_op(bare(value), "no entry") else value
        case [tree.If(then=then, otherwise=otherwise) as choice, *rest]:
            first, second = _answer(then), _answer([*otherwise, *rest])
            if first and second:
                return tree.Conditional(choice.span, first.type, choice.condition, first, second)
    return None
