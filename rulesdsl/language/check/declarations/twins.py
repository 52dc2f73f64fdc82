"""Declares `each of (first, second) has its own:`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from rulesdsl.language.check import patterns
from rulesdsl.language.check.environment import mistake, unknown
from rulesdsl.language.check.pending import Agenda
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model.symbols import Definition, Routine, Variable
from rulesdsl.language.model.twins import Twins
from rulesdsl.language.syntax import nodes as syn

_FORM = "Write `each of (FIRST, SECOND) has its own:`, with the names of two variables."


def declare_twins(
    line: syn.Line, scope: Scope, agenda: Agenda, declare: Callable[[syn.Line], None]
) -> None:
    """`declare` takes each line of the block, as it would at the top level."""
    rules = scope.world.rules
    before = len(rules.variables), len(rules.routines), len(rules.definitions)
    for child in line.children:
        declare(child)
    names = _names(line)
    others = {v: _twin(v, names[1].text) for v in rules.variables[before[0] :]}
    rules.variables += others.values()
    own: list[Routine | Definition] = [
        *rules.routines[before[1] :],
        *rules.definitions[before[2] :],
    ]

    def finish() -> None:
        first, second = (_variable(name, scope) for name in names)
        if first is second or first.type != second.type:
            message = "These must be two variables of one kind."
            raise mistake("wrong-type", line.span, message)
        twins = rules.twins = rules.twins or Twins(first, second, {first: second, second: first})
        if (twins.first, twins.second) != (first, second):
            message = (
                f"A game has one such pair, and it is ({twins.first.name}, {twins.second.name})."
            )
            raise mistake("duplicate", line.span, message)
        twins.others |= others
        twins.own.update(own)
        for variable, twin in others.items():
            twin.bounds, twin.formula = variable.bounds, variable.formula
            if variable.zone and twin.zone:
                twin.zone.seen_by = variable.zone.seen_by

    agenda.later.append(finish)


def _names(line: syn.Line) -> list[syn.Word]:
    patterns.no_tails(line)
    patterns.needs_block(line)
    match patterns.head(line):
        case [_, _, syn.Group(inner=inner), *rest] if patterns.words(rest) == ["has", "its", "own"]:
            match [patterns.lone_word(item) for item in patterns.items_of(inner)]:
                case [syn.Word() as first, syn.Word() as second]:
                    return [first, second]
    raise mistake("bad-declaration", line.span, _FORM)


def _twin(variable: Variable, holder: str) -> Variable:
    """No rule can name it, but views show it."""
    if variable.setting:
        raise mistake("misplaced", variable.span, "A setting is chosen once, for the whole game.")
    zone = variable.zone and replace(variable.zone)
    return replace(variable, name=f"{variable.name} of {holder}", zone=zone)


def _variable(name: syn.Word, scope: Scope) -> Variable:
    world = scope.world
    found = [v for v in world.rules.variables if v.home is None and v.type.shape == "thing"]
    for variable in found:
        if variable.name == name.text:
            world.references[name.span] = variable
            return variable
    message = f"`{name.text}` is no variable or setting that holds a thing."
    raise unknown("unknown-word", name.span, message, name.text, [v.name for v in found])
