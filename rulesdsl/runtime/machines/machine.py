"""What the engine asks of an executor."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Protocol


class Trap(Exception):
    """The code ran into a `Fault`. Memory is as it was then, and the machine can go on."""

    def __init__(self, site: int, value: int) -> None:
        super().__init__(site, value)
        self.site = site
        self.value = value


class MachineError(Exception):
    """The code broke a rule of the IR itself: a bug in the compiler or the kernel, not a pack."""


class Machine(Protocol):
    """One memory, and a linked module's functions over it. Addresses are plain word numbers."""

    def call(self, name: str, *arguments: int) -> int:
        """Runs an exported function. Arguments are wrapped to 32 bits."""

    def read(self, address: int, count: int) -> array[int]:
        """A copy of `count` words."""

    def write(self, address: int, words: Sequence[int]) -> None:
        """Stores signed 32-bit words."""

    def get(self, address: int) -> int:
        """One word."""

    def set(self, address: int, value: int) -> None:
        """Stores one word, wrapped to 32 bits."""
