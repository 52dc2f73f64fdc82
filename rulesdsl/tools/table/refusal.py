"""A request that the table turns down, and errors in words for a player."""

from __future__ import annotations

from typing import Any, TypeVar

from rulesdsl.diagnostics.formats import render
from rulesdsl.diagnostics.record import RulesError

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


def optional(body: dict[str, Any], name: str, sort: type[T]) -> T | None:
    return None if body.get(name) is None else part_of(body, name, sort)


def in_words(error: RulesError) -> str:
    """A mistake in the rules comes with its lines. One in a saved game has none worth showing."""
    first = error.diagnostics[0]
    if first.code == "bad-save":
        return f"{first.message} {first.help or ''}".strip()
    return render(error.diagnostics[:20], "text", error.sources)
