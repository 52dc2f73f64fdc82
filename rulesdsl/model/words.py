"""Writes constants as people read them."""

from __future__ import annotations

from rulesdsl.model.english import plural
from rulesdsl.model.symbols import Bag, Thing, Value


def amount(count: int, thing: Thing) -> str:
    """`3 coins`, but `3 gold`. A title of several words is left as it is."""
    title = in_words(thing)
    many = count != 1 and thing.definition.countable and " " not in title
    return f"{count} {plural(title) if many else title}"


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
