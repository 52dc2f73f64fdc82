"""Reads the `series` declaration: what lasts from one game to the next, and until when."""

from __future__ import annotations

from rulesdsl.language.check import patterns
from rulesdsl.language.check.declarations.tables import formula
from rulesdsl.language.check.environment import World, duplicate, listing, mistake, unknown
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model.rules import Series
from rulesdsl.language.model.symbols import Cell, Field, Variable
from rulesdsl.language.model.types import FLAG
from rulesdsl.language.syntax import nodes as syn

_PROPERTIES = ("carries", "ends when")


def declare_series(title: syn.Text, line: syn.Line, scope: Scope) -> None:
    """It comes before any rule is checked, since rules may change a setting that is carried."""
    world = scope.world
    if world.rules.series:
        raise duplicate("A series is declared", line.span, world.rules.series.span)
    patterns.no_tails(line)
    if patterns.has_broken(line.children):
        return
    carried: list[Cell] = []
    end = None
    for child in line.children:
        name = " ".join(child.source.split())
        if name not in _PROPERTIES:
            message, advice = f"A series has no `{name}`.", f"It has {listing(_PROPERTIES)}."
            raise unknown("unknown-field", child.span, message, name, _PROPERTIES, advice)
        if name == "carries":
            for item in patterns.items_of(patterns.value_of(child)):
                carried += _cells(item, world)
        elif end:
            raise duplicate("`ends when` is given", child.span, end.span)
        else:
            end = child
    if end is None:
        advice = "Add `ends when:` with a condition, which is looked at after each game."
        raise mistake("missing-field", line.span, "The series must say when it ends.", advice)
    for cell in carried:
        cell.changeable |= isinstance(cell, Variable) and cell.setting
    condition = formula(end, scope.without_effects("in `ends when`"), FLAG).value
    name = patterns.plain_text(title, "A series' title")
    world.rules.series = Series(name, line.span, carried, condition)


def _cells(item: syn.Expr, world: World) -> list[Cell]:
    """`total` is every variable or zone of that name, and `player.total` only that kind's."""
    rules = world.rules
    match patterns.atoms_of(item):
        case [syn.Word() as name]:
            fields = [field for kind in rules.kinds.values() for field in kind.fields.values()]
            cells: list[Cell] = [*rules.variables, *fields]
        case [syn.Field(target=syn.Word() as kind, name=name)]:
            cells = [*world.kind(kind.text, kind.span).all_fields().values()]
        case _:
            message = "Name variables, zones or settings here, with commas: `score, player.hand`."
            raise mistake("bad-declaration", item.span, message)
    cells = [c for c in cells if not isinstance(c, Field) or c.changeable or c.zone]
    found = [cell for cell in cells if cell.name == name.text]
    if not found:
        message = f"`{name.text}` is no variable, zone or setting."
        raise unknown("unknown-word", name.span, message, name.text, [c.name for c in cells])
    world.references[name.span] = found[0]
    return found
