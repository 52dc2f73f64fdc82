"""Tells when two copies of a thing are as good as each other."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, below
from rulesdsl.compiler.kernel.layout import THING, L
from rulesdsl.compiler.kernel.rules import viewers


def are_alike(one: int, other: int, seat: int) -> int:
    """Whether the seat sees that it makes no difference which of two copies it chooses.

    This reads no knowledge, so that a game has the same moves whether or not that is tracked.
    """
    if not below(one - THING - 1, L.movable) or other < 0:
        return 0
    zone = M[L.zone_of + one]
    if not zone or zone != M[L.zone_of + other] or M[L.ordered + zone]:
        return 0
    return viewers(zone) >> seat & 1 and have_equal_rows(one, other) and not_named(one, other)


def have_equal_rows(one: int, other: int) -> int:
    for table in range(L.traits + 1, L.traits + 1 + 4 * M[L.traits], 4):
        first = THING + M[table + 1]
        if below(one - first, M[table + 2]):
            words = M[table + 3]
            if not words and M[M[table] + one - first] | M[M[table] + other - first]:
                return 0
            for word in range(M[table], M[table] + words):
                if M[word + (one - first) * words] != M[word + (other - first) * words]:
                    return 0
    return 1


def not_named(one: int, other: int) -> int:
    """Whether no variable holds either."""
    for stretch in range(L.mentions + 1, L.mentions + 1 + 2 * M[L.mentions], 2):
        for word in range(M[stretch], M[stretch + 1]):
            if M[word] == one or M[word] == other:
                return 0
    return 1


def is_same_sort(one: int, other: int) -> int:
    """`==`, where a name stands for any of its copies."""
    return one == other or (one | other < 0 and M[L.original + one] == M[L.original + other])
