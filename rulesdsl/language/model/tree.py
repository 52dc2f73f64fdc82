"""Typed rules: expressions and statements whose every word has been given its meaning.

`Expr` and `Stmt` are closed unions. A pass matches on them and ends in `assert_never`, so that mypy
names each pass that a new node is missing from. Each statement says whether it `changes` the game
by itself, apart from what its parts do; looking ahead stops at the first that does.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar, Literal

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

Ranking = Literal["most", "least", "sorted"]


@dataclass(eq=False, slots=True)
class _Expr:
    span: Span
    type: Type


@dataclass(eq=False, slots=True)
class Constant(_Expr):
    value: Value


@dataclass(eq=False, slots=True)
class ReadLocal(_Expr):
    local: Local


@dataclass(eq=False, slots=True)
class ReadVariable(_Expr):
    variable: Variable


@dataclass(eq=False, slots=True)
class ReadField(_Expr):
    target: Expr
    field: Field


@dataclass(eq=False, slots=True)
class Call(_Expr):
    routine: Routine
    arguments: list[Expr]


@dataclass(eq=False, slots=True)
class Builtin(_Expr):
    """A sign, a built-in phrase or a conversion, by its name in `BUILT_INS`."""

    op: str
    arguments: list[Expr]


@dataclass(eq=False, slots=True)
class Over(_Expr):
    """Works out `value` for each item of `source`."""

    op: Ranking | Literal["where", "each"]
    source: Expr
    local: Local
    value: Expr


@dataclass(eq=False, slots=True)
class Conditional(_Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


Expr = Constant | ReadLocal | ReadVariable | ReadField | Call | Builtin | Over | Conditional


@dataclass(eq=False, slots=True)
class Hole:
    value: Expr
    separator: str = ", "


Template = list[str | Hole]
OFFER = "Do you want to?"
"""The question after `may`, as views and logs have it. Players get a better one."""
DONE = "Done"
"""The move that ends a choice of several."""


@dataclass(eq=False, slots=True)
class _Stmt:
    span: Span


@dataclass(eq=False, slots=True)
class Let(_Stmt):
    changes: ClassVar[bool] = False
    local: Local
    value: Expr


@dataclass(eq=False, slots=True)
class Assign(_Stmt):
    """`op` is `=`, `+=` or `-=`, and `value` is the whole new value in every case."""

    changes: ClassVar[bool] = True
    target: Expr
    op: str
    value: Expr


@dataclass(eq=False, slots=True)
class If(_Stmt):
    changes: ClassVar[bool] = False
    condition: Expr
    then: list[Stmt]
    otherwise: list[Stmt] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class For(_Stmt):
    """Over a list; or, with no `local`, as many times as the number `source`."""

    changes: ClassVar[bool] = False
    local: Local | None
    source: Expr
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class While(_Stmt):
    changes: ClassVar[bool] = False
    condition: Expr
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class Jump(_Stmt):
    changes: ClassVar[bool] = False
    where: Literal["stop", "stop repeating", "cancel"]


@dataclass(eq=False, slots=True)
class Require(_Stmt):
    changes: ClassVar[bool] = False
    condition: Expr


@dataclass(eq=False, slots=True)
class Once(_Stmt):
    """`period` is the event that allows it again; None for once a game."""

    changes: ClassVar[bool] = True
    period: Routine | None
    this: Local | None


@dataclass(eq=False, slots=True)
class Answer(_Stmt):
    changes: ClassVar[bool] = False
    value: Expr


@dataclass(eq=False, slots=True)
class Perform(_Stmt):
    """Runs a verb, an event or a built-in verb."""

    changes: ClassVar[bool] = True
    action: Expr


@dataclass(eq=False, slots=True)
class Say(_Stmt):
    changes: ClassVar[bool] = False
    template: Template
    audience: Expr | None


@dataclass(eq=False, slots=True)
class _Question(_Stmt):
    """`otherwise` runs if nothing was chosen."""

    changes: ClassVar[bool] = True
    who: Expr
    prompt: Template
    secret: bool
    otherwise: list[Stmt] = field(default_factory=list, kw_only=True)
    optional: bool = field(default=False, kw_only=True)
    """It offers `Skip` (or `Done`), and is not asked if there is nothing else to offer."""


@dataclass(eq=False, slots=True)
class Choose(_Question):
    """With `count`, `local` is a list of that many items, or of fewer if `optional`."""

    local: Local
    source: Expr
    body: list[Stmt]
    count: Expr | None = None


@dataclass(eq=False, slots=True)
class Menu(_Question):
    """`entries` are options, and the `For` and `If` statements around them.

    `closed` has the `closed` lines in the same form. They are only shown, and never chosen.
    """

    entries: list[Stmt]
    closed: list[Stmt] = field(default_factory=list, kw_only=True)


@dataclass(eq=False, slots=True)
class Option(_Stmt):
    changes: ClassVar[bool] = False
    label: Template
    body: list[Stmt]
    reason: Template = field(default_factory=list)
    """Of a `closed` line."""


@dataclass(eq=False, slots=True)
class Attempt(_Stmt):
    """`… if able`"""

    changes: ClassVar[bool] = False
    body: list[Stmt]
    otherwise: list[Stmt] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class AtOnce(_Stmt):
    changes: ClassVar[bool] = True
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class Together(_Stmt):
    """`at the same time`: people may answer its secret choices in any order."""

    changes: ClassVar[bool] = True
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class Until(_Stmt):
    """`reactions` ends with the one that ends them all."""

    changes: ClassVar[bool] = True
    lasting: Lasting
    reactions: list[Reaction]


Question = Choose | Menu
Stmt = (
    Let
    | Assign
    | If
    | For
    | While
    | Jump
    | Require
    | Once
    | Answer
    | Perform
    | Say
    | Choose
    | Menu
    | Option
    | Attempt
    | AtOnce
    | Together
    | Until
)
