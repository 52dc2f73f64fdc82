"""Writes constants as people read them."""

from __future__ import annotations

from rulesdsl.language.model.english import is_plural_title, plural, regular_plurals, with_s
from rulesdsl.language.model.symbols import Bag, Thing, Value


def amount(count: int, thing: Thing) -> str:
    """`3 coins` and `2 Coats of Arms`, but `3 gold` if no rule writes `golds`."""
    return f"{count} {in_words(thing) if count == 1 else several(thing)}"


def several(thing: Thing) -> str:
    """What more than one of it are called."""
    made, title = thing.definition, in_words(thing)
    if made.given_plural:
        return made.given_plural
    written = (
        made.written_as & set(regular_plurals(made.name)) if made.old_plural else made.written_as
    )
    if not (written or " " in (made.title or "")):
        return title
    if made.old_plural:
        noun, of, rest = title.partition(" of ")
        return f"{noun if noun.endswith('s') else with_s(noun)}{of}{rest}"
    return title if is_plural_title(title) else plural(title)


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
