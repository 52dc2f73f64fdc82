"""Says what a seat has been told of a thing that it does not know."""

from __future__ import annotations

from rulesdsl.compiler.kernel.layout import PLAYERS
from rulesdsl.language.model.sizes import HINT_BITS
from rulesdsl.language.model.symbols import Field, Thing, Value
from rulesdsl.runtime.inspector import Inspector
from rulesdsl.runtime.messages import back_of
from rulesdsl.runtime.names import title_of

Split = tuple[list[Value], list[Value]]
"""The values that a field may still have, and those that are ruled out."""


def narrowed(reader: Inspector, thing: Thing, seat: int) -> dict[Field, Split]:
    """The fields of which a hint has ruled out some value."""
    links, rules = reader.program.links, reader.program.rules
    row = thing.index - links.first_hinted
    if not (0 <= row < links.hinted and seat < reader.machine.get(PLAYERS)):
        return {}
    address = links.hints + (seat * links.hinted + row) * links.hint_words
    words = reader.machine.read(address, links.hint_words)
    bits = sum(word << HINT_BITS * index for index, word in enumerate(words))
    family = rules.things_of(thing.kind.family) if bits else []
    alike = [each for each in family if each.back == thing.back and each.index in rules.hinted]
    left = [each for each in alike if not bits >> each.index - links.first_hinted & 1]
    found = {}
    for field in rules.hinted_fields:
        every, still = (
            dict.fromkeys(each.values[field] for each in things if field in each.values)
            for things in (alike, left)
        )
        if len(still) < len(every):
            found[field] = list(still), [value for value in every if value not in still]
    return found


def hinted_back(reader: Inspector, thing: Thing, seat: int) -> str:
    """`a card (red; not rank 1 or 2)`"""
    told = hint_text(reader, thing, seat)
    return f"{back_of(thing)} ({told})" if told else back_of(thing)


def hint_text(reader: Inspector, thing: Thing, seat: int) -> str:
    return "; ".join(_in_words(*entry) for entry in narrowed(reader, thing, seat).items())


def _in_words(field: Field, split: Split) -> str:
    left, out = split
    is_denial = not left or (len(left) > 1 and len(out) <= len(left))
    values = out if is_denial else left
    if field.type.shape == "flag":
        return f"{'' if any(left) else 'not '}{field.name}"
    names = (title_of(value) if isinstance(value, Thing) else str(value) for value in values)
    lead = f"{field.name} " if field.type.shape == "number" else ""
    return f"{'not ' * is_denial}{lead}{' or '.join(names)}"
