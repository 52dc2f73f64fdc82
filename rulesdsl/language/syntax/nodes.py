"""The syntax tree: what the author wrote, before any word has a meaning."""

from __future__ import annotations

from dataclasses import dataclass, field

from rulesdsl.diagnostics.record import Span


@dataclass(slots=True)
class Word:
    span: Span
    text: str


@dataclass(slots=True)
class Number:
    span: Span
    value: int


@dataclass(slots=True)
class Text:
    """Quoted text, escapes undone: plain pieces and `{holes}`. `raw` is all between the quotes."""

    span: Span
    parts: list[str | Expr]
    raw: str

    @property
    def plain(self) -> str | None:
        """The text itself, if it has no holes."""
        pieces = [part for part in self.parts if isinstance(part, str)]
        return "".join(pieces) if len(pieces) == len(self.parts) else None


@dataclass(slots=True)
class Group:
    """`(inner)`"""

    span: Span
    inner: Expr


@dataclass(slots=True)
class Slot:
    """`(name: type)`, in the heading of a verb, query or event."""

    span: Span
    name: Word
    type: Phrase


@dataclass(slots=True)
class Field:
    """`target.name`"""

    span: Span
    target: Atom
    name: Word


@dataclass(slots=True)
class Index:
    """`target[index]`"""

    span: Span
    target: Atom
    index: Expr


Atom = Word | Number | Text | Group | Slot | Field | Index


@dataclass(slots=True)
class Phrase:
    """One or more atoms side by side. Every leaf of an expression is a phrase.

    `where` belongs to the phrase just before it: in `a and any b where c`, to `any b`.
    """

    span: Span
    atoms: list[Atom]
    where: Expr | None = None


@dataclass(slots=True)
class Binary:
    """`op` is one of: or and == != < <= > >= + - * / %"""

    span: Span
    op: str
    left: Expr
    right: Expr


@dataclass(slots=True)
class Unary:
    """`op` is `not` or `-`."""

    span: Span
    op: str
    operand: Expr


@dataclass(slots=True)
class Items:
    """Two or more values with commas between."""

    span: Span
    items: list[Expr]


@dataclass(slots=True)
class Conditional:
    span: Span
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(slots=True)
class Each:
    """A value with one or more tails, inside brackets or a hole: `(x.cost for each x in hand)`."""

    span: Span
    value: Expr
    tails: list[Tail]


Expr = Phrase | Binary | Unary | Items | Conditional | Each


@dataclass(slots=True)
class Plain:
    span: Span
    value: Expr


@dataclass(slots=True)
class Assign:
    """`op` is `=`, `+=` or `-=`."""

    span: Span
    target: Expr
    op: str
    value: Expr


@dataclass(slots=True)
class Let:
    """`let name: type = value`, with a type, a value or both."""

    span: Span
    name: Word
    value: Expr | None
    type: Phrase | None = None


@dataclass(slots=True)
class Keyed:
    """A keyword and its value: `if`, `for each`, `while`, `whenever`, `require` or `answer`."""

    span: Span
    keyword: str
    value: Expr


Tail = Keyed
"""A trailing `if` or `for each`."""


@dataclass(slots=True)
class Else:
    span: Span
    condition: Expr | None


@dataclass(slots=True)
class Choice:
    """`who may secretly choose what asking "prompt"`; only `choose` itself must be there."""

    span: Span
    who: Phrase | None
    optional: bool
    secret: bool
    what: Expr | None
    prompt: Text | None


@dataclass(slots=True)
class Offer:
    """`who may "label"`"""

    span: Span
    who: Phrase
    secret: bool
    label: Text


@dataclass(slots=True)
class Row:
    """`| a | b |`; an empty cell is None."""

    span: Span
    cells: list[Expr | None]


@dataclass(slots=True)
class Broken:
    """A line whose syntax error is already reported. `words` are the names and texts seen in it."""

    span: Span
    words: list[str]


Clause = Plain | Assign | Let | Keyed | Else | Choice | Offer | Row | Broken


@dataclass(slots=True)
class Line:
    """A logical line, with the lines under it. What follows a colon is its only child.

    `source` is the text of the clause and its tails; `doc` is the `##` comment above the line.
    """

    span: Span
    clause: Clause
    source: str
    tails: list[Tail] = field(default_factory=list)
    colon: bool = False
    children: list[Line] = field(default_factory=list)
    doc: str = ""
