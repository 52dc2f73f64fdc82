"""The English that messages need: articles, plurals and capitals."""

from __future__ import annotations

import re

_SAME = (
    "aircraft bison cattle deer elk fish folk moose offspring salmon samurai series sheep species"
)
_IRREGULAR = {word: word for word in _SAME.split()} | {
    "axis": "axes",
    "cactus": "cacti",
    "child": "children",
    "crisis": "crises",
    "cyclops": "cyclopes",
    "die": "dice",
    "dwarf": "dwarves",
    "foot": "feet",
    "fungus": "fungi",
    "goose": "geese",
    "hoof": "hooves",
    "knife": "knives",
    "larva": "larvae",
    "leaf": "leaves",
    "life": "lives",
    "loaf": "loaves",
    "louse": "lice",
    "man": "men",
    "mouse": "mice",
    "nemesis": "nemeses",
    "oasis": "oases",
    "ox": "oxen",
    "person": "people",
    "quiz": "quizzes",
    "scarf": "scarves",
    "sheaf": "sheaves",
    "thief": "thieves",
    "tooth": "teeth",
    "torpedo": "torpedoes",
    "volcano": "volcanoes",
    "wharf": "wharves",
    "wife": "wives",
    "woman": "women",
}
_SINGULARS = {many: one for one, many in _IRREGULAR.items()}
_ONLY_S = (
    "auto",
    "chief",
    "belief",
    "brief",
    "fief",
    "gulf",
    "photo",
    "ghetto",
    "grotto",
    "zero",
    "pro",
    "euro",
    "monarch",
    "patriarch",
    "matriarch",
    "epoch",
    "mech",
    "tech",
    "loch",
    "stomach",
)
_NOT_MEN = ("human", "shaman", "talisman", "roman", "german", "ottoman", "caiman", "norman")
_LAST_WORD = re.compile(r"[A-Z]?[a-z]+$")
_AFTER_NOUN = re.compile(r" (?:of |\()|$")


def with_article(noun: str) -> str:
    vowel = noun[:1].lower() in "aeiou" and not noun.lower().startswith("uni")
    return f"{'an' if vowel else 'a'} {noun}"


def with_s(word: str) -> str:
    """The regular plural of a noun; and the form of a verb after `she`."""
    if word.endswith(("s", "x", "z", "ch", "sh", "ro", "ho", "to")):
        return word + "es"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    if word.endswith(("lf", "ief")):
        return word[:-1] + "ves"
    return word + "s"


def plural(name: str) -> str:
    """Of a name or a title: `knives`, `war_dice`, `Coats of Arms`, `nails (iron)`."""
    end = next(_AFTER_NOUN.finditer(name)).start()
    found = _LAST_WORD.search(name[max(0, end - 30) : end])
    word = found[0].lower() if found else ""
    if word in _ONLY_S:
        many = word + "s"
    elif word.endswith(("man", "fish", "folk")) and word not in _NOT_MEN:
        many = word.removesuffix("man") + "men" * word.endswith("man")
    elif word in _IRREGULAR:
        many = _IRREGULAR[word]
    else:
        return with_s(name[:end]) + name[end:]
    return name[: end - len(word) + 1] + many[1:] + name[end:]


def regular_plurals(name: str) -> tuple[str, str]:
    return with_s(name), name + "s"


def plurals(name: str) -> tuple[str, ...]:
    """The ways an author may write the plural, the right one first: `knives`, `knifes`."""
    forms = dict.fromkeys([plural(name), *regular_plurals(name)])
    return tuple(form for form in forms if form != name)


def singulars(word: str) -> list[str]:
    """The words of which this may be the plural."""
    guesses = (word[:-1], word[:-2], word[:-3] + "y", word[:-3] + "f", word[:-3] + "man")
    found = [guess for guess in guesses if guess[2:]]
    if (last := _LAST_WORD.search(word[-30:])) and (one := _SINGULARS.get(last[0].lower())):
        found.append(word[: 1 - len(last[0])] + one[1:])
    return [
        one for one in dict.fromkeys(found) if one != word and word in (plural(one), with_s(one))
    ]


def is_plural_title(title: str) -> bool:
    """`Boots of Speed` and `Dice` are; `Glass` and `Lotus` are not."""
    noun = title[: next(_AFTER_NOUN.finditer(title)).start()].lower()
    regular = noun.endswith("s") and not noun.endswith(("ss", "us", "is"))
    return regular or noun.rpartition(" ")[2] in _SINGULARS


def counted(number: int, noun: str) -> str:
    """`1 game`, `1,200 games`"""
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def spaced(name: str) -> str:
    return name.replace("_", " ")
