"""A pack, read and parsed."""

from __future__ import annotations

from dataclasses import dataclass, field

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.packs.sheets.grid import Grid
from rulesdsl.language.syntax.nodes import Line


@dataclass(frozen=True)
class Pack:
    """`files` holds the decoded text of all that the pack is made of, by path inside the pack.

    `root` is the folder as the user should see it; a span's file is `root/path`. `lines` are the
    top-level lines of every file, in load order. `requires` names packs, direct or not.
    """

    name: str
    version: str
    description: str
    root: str
    requires: tuple[str, ...]
    files: dict[str, str]
    lines: list[Line]
    language: int
    grids: dict[str, list[Grid]] = field(compare=False)
    """The cells of its sheets, by path."""
    replacing: dict[Span, str] = field(compare=False)
    """From each `replace: yes` in its manifest to the path of that sheet."""
