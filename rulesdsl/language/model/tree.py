"""Typed rules: expressions and statements whose every word has been given its meaning."""

from __future__ import annotations

from dataclasses import dataclass, field

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model.symbols import (
    Field,
    Lasting,
    Local,
    Reaction,
    Routine,
    Value,
    Variable,
)
from rulesdsl.language.model.types import Type


@dataclass(eq=False, slots=True)
class Expr:
    span: Span
    type: Type


@dataclass(eq=False, slots=True)
class Constant(Expr):
    value: Value


@dataclass(eq=False, slots=True)
class ReadLocal(Expr):
    local: Local


@dataclass(eq=False, slots=True)
class ReadVariable(Expr):
    variable: Variable


@dataclass(eq=False, slots=True)
class ReadField(Expr):
    target: Expr
    field: Field


@dataclass(eq=False, slots=True)
class Call(Expr):
    routine: Routine
    arguments: list[Expr]


@dataclass(eq=False, slots=True)
class Builtin(Expr):
    """A sign, a built-in phrase or a conversion, by the name of its operation."""

    op: str
    arguments: list[Expr]


@dataclass(eq=False, slots=True)
class Over(Expr):
    """Works out `value` for each item of `source`. `op` is where, each, most, least or sorted."""

    op: str
    source: Expr
    local: Local
    value: Expr


@dataclass(eq=False, slots=True)
class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(eq=False, slots=True)
class Hole:
    value: Expr
    separator: str = ", "


Template = list[str | Hole]


@dataclass(eq=False, slots=True)
class Stmt:
    span: Span


@dataclass(eq=False, slots=True)
class Let(Stmt):
    local: Local
    value: Expr


@dataclass(eq=False, slots=True)
class Assign(Stmt):
    """`op` is `=`, `+=` or `-=`, and `value` is the whole new value in every case."""

    target: Expr
    op: str
    value: Expr


@dataclass(eq=False, slots=True)
class If(Stmt):
    condition: Expr
    then: list[Stmt]
    otherwise: list[Stmt] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class For(Stmt):
    """Over a list; or, with no `local`, as many times as the number `source`."""

    local: Local | None
    source: Expr
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class While(Stmt):
    condition: Expr
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class Jump(Stmt):
    """`where` is `stop`, `stop repeating` or `cancel`."""

    where: str


@dataclass(eq=False, slots=True)
class Require(Stmt):
    condition: Expr


@dataclass(eq=False, slots=True)
class Once(Stmt):
    """`period` is the event that allows it again; None for once a game."""

    period: Routine | None
    this: Local | None


@dataclass(eq=False, slots=True)
class Answer(Stmt):
    value: Expr


@dataclass(eq=False, slots=True)
class Perform(Stmt):
    """Runs a verb, an event or a built-in verb."""

    action: Expr


@dataclass(eq=False, slots=True)
class Say(Stmt):
    template: Template
    audience: Expr | None


@dataclass(eq=False, slots=True)
class Question(Stmt):
    """`otherwise` runs if nothing was chosen."""

    who: Expr
    prompt: Template
    secret: bool
    otherwise: list[Stmt] = field(default_factory=list, kw_only=True)
    optional: bool = field(default=False, kw_only=True)
    """It offers `Skip` (or `Done`), and is not asked if there is nothing else to offer."""


@dataclass(eq=False, slots=True)
class Choose(Question):
    """With `count`, `local` is a list of that many items, or of fewer if `optional`."""

    local: Local
    source: Expr
    body: list[Stmt]
    count: Expr | None = None


@dataclass(eq=False, slots=True)
class Menu(Question):
    """`entries` are options, and the `For` and `If` statements around them."""

    entries: list[Stmt]


@dataclass(eq=False, slots=True)
class Option(Stmt):
    label: Template
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class Attempt(Stmt):
    """`… if able`"""

    body: list[Stmt]
    otherwise: list[Stmt] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class AtOnce(Stmt):
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class Until(Stmt):
    """`reactions` ends with the one that ends them all."""

    lasting: Lasting
    reactions: list[Reaction]
