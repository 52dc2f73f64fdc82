"""The rules of a game's things in words, each worked out once."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from rulesdsl.language.model.english import capitalised
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Routine
from rulesdsl.tools.wording.prose import describe


class Wording:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.whole = cache(self._whole)
        self.timed = cache(self._timed)

    def _whole(self, definition: Definition) -> str:
        return describe(definition, self._rules)

    def _timed(self, definition: Definition) -> list[tuple[str, list[str]]]:
        """The moments of the game at which a thing acts, each with the sentences of what it does.

        A moment is an event with no slot that the game itself declares, such as a round's end.
        """
        steps: dict[str, list[str]] = {}
        for event in self._rules.routines:
            if event.sort != "event" or event.parameters or event in self._rules.standard.values():
                continue
            for line in self._reactions_to(event, definition):
                moment, *rest = re.split("[:,] ", line, maxsplit=1)
                sentences = re.split(r"(?<=\.) ", capitalised(rest[0])) if rest else []
                steps.setdefault(moment, []).extend(sentences)
        return list(steps.items())

    def _reactions_to(self, event: Routine, definition: Definition) -> Iterator[str]:
        """It describes the thing in a game that has nothing but one of its reactions."""

        def lines(*routines: Routine) -> list[str]:
            only = replace(self._rules, routines=list(routines), watchers=[])
            return describe(definition, only).splitlines()

        own = (reaction for reaction in event.reactions if reaction.owner is definition)
        for reaction in sorted(own, key=lambda reaction: reaction.timing == "on"):
            yield from lines(replace(event, reactions=[reaction], home=None))[len(lines()) :]
