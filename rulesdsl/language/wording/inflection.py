"""Bends English words and phrases. It sees only text, so each rule is a guess from spelling."""

from __future__ import annotations

import re
from itertools import takewhile

from rulesdsl.language.model.english import spaced, with_s

PREPOSITIONS = frozenset(
    [
        "about",
        "above",
        "across",
        "after",
        "against",
        "among",
        "around",
        "as",
        "at",
        "before",
        "behind",
        "below",
        "beside",
        "between",
        "beyond",
        "by",
        "except",
        "for",
        "from",
        "in",
        "inside",
        "into",
        "near",
        "next",
        "of",
        "off",
        "on",
        "onto",
        "out",
        "over",
        "past",
        "per",
        "through",
        "to",
        "toward",
        "towards",
        "under",
        "until",
        "up",
        "with",
        "within",
        "without",
    ]
)
AUXILIARIES = frozenset(("is", "are", "can", "may", "must"))
_PRONOUNS = frozenset(("it", "you", "they", "this", "here"))
_DETERMINERS = frozenset(
    [
        "a",
        "all",
        "an",
        "any",
        "each",
        "every",
        "her",
        "his",
        "its",
        "my",
        "no",
        "one",
        "our",
        "some",
        "that",
        "the",
        "their",
        "your",
    ]
)
_AFTER_HEAD = PREPOSITIONS | {"that", "whose", "where", "plus", "minus", "times"}
_PARTICIPLES = frozenset(
    ("built", "chosen", "drawn", "fallen", "frozen", "held", "hidden", "kept", "spent", "stolen")
    + ("taken", "thrown", "won")
)
_POSSESSIVES = {"you": "your", "it": "its", "they": "their", "them": "their"}
_BASES = {"has": "have", "is": "are", "does": "do", "goes": "go"}
_THIRD_PERSONS = {base: third for third, base in _BASES.items()}


def listed(items: list[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if items[1:] else "".join(items)


def definite(phrase: str) -> str:
    """With `the`, unless it is a pronoun or has a word of that sort already."""
    phrase = spaced(phrase)
    is_settled = phrase in _PRONOUNS or phrase.partition(" ")[0] in _DETERMINERS
    return phrase if is_settled else f"the {phrase}"


def possessive(holder: str) -> str:
    return _POSSESSIVES.get(holder) or holder + ("'" if holder.endswith("s") else "'s")


def owned(name: str, owner: str) -> str:
    """`Ann's hat`, but `the hat of the man at the door`."""
    is_short = " ".join(head_of(owner)) == owner and len(owner.split(" ")) <= 3
    return f"{possessive(owner)} {name}" if is_short else f"the {name} of {owner}"


def as_object(phrase: str) -> str:
    return "them" if phrase == "they" else phrase


def has_s(word: str) -> bool:
    """Whether it ends as a plural noun does, or a verb after `she`."""
    return word in _BASES or (word.endswith("s") and not word.endswith(("ss", "us", "is")))


def without_s(word: str) -> str:
    if word.endswith("ies") and word[4:]:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes", "roes")) else word[:-1]


def is_participle(word: str) -> bool:
    return re.fullmatch(r"[a-z]{3,}(?:(?<!e)ed|ing)", word) is not None or word in _PARTICIPLES


def head_of(phrase: str) -> list[str]:
    """The words of a noun phrase up to its main noun: `the wounded units` of `… at the Gate`."""
    first, *others = phrase.split(" ")
    head = [first, *takewhile(lambda word: word not in _AFTER_HEAD, others)]
    return head[:-1] if head[1:] and is_participle(head[-1]) and has_s(head[-2]) else head


def before_head(adjective: str, phrase: str) -> str:
    of, words = ("of ", phrase[3:]) if phrase.startswith("of ") else ("", phrase)
    before = head_of(words)[:-1]
    at = len(before) if of or not before or before[-1].islower() else 0
    return of + " ".join([*words.split(" ")[:at], adjective, *words.split(" ")[at:]])


def is_plural(phrase: str) -> bool:
    """A title counts as one thing, whatever it ends in."""
    noun = head_of(phrase)[-1]
    is_common = noun.islower() or phrase.startswith(("your ", "their "))
    return phrase in ("you", "they") or (is_common and has_s(noun))


def singular(phrase: str) -> str:
    """Of a noun phrase for which `is_plural` holds."""
    head, words = head_of(phrase), phrase.split(" ")
    return " ".join([*head[:-1], without_s(head[-1]), *words[len(head) :]])


def base_form(verb: str) -> str:
    if verb in ("is", "are"):
        return "be"
    return _BASES.get(verb) or (without_s(verb) if has_s(verb) else verb)


def agreeing(subject: str, verb: str, *, denied: bool = False) -> str:
    """The form of `verb` that follows `subject`."""
    if denied and verb in AUXILIARIES:
        return "cannot" if verb == "can" else f"{agreeing(subject, verb)} not"
    if denied:
        return f"{agreeing(subject, 'does')} not {base_form(verb)}"
    if is_plural(subject):
        return "are" if verb in ("is", "are") else base_form(verb)
    is_fixed = has_s(verb) or is_participle(verb) or verb in AUXILIARIES
    return _THIRD_PERSONS.get(verb) or (verb if is_fixed else with_s(verb))


def negated(statement: str) -> str:
    """The opposite, by its one word such as `is` or `can`."""
    words = statement.split(" ")
    verbs = [at for at, word in enumerate(words) if word in AUXILIARIES]
    if len(verbs) != 1:
        return f"it is not so that {statement}"
    at = verbs[0]
    if words[at + 1 : at + 2] == ["not"]:
        return " ".join(words[: at + 1] + words[at + 2 :])
    words[at] = "cannot" if words[at] == "can" else f"{words[at]} not"
    return " ".join(words)


def gerund(verb: str) -> str:
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", verb):
        return f"{verb}{verb[-1]}ing"
    return re.sub(r"(?<=[^eioy])e$", "", re.sub("ie$", "y", verb)) + "ing"
