"""Declares fields, variables, settings and zones."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rulesdsl.language.check import patterns
from rulesdsl.language.check.declarations import tables
from rulesdsl.language.check.declarations.types import parse_declared
from rulesdsl.language.check.environment import Mistake, duplicate, mistake, unknown
from rulesdsl.language.check.expressions.values import check
from rulesdsl.language.check.pending import Agenda, Written
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Bounds, Cell, Field, Formula, Kind, Variable, ZoneRules
from rulesdsl.language.model.types import NUMBER, Type, list_of, thing_of
from rulesdsl.language.syntax import nodes as syn


def formula_of(expr: syn.Expr, source: str, scope: Scope, type: Type) -> Formula:
    scope.world.effort = 0
    return Formula(
        check(expr, scope.without_effects("in a field"), type), scope.this, source, expr.span
    )


def default_of(line: syn.Line, scope: Scope, type: Type) -> Callable[[], Formula]:
    """The part after `=` in a declaration."""
    assert isinstance(line.clause, syn.Assign)
    if line.clause.op != "=":
        raise mistake("misplaced", line.span, "A default is given with `=`.")
    patterns.no_block(line)
    value = patterns.with_tails(line.clause.value, line.tails)
    return partial(formula_of, value, line.source.partition("=")[2].strip(), scope, type)


def yes_or_no(line: syn.Line) -> bool:
    return one_of(line, ("yes", "no")) == "yes"


def one_of(line: syn.Line, allowed: tuple[str, str]) -> str:
    value = patterns.value_of(line)
    word = patterns.lone_word(value)
    if word is None or word.text not in allowed:
        message = f"`{line.source}` is `{allowed[0]}` or `{allowed[1]}`."
        raise unknown("wrong-type", value.span, message, word.text if word else "", allowed)
    return word.text


def _register(name: syn.Word, line: syn.Line, type: Type, scope: Scope) -> Cell:
    world, owner = scope.world, scope.owner
    if isinstance(owner, Kind):
        field = Field(name.text, name.span, type, owner=owner, pack=scope.pack, doc=line.doc)
        world.add_field(field)
        return field
    variable = Variable(name.text, name.span, type, pack=scope.pack, doc=line.doc, home=scope.home)
    for other in world.names[name.text]:
        if isinstance(other, Variable) and other.home is scope.home:
            raise duplicate(f"`{name.text}` is declared", name.span, other.span)
    world.names[name.text].append(variable)
    world.rules.variables.append(variable)
    return variable


def _static(scope: Scope) -> Scope:
    """A thing's own variable exists once, so its declaration has no `this`."""
    if isinstance(scope.owner, Kind):
        return scope
    return Scope(scope.world, scope.pack, owner=scope.owner, home=scope.home)


def declare_cell(name: syn.Word, line: syn.Line, sort: str, scope: Scope, agenda: Agenda) -> Cell:
    """`name: type = default`, where `sort` is `field`, `var` or `setting`."""
    patterns.no_tails(line)
    last = line.children[-1] if line.children[1:] else None
    seen_by = last if last and patterns.words(patterns.head(last)) == ["seen", "by"] else None
    if seen_by and sort != "var":
        raise mistake("misplaced", seen_by.span, "Only a `var` or a zone has `seen by`.")
    line = replace(line, children=line.children[:-1]) if seen_by else line
    scope, child = _static(scope), patterns.only_child(line)
    assigned = child.clause if isinstance(child.clause, syn.Assign) else None
    declared = parse_declared(
        assigned.target if assigned else patterns.as_value(child), scope.world
    )
    type = declared.type
    if sort != "field" and (declared.link or (type.item and type.item.shape == "bag")):
        raise mistake("bad-type", child.span, f"A `{sort}` cannot have this type.")
    if sort == "setting" and (type.item or type).shape not in ("number", "flag", "thing"):
        raise mistake("bad-type", child.span, "A setting is a number, a flag, a thing or a list.")
    cell = _register(name, line, type, scope)
    cell.changeable = sort == "var"
    if isinstance(cell, Variable):
        cell.setting = sort == "setting"
    if declared.link and isinstance(cell, Field):
        places = type.element.of
        if places.links:
            raise duplicate(f"Links of `{places.name}` are declared", name.span, places.links.span)
        places.links = cell

    def finish() -> None:
        if declared.ends:
            low, high = (formula_of(end, "", scope, NUMBER) for end in declared.ends)
            fixed = all(isinstance(end.value, tree.Constant) for end in (low, high))
            if not fixed and sort != "var":
                raise mistake("not-constant", child.span, "Only a `var` can have ends that change.")
            cell.bounds = Bounds(low, high, declared.track)
        if seen_by:
            cell.seen_by = _viewers(seen_by, scope)
        if assigned and isinstance(cell, Variable):
            cell.formula = default_of(child, scope, type)()

    agenda.later.append(finish)
    if assigned and isinstance(cell, Field):
        agenda.values[cell.owner][cell] = default_of(child, scope, type), Written(child, scope)
    return cell


def _viewers(line: syn.Line, scope: Scope) -> Formula | None:
    """None for everyone."""
    players = list_of(thing_of(scope.world.rules.player))
    seen = tables.formula(line, scope.without_effects("in `seen by`"), players)
    return None if isinstance(seen.value, tree.Builtin) and seen.value.op == "every" else seen


def declare_zone(line: syn.Line, scope: Scope, agenda: Agenda) -> None:
    patterns.no_tails(line)
    scope = _static(scope)
    match patterns.head(line):
        case [_, syn.Word() as name, syn.Word(text="of"), syn.Word() as held]:
            kind = scope.world.kind(held.text, held.span)
        case [_, syn.Word(), syn.Word() as of, syn.Word()]:
            raise unknown("bad-declaration", of.span, "Write `zone NAME of KIND`.", of.text, ["of"])
        case _:
            raise mistake("bad-declaration", line.span, "Write `zone NAME of KIND`.")
    if kind in (scope.world.rules.root, scope.world.rules.player):
        raise mistake("bad-type", held.span, f"A zone cannot hold every `{kind.name}`.")
    cell = _register(name, line, Type("zone", kind), scope)
    rules = cell.zone = ZoneRules()

    def viewers(child: syn.Line) -> None:
        rules.seen_by = _viewers(child, scope)

    given: dict[str, syn.Line] = {}
    for child in line.children:
        with scope.world.reporting():
            if isinstance(child.clause, syn.Broken):
                raise Mistake
            if child.source in given:
                raise duplicate(f"`{child.source}` is given", child.span, given[child.source].span)
            given[child.source] = child
            match patterns.words(patterns.head(child)):
                case ["seen", "by"]:
                    agenda.later.append(partial(viewers, child))
                case ["ordered"]:
                    rules.ordered = yes_or_no(child)
                case _:
                    message = "A zone has `seen by` and `ordered`."
                    raise unknown(
                        "unknown-field", child.span, message, child.source, ["seen by", "ordered"]
                    )
