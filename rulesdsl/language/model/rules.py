"""A whole checked game, with its add-ons."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.language.model.scenario import Scenario
from rulesdsl.language.model.symbols import (
    Cell,
    Definition,
    Field,
    Kind,
    Lasting,
    Local,
    Reaction,
    Routine,
    Symbol,
    Thing,
    Variable,
)
from rulesdsl.language.model.tree import Expr, Once, Question
from rulesdsl.language.model.twins import Twins
from rulesdsl.language.model.wording import Lesson, Phrasing

if TYPE_CHECKING:
    from rulesdsl.language.model.secrecy import Secrecy


@dataclass(eq=False)
class Invariant:
    name: str
    span: Span
    condition: Expr


@dataclass(eq=False)
class Series:
    """Games follow each other until `end` holds. Only `carried` and the settings last."""

    title: str
    span: Span
    carried: list[Cell]
    end: Expr


@dataclass(eq=False)
class Zone:
    """One zone: a top-level one, or that of `holder`."""

    number: int
    cell: Cell
    holder: Thing | None


@dataclass
class Sorts:
    """What the compiler must do about names and copies, as `sorts.find_sorts` works it out."""

    named: set[Expr | Cell] = field(default_factory=set)
    """Expressions whose things become names, and variables whose first values are names."""
    unnamed: set[Expr] = field(default_factory=set)
    """Those that may give a name where one thing is needed: that is its first copy."""
    loose: set[Expr] = field(default_factory=set)
    """Comparisons in which a name may stand for several copies."""
    passed: set[Expr] = field(default_factory=set)
    """Those that may give a name, which is taken as it is."""
    slots: set[Local] = field(default_factory=set)
    """The slots, and other local names, that may hold a name."""
    offered_once: set[Question] = field(default_factory=set)
    """Questions that offer only one of alike copies."""
    hides_copies: bool = False
    """Whether players are unable to tell alike copies apart."""


@dataclass(eq=False)
class Rules:
    """`things[i].index` is `i + 1`, and `zones[i].number` is `i + 1`.

    The first `movable` things are those that a zone can hold.
    """

    span: Span
    root: Kind
    player: Kind
    pack: str = ""
    """The one that declares the game."""
    title: str = ""
    doc: str = ""
    min_players: int = 1
    max_players: int = 1
    default_players: int = 1
    skips_forced_moves: bool = False
    outdated: set[str] = field(default_factory=set)
    """The folders of the packs that may speak of things which a later pack removes."""
    version_1: set[str] = field(default_factory=set)
    """The packs that keep the first version's meanings."""
    warnings: list[Diagnostic] = field(default_factory=list)
    """Those that follow from the packs' text alone, so that the cache can keep them."""
    kinds: dict[str, Kind] = field(default_factory=dict)
    definitions: list[Definition] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)
    movable: int = 0
    variables: list[Variable] = field(default_factory=list)
    zones: list[Zone] = field(default_factory=list)
    routines: list[Routine] = field(default_factory=list)
    standard: dict[str, Routine] = field(default_factory=dict)
    """The standard library's routines, by their words: `setup`, `score of`."""
    watchers: list[Reaction] = field(default_factory=list)
    """The `whenever` reactions, in order."""
    onces: list[Once] = field(default_factory=list)
    answers: list[Field] = field(default_factory=list)
    """Where each `each player chooses` keeps what was chosen. No kind lists them."""
    sorts: Sorts = field(default_factory=Sorts)
    secrecy: Secrecy | None = None
    hinted: range = range(0)
    """The indexes of the things that `tell` can be about."""
    hinted_fields: list[Field] = field(default_factory=list)
    """What its hints speak of. For which thing or kind something is, that is `title`."""
    lastings: list[Lasting] = field(default_factory=list)
    twins: Twins | None = None
    series: Series | None = None
    invariants: list[Invariant] = field(default_factory=list)
    phrasing: Phrasing = field(default_factory=Phrasing)
    lessons: list[Lesson] = field(default_factory=list)
    scenarios: list[Scenario] = field(default_factory=list)
    references: list[tuple[Span, Symbol]] = field(default_factory=list)
    """Each word that uses a symbol, for editors and warnings."""

    @property
    def has_game(self) -> bool:
        """Packs of shared words declare none."""
        return self.span != self.root.span

    @property
    def settings(self) -> list[Variable]:
        return [variable for variable in self.variables if variable.setting]

    def first_alike(self, thing: Thing) -> Thing:
        """The first of its copies that nobody could tell from it in a zone."""
        if thing.index > self.movable:
            return thing
        return next((copy for copy in thing.copies if copy.values == thing.values), thing)

    def things_of(self, kind: Kind) -> list[Thing]:
        return self.things[kind.first - 1 : kind.end - 1]
