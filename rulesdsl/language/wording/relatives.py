"""Joins conditions to a noun: `a blue card`, `a place with a guard`."""

from __future__ import annotations

import re

from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Local
from rulesdsl.language.wording.headings import joined
from rulesdsl.language.wording.inflection import (
    PREPOSITIONS,
    agreeing,
    before_head,
    head_of,
    listed,
    possessive,
)
from rulesdsl.language.wording.nouns import Noun
from rulesdsl.language.wording.shapes import (
    connective,
    uses,
)

_IT = re.compile(r"\bits?\b")


def qualified(noun: Noun, tests: list[tree.Expr], clauses: list[str], local: Local) -> Noun | None:
    """The noun with the clauses after it, in which `local` is `it`; if they are simple enough."""
    forms = []
    for text in clauses:
        if before := _in_front(noun, text):
            noun = before
        else:
            forms.append(_relative(text))
    is_simple = not any(connective(test, False) for test in tests)
    if not (is_simple and all(forms) and uses(tests, local) == len(tests)):
        return None
    ones, manys = ([form[number] for form in forms if form] for number in (0, 1))
    head, words = head_of(noun.one), noun.one.split(" ")
    if ones and words[len(head) :] and words[-1] == head[-1] and ones[0].startswith("that "):
        # In `a place next to your place that has a guard`, which one has it?
        tail, heads = " ".join(words[len(head) :]), (" ".join(head_of(form)) for form in noun)
        return Noun(
            *map(
                "{} {} and {} {}".format,
                heads,
                map(listed, (ones, manys)),
                ("is", "are"),
                [tail] * 2,
            )
        )
    if ones and all(one.startswith("that has ") for one in ones):
        ones = manys = [f"with {listed([one.removeprefix('that has ') for one in ones])}"]
    ones = manys if noun.is_owned else ones
    return Noun(joined([noun.one, listed(ones)]), joined([noun.many, listed(manys)]))


def _in_front(noun: Noun, test: str) -> Noun | None:
    """`blue card` for one whose color is blue, and `of your cards` for one whose side is you."""
    found = re.fullmatch(r"(?:it|its [a-z ]+) is (you|not you|your opponent|[a-z]+)", test)
    if not found or found[1] in ("here", "them", "none", "empty", "it"):
        return None
    if found[1] in ("you", "your opponent") and not noun.is_owned and test.startswith("its "):
        return Noun(*[f"of {possessive(found[1])} {noun.many}"] * 2)
    if found[1] in ("you", "your opponent") or (found[1] == "not you" and test != "it is not you"):
        return None
    adjective = "other" if found[1] == "not you" else found[1]
    return Noun(*(before_head(adjective, form) for form in noun))


def _relative(test: str) -> Noun | None:
    """Turns a clause about `it` into one that can follow a noun, if that is simple."""
    if found := re.fullmatch(r"there (?:is|are) (.*) (?:at|in|on) it", test):
        test = f"it has {found[1]}"
    if found := re.fullmatch(r"the distance from (.*) to (.*) is at most (\d+)", test):
        ends = [end for end in found.groups()[:2] if end not in ("it", "its location")]
        if len(ends) == 1:
            steps = "step" if found[3] == "1" else "steps"
            return Noun(*[f"at most {found[3]} {steps} from {ends[0]}"] * 2)
    first, second, rest = (*test.split(" ", 2), "", "")[:3]
    if first not in ("it", "its") or _IT.search(rest) or test.startswith("it is not so "):
        return None
    if first == "its":
        return Noun(*[f"whose {second} {rest}"] * 2)
    if second == "is" and rest.partition(" ")[0] in PREPOSITIONS:
        return Noun(rest, rest)
    return Noun(*(joined(["that", agreeing(who, second), rest]) for who in ("it", "they")))
