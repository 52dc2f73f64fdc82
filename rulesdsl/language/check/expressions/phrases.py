"""Matches a run of words and values against the headings of verbs, queries and built-in phrases.

Every way to read each stretch of the phrase is found, with a cost. Types rule out most of them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import get_args

from rulesdsl.language.check import patterns
from rulesdsl.language.check.environment import GivingUp, Mistake, key_word, mistake, words_of
from rulesdsl.language.check.expressions import convert as c
from rulesdsl.language.check.expressions import names, traits
from rulesdsl.language.check.expressions.builtins import PHRASES, BuiltinPhrase, Want, fit
from rulesdsl.language.check.expressions.convert import Reading
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import plural, singulars, with_s
from rulesdsl.language.model.symbols import Local, Routine
from rulesdsl.language.model.types import FLAG, NUMBER, Type, thing_of
from rulesdsl.language.syntax import nodes as syn

Heading = Routine | BuiltinPhrase
Part = str | Local | Want
Stretch = tuple[int, int]
BUILT_IN = 8
USUAL_EFFORT = 500
MOST_EFFORT = 20_000
MOST_EXCESS = 60_000

_BUILTINS: dict[str, list[BuiltinPhrase]] = {}
for _entry in PHRASES:
    _key = key_word(_entry.pattern)
    _BUILTINS.setdefault(_key, []).append(_entry)


@lru_cache(4096)
def forms(word: str) -> frozenset[str]:
    """A word of a heading may be written singular or plural: `1 coin`, `2 coins`; `you win`."""
    if len(word) < 3:
        return frozenset([word])
    return frozenset([word, with_s(word), plural(word), *singulars(word)])


def is_verb(heading: Heading) -> bool:
    return heading.verb if isinstance(heading, BuiltinPhrase) else heading.sort != "query"


def slots(heading: Heading) -> list[Local | Want]:
    return [part for part in heading.pattern if not isinstance(part, str)]


def outside(stretches: list[Stretch], whole: Stretch) -> list[int]:
    """Where a heading's own words are, given where its slots are."""
    return [i for i in range(*whole) if not any(a <= i < b for a, b in stretches)]


