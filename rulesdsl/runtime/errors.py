"""What can go wrong while a game is set up or played."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rulesdsl.diagnostics.record import Diagnostic, Note, RulesError, Span

if TYPE_CHECKING:
    from rulesdsl.runtime.log import LogLine


class IllegalMove(ValueError):
    """The move is not one of the legal ones. The state is as it was."""


class SettingsError(ValueError):
    """The player count, the seed or a setting does not make a game."""


class ScriptError(ValueError):
    """Scripted chance names something that is not there. The state is as it was."""


class RuleFault(RulesError):
    """A rule went wrong as it ran. The state is as it was before the move.

    `cause` names only what every player knows; `full_cause` keeps no secret. Restoring `save`, a
    saved game, runs into the same fault. `log` is what the move had done until then, in full.
    A fault inside another pack's verb has the `span` of the line that called it; `notes` have the
    other lines.
    """

    def __init__(
        self,
        span: Span,
        rule: str,
        cause: str,
        full_cause: str = "",
        save: str | None = None,
        sources: Mapping[str, str] | None = None,
        notes: tuple[Note, ...] = (),
    ) -> None:
        where = f"This happened in {rule}." if rule else None
        super().__init__([Diagnostic("rule-fault", cause, span, where, notes=notes)], sources)
        self.span = span
        self.rule = rule
        self.cause = cause
        self.full_cause = full_cause or cause
        self.save = save
        self.notes = notes
        self.log: list[LogLine] = []

    @property
    def file(self) -> str:
        return self.span.file

    @property
    def line(self) -> int:
        return self.span.line

    def revealed(self) -> RuleFault:
        """The same fault for the rules' author, with hidden things named."""
        return RuleFault(
            self.span, self.rule, self.full_cause, "", self.save, self.sources, self.notes
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleFault, (self.span, self.rule, self.cause, self.full_cause), vars(self)
