"""A request that the table turns down."""

from __future__ import annotations

from typing import Any, TypeVar

T = TypeVar("T")
_SORTS: dict[type, str] = {int: "a number", str: "text", list: "a list", dict: "an object"}


class Refusal(Exception):
    """The message is for the player, and holds no secret. `status` is HTTP's."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


def part_of(body: Any, name: str, sort: type[T]) -> T:
    value = body.get(name) if isinstance(body, dict) else None
    if type(value) is not sort:
        raise Refusal(f"The request needs `{name}`, as {_SORTS[sort]}.")
    return value