class Matcher:
    """`read` gives the readings of a nested expression, and `check` its value as a given type."""

    def __init__(
        self,
        phrase: syn.Phrase,
        scope: Scope,
        read: Callable[[syn.Expr, Scope], list[Reading]],
        check: Callable[[syn.Expr, Scope, Type | None], tree.Expr],
    ) -> None:
        self.phrase, self.atoms, self.scope = phrase, phrase.atoms, scope
        self.read, self.check = read, check
        self.words = patterns.words(self.atoms)
        self.forms = [forms(word) if word else frozenset() for word in self.words]
        present: set[str] = set().union(*self.forms)
        self.headings: list[Heading] = [
            heading
            for key in ["", *sorted(present)]
            for heading in (*scope.world.routines.get(key, ()), *_BUILTINS.get(key, ()))
            if present.issuperset(words_of(heading.pattern))
            if not isinstance(heading, Routine) or scope.sees(heading)
        ]
        self._by_sort: tuple[list[Heading], list[Heading]] = [], []
        """The queries, and the verbs."""
        for heading in self.headings:
            self._by_sort[is_verb(heading)].append(heading)
        self.mistakes: list[tuple[int, Mistake]] = []
        """What ruled readings out, each with how telling it is."""
        self._known: dict[tuple[int, int, bool], list[Reading]] = {}

    def about(self, phrase: syn.Phrase) -> Matcher:
        return Matcher(phrase, self.scope, self.read, self.check)

    def whole(self, *, verbs: bool = False) -> list[Reading]:
        """The phrase as a value, or else as a use of a verb."""
        filtered = self.phrase.where is not None
        if verbs:
            return _best(self._uses(0, len(self.atoms), filtered, verbs=True))
        return self.readings(0, len(self.atoms), filtered)

    def readings(self, start: int, end: int, filtered: bool = False) -> list[Reading]:
        """The cheapest reading of each type. If `filtered`, the phrase's `where` is part of it."""
        key = start, end, filtered
        if key not in self._known:
            self._spend()
            found = self._uses(start, end, filtered, verbs=False)
            if filtered:
                found += self._filters(start, end)
            elif end - start == 1:
                found += self._attempt(1, self._atom, self.atoms[start])
            self._known[key] = _best(found)
        return self._known[key]

    def splits(self, pattern: Sequence[Part], start: int, end: int) -> Iterator[list[Stretch]]:
        """Each way to lay a heading over a stretch, as the stretches of its slots."""
        if not pattern or end - start < len(pattern):
            if not pattern and start == end:
                yield []
        elif isinstance(pattern[0], str):
            if pattern[0] in self.forms[start]:
                yield from self.splits(pattern[1:], start + 1, end)
        else:
            self._spend()
            for middle in range(start + 1, end + 1) if pattern[1:] else [end]:
                for rest in self.splits(pattern[1:], middle, end):
                    yield [(start, middle), *rest]

    def fits(self, slot: Local | Want, stretch: Stretch, filtered: bool) -> list[Reading]:
        """The readings of a stretch that suit a slot, cheapest first."""
        options = (
            reading.to(slot.type) if isinstance(slot, Local) else fit(slot, reading, self.scope)
            for reading in self.readings(*stretch, filtered and stretch[1] == len(self.atoms))
        )
        return sorted((option for option in options if option), key=lambda option: option.cost)

    def _spend(self) -> None:
        world = self.scope.world
        world.effort += 1
        if world.effort > USUAL_EFFORT:
            world.excess += 1
            message, advice = "can be read in too many ways.", "Name its parts with `let`."
            if world.excess > MOST_EXCESS:
                message = f"The check stops here: this line, like others, {message}"
                raise GivingUp("too-complex", self.phrase.span, message, advice)
            if world.effort > MOST_EFFORT:
                raise mistake("too-complex", self.phrase.span, f"This line {message}", advice)

    def _attempt(
        self, weight: int, find: Callable[..., list[Reading]], *arguments: object
    ) -> list[Reading]:
        try:
            return find(*arguments)
        except Mistake as error:
            if self.scope.world.effort > MOST_EFFORT:
                raise
            self.mistakes.append((weight, error))
            return []

    def _atom(self, atom: syn.Atom) -> list[Reading]:
        match atom:
            case syn.Word():
                return names.word_readings(atom, self.scope)
            case syn.Number():
                return [Reading(tree.Constant(atom.span, NUMBER, atom.value))]
            case syn.Text():
                return names.text_readings(atom, self.scope)
            case syn.Group():
                return self.read(atom.inner, self.scope)
            case syn.Field():
                targets = self.read(patterns.phrase([atom.target]), self.scope)
                return names.field_readings(atom, targets, self.scope)
            case syn.Index():
                targets = self.read(patterns.phrase([atom.target]), self.scope)
                bag = next((t for t in targets if t.expr.type.shape == "bag"), None)
                if bag is None:
                    message = (
                        f"Only a bag takes […], and this is {targets[0].expr.type.in_words()}."
                    )
                    advice = "For a list, write `item 2 of …`."
                    raise mistake("wrong-type", atom.target.span, message, advice)
                index = self.check(atom.index, self.scope, thing_of(bag.expr.type.of))
                count = tree.Builtin(atom.span, NUMBER, "at", [bag.expr, index])
                return [Reading(count, bag.cost, bag.uses)]
        message = "A `(name: type)` slot belongs in a heading. Here a value is needed."
        raise mistake("misplaced", atom.span, message)

    def _uses(self, start: int, end: int, filtered: bool, *, verbs: bool) -> list[Reading]:
        found = []
        for heading in self._by_sort[verbs]:
            first, last = heading.pattern[0], heading.pattern[-1]
            if len(heading.pattern) > end - start:
                continue
            if isinstance(first, str) and first not in self.forms[start]:
                continue
            if isinstance(last, str) and (filtered or last not in self.forms[end - 1]):
                continue
            for stretches in self.splits(heading.pattern, start, end):
                found += self._attempt(2, self._use, heading, stretches, (start, end), filtered)
        return found

    def _use(
        self, heading: Heading, stretches: list[Stretch], whole: Stretch, filtered: bool
    ) -> list[Reading]:
        choices: list[list[Reading]] = []
        for slot, stretch in zip(slots(heading), stretches, strict=True):
            if isinstance(slot, Want) and slot.name == "key":
                op = next(word for word in get_args(tree.Ranking) if word in heading.pattern)
                choices = [[] if filtered else [self._ranked(op, choices[0][0], stretch)]]
            elif slot == Want("trait"):
                trait = patterns.phrase(self.atoms[slice(*stretch)])
                things = choices[-1][0].expr
                found_things = traits.having(things, trait, self.scope, self.check)
                choices.append([] if filtered else [Reading(found_things)])
            else:
                choices.append(self.fits(slot, stretch, filtered)[:3])
            if not choices[-1]:
                return []
        span = patterns.span_of(self.atoms[slice(*whole)])
        own = outside(stretches, whole)
        literals = words_of(heading.pattern)
        inexact = sum(self.words[i] != literal for i, literal in zip(own, literals, strict=True))
        found: list[Reading] = []
        for chosen in product(*choices):
            values = [reading.expr for reading in chosen]
            uses = tuple(use for reading in chosen for use in reading.uses)
            cost = sum(reading.cost for reading in chosen) + inexact * names.KIND
            expr: tree.Expr | None
            if isinstance(heading, Routine):
                expr = tree.Call(span, self.scope.world.result_of(heading), heading, values)
                uses += tuple((self.atoms[i].span, heading) for i in own)
                cost += names.GLOBAL + self.scope.remoteness(heading) if heading.pack else BUILT_IN
            else:
                try:
                    expr = heading.build(self.scope, span, *values)
                except Mistake:
                    if found:
                        continue
                    raise
                cost += BUILT_IN
            if expr:
                # A `where` filters the longest list before it, rather than that list's last slot.
                cost += filtered and expr.type.shape == "list"
                rival = next((reading.rival for reading in chosen if reading.rival), "")
                found.append(Reading(expr, cost, uses, rival))
        return found

    def _ranked(self, op: tree.Ranking, items: Reading, stretch: Stretch) -> Reading:
        scope = self.scope.without_effects("in a key")
        item = scope.declare("it", items.expr.span, items.expr.type.element)
        key = self.check(patterns.phrase(self.atoms[slice(*stretch)]), scope, NUMBER)
        ranked = tree.Over(items.expr.span, items.expr.type, op, items.expr, item, key)
        return Reading(ranked, items.cost, items.uses, items.rival)

    def _filters(self, start: int, end: int) -> list[Reading]:
        name = self.words[start]
        sources = self.fits(Want("list"), (start, end), False)
        if sources:
            kind = self.scope.kind(name)
            item = sources[0].expr.type.element
            named = kind is not None and item.kind is not None and c.related(item.kind, kind)
            return self._attempt(3, self._filter, sources[0], start if named else None)
        if (
            end - start > 2
            and self.words[start + 1] == "in"
            and name in set(patterns.words_in(self.phrase.where))
            and not self.readings(start, end)
            and (sources := self.fits(Want("list"), (start + 2, end), False))
        ):
            return self._attempt(3, self._filter, sources[0], start)
        return []

    def _filter(self, source: Reading, name_at: int | None) -> list[Reading]:
        condition = self.phrase.where
        assert condition is not None
        scope = self.scope.without_effects("after `where`")
        item = scope.declare("it", source.expr.span, source.expr.type.element)
        name = self.words[name_at] if name_at is not None else None
        # In `piece where it != piece`, an outer `piece` keeps its meaning.
        outer = name in scope.names and "it" in patterns.words_in(condition, into_where=False)
        if name and not outer:
            scope.names[name] = item
        filtered = c.where(source.expr, item, self.check(condition, scope, FLAG))
        return [Reading(filtered, source.cost, source.uses, source.rival)]


def describe(reading: Reading) -> str:
    """What a reading takes the words for, to tell it from another."""
    match reading.expr:
        case tree.Call(routine=routine):
            return f"`{routine.name}` ({routine.span.file}, line {routine.span.line})"
        case tree.Constant() | tree.ReadVariable() if reading.uses:
            symbol = reading.uses[-1][1]
            return f"the {reading.expr.type} in {symbol.span.file}, line {symbol.span.line}"
    return reading.expr.type.in_words()


def _best(readings: list[Reading]) -> list[Reading]:
    if len(readings) < 2:
        return readings
    best: dict[tuple[Type, bool], Reading] = {}
    for reading in sorted(readings, key=lambda reading: reading.cost):
        first = best.setdefault((reading.expr.type, c.is_every(reading.expr)), reading)
        if first is not reading and first.cost == reading.cost and not first.rival:
            first.rival = f"{describe(first)}, or {describe(reading)}"
    return list(best.values())
