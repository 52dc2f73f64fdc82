"""The words that fit at the cursor. The line there is unfinished, so it is read as plain words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from rulesdsl.apps.lsp.symbols import WORD
from rulesdsl.language.check.expressions.builtins import PHRASES, Want
from rulesdsl.language.check.expressions.phrases import Part, forms
from rulesdsl.language.model import tree
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Cell, Definition, Kind, Local, Routine, Symbol
from rulesdsl.language.model.types import FLAG, Type, thing_of
from rulesdsl.language.model.walk import all_rules, walk
from rulesdsl.language.syntax.keywords import KEYWORDS, keywords
from rulesdsl.language.syntax.lines import TEXT, indent_of, mask_text, plain_signs, split_comment
from rulesdsl.tools.scaffold.skeleton import can_be_defined, escaped

S = TypeVar("S", bound=Symbol)

_REACTIONS = keywords("reaction")
_TYPES = keywords("type")
_REACTION = re.compile(r"(?:early |late )?(on|before|instead of|modify|until) (.*)")
_BEFORE_VALUES = "|".join(keyword.text for keyword in KEYWORDS if keyword.value)
_NEW_VALUE = re.compile(rf".*(?:\b(?:{_BEFORE_VALUES})\s|[-+*/=<>(,{{])")


@dataclass(frozen=True)
class Offer:
    """`parts` are the words to put in, and the slots between them."""

    parts: tuple[Part, ...]
    symbol: Symbol | None = None

    @property
    def label(self) -> str:
        return " ".join(p if isinstance(p, str) else f"({p.name})" for p in self.parts)


def offers(rules: Rules, file: str, lines: Sequence[str]) -> list[Offer]:
    """`lines` run from the top of the file to the cursor. The likeliest come first."""
    unique: dict[str, Offer] = {}
    for offer in _Place(rules, file, [plain_signs(line) for line in lines]).offers():
        unique.setdefault(offer.label, offer)
    return list(unique.values())


def _keywords(words: Iterable[str]) -> Iterator[Offer]:
    return (Offer((word,)) for word in words)


def _named(symbols: Iterable[Symbol]) -> Iterator[Offer]:
    for symbol in symbols:
        is_word = WORD.fullmatch(symbol.name)
        yield Offer((symbol.name if is_word else f'"{escaped(symbol.name)}"',), symbol)


def _fits(have: Type | None, want: Type | None) -> bool:
    if have is None or want is None:
        return have is not None
    if want.item:
        have = thing_of(have.of) if have.shape == "zone" else have.item or have
        return _fits(have, want.item)
    if (
        have.kind
        and want.kind
        and (have.shape == want.shape or have.shape + want.shape == "thingbag")
    ):
        return have.kind.is_a(want.kind)
    return have == want


def _is_list(type: Type) -> bool:
    return type.shape in ("list", "zone")


class _Place:
    def __init__(self, rules: Rules, file: str, lines: list[str]) -> None:
        self.rules, self.file = rules, file
        *self.above, self.line = lines
        self.around: dict[int, str] = {}
        """The lines that own this one, innermost first, by number."""
        self.naming: set[int] = {len(lines)}
        """The lines whose names may be known here."""
        depth = len(indent_of(self.line))
        for number in range(len(self.above), 0, -1):
            code, _ = split_comment(self.above[number - 1])
            if code and len(indent_of(code)) < depth:
                depth, self.around[number] = len(indent_of(code)), code.strip()
                self.naming.add(number)
            elif code and len(indent_of(code)) == depth > 0 and ":" not in mask_text(code):
                self.naming.add(number)
        self.owners = [owner for n in self.around if (owner := self._declared_at(n))]
        self.home = next((o.home or o for o in self.owners if isinstance(o, Definition)), None)
        self.in_scenario = any(code.startswith("scenario ") for code in self.around.values())

    def offers(self) -> Iterable[Offer]:
        code, comment = split_comment(self.line + "_")
        bare = re.sub(TEXT, "_", code)
        if comment or ('"' in bare and bare.rfind("{") <= bare.rfind("}")):
            return []
        typed = re.sub(r"[\w']*$", "", bare).lstrip()
        if path := re.search(r"[\w'.]+(?=\.$)", typed):
            return self._fields(path[0].split("."))
        head, colon, rest = typed.rpartition(":")
        if re.search(r"\(\w+: *$|^(?:zone \w+|table) of $|^kind \w+ is an? $", typed):
            return [*_named(self.rules.kinds.values()), *_keywords(_TYPES * bool(colon))]
        if colon and '"' not in head:
            return self._after_colon(head.strip(), rest.lstrip())
        if (reaction := _REACTION.fullmatch(typed)) and " if " not in typed:
            return self._phrase(reaction[2], queries=reaction[1] == "modify", built_in=False)
        if change := re.fullmatch(r"(?:extend|override) (?:(\w+) )?", typed):
            kind = self.rules.kinds.get(change[1] or "")
            things = (d for d in self.rules.definitions if kind and d.kind.is_a(kind))
            return _named(things if kind else self.rules.kinds.values())
        return self._statement(typed) if typed else self._line_start()

    def _declared_at(self, number: int) -> Kind | Definition | None:
        words = re.findall(rf"{TEXT}|[\w\']+", self.around[number])
        words = words[words[:1] in (["extend"], ["override"]) :]
        if words[1:] and words[0] == "kind":
            return self.rules.kinds.get(words[1])
        if not (words[1:] and (kind := self.rules.kinds.get(words[0]))):
            return None
        named = [d for d in kind.definitions if words[1].strip('"') in (d.name, d.title)]
        here = (d for d in named if d.span[:2] == (self.file, number))
        return next(here, None) or next(iter(named), None) or Definition("", kind.span, kind)

    @property
    def _owner(self) -> Kind | Definition | None:
        """The kind or thing that the line is directly under."""
        return self._declared_at(next(iter(self.around))) if self.around else None

    def _line_start(self) -> Iterator[Offer]:
        rules, owner = self.rules, self._owner
        if not self.around:
            kinds = rules.kinds.values()
            yield from _named(k for k in kinds if k.stands_alone and can_be_defined(k, rules))
            yield from _keywords(
                keywords("declaration", "change", "reaction", "urgency", "for people")
            )
        elif isinstance(owner, Kind):
            yield from _keywords(("var", "zone", *keywords("in a kind", "reaction")))
        elif self.in_scenario and len(self.around) == 1:
            yield from _keywords(keywords("section"))
        else:
            if owner:
                fields = (f for f in owner.kind.all_fields().values() if f not in owner.given)
                yield from (
                    Offer((f"{f.name}:",), f) for f in fields if not (f.automatic or f.zone)
                )
                yield from _named(
                    k for k in rules.kinds.values() if any(map(owner.kind.is_a, k.inside))
                )
                yield from _keywords(
                    f"{text}:" if " " not in text else text
                    for text in keywords("in a thing", "printed")
                )
                yield from _keywords((*_REACTIONS, "var", "verb", "query"))
            if self.in_scenario:
                yield from (Offer((f"{s.name}:",), s) for s in rules.settings)
                yield from _keywords(keywords("in a scenario"))
            yield from self._statement("")
            yield from _keywords(keywords("statement"))

    def _after_colon(self, head: str, typed: str) -> Iterable[Offer]:
        owner, name = self._owner, head.removeprefix("copy for each ")
        cells: dict[str, Cell] = {s.name: s for s in self.rules.settings if self.in_scenario}
        if isinstance(owner, Definition):
            cells |= owner.kind.all_fields()
        if cell := cells.get(name):
            return (offer for offer in self._values(cell.type) if offer.symbol is not cell)
        declares = (isinstance(owner, Kind) and " " not in head) or re.match("(var|setting) ", head)
        if declares and "=" not in typed and head != "active":
            return [*_keywords(_TYPES), *_named(self.rules.kinds.values())]
        return self._statement(typed)

    def _statement(self, typed: str) -> Iterable[Offer]:
        if re.search(r"\bfor each \w+ in $|\bchooses? .*\bfrom $", typed):
            return self._lists()
        if opening := _NEW_VALUE.match(typed):
            kinds = self._kinds() if typed.endswith("for each ") else []
            return [*_named(kinds), *self._phrase(typed[opening.end() :], queries=True)]
        heads = [code.split()[0] for code in self.around.values()]
        only_looks = heads[:1] == ["then:"] or "query" in heads or "modify" in heads
        return self._phrase(typed, queries=only_looks)

    def _phrase(self, typed: str, *, queries: bool, built_in: bool = True) -> Iterator[Offer]:
        """What may follow the first words of a heading."""
        words = re.findall(r"\([^()]*\)|\S+", typed)
        own = [r for r in self._near(self.rules.routines) if (r.sort == "query") == queries]
        own.sort(key=lambda routine: built_in or routine.sort != "event")
        headings: list[tuple[Sequence[Part], Routine | None]] = [(r.pattern, r) for r in own]
        headings += [(p.pattern, None) for p in PHRASES if built_in and p.verb != queries]
        if not words:
            yield from (Offer(tuple(pattern), routine) for pattern, routine in headings)
            yield from self._values(None, phrases=False) if built_in else ()
            return
        rests = [
            (pattern[done:], routine, any(isinstance(part, str) for part in pattern[:done]))
            for pattern, routine in headings
            for done in self._progress(pattern, words)
            if pattern[done:]
        ]
        # Once a heading's own word is typed, those that only open with a slot are far-fetched.
        is_begun = any(begun for _, _, begun in rests)
        for rest, routine, begun in rests:
            if begun or not is_begun:
                if isinstance(rest[0], str):
                    yield from [Offer(tuple(rest), routine)] * (rest[0] != words[-1])
                elif begun or routine:
                    yield from self._values(rest[0].type if isinstance(rest[0], Local) else None)
        if not rests:
            yield from _keywords(("if", "for each", "where"))

    def _progress(self, pattern: Sequence[Part], words: list[str]) -> set[int]:
        """Each number of the heading's parts that the words may have used up."""
        states = {(0, 0)}
        for done, part in enumerate(pattern):
            for start in [start for parts, start in states if parts == done and start < len(words)]:
                if isinstance(part, str):
                    ends = [start + 1] * (part in forms(words[start]))
                else:
                    ends = [start + 1] * self._may_fill(part, words[start])
                    ends += (
                        range(start + 2, len(words) + 1) if self._opens_query(words[start:]) else []
                    )
                states |= {(done + 1, end) for end in ends}
        return {parts for parts, end in states if end == len(words)}

    def _may_fill(self, slot: Local | Want, word: str) -> bool:
        if isinstance(slot, Want) or not re.fullmatch(r"[\w']+", word):
            return True
        if word.isdigit():
            return slot.type.shape == "number"
        types = list(self._types_of(word))
        general = (t for t in types if t.kind and t.shape == "thing" and _fits(slot.type, t))
        return any(_fits(type, slot.type) for type in types) or any(general)

    def _opens_query(self, words: list[str]) -> bool:
        patterns = [r.pattern for r in self.rules.routines if r.sort == "query"]
        openings = [p[:2] for p in patterns] + [p.pattern[:2] for p in PHRASES if not p.verb]
        return any(
            a in words[:1] or (not isinstance(a, str) and b[:1] == words[1:2]) for a, *b in openings
        )

    def _near(self, symbols: Iterable[S]) -> list[S]:
        """A thing's own come first. Those of other things are left out, but in scenarios."""
        near = [s for s in symbols if s.home in (None, self.home) or self.in_scenario]
        return sorted(near, key=lambda s: (s.home is not self.home, not s.pack))

    def _names(self) -> Iterator[tuple[Symbol, Type]]:
        rules = self.rules
        for local in self._locals():
            yield local, local.type
        for owner in self.owners:
            kind = owner if isinstance(owner, Kind) else owner.kind
            yield Local("this", owner.span, thing_of(kind)), thing_of(kind)
            yield from ((f, f.type) for f in kind.all_fields().values() if " " not in f.name)
        yield from ((variable, variable.type) for variable in self._near(rules.variables))
        yield from ((d, thing_of(d.kind)) for d in self._near(rules.definitions))

    def _locals(self) -> list[Local]:
        routines = self.rules.routines
        found = [slot for routine in routines for slot in routine.parameters]
        for reaction in (reaction for routine in routines for reaction in routine.reactions):
            found += [*reaction.parameters, *filter(None, [reaction.result])]
        found += [symbol for _, symbol in self.rules.references if isinstance(symbol, Local)]
        binders = (tree.Let, tree.For, tree.Choose)
        found += [
            n.local for n in walk(all_rules(self.rules)) if isinstance(n, binders) and n.local
        ]
        here = (
            x for x in found if x.name and x.span.file == self.file and x.span.line in self.naming
        )
        return sorted(dict.fromkeys(here), key=lambda local: -local.span.line)

    def _values(self, want: Type | None, *, phrases: bool = True) -> Iterator[Offer]:
        yield from _keywords(("yes", "no") * (want == FLAG))
        yield from _named(symbol for symbol, type in self.names if _fits(type, want))
        for query in self._near(self.rules.routines) if phrases else ():
            if query.sort == "query" and _fits(query.result, want):
                yield Offer(tuple(query.pattern), query)

    def _kinds(self) -> list[Kind]:
        return [kind for kind in self.rules.kinds.values() if kind is not self.rules.root]

    def _lists(self) -> Iterator[Offer]:
        """What a loop or a choice can run over."""
        yield from _named(symbol for symbol, type in self.names if _is_list(type))
        yield from (Offer((kind.plural,), kind) for kind in self._kinds())
        for query in self._near(self.rules.routines):
            if query.sort == "query" and query.result and _is_list(query.result):
                yield Offer(tuple(query.pattern), query)
        # These lead to a list through a field, as in `you.hand`.
        for symbol, type in self.names:
            fields = type.of.all_fields().values() if type.shape == "thing" else ()
            if not isinstance(symbol, Definition) and any(_is_list(f.type) for f in fields):
                yield from _named([symbol])

    @cached_property
    def names(self) -> list[tuple[Symbol, Type]]:
        return list(self._names())

    def _types_of(self, word: str) -> Iterator[Type]:
        spellings = forms(word)
        yield from (type for symbol, type in self.names if symbol.name in spellings)
        yield from (thing_of(kind) for name, kind in self.rules.kinds.items() if name in spellings)
        queries = (r for r in self.rules.routines if r.pattern == [word] and r.sort == "query")
        yield from (query.result for query in queries if query.result)

    def _fields(self, path: list[str]) -> Iterable[Offer]:
        type = next(self._types_of(path[0]), None)
        for name in [*path[1:], None]:
            kind = (type.item or type).kind if type else None
            if kind is None:
                return []
            fields = kind.all_fields()
            for special in self.rules.kinds.values():
                fields = fields | special.fields if special.is_a(kind) else fields
            if name is not None:
                type = fields[name].type if name in fields else None
        return _named(field for field in fields.values() if " " not in field.name)
