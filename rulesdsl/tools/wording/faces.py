"""What is printed on a thing: its title, its facts and its rules."""

from __future__ import annotations

from dataclasses import dataclass

from rulesdsl.language.model.english import spaced
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Bag, Field, Formula, Thing, Value
from rulesdsl.language.model.words import in_words
from rulesdsl.tools.wording.expressions import title
from rulesdsl.tools.wording.prose import describe, formula_in_words

Grid = tuple[tuple[str, ...], ...]
_MOST_LISTED = 5


@dataclass(frozen=True)
class Face:
    """`note` is the author's `##` comment, and `rules` is generated. `grids` are tables."""

    title: str
    kind: str
    facts: tuple[tuple[str, str], ...]
    grids: tuple[tuple[str, Grid], ...]
    note: str
    rules: tuple[str, ...]

    @property
    def text(self) -> list[str]:
        """All but the title and the facts, as plain lines."""
        rows = (row for label, grid in self.grids for row in (f"{label}:", *_aligned(grid)))
        return [*rows, *filter(None, [self.note]), *self.rules]


def face_of(thing: Thing, rules: Rules) -> Face:
    """It has the fields that the thing gives itself, and those numbers that it takes by default."""
    definition, facts, grids = thing.definition, [], []
    for field in thing.kind.all_fields().values():
        if field.automatic or field.zone or (field.changeable and field not in definition.given):
            continue
        formula = definition.given.get(field)
        if grid := formula and _grid(formula):
            grids.append((spaced(field.name), grid))
        elif formula and field in thing.formulas:
            facts.append((spaced(field.name), formula_in_words(formula, thing)))
        elif _is_worth_showing(thing, field):
            facts.append((spaced(field.name), _value(thing.values[field], rules)))
    text = tuple(describe(definition, rules).splitlines())
    note = definition.description
    return Face(title(thing), spaced(thing.kind.name), tuple(facts), tuple(grids), note, text)


def _is_worth_showing(thing: Thing, field: Field) -> bool:
    if field not in thing.values:
        return False
    value = thing.values[field]
    has_default = any(field in kind.defaults for kind in thing.kind.lineage())
    if field in thing.definition.given or not has_default:
        return value not in (None, (), "", Bag(())) and value is not False
    varies = any(copy.values.get(field) != value for copy in thing.definition.things)
    return varies or (field.type.shape == "number" and value != 0)


def _value(value: Value, rules: Rules) -> str:
    if not isinstance(value, tuple):
        return title(value) if isinstance(value, Thing) else in_words(value)
    items = [_value(item, rules) for item in value]
    if value and isinstance(value[0], Bag):
        return " or ".join(f"({bag})" if items[1:] and ", " in bag else bag for bag in items)
    if len(value) > _MOST_LISTED and isinstance(value[0], Thing):
        for kind in value[0].kind.lineage():
            if set(value) == set(rules.things_of(kind)):
                return f"every {spaced(kind.name)}"
    return ", ".join(items)


def _aligned(grid: Grid) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*grid, strict=False)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in grid]


def _grid(formula: Formula) -> Grid:
    rows = [line.strip() for line in formula.source.split("\n")]
    if not all(row.startswith("|") for row in rows):
        return ()
    return tuple(tuple(cell.strip() for cell in row.strip("|").split("|")) for row in rows)
