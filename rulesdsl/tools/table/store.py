"""Where tables are kept between requests."""

from __future__ import annotations

from typing import Literal, Protocol

Part = Literal["json", "moves"]
"""A table's saved game, or the journal of the moves that were made after it."""


class Store(Protocol):
    """A method that fails raises `OSError` or a `Refusal`, and leaves what was kept."""

    def read(self, name: str, part: Part) -> str | bytes | None: ...

    def write(self, name: str, part: Part, text: str) -> None: ...

    def is_stale(self, name: str) -> bool:
        """Whether another program has changed or removed the table since it was read or written."""

    def keep(self, name: str, save: str) -> str:
        """Keeps a copy under this name or a like one, replacing nothing. Says where it is."""


class MemoryStore:
    """`texts` is all that it holds."""

    def __init__(self, texts: dict[str, str] | None = None) -> None:
        self.texts = {} if texts is None else texts

    def read(self, name: str, part: Part) -> str | None:
        return self.texts.get(f"{name}.{part}")

    def write(self, name: str, part: Part, text: str) -> None:
        self.texts[f"{name}.{part}"] = text

    def is_stale(self, name: str) -> bool:
        return False

    def keep(self, name: str, save: str) -> str:
        free = f"{name}-{len(self.texts)}.json"
        self.texts[free] = save
        return free
