"""What a sentence is written with: the game's wording, and what each local is called so far."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.environment import Mistake
from rulesdsl.language.check.expressions.constants import NotConstant, evaluate
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import spaced
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Field, Kind, Local, Symbol, Thing, Value
from rulesdsl.language.model.wording import Reading, Role
from rulesdsl.language.wording.inflection import definite


class Quantity(str):
    """The words for the number that a reaction was given, which is `that much`."""


class Claim(NamedTuple):
    """The words for a flag that holds, and for one that does not."""

    holds: str
    denied: str


class Amount(NamedTuple):
    """The words for a query's answer, and a sentence that changes it, given a number and a sign."""

    words: str
    changed: Callable[[str, str], str | None]


Name = str | Claim | Amount
MOST_LETTERS = 100_000
"""In all the phrases of one face, each counted again in the phrases around it."""


@dataclass(frozen=True)
class Voice:
    """`doubts` gathers the places that it could not put well, and `named` the words it has used.

    `known` has the locals whose values are. `crowded` are the kinds of which the rule names several
    things, so that `that card` would not say which.
    """

    rules: Rules
    readings: Mapping[tuple[Symbol, Role], Reading] = field(default_factory=dict)
    silent: frozenset[Symbol] = frozenset()
    names: Mapping[Local, Name] = field(default_factory=dict)
    known: Mapping[Local, Value] = field(default_factory=dict)
    crowded: frozenset[Kind] = frozenset()
    depth: int = 0
    """How many queries it is writing out, one inside another."""
    doubts: list[Span] = field(default_factory=list)
    named: set[Symbol] = field(default_factory=set)
    letters: Counter[str] = field(default_factory=Counter)

    def within_bounds(self, span: Span, words: Callable[[], str]) -> str:
        """A wording that repeats a slot doubles with each level of nesting, so there is an end."""
        if self.letters["said"] > MOST_LETTERS:
            self.doubts.append(span)
            return "…"
        text = words()
        self.letters["said"] += 1 + len(text)
        return text[:MOST_LETTERS]

    def naming(self, local: Local, name: Name) -> Voice:
        return replace(self, names={**self.names, local: name})

    def about(self, local: Local) -> Voice:
        """`local` is `it` from here on, so what was `it` before needs another name."""
        outer = {x: f"that {self.noun(x)}" for x, name in self.names.items() if name == "it"}
        return replace(self, names={**self.names, **outer, local: "it"})

    def noun(self, local: Local) -> str:
        """What a local is brought into a sentence as."""
        kind = local.type.kind if local.type.shape == "thing" else None
        is_own = kind is None or (kind.family in self.crowded and local.name != "it")
        return spaced(local.name) if is_own or kind is None else self.name_of(kind)

    def words_for(self, local: Local) -> str:
        match self.names.get(local):
            case None if local.name == "you":
                return "you"
            case None if local.type.shape == "thing" and local.type.of.family not in self.crowded:
                return f"that {self.noun(local)}"
            case None:
                return definite(local.name)
            case name:
                return name if isinstance(name, str) else name[0]

    def reading(self, symbol: Symbol, role: Role = "use") -> Reading | None:
        return self.readings.get((symbol, role))

    def inherited(self, kind: Kind, role: Role) -> Reading | None:
        return next(filter(None, (self.reading(each, role) for each in kind.lineage())), None)

    def given_name(self, symbol: Symbol) -> str | None:
        """What `wording:` calls it, if that needs no slot filled."""
        reading = self.reading(symbol) or ()
        words = [part for part in reading if isinstance(part, str)]
        return "".join(words) if reading and len(words) == len(reading) else None

    def name_of(self, symbol: Symbol) -> str:
        return self.given_name(symbol) or spaced(symbol.name)

    def is_silent(self, symbol: Symbol) -> bool:
        return symbol in self.rules.phrasing.unprinted or symbol in self.silent

    def fixed(self, expr: tree.Expr) -> tree.Expr:
        """A constant in its place, if its value is known before the game."""
        match expr:
            case tree.Call(routine=query, arguments=[]) if query.sort == "query":
                match query.body[-1:]:
                    case [tree.Answer(value=tree.Constant() as answer)]:
                        is_plain = all(isinstance(s, tree.Let) for s in query.body[:-1])
                        return answer if is_plain else expr
        try:
            value = evaluate(expr, _Printed(), dict(self.known))
        except (NotConstant, Mistake):
            return expr
        return tree.Constant(expr.span, expr.type, value)


class _Printed:
    """The facts that are printed on things."""

    def field(self, thing: Thing, field: Field) -> Value:
        if field.changeable or field not in thing.values:
            raise NotConstant
        return thing.values[field]

    def seat(self, number: Value) -> Thing:
        raise NotConstant

    def every(self, kind: Kind) -> tuple[Thing, ...]:
        raise NotConstant

    def spend(self, cost: int, span: Span) -> None:
        """The checker has worked out as much already."""
