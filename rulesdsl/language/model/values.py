"""Constant values: what they hold, and what a cell holds if nothing is said."""

from __future__ import annotations

from rulesdsl.language.model.symbols import Bag, Cell, Formula, Thing, Value
from rulesdsl.language.model.tree import Constant
from rulesdsl.language.model.types import LARGEST, Type

_EMPTY: dict[str, Value] = {"number": 0, "flag": False, "text": "", "list": (), "bag": Bag(())}


def things_in(value: object) -> list[Thing]:
    if isinstance(value, Bag):
        return [thing for thing, _ in value.counts]
    if isinstance(value, tuple):
        return [thing for item in value for thing in things_in(item)]
    return [value] if isinstance(value, Thing) else []


def fixed_ends(cell: Cell) -> tuple[int, int]:
    """A number's range, as far as it is constant."""
    if cell.bounds is None:
        return -LARGEST, LARGEST
    return _number(cell.bounds.low, -LARGEST), _number(cell.bounds.high, LARGEST)


def _number(end: Formula, otherwise: int) -> int:
    known = end.value.value if isinstance(end.value, Constant) else None
    return known if isinstance(known, int) else otherwise


def nothing_of(type: Type) -> Value:
    return _EMPTY.get(type.shape)


def empty(cell: Cell) -> Value:
    """For a number, the nearest to 0 that its range allows."""
    if cell.type.shape != "number":
        return nothing_of(cell.type)
    low, high = fixed_ends(cell)
    return min(max(0, low), high)
