"""Noun phrases, in the forms that a sentence may need."""

from __future__ import annotations

from typing import NamedTuple

from rulesdsl.language.model.english import is_plural_title, plural, spaced, with_article
from rulesdsl.language.model.symbols import Thing
from rulesdsl.language.model.words import several
from rulesdsl.language.wording.headings import joined


class Noun(NamedTuple):
    """A phrase to follow `each` and a number: `card in the deck`, `cards in the deck`.

    For what somebody has, both are like `of your cards`.
    """

    one: str
    many: str

    def followed_by(self, words: str) -> Noun:
        return Noun(joined([self.one, words]), joined([self.many, words]))

    @property
    def is_owned(self) -> bool:
        return self.many.startswith("of ")

    @property
    def a(self) -> str:
        if self.is_owned or self.one.startswith("such "):
            return f"{'one' if self.is_owned else 'any'} {self.one}"
        return f"an{self.one}" if self.one.startswith("other ") else with_article(self.one)

    @property
    def no(self) -> str:
        return f"{'none' if self.is_owned else 'no'} {self.one}"

    @property
    def bare(self) -> str:
        return self.many.removeprefix("of ")

    @property
    def the(self) -> str:
        return self.bare if self.is_owned else f"the {self.many}"


def regular(name: str) -> Noun:
    return Noun(spaced(name), plural(spaced(name)))


def title(thing: Thing) -> str:
    return thing.title or thing.definition.title or spaced(thing.definition.name)


def sort_noun(thing: Thing, *, counted: bool = False) -> Noun:
    """A thing that stands for pieces of its sort. If `counted`, it is known to have a plural."""
    one, many = title(thing), spaced(several(thing))
    is_unsaid = many == one and not thing.definition.given_plural
    return Noun(one, plural(one) if counted and is_unsaid and not is_plural_title(one) else many)
