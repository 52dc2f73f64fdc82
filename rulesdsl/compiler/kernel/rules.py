"""The functions that the compiler writes for each game. `lower.program` describes them."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import generated


@generated
def run(entry: int) -> None:
    raise NotImplementedError


@generated
def viewers(zone: int) -> int:
    raise NotImplementedError


@generated
def score(seat: int) -> int:
    raise NotImplementedError


@generated
def outlook(seat: int) -> int:
    raise NotImplementedError


@generated
def is_active(thing: int) -> int:
    raise NotImplementedError


@generated
def check_invariants() -> None:
    raise NotImplementedError


@generated
def value_viewers(address: int) -> int:
    raise NotImplementedError


@generated
def rework(recipe: int, record: int) -> int:
    raise NotImplementedError
