"""Says when a reaction runs, or what a modifier changes."""

from __future__ import annotations

import re
from typing import Literal

from rulesdsl.language.model import tree
from rulesdsl.language.model.english import spaced, with_article
from rulesdsl.language.model.symbols import Local, Reaction, Routine
from rulesdsl.language.model.walk import walk
from rulesdsl.language.model.wording import Blank, Reading
from rulesdsl.language.wording.expressions import (
    all_of,
    any_of,
    clause,
    filler,
    items_of,
    number_slots,
    say,
)
from rulesdsl.language.wording.headings import counts_a_noun, filled, has_subject, heading, joined
from rulesdsl.language.wording.inflection import base_form, definite, gerund, has_s, negated
from rulesdsl.language.wording.nouns import Noun, regular
from rulesdsl.language.wording.readings import Filler, always, fill
from rulesdsl.language.wording.relatives import qualified
from rulesdsl.language.wording.shapes import bare, conjuncts, is_local, is_op, kind_tested, uses
from rulesdsl.language.wording.voice import Amount, Claim, Quantity, Voice

Timing = Literal["before", "instead", "on"]
_OPENINGS = {"before": "before", "instead": "instead of", "on": "after"}


class Trigger:
    """`voice` is that of the reaction's own rule."""

    def __init__(self, reaction: Reaction, voice: Voice) -> None:
        self.reaction, self.voice = reaction, voice
        self._tests = [test for test in conjuncts(reaction.condition) if not _is_in_play(test)]
        """Those that no slot has taken into its words."""
        self._slots = [self._slot(local) for local in reaction.parameters]
        if reaction.result:
            self.voice = self.voice.naming(reaction.result, self._answer(reaction.result))

    def opening(self, timing: Timing | None) -> str:
        """What stands before the rule. A modifier and a `whenever` have no `timing`."""
        condition = all_of(self._tests, self.voice)
        if self.reaction.routine is None:
            return f"as soon as {condition}"
        if timing is None:
            # The condition comes first in the sentence, and so brings the slots in.
            for local in self.reaction.parameters:
                if local.name and local not in self.voice.names and local.name != "you":
                    known = rf"\b{re.escape(self.voice.words_for(local))}\b"
                    condition = re.sub(
                        known, with_article(self.voice.noun(local)), condition, count=1
                    )
            return condition and f"if {condition}"
        when = self._when(timing)
        return when + (condition and f"{' and' if when.startswith('if ') else ', if'} {condition}")

    def until(self) -> str:
        if self._is_moment() and not self.voice.reading(self._routine):
            return f"until {self._moment('the')}"
        return f"until {self._phrase()}"

    @property
    def _routine(self) -> Routine:
        assert self.reaction.routine is not None
        return self.reaction.routine

    @property
    def _words(self) -> list[str]:
        return [slot("plain") for slot in self._slots]

    def _filled(self, reading: Reading, *more: Filler) -> str:
        numbers = [*number_slots(self._routine), len(self._slots), len(self._slots) + 1]
        return fill(reading, [*self._slots, *more], numbers)

    def _phrase(self) -> str:
        reading = self.voice.reading(self._routine)
        return self._filled(reading) if reading else heading(self._routine, self._words)

    def _answer(self, result: Local) -> str | Claim | Amount:
        routine, query = self._routine, self._phrase()
        if result.type.shape == "flag":
            if denial := self.voice.reading(routine, "not"):
                return Claim(query, self._filled(denial))
            if self.voice.reading(routine):
                return Claim(query, negated(query))
            return Claim(query, heading(routine, self._words, denied=True))
        if reading := self.voice.reading(routine, "modify"):
            is_saving = any(isinstance(b, Blank) and b.slot > len(self._slots) for b in reading)

            def changed(number: str, op: str) -> str | None:
                if op == "=":
                    return None if is_saving else self._filled(reading, always(number))
                change = always(f"{number} {'more' if (op == '+') != is_saving else 'less'}")
                return self._filled(reading, change, change)

            return Amount(query, changed)
        return query

    def _when(self, timing: Timing) -> str:
        routine, voice = self._routine, self.voice
        given = voice.reading(routine, timing)
        if given := given or (voice.reading(routine, "before") if timing == "instead" else None):
            return self._filled(given)
        opening, parts = _OPENINGS[timing], filled(routine, self._words)
        if self._is_moment():
            return f"{'at' if timing == 'on' else opening} {self._moment('each')}"
        if timing != "on" and has_subject(routine):
            is_changed = any(local.changed for local in self.reaction.parameters)
            if timing == "instead" or is_changed:
                return joined(["when", parts[0], "would", base_form(parts[1]), *parts[2:]])
        match routine.pattern:
            case [Local() | "the" | "a" | "an", *_] if timing != "instead":
                return f"{'when' if timing == 'on' else opening} {self._phrase()}"
            case [str(), str(second), *_] if has_s(second) and routine.sort == "event":
                # Spelling cannot tell `night falls` from `take turns`, but an event is no order.
                if timing != "instead":
                    return f"{'when' if timing == 'on' else opening} {self._phrase()}"
            case [str(verb), *_] if routine.sort == "verb" and definite(verb) != verb:
                return joined([opening, gerund(verb), *parts[1:]])
        return f"{opening} “{self._phrase()}”"

    def _is_moment(self) -> bool:
        """Whether the event is a noun, such as `setup` or `end of round`."""
        first, *others = self._routine.pattern
        is_noun = isinstance(first, str) and others[:1] in ([], ["of"])
        return self._routine.sort == "event" and is_noun

    def _moment(self, which: str) -> str:
        match self._routine.pattern:
            case [str(name)]:
                return name
            case [str(part), "of", str(period)]:
                return f"the {part} of {which} {period}"
        return definite(heading(self._routine, self._words))

    def _slot(self, local: Local) -> Filler:
        own = [test for test in self._tests if uses(test, local)]
        if not local.name:
            self._tests.remove(own[0])
            return self._wanted(local, own[0])
        if local.name == "you":
            return always("you")
        if local.type.shape == "thing":
            return self._thing(local, own)
        slot = self._routine.parameters[self.reaction.parameters.index(local)]
        name = spaced(local.name)
        if local.type.shape != "number":
            return always(f"some {name}")
        if self.reaction.result:
            return always(f"any {name}")
        counted = self._counted_in(slot)
        if counted is None:
            return always(with_article(name))
        is_mass = counted and not has_s(counted)
        words = (
            f"the {counted}" if is_mass else f"the number of {counted}" if counted else "the number"
        )
        self.voice = self.voice.naming(local, Quantity(words))
        return always("")

    def _counted_in(self, slot: Local) -> str | None:
        """The noun after a number, which is empty if that is a slot; None if it has none."""
        routine = self._routine
        for role in ("on", "before", "instead", "use"):
            for part in self.voice.reading(routine, role) or ():
                if isinstance(part, Blank) and routine.parameters[part.slot] is slot and part.then:
                    return part.then if isinstance(part.then, str) else ""
        if not counts_a_noun(routine, slot):
            return None
        follows = routine.pattern[routine.pattern.index(slot) + 1]
        return follows if isinstance(follows, str) else ""

    def _thing(self, local: Local, own: list[tree.Expr]) -> Filler:
        """Takes into the slot's words those of its tests that name no later slot."""
        others = [other for other in self.reaction.parameters if other is not local]
        match own:
            case [tree.Builtin(op="==", arguments=[left, right])] if is_local(left, local):
                if not any(uses(right, other) for other in others):
                    self._tests.remove(own[0])
                    self.voice = self.voice.naming(local, say(right, self.voice))
                    return filler(right, self.voice)
        alone = [test for test in own if not any(uses(test, other) for other in others)]
        noun, taken = self._narrowed(local, alone)
        self._tests = [test for test in self._tests if test not in taken]
        if not self.reaction.result:
            return lambda form: {"one": noun.one, "plural": noun.bare}.get(form, noun.a)
        if len(taken) < len(own):
            self._tests = [*taken, *self._tests]
            return always(self.voice.words_for(local))
        if self.reaction.result.type.shape != "flag":
            return lambda form: noun.bare if form == "plural" else f"each {noun.one}"
        is_subject = self.reaction.parameters[0] is local and has_subject(self._routine)
        return always(noun.a if is_subject or taken else f"any {noun.one}")

    def _narrowed(self, local: Local, tests: list[tree.Expr]) -> tuple[Noun, list[tree.Expr]]:
        kinds = {test: kind for test in tests if (kind := kind_tested(test, local))}
        noun, taken = regular(self.voice.noun(local)), list(kinds)
        for kind in kinds.values():
            noun = regular(self.voice.name_of(kind))
        for test in tests:
            match test:
                case tree.Builtin(op="in", arguments=[item, source]) if test not in kinds:
                    if is_local(item, local) and not uses(source, local):
                        for each in kinds:
                            source = tree.Over(test.span, source.type, "where", source, local, each)
                        noun = items_of(source, self.voice, local)
                        taken.append(test)
                        break
        rest = [test for test in tests if test not in taken]
        clauses = [clause(test, self.voice.about(local)) for test in rest]
        whole = qualified(noun, rest, clauses, local)
        return (whole, tests) if whole else (noun, taken)

    def _wanted(self, local: Local, test: tree.Expr) -> Filler:
        """The value that the heading has in a slot. The checker made `test` of it."""
        sides = test.arguments if isinstance(test, tree.Builtin) else []
        if isinstance(inner := bare(sides[0]), tree.Over) and isinstance(inner.value, tree.Builtin):
            sides = inner.value.arguments[1:]
        wanted = bare(next(side for side in sides if not uses(side, local)))
        is_group = wanted.type.shape in ("list", "zone") and local.type.shape == "thing"
        if not is_group and not is_op(wanted, "every"):
            return filler(wanted, self.voice)
        if isinstance(wanted, tree.Constant):
            return always(any_of(wanted, self.voice))
        noun = items_of(wanted, self.voice)
        return always(f"each {noun.one}" if self.reaction.result else noun.a)


def _is_in_play(test: tree.Expr) -> bool:
    """`this.active`, which goes without saying on a card."""
    match list(walk(test)):
        case [tree.ReadField(field=field), tree.ReadLocal(local=local)]:
            return field.automatic and field.name == "active" and local.name == "this"
    return False
