"""Checks a game and its add-ons, from parsed packs to typed rules."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from importlib.resources import files
from typing import TypeVar

from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.diagnostics.suggest import closest
from rulesdsl.language.check import patterns, schema, shared_words
from rulesdsl.language.check.advice.misdeclared import declared_words, failed_definition
from rulesdsl.language.check.declarations import kinds
from rulesdsl.language.check.declarations.collect import Declarations
from rulesdsl.language.check.declarations.routines import Bodies
from rulesdsl.language.check.declarations.things import Things
from rulesdsl.language.check.environment import GivingUp, World, mistake
from rulesdsl.language.check.expressions.constants import NotConstant
from rulesdsl.language.check.hiding import settle_hiding
from rulesdsl.language.check.lints import version_1, whole_game
from rulesdsl.language.check.lints.warnings import warnings
from rulesdsl.language.check.pending import Agenda, Written
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.statements import blocks
from rulesdsl.language.check.statements.scenarios import ScenarioReader
from rulesdsl.language.check.timing import time_reactions
from rulesdsl.language.check.wording.teaching import Teacher
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.scenario import Scenario
from rulesdsl.language.model.symbols import Kind, Rule, Variable
from rulesdsl.language.model.values import empty, fixed_ends
from rulesdsl.language.packs.pack import Pack
from rulesdsl.language.syntax import nodes as syn
from rulesdsl.language.syntax.parser import parse
from rulesdsl.recursion import deep_recursion

T = TypeVar("T")
STANDARD_FILE = "standard library"


def standard_source() -> str:
    return files("rulesdsl.language.check").joinpath("standard.rules").read_text("utf-8")


@cache
def _standard_lines() -> list[syn.Line]:
    lines, problems = parse(standard_source(), STANDARD_FILE)
    assert not problems, problems
    return lines


def check(packs: list[Pack]) -> tuple[Rules, list[Diagnostic]]:
    """The rules can be played only if no diagnostic is an error. Editors use them regardless."""
    world = _new_world(packs, {})
    try:
        with deep_recursion:
            agenda, removed = _declare(world, packs)
            if removed:
                world = _new_world(packs, removed)
                agenda, _ = _declare(world, packs)
            _check(world, agenda, packs)
    except GivingUp as end:
        world.diagnostics.append(end.diagnostic)
    except RecursionError:
        # Some versions of Python have a second, fixed limit.
        message = "The rules depend on each other in too long a chain."
        world.diagnostics.append(Diagnostic("limit", message, world.rules.span))
    return world.rules, sorted(dict.fromkeys(world.diagnostics), key=lambda d: d.span)


def _new_world(packs: list[Pack], removed: dict[Span, Span]) -> World:
    nowhere = Span(STANDARD_FILE, 1, 1, 1)
    root = Kind("thing", nowhere, doc="Anything that is defined, and any player.")
    player = Kind("player", nowhere, root, doc="One seat at the table.")
    return World(Rules(nowhere, root, player), packs, removed)


def _declare(world: World, packs: list[Pack]) -> tuple[Agenda, dict[Span, Span]]:
    """Gives what waits to be checked, and which things are removed."""
    agenda = Agenda()
    kinds.built_in_kinds(world)

    lines = [Written(line, Scope(world, "")) for line in _standard_lines()]
    lines += [Written(line, Scope(world, pack.name)) for pack in packs for line in pack.lines]
    declarations = Declarations(world, agenda)
    declarations.read(lines)
    if declarations.game is None and packs and not any(_may_be_game(x.line) for x in lines):
        if shared_words.needs_a_game(world):
            world.diagnostics.clear()
            problem = shared_words.no_game(packs)
            raise GivingUp(problem.code, problem.span, problem.message, problem.help)
        shared_words.stand_in(world)
    return agenda, declarations.removals.found(agenda)


def _check(world: World, agenda: Agenda, packs: list[Pack]) -> None:
    rules, bodies = world.rules, Bodies(agenda)
    world.result_of = bodies.result_of
    things = Things(world, agenda)
    _take_out_failed_definitions(world, agenda)
    things.make()
    for task in agenda.later:
        with world.reporting():
            task()
    things.fill()
    for variable in rules.variables:
        with world.reporting():
            _start(variable, things)
    for routine in rules.routines:
        bodies.check(routine)
    for definition, (effect, scope) in agenda.effects.items():
        name = f"{definition.kind.name} {definition.label}"
        body = blocks.block(effect, replace(scope, rule=name))
        definition.effect = Rule(name, effect[0].span, scope.this, body)
    teacher = Teacher(world)
    for task in agenda.last:
        _unless_outdated(world, task)
    for written in agenda.teaching:
        _unless_outdated(world, partial(teacher.read, written.line, written.scope))
    for written in agenda.scenarios:
        if rules.has_game and shared_words.is_shared(written.scope.pack, world):
            continue
        if scenario := _unless_outdated(world, partial(_scenario, written, things)):
            rules.scenarios.append(scenario)

    for routine in rules.routines:
        routine.reactions.sort(key=lambda reaction: reaction.order)
    rules.watchers.sort(key=lambda reaction: reaction.order)
    rules.references = list(world.references.items())
    for error in schema.violations(rules, agenda.doubtful):
        world.report(error)
    if not world.diagnostics and not world.broken and not _has_broken_lines(packs):
        time_reactions(world)
        settle_hiding(world)
        version_1.warn_of_taken_words(world)
        version_1.settle_plurals(world)
        for error in whole_game.mistakes(rules):
            world.report(error)
        if not world.diagnostics:
            found = [*warnings(rules), *world.differences]
            world.diagnostics = [each for each in found if shared_words.applies(each, world)]


def _take_out_failed_definitions(world: World, agenda: Agenda) -> None:
    """Before any rule is read, so that the uses of their names are not reported too."""
    for made, (effect, scope) in list(agenda.effects.items()):
        for line in effect:
            if error := failed_definition(line, scope):
                world.report(error)
                world.broken.update(declared_words(line))
                agenda.effects.pop(made, None)


def _scenario(written: Written, things: Things) -> Scenario:
    return ScenarioReader(written.line, written.scope, things).read()


def _unless_outdated(world: World, read: Callable[[], T]) -> T | None:
    """Reads what is no rule, and passes over it if it fails for what another pack removes."""
    reported, found = len(world.diagnostics), None
    with world.reporting():
        found = read()
    errors = world.diagnostics[reported:]
    if errors and world.is_outdated(world.pack_at(errors[0].span)):
        del world.diagnostics[reported:]
        return None
    return found


def _may_be_game(line: syn.Line) -> bool:
    """Whether a line is a `game` declaration with a mistake in it."""
    first = next(patterns.words_in(line.clause), "")
    return first == "game" or bool(closest(first, ["game"]))


def _has_broken_lines(packs: list[Pack]) -> bool:
    return any(patterns.has_broken(pack.lines) for pack in packs)


def _start(variable: Variable, things: Things) -> None:
    formula, type = variable.formula, variable.type
    variable.start = empty(variable)
    low, high = fixed_ends(variable)
    if formula is None:
        if variable.setting and type.shape == "thing":
            choices = things.rules.things_of(type.of)
            if not choices and not things.world.broken and things.rules.has_game:
                message = f"No {type} is defined, so `{variable.name}` has nothing to choose from."
                raise mistake("missing-value", variable.span, message)
            variable.start = next(iter(choices), None)
        return
    try:
        start = things.fixed(formula, "A default") if variable.setting else things.constant(formula)
    except NotConstant:
        return
    if isinstance(start, int) and not low <= start <= high:
        raise mistake("out-of-range", formula.span, schema.out_of_range(variable, start))
    variable.start, variable.formula = start, None
