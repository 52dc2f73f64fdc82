"""What is printed on a thing: its title, its facts and its rules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import capitalised
from rulesdsl.language.model.symbols import (
    Bag,
    Field,
    Formula,
    Reaction,
    Routine,
    Symbol,
    Thing,
    Value,
    Variable,
)
from rulesdsl.language.model.words import in_words
from rulesdsl.language.wording import foreign
from rulesdsl.language.wording.expressions import cases, filler, rate
from rulesdsl.language.wording.inflection import listed
from rulesdsl.language.wording.names import called
from rulesdsl.language.wording.nouns import title
from rulesdsl.language.wording.passages import Passage, Writer
from rulesdsl.language.wording.readings import always, fill

Grid = tuple[tuple[str, ...], ...]
_MOST_LISTED = 5


@dataclass(frozen=True)
class Face:
    """`note` is the author's summary, and `grids` are tables.

    `counters` are the thing's own variables that a player must keep track of. `doubts` are the
    rules that need a sentence from their author.
    """

    title: str
    kind: str
    facts: tuple[tuple[str, str], ...]
    grids: tuple[tuple[str, Grid], ...]
    note: str
    passages: tuple[Passage, ...]
    fields: tuple[Field, ...] = field(default=(), compare=False)
    """That of each fact."""
    counters: tuple[Variable, ...] = field(default=(), compare=False)
    doubts: tuple[Span, ...] = field(default=(), compare=False)

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(passage.line for passage in self.passages)

    @property
    def line(self) -> str:
        """Its note and its rules, in one paragraph."""
        return " ".join(filter(None, [self.note, *self.rules]))

    @property
    def text(self) -> list[str]:
        """All but the title and the facts, as plain lines."""
        rows = (row for label, grid in self.grids for row in (f"{label}:", *_aligned(grid)))
        return [*rows, *filter(None, [self.note]), *self.rules]


@dataclass
class Own:
    """The rules, words and variables that are declared inside one thing, in written order."""

    reactions: list[Reaction] = field(default_factory=list)
    routines: list[Routine] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)


class FaceMaker:
    """`own` is that of the thing. `shared` has those reactions of its kinds that it prints."""

    def __init__(self, writer: Writer, own: Own, shared: list[Reaction], either: str) -> None:
        self.writer, self.own, self.shared, self.either = writer, own, shared, either
        self.thing, self.voice = writer.thing, writer.voice
        definition = self.thing.definition
        text, effect = writer.texts.get(definition), definition.effect
        is_stale = text and effect and not text.covers(effect.span)
        self.text = None if is_stale else text
        self.facts: dict[Field, str] = {}
        self.grids: list[tuple[str, Grid]] = []

    def make(self, inner_words: set[Symbol]) -> Face:
        """`inner_words` are those that the things inside it print."""
        definition, voice = self.thing.definition, self.voice
        passages = [*self._fields(), *self._rules()]
        passages += self._meanings(inner_words)
        is_mat = bool(definition.children)
        note = definition.description if voice.doubts or not (passages or self.text) else ""
        if is_mat and not note:
            note = re.split(r"(?<=[.!?]) ", definition.description, maxsplit=1)[0]
        if voice.doubts and not is_mat and (note or not self.writer.english):
            passages = [Passage("", (line,)) for line in self._own_text()]
        named = voice.named | inner_words
        counters = [v for v in self.own.variables if v in named or self._is_authored()]
        return Face(
            title(self.thing),
            voice.name_of(self.thing.kind),
            tuple((voice.name_of(field), value) for field, value in self.facts.items()),
            tuple(self.grids),
            note,
            tuple(passages),
            tuple(self.facts),
            tuple(v for v in counters if not v.setting and not voice.is_silent(v)),
            tuple(dict.fromkeys(voice.doubts)),
        )

    def _is_authored(self) -> bool:
        rules = [*(reaction.rule for reaction in self.own.reactions), *self.own.routines]
        return bool(self.text) or any(rule in self.writer.texts for rule in rules)

    def _own_text(self) -> list[str]:
        return self.writer.paragraphs(self.text) if self.text else []

    def _kept(self, passages: Iterator[Passage]) -> list[Passage]:
        """In another language, a rule that is in doubt would have gaps."""
        before, found = len(self.voice.doubts), list(passages)
        return found if self.writer.english or len(self.voice.doubts) == before else []

    def _rules(self) -> Iterator[Passage]:
        writer, definition, texts = self.writer, self.thing.definition, self.writer.texts
        yield from (Passage("", (line,)) for line in self._own_text())
        if definition.effect and not self.text:
            yield from self._kept(writer.effect(definition.effect))
        setup = self.voice.rules.standard["setup"]
        own = [r for r in self.own.reactions if not (self.text and self.text.covers(r.rule.span))]
        for reaction in sorted([*self.shared, *own], key=lambda r: r.routine is not setup):
            yield from self._kept(writer.reaction(reaction))
        for kind in self.thing.kind.lineage():
            if kind in texts:
                yield from (Passage("", (line,)) for line in writer.paragraphs(texts[kind]))

    def _meanings(self, inner_words: set[Symbol]) -> Iterator[Passage]:
        """Those of its own words that are printed, or that its author explains."""
        voice, waiting = self.voice, list(self.own.routines)

        def is_wanted(routine: Routine) -> bool:
            is_used = routine in voice.named or routine in inner_words
            return routine in self.writer.texts or (is_used and not voice.reading(routine))

        while routine := next(filter(is_wanted, waiting), None):
            waiting.remove(routine)
            yield from self._kept(self.writer.meaning(routine))

    def _fields(self) -> Iterator[Passage]:
        """The fields that it gives itself, and the numbers that it takes by default."""
        thing, voice = self.thing, self.voice
        for each in thing.kind.all_fields().values():
            formula = thing.definition.given.get(each)
            if each.automatic or each.zone or voice.is_silent(each):
                continue
            if each.changeable and formula is None:
                continue
            if grid := formula and _grid(formula):
                self.grids.append((voice.name_of(each), grid))
            elif formula and each in thing.formulas:
                yield from () if self.text else self._kept(self._changing(each, formula))
            elif _is_worth_showing(thing, each) or (
                voice.reading(each) and isinstance(thing.values.get(each), Thing)
            ):
                if not (reading := voice.reading(each, "fact")):
                    self.facts[each] = self._value(thing.values[each])
                    continue
                value = thing.values[each]
                words = self._value(value, in_sentence=True)
                numbers = [1] * (each.type.shape == "number")
                line = fill(reading, [always(title(thing)), always(words)], numbers)
                yield Passage("", (capitalised(line),))

    def _changing(self, field: Field, formula: Formula) -> Iterator[Passage]:
        voice = self.writer.voice_for(formula.this)
        if not self.writer.english:
            voice.doubts.append(formula.span)
            return
        number, measure = rate(formula.value, voice) if field.type.shape == "number" else ("", "")
        words = number + measure if number else cases(formula.value, voice)
        if isinstance(formula.value, tree.Conditional) and "exist" in words:
            voice.doubts.append(formula.span)
        if reading := voice.reading(field, "fact"):
            value = always(words) if number else filler(formula.value, voice)
            line = fill(reading, [always(title(self.thing)), value])
            yield Passage("", (capitalised(line),))
        elif field.type.shape == "flag":
            yield Passage("", (f"{capitalised(voice.name_of(field))} if {words}.",))
        else:
            yield Passage(capitalised(voice.name_of(field)), (f"{capitalised(words)}.",))

    def _value(self, value: Value, *, in_sentence: bool = False) -> str:
        voice = self.voice
        if not self.writer.english:
            return foreign.plainly(value, voice, self.either)
        if isinstance(value, Thing):
            return called(value, voice) if in_sentence else title(value)
        if not isinstance(value, tuple):
            return in_words(value)
        items = [self._value(item, in_sentence=in_sentence) for item in value]
        if value and isinstance(value[0], Bag):
            return " or ".join(f"({bag})" if items[1:] and ", " in bag else bag for bag in items)
        if len(value) > _MOST_LISTED and isinstance(value[0], Thing):
            for kind in value[0].kind.lineage():
                if set(value) == set(voice.rules.things_of(kind)):
                    return f"any {voice.name_of(kind)}"
        return listed(items, "or") if in_sentence else ", ".join(items)


def _is_worth_showing(thing: Thing, field: Field) -> bool:
    if field not in thing.values:
        return False
    value = thing.values[field]
    has_default = any(field in kind.defaults for kind in thing.kind.lineage())
    if field in thing.definition.given or not has_default:
        return value not in (None, (), "", Bag(())) and value is not False
    first = thing.definition.things[0].values.get(field)
    varies = value != first or thing.definition.things[-1].values.get(field) != first
    is_own = isinstance(value, Thing) and field not in field.owner.defaults
    return is_own or (value != 0 and (varies or field.type.shape == "number"))


def _aligned(grid: Grid) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*grid, strict=False)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in grid]


def _grid(formula: Formula) -> Grid:
    rows = [line.strip() for line in formula.source.split("\n")]
    if not all(row.startswith("|") for row in rows):
        return ()
    return tuple(tuple(cell.strip() for cell in row.strip("|").split("|")) for row in rows)
