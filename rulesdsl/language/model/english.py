"""The English that messages need: articles, plurals and capitals."""

from __future__ import annotations


def with_article(noun: str) -> str:
    vowel = noun[:1].lower() in "aeiou" and not noun.lower().startswith("uni")
    return f"{'an' if vowel else 'a'} {noun}"


def plural(name: str) -> str:
    """The regular English plural."""
    if name.endswith(("s", "x", "z", "ch", "sh", "ro", "ho", "to")):
        return name + "es"
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return name[:-1] + "ies"
    if name.endswith(("lf", "ief")):
        return name[:-1] + "ves"
    return name + "s"


def plurals(name: str) -> tuple[str, str]:
    """The ways an author may write the plural: `heroes`, `heros`. Most names give one twice."""
    return plural(name), name + "s"


def counted(number: int, noun: str) -> str:
    """`1 game`, `1,200 games`"""
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def spaced(name: str) -> str:
    return name.replace("_", " ")
