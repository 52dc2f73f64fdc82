"""Looks ahead: makes the code that tells whether statements can be carried out.

It is the statements' own code up to their first change to the game, where it answers yes.
"""

from __future__ import annotations

from dataclasses import replace

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, negation
from rulesdsl.compiler.lower import effects, lists, pools, questions, routines, statements, values
from rulesdsl.compiler.lower.builder import Code, Unit
from rulesdsl.language.model import tree
from rulesdsl.language.model.purity import assigned_local, changes_nothing
from rulesdsl.language.model.symbols import Local, Routine
from rulesdsl.language.model.walk import walk


def _is_passive(statement: tree.Stmt, own: set[Local]) -> bool:
    """Whether it can simply be run. `own` are the names made since the look-ahead began."""
    if isinstance(statement, tree.Once):
        return True
    nodes = list(walk(statement))
    own |= {node.local for node in nodes if isinstance(node, tree.Let)}
    assigned = (assigned_local(node) for node in nodes if isinstance(node, tree.Assign))
    return changes_nothing(statement) and all(local in own for local in assigned)


def _action(statement: tree.Stmt) -> tree.Expr | None:
    """The verb, `do` or `create` that a statement starts with."""
    match statement:
        case tree.Perform():
            action = statement.action
        case tree.Let() | tree.Answer() | tree.Assign():
            action = statement.value
        case _:
            return None
    match action:
        case tree.Call(routine=Routine(sort="verb" | "event")) | tree.Builtin(op="do" | "create"):
            return action if changes_nothing(action.arguments) else None
    return None


def _must_choose(statement: tree.Stmt) -> bool:
    several = isinstance(statement, tree.Choose) and statement.count is not None
    return isinstance(statement, tree.Question) and not statement.optional and not several


def _may_refuse(node: tree.Expr | tree.Stmt) -> bool:
    cancels = isinstance(node, tree.Jump) and node.where == "cancel"
    return cancels or isinstance(node, tree.Require | tree.Once)


def _reach(unit: Unit, body: list[tree.Stmt], own: set[Local]) -> tuple[bool, bool]:
    """Whether the look-ahead can fail in these statements, and whether it can go on past them."""
    fails = False
    for statement in body:
        if _is_passive(statement, own):
            fails |= any(map(_may_refuse, walk(statement)))
            continue
        goes_on = False
        if isinstance(statement, tree.If) and changes_nothing(statement.condition):
            ways = [_reach(unit, branch, own) for branch in (statement.then, statement.otherwise)]
            fails, goes_on = fails or ways[0][0] or ways[1][0], ways[0][1] or ways[1][1]
        elif isinstance(statement, tree.AtOnce):
            inner, goes_on = _reach(unit, statement.body, own)
            fails |= inner
        elif isinstance(action := _action(statement), tree.Call):
            fails |= routine_can_fail(unit, action.routine)
        elif isinstance(action, tree.Builtin):
            fails |= action.op == "create" or effects.can_fail(unit, action.arguments[0].type.of)
        else:
            fails |= _must_choose(statement)
        if not goes_on:
            return fails, False
    return fails, True


def can_fail(unit: Unit, body: list[tree.Stmt]) -> bool:
    return _reach(unit, body, set())[0]


def routine_can_fail(unit: Unit, routine: Routine) -> bool:
    def work_out() -> bool:
        instead = [reaction.rule.body for reaction in routine.timed("instead")]
        return any(can_fail(unit, body) for body in (routine.body, *instead))

    return unit.may_fail(routine, work_out)


def possible(code: Code, body: list[tree.Stmt], *, cancel_fails: bool = False) -> ir.Expr:
    if not can_fail(code.unit, body):
        return ONE

    def work_out() -> ir.Expr:
        able, held, code.held = code.flag(), code.held, 0
        with code.block() as no:
            with code.block() as yes:
                cancel = no if cancel_fails else yes
                exits = replace(
                    code.frame, stop=yes, leave=yes, cancel=cancel, fail=no, result=None
                )
                with code.in_frame(replace(exits, looking_ahead=True)):
                    _look(code, body, set(), last=True)
            code.set(able, ONE)
        code.held = held
        return able

    return code.scalar(work_out)


def _look(code: Code, body: list[tree.Stmt], own: set[Local], *, last: bool) -> None:
    """`last` says that nothing after these statements can fail."""
    frame = code.frame
    assert frame.stop and frame.fail
    for index, statement in enumerate(body):
        if last and not _reach(code.unit, body[index:], set(own))[0]:
            return
        code.span = statement.span
        if _is_passive(statement, own):
            statements.block(code, [statement])
        elif isinstance(statement, tree.If) and changes_nothing(statement.condition):
            with code.when(values.value(code, statement.condition)):
                _look(code, statement.then, own, last=False)
            with code.otherwise():
                _look(code, statement.otherwise, own, last=False)
        elif isinstance(statement, tree.AtOnce):
            _look(code, statement.body, own, last=False)
        else:
            code.leave_if(negation(_first_change(code, statement)), frame.fail)
            code.leave(frame.stop)
            return


def _first_change(code: Code, statement: tree.Stmt) -> ir.Expr:
    """Whether a statement that changes the game, or asks, can begin."""
    action = _action(statement)
    if isinstance(action, tree.Call):
        return routines.can_call(code, action)
    if isinstance(action, tree.Builtin):
        if action.op == "create":
            return pools.can_create(code, action)
        return effects.can_do(code, action.arguments[0])
    if not _must_choose(statement):
        return ONE
    found = code.flag()
    with code.block() as done:

        def offer(*_: object) -> None:
            code.raise_flag(found, done)

        if isinstance(statement, tree.Choose):
            lists.each(
                code,
                statement.source,
                lambda item: questions.offer_item(code, statement, item, offer),
            )
        elif isinstance(statement, tree.Menu):
            questions.each_option(code, statement.entries, [], offer)
    return found
