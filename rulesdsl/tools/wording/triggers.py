"""Says when a reaction runs, or what a modifier changes."""

from __future__ import annotations

import re

from rulesdsl.language.model import tree
from rulesdsl.language.model.english import spaced, with_article
from rulesdsl.language.model.symbols import Local, Reaction, Routine
from rulesdsl.tools.wording.expressions import Claim, Names, all_of, any_of, say
from rulesdsl.tools.wording.headings import counts_a_noun, filled, has_subject, heading, joined
from rulesdsl.tools.wording.inflection import base_form, definite, gerund, has_s
from rulesdsl.tools.wording.shapes import bare, conjuncts, is_local, is_op, kind_tested, uses

_OPENINGS = {"before": "before", "instead": "instead of", "on": "after"}


class Trigger:
    """`names` are those for the reaction's own rule."""

    def __init__(self, reaction: Reaction, names: Names) -> None:
        self.reaction, self.names = reaction, dict(names)
        self._tests = conjuncts(reaction.condition)
        """Those that no slot has taken into its words."""
        self._slots = [self._slot(local) for local in reaction.parameters]
        if reaction.result:
            query = heading(self._routine, self._slots)
            self.names[reaction.result] = query
            if reaction.result.type.shape == "flag":
                denied = heading(self._routine, self._slots, denied=True)
                self.names[reaction.result] = Claim(query, denied)

    def opening(self) -> str:
        """What stands before the rule, with its punctuation."""
        reaction, condition = self.reaction, all_of(self._tests, self.names)
        if reaction.routine is None:
            return f"whenever {condition}: "
        if reaction.result:
            # The condition comes first in the sentence, and so brings the slots in.
            for name in (spaced(local.name) for local in reaction.parameters if local.name):
                known = rf"\bthe {re.escape(name)}\b"
                condition = re.sub(known, with_article(name), condition, count=1)
            return condition and f"if {condition}, "
        instead = "instead, " * (reaction.timing == "instead" and has_subject(self._routine))
        return f"{self._when()}{condition and f', if {condition}'}: {instead}"

    def until(self) -> str:
        event = heading(self._routine, self._slots)
        return f"until {self._moment('the') if self._is_moment() else event}"

    @property
    def _routine(self) -> Routine:
        assert self.reaction.routine is not None
        return self.reaction.routine

    def _when(self) -> str:
        routine, timing = self._routine, self.reaction.timing
        opening, parts = _OPENINGS[timing], filled(routine, self._slots)
        if self._is_moment():
            return f"{'at' if timing == 'on' else opening} {self._moment('each')}"
        if timing == "instead" and has_subject(routine):
            return joined(["when", parts[0], "would", base_form(parts[1]), *parts[2:]])
        event = heading(routine, self._slots)
        match routine.pattern:
            case [Local() | "the" | "a" | "an", *_] if timing != "instead":
                return f"{'when' if timing == 'on' else opening} {event}"
            case [str(), str(second), *_] if has_s(second):
                # Spelling cannot tell `night falls` from `take turns`, but an event is no order.
                is_clause = routine.sort == "event" and timing != "instead"
                if is_clause:
                    return f"{'when' if timing == 'on' else opening} {event}"
            case [str(verb), *_] if routine.sort == "verb" and definite(verb) != verb:
                return joined([opening, gerund(verb), *parts[1:]])
        return f"{opening} “{event}”"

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
        return definite(heading(self._routine, self._slots))

    def _slot(self, local: Local) -> str:
        own = [test for test in self._tests if uses(test, local)]
        if not local.name:
            self._tests.remove(own[0])
            return self._wanted(local, own[0])
        name = spaced(local.name)
        if own and kind_tested(own[0], local) == str(local.type):
            self._tests.remove(own.pop(0))
        if self.reaction.result:
            return self._modified(local, own)
        if local.type.shape == "thing":
            return "you" if name == "you" else with_article(name)
        if counts_a_noun(self._routine, self._routine.parameters[self._place(local)]):
            return ""
        return with_article(name) if local.type.shape == "number" else f"some {name}"

    def _place(self, local: Local) -> int:
        return self.reaction.parameters.index(local)

    def _modified(self, local: Local, own: list[tree.Expr]) -> str:
        """A modifier applies to every value of a slot that its condition lets through."""
        name = spaced(local.name)
        match own:
            case [tree.Builtin(op="==", arguments=[left, right])] if is_local(left, local):
                if not any(uses(right, other) for other in self.reaction.parameters):
                    self._tests.remove(own[0])
                    self.names[local] = value = say(right, self.names)
                    return value
        if own or name == "you":
            return definite(name)
        is_flag = self.reaction.result and self.reaction.result.type.shape == "flag"
        if is_flag and self._place(local) == 0 and has_subject(self._routine):
            return with_article(name)
        return f"{'any' if is_flag else 'each'} {name}"

    def _wanted(self, local: Local, test: tree.Expr) -> str:
        """The value that the heading has in a slot. The checker made `test` of it."""
        sides = test.arguments if isinstance(test, tree.Builtin) else []
        if isinstance(inner := bare(sides[0]), tree.Over) and isinstance(inner.value, tree.Builtin):
            sides = inner.value.arguments[1:]
        wanted = bare(next(side for side in sides if not uses(side, local)))
        if is_op(wanted, "every"):
            name = spaced(str(wanted.type.element))
            return f"each {name}" if self.reaction.result else with_article(name)
        if wanted.type.shape not in ("list", "zone") or local.type.shape != "thing":
            return say(wanted, self.names)
        if isinstance(wanted, tree.Constant):
            return any_of(wanted, self.names)
        return f"{'each' if self.reaction.result else 'one'} of {say(wanted, self.names)}"
