"""What a pack declares: kinds, things, fields, variables, zones, verbs, queries and reactions."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model.english import plural
from rulesdsl.language.model.grids import Grid
from rulesdsl.language.model.types import Type

if TYPE_CHECKING:
    from rulesdsl.language.model.rules import Rules
    from rulesdsl.language.model.tree import Expr, Stmt


@dataclass(eq=False, repr=False)
class Symbol:
    """`span` is the name where it is declared. `home` is the outermost thing around that place."""

    name: str
    span: Span
    pack: str = field(default="", kw_only=True)
    doc: str = field(default="", kw_only=True)
    home: Definition | None = field(default=None, kw_only=True)

    @property
    def description(self) -> str:
        """Its documentation, on one line."""
        return " ".join(self.doc.split())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


@dataclass(eq=False, repr=False)
class Local(Symbol):
    """A slot, a `let`, a loop's name, `this`, `it` or `result`."""

    type: Type
    changeable: bool = False
    changed: bool = False


@dataclass(eq=False, repr=False)
class Kind(Symbol):
    """The things of a kind and of its sub-kinds have the indexes from `first` up to `end`."""

    base: Kind | None = None
    fields: dict[str, Field] = field(default_factory=dict)
    defaults: dict[Field, Formula] = field(default_factory=dict)
    inside: list[Kind] = field(default_factory=list)
    stands_alone: bool = True
    switched_off: Formula | None = None
    """While it holds for a thing, no reaction applies that is the thing's or of one inside it."""
    grid: Grid | None = None
    links: Field | None = None
    """The `link of` field that makes this kind a map."""
    definitions: list[Definition] = field(default_factory=list)
    """Those of exactly this kind."""
    first: int = 0
    end: int = 0
    given_plural: str = ""

    @property
    def plural(self) -> str:
        """As a rule writes it."""
        return self.given_plural.replace(" ", "_") or plural(self.name)

    def lineage(self) -> list[Kind]:
        """This kind, its base, and so on up to `thing`."""
        return [self, *self.base.lineage()] if self.base else [self]

    def is_a(self, other: Kind) -> bool:
        return self is other or (self.base is not None and self.base.is_a(other))

    @property
    def family(self) -> Kind:
        """The most general kind below `thing`. A bag has a count for each thing of its family."""
        return self.base.family if self.base and self.base.base else self

    @property
    def size(self) -> int:
        return self.end - self.first

    def all_fields(self) -> dict[str, Field]:
        return {name: f for kind in self.lineage()[::-1] for name, f in kind.fields.items()}


@dataclass(eq=False, repr=False)
class Definition(Symbol):
    """One definition in the source. It makes one thing for each copy."""

    kind: Kind
    title: str | None = None
    parent: Definition | None = None
    children: list[Definition] = field(default_factory=list)
    given: dict[Field, Formula] = field(default_factory=dict)
    effect: Rule | None = None
    things: list[Thing] = field(default_factory=list)
    given_plural: str = ""
    written_as: set[str] = field(default_factory=set)
    """The plurals of its name that rules use. With any, amounts of it are in the plural too."""
    old_plural: bool = False
    """Amounts of it are written as in version 1."""
    removed_at: Span | None = None
    """The line that takes it out of the game. Only the checker ever sees such a thing."""

    @property
    def label(self) -> str:
        """What people call it."""
        return self.title or self.name


@dataclass(eq=False)
class Pool:
    """A `made in play` line. At most `limit` of its spare copies are in zones at once."""

    limit: int
    is_shared: bool
    """It is a kind's. No box could hold all its spare copies, so they are not printed."""


@dataclass(frozen=True)
class Picture:
    """`file` is named as a span's is, and its text is a `data:` address. `span` first names it."""

    file: str
    span: Span = field(compare=False)


@dataclass(eq=False, repr=False)
class Thing:
    """One copy. `values` has its constant fields and the constant starts of its variables.

    `formulas` has the others. `copies` are the things, this one too, that share its name and title.
    """

    definition: Definition
    index: int = 0
    title: str = ""
    back: str = ""
    values: dict[Field, Value] = field(default_factory=dict)
    formulas: dict[Field, Formula] = field(default_factory=dict)
    copies: list[Thing] = field(default_factory=list)
    spares: list[Thing] = field(default_factory=list)
    """The copies of it that `create` can make."""
    pool: Pool | None = None
    """That of a spare copy, which exists only while it is in a zone."""
    image: Picture | None = None
    back_image: Picture | None = None

    @property
    def kind(self) -> Kind:
        return self.definition.kind

    def __repr__(self) -> str:
        return f"<Thing {self.title or self.definition.name}>"


