"""What kernel code may use besides plain integers. `subset` gives these their meaning.

Kernel modules are compiled, never run: the declarations are here for readers and type checkers.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn, TypeVar

_F = TypeVar("_F", bound=Callable[..., object])


def _compiled_only() -> NoReturn:
    raise RuntimeError("kernel code is compiled to the IR, and cannot be called from Python")


class Memory:
    """The words of memory. An address counts modulo 2**30."""

    def __getitem__(self, address: int) -> int:
        _compiled_only()

    def __setitem__(self, address: int, value: int) -> None:
        _compiled_only()


M = Memory()


def mulhi(a: int, b: int) -> int:
    """The high word of the unsigned product."""
    _compiled_only()


def mulsat(a: int, b: int) -> int:
    """The product, held to the 32-bit range."""
    _compiled_only()


def shr(a: int, bits: int) -> int:
    """Shifts right, filling with zeros."""
    _compiled_only()


def below(a: int, b: int) -> bool:
    """`a < b`, both taken as unsigned."""
    _compiled_only()


def copy(target: int, source: int, count: int) -> None:
    """Copies `count` words. The two stretches may overlap."""
    _compiled_only()


def fault(site: int, value: int) -> NoReturn:
    """Stops the executor, which raises `Trap(site, value)`."""
    _compiled_only()


def emit(channel: int, site: int, *arguments: int) -> None:
    """Tells a listener. `channel` and `site` are constants; only a listener evaluates the rest."""
    _compiled_only()


def pause() -> None:
    """Returns to the driver, and goes on from here when the driver resumes."""
    _compiled_only()


def halt() -> NoReturn:
    """Returns to the driver for good."""
    _compiled_only()


def driver(function: _F) -> _F:
    """Marks a function in which pauses and halts land."""
    return function


def generated(function: _F) -> _F:
    """Marks a declaration whose body the compiler supplies for each game."""
    return function
