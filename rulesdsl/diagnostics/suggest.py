"""Finds the words that an author may have meant."""

from __future__ import annotations

from collections.abc import Iterable


def edit_distance(a: str, b: str) -> int:
    """Insertions, deletions, changes and swaps of neighbours that turn `a` into `b`."""
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    while a and b and a[-1] == b[-1]:
        a, b = a[:-1], b[:-1]
    older: list[int] = []
    last = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        row = [i]
        for j, y in enumerate(b, 1):
            best = min(last[j] + 1, row[-1] + 1, last[j - 1] + (x != y))
            if i > 1 and j > 1 and x == b[j - 2] and a[i - 2] == y:
                best = min(best, older[j - 2] + 1)
            row.append(best)
        older, last = last, row
    return last[-1]


def similar(word: str, candidates: Iterable[str]) -> list[str]:
    """The candidates near `word`, nearest first. Longer words may be further off."""
    typed = word.casefold()[:80]
    reach = max(1, min(3, (len(typed) + 1) // 3))
    letters = set(typed)
    near = [
        (distance, sorted(name.casefold()) != sorted(typed), name[:1] != word[:1], -len(name), name)
        for name in set(candidates)
        if name != word
        and abs(len(name) - len(typed)) <= reach
        and len(letters.difference(name.casefold())) <= reach
        and (distance := edit_distance(typed, name.casefold())) <= reach
    ]
    return [entry[-1] for entry in sorted(near)]


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The one candidate to offer for `word`, if any is near."""
    return next(iter(similar(word, candidates)), None)


def offer(meant: str | None) -> str:
    """The sentence that offers a word of the rules; nothing if there is none to offer."""
    return f"Did you mean `{meant}`?" if meant else ""
