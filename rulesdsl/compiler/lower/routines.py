"""Lowers verbs, events and queries. Their reactions are written into them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, const
from rulesdsl.compiler.lower import bags, changes, lookahead, reactions, statements, values
from rulesdsl.compiler.lower.builder import Built, Code, Exit, Frame, Unit
from rulesdsl.compiler.lower.required_slots import needed_slots
from rulesdsl.language.model import tree
from rulesdsl.language.model.sizes import room
from rulesdsl.language.model.symbols import Reaction, Routine


def function(unit: Unit, routine: Routine) -> Built:
    return unit.function(routine, len(routine.parameters), routine.span, partial(_lower, routine))


def _arguments(
    code: Code, expr: tree.Call, work_out: Callable[[Code, tree.Expr], ir.Expr]
) -> list[ir.Expr]:
    routine, outer, arguments = expr.routine, code.span, []
    for slot, given in zip(routine.parameters, expr.arguments, strict=True):
        found = work_out(code, given)
        if slot in needed_slots(code.unit, routine):
            code.span = given.span
            message = f"This is `none`, but `{routine.name}` needs {slot.type.in_words()}."
            found, code.span = code.needed(found, message), outer
        arguments.append(found)
    return arguments


def call(code: Code, expr: tree.Call) -> ir.Expr:
    # A verb may change what its arguments were read from.
    argument = values.value if expr.routine.sort == "query" else values.own
    arguments = _arguments(code, expr, argument)
    return code.call(
        function(code.unit, expr.routine), arguments, allocates=expr.type.is_collection
    )


def can_call(code: Code, expr: tree.Call) -> ir.Expr:
    routine = expr.routine
    if not lookahead.routine_can_fail(code.unit, routine):
        return ONE
    built = code.unit.function(
        ("can", routine), len(expr.arguments), routine.span, partial(_look_ahead, routine)
    )
    return code.call(built, [values.value(code, argument) for argument in expr.arguments])


def _timed(routine: Routine, timing: str) -> list[Reaction]:
    return [reaction for reaction in routine.reactions if reaction.timing == timing]


def _look_ahead(routine: Routine, code: Code) -> None:
    code.named(routine.name)
    code.values.update(zip(routine.parameters, code.parameters, strict=True))
    for reaction in _timed(routine, "instead"):
        with reactions.applying(code, reaction):
            code.add(ir.Return(lookahead.possible(code, reaction.rule.body)))
    code.add(ir.Return(lookahead.possible(code, routine.body)))


def _lower(routine: Routine, code: Code) -> None:
    assert routine.result is not None
    code.named(routine.name)
    code.values.update(zip(routine.parameters, code.parameters, strict=True))
    result = code.local(const(code.memory.zeros) if routine.result.is_collection else ZERO)
    if routine.result.is_collection:
        _run(routine, code, result)
    else:
        with code.freeing():
            _run(routine, code, result)
    code.add(ir.Return(result))


def _run(routine: Routine, code: Code, result: ir.Local) -> None:
    assert routine.result is not None
    onces = [once for once in code.rules.onces if once.period is routine]
    for once in onces:
        code.add(
            ir.Copy(const(code.memory.marks[once]), const(code.memory.zeros), const(room(once)))
        )
    if onces:
        changes.changed(code, "onces")
    for index, slot in enumerate(routine.parameters):
        if slot.type.shape == "bag" and any(r.parameters[index].changed for r in routine.reactions):
            code.set(code.parameters[index], bags.copy(code, code.parameters[index], slot.type))
    with code.block() as undone:
        for reaction in _timed(routine, "before"):
            reactions.react(code, reaction, Frame("", cancel=undone))
        with code.block() as done:
            in_verb = routine.sort != "query"
            frame = Frame(routine.name, stop=done, fail=undone, result=result, in_verb=in_verb)
            for reaction in _timed(routine, "instead"):
                _replace(code, reaction, frame, done)
            with code.in_frame(frame):
                statements.block(code, routine.body)
        modifiers = _timed(routine, "modify")
        if modifiers and routine.result.shape == "bag":
            code.set(result, bags.copy(code, result, routine.result))
        for reaction in modifiers:
            assert reaction.result
            code.values[reaction.result] = result
            reactions.react(code, reaction, Frame(""))
        for reaction in _timed(routine, "on"):
            reactions.react(code, reaction, Frame(""))


def _replace(code: Code, reaction: Reaction, frame: Frame, done: Exit) -> None:
    with reactions.applying(code, reaction), code.in_frame(replace(frame, rule=reaction.rule.name)):
        reactions.announce(code, reaction)
        statements.block(code, reaction.rule.body)
        code.leave(done)