@dataclass(frozen=True)
class Bag:
    counts: tuple[tuple[Thing, int], ...]


Value = int | bool | str | Thing | Bag | tuple["Value", ...] | None
"""A constant. A tuple is a list."""


@dataclass(eq=False)
class Formula:
    """An expression that may use `this`, and the text that it was written as."""

    value: Expr
    this: Local | None
    source: str
    span: Span


@dataclass(eq=False)
class Bounds:
    """The ends of a number. A `track` stops at them; any other number must not pass them."""

    low: Formula
    high: Formula
    track: bool


@dataclass(eq=False)
class ZoneRules:
    """Zones are numbered from 1. A kind's zone has one number for each thing, from `first` on."""

    ordered: bool = False
    seen_by: Formula | None = None
    """None for everyone."""
    first: int = 0


@dataclass(eq=False, repr=False)
class Cell(Symbol):
    """Something that holds a value."""

    type: Type
    changeable: bool = False
    bounds: Bounds | None = None
    zone: ZoneRules | None = None
    seen_by: Formula | None = None
    """For a secret `var`, the players who see it."""


@dataclass(eq=False, repr=False)
class Field(Cell):
    owner: Kind = field(kw_only=True)
    automatic: bool = False
    """Made by the language (`parent`, `column`, `active`), not declared by the game."""


@dataclass(eq=False, repr=False)
class Variable(Cell):
    """A `var`, `setting` or `zone` outside any kind. `start` is its value when that is constant."""

    setting: bool = False
    start: Value = None
    formula: Formula | None = None


@dataclass(eq=False)
class Rule:
    """Statements, with the thing that they belong to. `name` tells people which rule it is."""

    name: str
    span: Span
    this: Local | None
    body: list[Stmt]


@dataclass(eq=False, repr=False)
class Routine(Symbol):
    """A verb, an event or a query. `pattern` is its words and slots; `name` is its heading."""

    sort: Literal["verb", "event", "query"]
    pattern: list[str | Local]
    result: Type | None = None
    body: list[Stmt] = field(default_factory=list)
    reactions: list[Reaction] = field(default_factory=list)
    """In the order in which they run."""
    roll_call: list[Thing] = field(default_factory=list)
    """As it starts, those of these that are active are noted, for its `settled` reactions."""

    def timed(self, timing: str) -> list[Reaction]:
        return [reaction for reaction in self.reactions if reaction.timing == timing]

    @property
    def parameters(self) -> list[Local]:
        return [part for part in self.pattern if isinstance(part, Local)]

    @property
    def signature(self) -> tuple[object, ...]:
        """Equal for two headings that no use could tell apart."""
        parts = (part if isinstance(part, str) else part.type for part in self.pattern)
        return (self.sort == "query", *parts)


@dataclass(eq=False)
class Reaction:
    """Runs `rule` for each active thing of `owner` (or once, with no owner) if `condition` holds.

    `parameters` stand for the routine's. With `this_slot`, it runs only for that slot's thing.
    One that an `until` statement starts has that statement's `Lasting`, and no owner.
    """

    timing: Literal["before", "instead", "on", "modify", "whenever"]
    routine: Routine | None
    order: tuple[int, int, str, int]
    owner: Kind | Definition | None
    rule: Rule
    parameters: list[Local] = field(default_factory=list)
    condition: Expr | None = None
    this_slot: int | None = None
    result: Local | None = None
    lasting: Lasting | None = None
    expires: bool = False
    """This is the reaction that ends its `Lasting`."""
    guards: list[Stmt] = field(default_factory=list)
    """The first lines of its rule, which must hold too."""
    settled: bool = False
    """It runs for the things, or the runs of its `until`, that there were as the routine began."""
    exclusive: bool = False
    """It does not apply for a thing while it is running for that thing."""

    def things(self, rules: Rules) -> list[Thing]:
        """Those whose reaction it is."""
        if isinstance(self.owner, Kind):
            return rules.things_of(self.owner)
        return self.owner.things if self.owner else []


@dataclass(eq=False)
class Lasting:
    """An `until` statement. Each run of it remembers the values of `captured`."""

    span: Span
    home: Definition | None = None
    captured: list[Local] = field(default_factory=list)
