"""Fills the blanks of what a `wording:` entry says."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence

from rulesdsl.language.model.english import spaced
from rulesdsl.language.model.wording import Blank, Form, Reading
from rulesdsl.language.wording.inflection import (
    agreeing,
    as_object,
    definite,
    has_s,
    head_of,
    possessive,
    singular,
)

Filler = Callable[[Form], str]
"""The words for what is in a slot."""


def always(words: str) -> Filler:
    return lambda _: words


def fill(reading: Reading, fillers: Sequence[Filler], numbers: Collection[int] = ()) -> str:
    """`numbers` are the slots that hold one. An empty number is some unknown amount."""
    text = ""
    for part in reading:
        words = part if isinstance(part, str) else _blank(part, fillers, part.slot in numbers)
        if isinstance(part, Blank) and definite(words) == spaced(words):
            text = text.removesuffix("the ")
        text += as_object(words) if text else words
    return re.sub(r"\bat here\b", "here", " ".join(text.split()))


def _blank(blank: Blank, fillers: Sequence[Filler], is_number: bool) -> str:
    filler, then = fillers[blank.slot], blank.then
    if blank.form == "possessive":
        return possessive(filler("plain"))
    words = filler(blank.form)
    if then is None:
        return words
    if not is_number:
        verb, _, rest = (then if isinstance(then, str) else fillers[then]("plain")).partition(" ")
        return f"{words} {agreeing(words, verb)} {rest}".strip()
    is_one = words.partition(" ")[0] == "1"
    if isinstance(then, str):
        is_counted = has_s(head_of(then)[-1])
        noun = singular(then) if is_counted and is_one else then
        words = words.replace("less", "fewer").replace("much", "many") if is_counted else words
        return f"{words} {noun}"
    if words.endswith(("more", "less")):
        noun = fillers[then]("plain")
        return f"{words} {'of ' * noun.startswith('each ')}{noun}"
    return f"{words.replace('much', 'many')} {fillers[then]('one' if is_one else 'plural')}"
