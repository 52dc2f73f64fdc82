"""What a line can name, and what it may do."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.environment import World
from rulesdsl.language.model.symbols import (
    Definition,
    Field,
    Kind,
    Local,
    Routine,
    Symbol,
    Variable,
)
from rulesdsl.language.model.types import Type, thing_of


@dataclass(frozen=True)
class Scope:
    """In `names`, None stands for a name whose own line failed.

    `pure` says why nothing here may change the game or use chance, as in "in a query".
    `favourites` are the things whose own words a scenario means, by its settings.
    `depth` counts the blocks around, and each `else if` and choice that the line comes after.
    `answers` are the fields that players have after `each player chooses`.
    """

    world: World
    pack: str
    names: dict[str, Local | Variable | None] = field(default_factory=dict)
    owner: Kind | Definition | None = None
    this: Local | None = None
    home: Definition | None = None
    favourites: tuple[Definition, ...] = ()
    rule: str = ""
    routine: Routine | None = None
    pure: str = ""
    in_loop: bool = False
    can_cancel: bool = False
    in_scenario: bool = False
    depth: int = 0
    answers: dict[str, Field] = field(default_factory=dict)

    def inner(self) -> Scope:
        return replace(self, names=dict(self.names))

    def without_effects(self, why: str) -> Scope:
        return replace(self, names=dict(self.names), pure=self.pure or why)

    def within(self, owner: Kind | Definition) -> Scope:
        """The scope of a new rule inside a kind or a thing."""
        kind = owner if isinstance(owner, Kind) else owner.kind
        home = (owner.home or owner) if isinstance(owner, Definition) else None
        this = Local("this", owner.span, thing_of(kind))
        return Scope(self.world, self.pack, {"this": this}, owner, this, home)

    def declare(self, name: str, span: Span, type: Type, changeable: bool = False) -> Local:
        local = self.names[name] = Local(name, span, type, changeable, pack=self.pack)
        return local

    def sees(self, symbol: Symbol) -> bool:
        return self.world.sees(self.pack, symbol)

    def kind(self, word: str | None) -> Kind | None:
        """The kind that has exactly this name."""
        kind = self.world.rules.kinds.get(word or "")
        return kind if kind and self.sees(kind) else None

    def remoteness(self, symbol: Symbol) -> int:
        """Of two symbols with one name, the less remote is meant."""
        if isinstance(symbol, Definition) and symbol.removed_at and symbol.home is not self.home:
            return 2 if symbol.home is None else 4
        if symbol.home is None:
            return 1
        if symbol.home is self.home:
            return 0
        return 2 if symbol.home in self.favourites else 3
