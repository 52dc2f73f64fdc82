"""Borrows the free part of the work area."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, fault
from rulesdsl.compiler.kernel.layout import FULL_SITE, WORK, L


def scratch(words: int) -> int:
    """The address of so many words, which last until a rule or `scratch` is next called."""
    if M[WORK] + words > L.work_limit:
        fault(FULL_SITE, 0)
    return M[WORK]


def clear(address: int, words: int) -> None:
    for word in range(address, address + words):
        M[word] = 0
