"""Lowers verbs, events and queries. Their reactions are written into them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, const
from rulesdsl.compiler.lower import bags, changes, lookahead, reactions, statements, twins, values
from rulesdsl.compiler.lower.builder import Built, Code, Frame, Unit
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


def _look_ahead(routine: Routine, code: Code) -> None:
    code.named(routine.name)
    code.values.update(zip(routine.parameters, code.parameters, strict=True))
    with twins.running(code, routine):
        for reaction in routine.timed("instead"):
            with reactions.applying(code, reaction, {}) as running:
                _note(code, running, ONE)
                able = code.keep(lookahead.possible(code, reaction.rule.body, cancel_fails=True))
                _note(code, running, ZERO)
                code.add(ir.Return(able))
        code.add(ir.Return(lookahead.possible(code, routine.body)))


def _lower(routine: Routine, code: Code) -> None:
    assert routine.result is not None
    code.named(routine.name)
    code.values.update(zip(routine.parameters, code.parameters, strict=True))
    result = code.local(const(code.memory.zeros) if routine.result.is_collection else ZERO)
    with twins.running(code, routine):
        if routine.result.is_collection:
            _run(routine, code, result)
        else:
            with code.freeing():
                _run(routine, code, result)
    code.add(ir.Return(result))


def _run(routine: Routine, code: Code, result: ir.Local) -> None:
    assert routine.result is not None
    roll = reactions.call_the_roll(code, routine)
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
        for reaction in routine.timed("before"):
            reactions.react(code, reaction, Frame("", cancel=undone), roll)
        with code.block() as done:
            in_verb = routine.sort != "query"
            frame = Frame(routine.name, stop=done, fail=undone, result=result, in_verb=in_verb)
            for reaction in routine.timed("instead"):
                _replace(code, reaction, frame, roll)
            with code.in_frame(frame):
                statements.block(code, routine.body)
        modifiers = routine.timed("modify")
        if modifiers and routine.result.shape == "bag":
            code.set(result, bags.copy(code, result, routine.result))
        for reaction in modifiers:
            assert reaction.result
            code.values[reaction.result] = result
            reactions.react(code, reaction, Frame(""), roll)
        for reaction in routine.timed("on"):
            reactions.react(code, reaction, Frame(""), roll)


def _note(code: Code, running: ir.Expr | None, value: ir.Expr) -> None:
    if running:
        code.store(running, value)


def _replace(code: Code, reaction: Reaction, verb: Frame, roll: reactions.RollCall) -> None:
    assert verb.stop and verb.fail
    with reactions.applying(code, reaction, roll) as running:
        _note(code, running, ONE)
        with code.block() as failed:
            with code.block() as ended:
                rule = reaction.rule
                frame = replace(verb, rule=rule.name, stop=ended, fail=failed, cancel=failed)
                with code.in_frame(frame):
                    reactions.announce(code, reaction)
                    statements.block(code, rule.body)
            _note(code, running, ZERO)
            code.leave(verb.stop)
        _note(code, running, ZERO)
        code.leave(verb.fail)
