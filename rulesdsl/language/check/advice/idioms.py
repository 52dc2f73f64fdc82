"""Advice for ordinary English that the language says in another way."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.language.check import patterns
from rulesdsl.language.check.environment import Mistake, listing, mistake
from rulesdsl.language.check.expressions.phrases import Matcher
from rulesdsl.language.syntax import nodes as syn

_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
ADVICE = {
    **{word: f"Write a number in digits: `{n}`." for n, word in enumerate(_NUMBERS)},
    **dict.fromkeys(("when", "after"), "To react to something, write `on …:`."),
    **dict.fromkeys(("true", "false"), "A flag is `yes` or `no`."),
    **dict.fromkeys(("each", "per"), "To repeat a line, end it with `for each NAME in LIST`."),
    "unless": "Write `if not …`.",
    "there": "For whether there is one, write `any …` or `no …`.",
    "nothing": "Write `none`; or, for an empty bag, 0 of something.",
    "other": "Leave one out with `without`, as in `players without player 1`.",
    "secret": "Every `var` is public. A secret is a thing in a zone that has `seen by`.",
}
_FILLERS = ("the", "a", "an", "each", "every", "all", "is", "are")
_MOST_FILLERS = 4


def filler(matcher: Matcher, *, verbs: bool) -> Mistake | None:
    """A phrase that reads without one or two small words, or with `1` for `a`."""
    places = [i for i, word in enumerate(matcher.words) if word in _FILLERS][:_MOST_FILLERS]
    for index in places:
        atom, atoms = matcher.atoms[index], list(matcher.atoms)
        atoms[index] = syn.Number(atom.span, 1)
        if matcher.words[index] in ("a", "an") and reads_as(matcher, atoms, verbs=verbs):
            message = f"`{matcher.words[index]}` does not fit here."
            advice = "Write `1`."
            return Mistake(Diagnostic("no-such-phrase", message, atom.span, advice, fix="1"))
    for left_out in [*combinations(places, 1), *combinations(places, 2)]:
        atoms = [atom for i, atom in enumerate(matcher.atoms) if i not in left_out]
        if atoms and reads_as(matcher, atoms, verbs=verbs):
            spare = listing(patterns.show([matcher.atoms[i]]) for i in left_out)
            span, advice = matcher.atoms[left_out[0]].span, f"Write `{patterns.show(atoms)}`."
            return mistake("no-such-phrase", span, f"This line does not need {spare}.", advice)
    return None


def reads_as(matcher: Matcher, atoms: list[syn.Atom], *, verbs: bool) -> bool:
    """Whether the phrase would have a meaning with these atoms for its own."""
    matcher.scope.world.effort = 0
    return bool(matcher.about(replace(matcher.phrase, atoms=atoms)).whole(verbs=verbs))
