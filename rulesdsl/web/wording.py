"""The rules of a game's things in words, each worked out once."""

from __future__ import annotations

import re
from functools import cache

from rulesdsl.authoring.prose import describe
from rulesdsl.model.english import capitalised
from rulesdsl.model.rules import Rules
from rulesdsl.model.symbols import Definition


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
        moments = [
            f"{opening} {' '.join(map(str, event.pattern))}"
            for event in self._rules.routines
            if event.sort == "event" and not event.parameters
            if event not in self._rules.standard.values()
            for opening in ("Before", "Instead of", "At", "When")
        ]
        steps: dict[str, list[str]] = {moment: [] for moment in moments}
        for line in self.whole(definition).splitlines():
            moment, *rest = re.split("[:,] ", line, maxsplit=1)
            if moment in steps and rest:
                steps[moment] += re.split(r"(?<=\.) ", capitalised(rest[0]))
        return [(moment, sentences) for moment, sentences in steps.items() if sentences]
