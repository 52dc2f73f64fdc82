"""Writes constants as people read them."""

from __future__ import annotations

from rulesdsl.model.symbols import Bag, Thing, Value


def in_words(value: Value, separator: str = ", ") -> str:
    match value:
        case None:
            return "none"
        case bool():
            return "yes" if value else "no"
        case Thing():
            return value.title or value.definition.title or value.definition.name
        case Bag():
            return ", ".join(f"{n} {in_words(thing)}" for thing, n in value.counts) or "nothing"
        case tuple():
            return separator.join(map(in_words, value))
    return str(value)
