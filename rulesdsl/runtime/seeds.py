"""Turns any whole number into the 64 bits that seed a game. docs/saves.md specifies this."""

from __future__ import annotations

import hashlib
import os

from rulesdsl.runtime.arguments import whole_number
from rulesdsl.runtime.errors import SettingsError

_WORD = 2**32


def normal_seed(seed: int | None) -> int:
    """The seed from 0 to 2**64 - 1 that gives the same game; a fresh one for None."""
    if seed is None:
        return int.from_bytes(os.urandom(8), "big")
    number = whole_number(seed)
    if number is None:
        raise SettingsError(f"A seed is a whole number, not {seed!r}.")
    return number if 0 <= number < _WORD * _WORD else _hashed(f"seed {number:x}")


def game_seed(seed: int, number: int) -> int:
    """The seed of game `number`, from 0, of a simulation with this seed."""
    low, high = seed_words(_hashed(f"games {seed:x}"))
    return high * _WORD + (low + number) % _WORD


def seed_words(seed: int) -> tuple[int, int]:
    """The low and the high word of a normal seed."""
    return seed % _WORD, seed // _WORD


def _hashed(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "big")
