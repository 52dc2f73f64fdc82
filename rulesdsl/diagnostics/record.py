"""One problem in a pack, as every stage reports it and every front end shows it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Span(NamedTuple):
    """A stretch of one line. Lines and columns count from 1; `end` is one past the last column."""

    file: str
    line: int
    column: int
    end: int

    def to(self, other: Span) -> Span:
        """The stretch from here to the end of `other`, if that is on the same line."""
        return self._replace(end=other.end) if other.line == self.line else self

    @property
    def path(self) -> str:
        """The file as it is shown: that of a pack in the current folder has no `./` before it."""
        return self.file.removeprefix("./")

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Note:
    """A second place that bears on a problem, such as the first of two duplicates."""

    span: Span
    message: str


@dataclass(frozen=True)
class Diagnostic:
    """`code` is a stable name such as `unknown-word`. `fix` is text to put in place of `span`."""

    code: str
    message: str
    span: Span
    help: str | None = None
    severity: Literal["error", "warning"] = "error"
    notes: tuple[Note, ...] = ()
    fix: str | None = None

    @property
    def file(self) -> str:
        return self.span.file

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def __str__(self) -> str:
        text = f"{self.span}: {self.severity}: {self.message}"
        return f"{text} {self.help}" if self.help else text


class RulesError(Exception):
    """Packs or a saved game have errors. `diagnostics` lists them, with any warnings.

    `sources` has the text of the files that they name, where it is known.
    """

    def __init__(
        self, diagnostics: Iterable[Diagnostic], sources: Mapping[str, str] | None = None
    ) -> None:
        self.diagnostics = list(diagnostics)
        self.sources = dict(sources or {})
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))
