"""Every word that belongs to the language itself.

The parser, the checker's suggestions, completion and the editors' colours all read this table.
Built-in phrases are not here, but in `model/builtins.py`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Role = Literal[
    "declaration",
    "change",
    "reaction",
    "urgency",
    "statement",
    "joining",
    "in a kind",
    "in a thing",
    "for people",
    "printed",
    "section",
    "in a scenario",
    "type",
    "name",
]
"""A `change` takes things out of a game. A `joining` word stands inside a line.

A `section` is a part of a scenario.
"""


@dataclass(frozen=True)
class Keyword:
    """One or more words. A word that is added from now on is never `reserved`: packs may use it."""

    text: str
    role: Role
    reserved: Literal["", "anywhere", "first"] = ""
    """Where it cannot be a name: `first` is at the start of a line."""
    block: bool = False
    """A line that it starts owns lines."""
    value: bool = False
    """A whole expression comes next."""


KEYWORDS = (
    Keyword("game", "declaration"),
    Keyword("kind", "declaration"),
    Keyword("var", "declaration"),
    Keyword("setting", "declaration"),
    Keyword("zone", "declaration"),
    Keyword("verb", "declaration"),
    Keyword("query", "declaration"),
    Keyword("event", "declaration"),
    Keyword("table of", "declaration"),
    Keyword("invariant", "declaration"),
    Keyword("series", "declaration"),
    Keyword("scenario", "declaration"),
    Keyword("each of", "declaration"),
    Keyword("extend", "declaration"),
    Keyword("override", "declaration"),
    Keyword("remove", "change"),
    Keyword("replace every", "change"),
    Keyword("on", "reaction", block=True),
    Keyword("before", "reaction", block=True),
    Keyword("instead of", "reaction", block=True),
    Keyword("modify", "reaction", block=True),
    Keyword("whenever", "reaction", "first", block=True, value=True),
    Keyword("early", "urgency", block=True),
    Keyword("late", "urgency", block=True),
    Keyword("if", "statement", "anywhere", block=True, value=True),
    Keyword("else", "statement", "anywhere", block=True, value=True),
    Keyword("for each", "statement", "anywhere", block=True, value=True),
    Keyword("let", "statement", "first"),
    Keyword("require", "statement", "first", value=True),
    Keyword("repeat", "statement", block=True),
    Keyword("while", "statement", "first", block=True, value=True),
    Keyword("say", "statement"),
    Keyword("stop", "statement"),
    Keyword("stop repeating", "statement"),
    Keyword("until", "statement", block=True),
    Keyword("answer", "statement", "first", value=True),
    Keyword("cancel", "statement"),
    Keyword("once per", "statement"),
    Keyword("at once", "statement", block=True),
    Keyword("at the same time", "statement", block=True),
    Keyword("option", "statement", block=True),
    Keyword("closed", "statement"),
    Keyword("then", "joining", "anywhere", value=True),
    Keyword("and", "joining", "anywhere", value=True),
    Keyword("or", "joining", "anywhere", value=True),
    Keyword("not", "joining", "anywhere", value=True),
    Keyword("where", "joining", "anywhere", value=True),
    Keyword("may", "joining", "anywhere"),
    Keyword("secretly", "joining", "anywhere"),
    Keyword("choose", "joining", "anywhere"),
    Keyword("chooses", "joining", "anywhere"),
    Keyword("asking", "joining", "anywhere"),
    Keyword("times", "joining"),
    Keyword("if able", "joining"),
    Keyword("joined by", "joining"),
    Keyword("inside", "in a kind"),
    Keyword("active", "in a kind"),
    Keyword("switched off", "in a kind"),
    Keyword("title", "in a kind"),
    Keyword("back", "in a kind"),
    Keyword("grid", "in a kind"),
    Keyword("plural", "in a kind"),
    Keyword("plural", "in a thing"),
    Keyword("made in play", "in a kind"),
    Keyword("made in play", "in a thing"),
    Keyword("copies", "in a thing"),
    Keyword("copy for each", "in a thing"),
    Keyword("back", "in a thing"),
    Keyword("wording", "for people"),
    Keyword("teaching", "for people"),
    Keyword("text", "printed"),
    Keyword("image", "printed"),
    Keyword("back_image", "printed"),
    Keyword("covers", "section"),
    Keyword("given", "section", block=True),
    Keyword("when", "section", block=True),
    Keyword("then", "section", block=True),
    Keyword("players:", "in a scenario"),
    Keyword("choose", "in a scenario"),
    Keyword("legal", "in a scenario"),
    Keyword("illegal", "in a scenario"),
    Keyword("number", "type"),
    Keyword("flag", "type"),
    Keyword("text", "type"),
    Keyword("list of", "type"),
    Keyword("bag of", "type"),
    Keyword("zone", "type"),
    Keyword("track from", "type"),
    Keyword("link of", "type"),
    Keyword("this", "name"),
    Keyword("it", "name"),
    Keyword("result", "name"),
)


def keywords(*roles: Role) -> tuple[str, ...]:
    return tuple(keyword.text for keyword in KEYWORDS if keyword.role in roles)


def first_words(*roles: Role) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text.split()[0] for text in keywords(*roles)))


RESERVED = frozenset(keyword.text for keyword in KEYWORDS if keyword.reserved == "anywhere")
LINE_STARTERS = frozenset(keyword.text for keyword in KEYWORDS if keyword.reserved == "first")
OPEN_BLOCKS = tuple(keyword.text for keyword in KEYWORDS if keyword.block)
