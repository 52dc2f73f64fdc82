"""Writes constants as people read them."""

from __future__ import annotations

from rulesdsl.language.model.english import plural
from rulesdsl.language.model.symbols import Bag, Thing, Value


def amount(count: int, thing: Thing) -> str:
    """`3 coins` and `2 Coats of Arms`, but `3 gold` if no rule writes `golds`."""
    title = in_words(thing)
    if count == 1 or not (thing.definition.countable or " " in (thing.definition.title or "")):
        return f"{count} {title}"
    noun, of, rest = title.partition(" of ")
    return f"{count} {noun if noun.endswith('s') else plural(noun)}{of}{rest}"


def in_words(value: Value, separator: str = ", ") -> str:
    match value:
        case None:
            return "none"
        case bool():
            return "yes" if value else "no"
        case Thing():
            return value.title or value.definition.label
        case Bag():
            return ", ".join(amount(n, thing) for thing, n in value.counts) or "nothing"
        case tuple():
            return separator.join(map(in_words, value))
    return str(value)
