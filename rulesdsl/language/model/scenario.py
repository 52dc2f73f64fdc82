"""A checked scenario: a list of steps for the test runner."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model.symbols import Value, Variable
from rulesdsl.language.model.tree import Expr, Stmt


@dataclass(eq=False)
class Step:
    span: Span
    source: str


@dataclass(eq=False)
class Run(Step):
    """Runs statements until they end or ask a question."""

    body: list[Stmt]


@dataclass(eq=False)
class Pick(Step):
    """`choose "move"`"""

    move: str


@dataclass(eq=False)
class Script(Step):
    """`next roll`, `next random`, or `next shuffle of` a zone."""

    chance: Literal["roll", "random", "shuffle"]
    zone: Expr | None
    outcomes: tuple[Value, ...]


@dataclass(eq=False)
class Expect(Step):
    condition: Expr


@dataclass(eq=False)
class ExpectMoves(Step):
    """`legal`, `illegal`, or `moves` for exactly these."""

    test: Literal["legal", "illegal", "moves"]
    moves: list[str]


@dataclass(eq=False)
class Scenario:
    name: str
    span: Span
    pack: str
    covers: list[str] = field(default_factory=list)
    players: int | None = None
    seed: int = 0
    settings: dict[Variable, Value] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    """What its `let` lines name."""
