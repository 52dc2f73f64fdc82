"""The lines that wait to be checked until every name is known."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model.symbols import Definition, Field, Formula, Kind, Routine
from rulesdsl.language.syntax import nodes as syn

Owner = Kind | Definition


@dataclass
class Written:
    line: syn.Line
    scope: Scope


@dataclass
class Agenda:
    """`values` has what a thing gives for a field, and a kind's default for one."""

    values: dict[Owner, dict[Field, tuple[Callable[[], Formula], Written]]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    properties: dict[Owner, dict[str, Written]] = field(default_factory=lambda: defaultdict(dict))
    """`copies`, `title`, `back` and the pictures."""
    copied_for: dict[Definition, dict[Field, Written]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    effects: dict[Definition, tuple[list[syn.Line], Scope]] = field(default_factory=dict)
    routines: dict[Routine, Written] = field(default_factory=dict)
    later: list[Callable[[], object]] = field(default_factory=list)
    """Bounds, viewers, first values, reactions, invariants."""
    last: list[Callable[[], object]] = field(default_factory=list)
    """Texts and wording, which may name anything."""
    teaching: list[Written] = field(default_factory=list)
    scenarios: list[Written] = field(default_factory=list)
    replacing: set[str] = field(default_factory=set)
    """The packs that have a `replace every`, and so may define things again."""
    renewals: list[Callable[[], None]] = field(default_factory=list)
    renewed: dict[tuple[str, Definition], Span] = field(default_factory=dict)
    """Where each pack has done so."""
    doubtful: set[Owner] = field(default_factory=set)
    """Those with a line that failed, and that may have been meant as a field."""
