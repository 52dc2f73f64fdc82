"""A request that the table turns down, and errors in words for a player."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from rulesdsl.diagnostics.formats import render
from rulesdsl.diagnostics.record import RulesError
from rulesdsl.runtime.errors import SettingsError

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


def with_status(call: Callable[[], Any], disk: str) -> tuple[int, Any]:
    """HTTP's status, and what `call` gives or an `error` in words. `disk` is how to name it."""
    try:
        return 200, call()
    except Refusal as refusal:
        return refusal.status, {"error": str(refusal)}
    except RulesError as error:
        return 422, {"error": in_words(error)}
    except SettingsError as error:
        return 400, {"error": str(error)}
    except OSError as error:
        return 507, {"error": f"{disk} refused: {error.strerror}."}


def in_words(error: RulesError) -> str:
    """A mistake in the rules comes with its lines. One in a saved game has none worth showing."""
    first = error.diagnostics[0]
    if first.code == "bad-save":
        return f"{first.message} {first.help or ''}".strip()
    return render(error.diagnostics[:20], "text", error.sources)
