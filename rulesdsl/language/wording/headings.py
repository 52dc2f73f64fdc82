"""Makes a phrase of a game's verb, event or query, given the words for its slots."""

from __future__ import annotations

from rulesdsl.language.model.english import plural
from rulesdsl.language.model.symbols import Local, Routine
from rulesdsl.language.wording import inflection as words
from rulesdsl.language.wording.inflection import PREPOSITIONS


def heading(routine: Routine, values: list[str], *, denied: bool = False) -> str:
    """An empty value leaves its slot out. Only a query that gives a flag can be `denied`."""
    parts = filled(routine, values)
    if has_subject(routine):
        parts[1] = words.agreeing(parts[0], parts[1], denied=denied)
    elif denied:
        return words.negated(joined(parts))
    elif routine.sort == "event" or _is_noun(routine):
        return _noun_phrase(routine, parts)
    return joined(parts)


def filled(routine: Routine, values: list[str]) -> list[str]:
    """One entry for each word and slot of the heading, which is empty if English drops it."""
    slots, pattern = iter(values), routine.pattern
    parts = [part if isinstance(part, str) else next(slots) for part in pattern]
    for at, part in enumerate(pattern[1:], 1):
        if isinstance(part, Local):
            parts[at] = words.as_object(parts[at])
            has_article = parts[at].partition(" ")[0] in ("a", "an", "any", "each", "the")
            if (
                pattern[at - 1] in ("a", "an", "the")
                and has_article
                or pattern[at - 1] == "at"
                and parts[at] == "here"
            ):
                parts[at - 1] = ""
        elif parts[at - 1] == "1" and words.has_s(part):
            parts[at] = words.without_s(part)
    return parts


def joined(parts: list[str]) -> str:
    return " ".join(filter(None, parts))


def has_subject(routine: Routine) -> bool:
    """Whether it opens with a slot for someone, and then a verb."""
    match routine.pattern:
        case [Local(type=type), str(verb), *_] if not _is_noun(routine):
            return (type.item or type).shape in ("thing", "zone") and verb not in PREPOSITIONS
    return False


def counts_a_noun(routine: Routine, slot: Local) -> bool:
    """Whether the slot is a number with a noun after it, as in `gain (amount) coins`."""
    match routine.pattern[routine.pattern.index(slot) :]:
        case [_, str(word), *_]:
            return slot.type.shape == "number" and word not in PREPOSITIONS
        case [_, Local(type=type), *_]:
            return slot.type.shape == "number" and type.shape == "thing"
    return False


def _is_noun(routine: Routine) -> bool:
    return routine.sort == "query" and not (routine.result and routine.result.shape == "flag")


def _noun_phrase(routine: Routine, parts: list[str]) -> str:
    if (of := _owning_of(routine, parts)) is not None:
        start = max((at + 1 for at in range(of) if parts[at] in PREPOSITIONS), default=0)
        owned, owner = joined(parts[start:of]), words.possessive(parts[of + 1])
        if owned.startswith("each "):
            owned, owner = plural(owned.removeprefix("each ")), f"each of {owner}"
        parts[start : of + 2] = [owner, owned]
        if start == 0:
            return joined(parts)
    if routine.sort == "event" or isinstance(routine.pattern[0], Local):
        return joined(parts)
    if parts[1:] and isinstance(routine.pattern[1], Local):
        # An adjective comes after the article: `the wounded enemies`.
        article, _, noun = parts[1].partition(" ")
        if article in ("the", "each"):
            return joined([article, parts[0], noun, *parts[2:]])
    return words.definite(joined(parts))


def _owning_of(routine: Routine, parts: list[str]) -> int | None:
    """The place of the `of` in `attack of (unit)`, if `the unit's attack` reads better."""
    pattern = routine.pattern
    for at in range(1, len(pattern) - 1):
        owned, owner = pattern[at - 1], pattern[at + 1]
        if pattern[at] != "of" or not isinstance(owner, Local) or owner.type.shape != "thing":
            continue
        is_noun = isinstance(owned, str) or owned.type.shape == "thing"
        has_article = words.definite(parts[0]) == parts[0] and not parts[0].startswith("each ")
        if not is_noun or has_article:
            return None
        name = parts[at + 1]
        is_short = " ".join(words.head_of(name)) == name and not words.has_s(parts[at - 1])
        return at if is_short or name in ("you", "them", "it") else None
    return None
