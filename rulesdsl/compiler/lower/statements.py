"""Lowers statements."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import assert_never

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, const, load, negation
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.kernel.layout import THING, Channel
from rulesdsl.compiler.lower import (
    bags,
    causes,
    changes,
    lists,
    lookahead,
    messages,
    pools,
    questions,
    reactions,
    secrets,
    together,
    values,
)
from rulesdsl.compiler.lower.builder import Code, Exit, plus
from rulesdsl.language.model import tree
from rulesdsl.language.model.purity import changes_nothing
from rulesdsl.language.model.symbols import Local
from rulesdsl.language.model.walk import locals_read, walk


def block(code: Code, body: list[tree.Stmt]) -> None:
    for statement in body:
        secrecy = code.rules.secrecy
        if secrecy and statement in secrecy.rewritten and not code.frame.looking_ahead:
            block(code, secrecy.rewritten[statement])
            continue
        outer, code.span = code.span, statement.span
        messages.line(code)
        with causes.calling(code, statement), secrets.noting(code, statement):
            _statement(code, statement)
        code.span = outer


def jump(code: Code, to: Exit | None) -> None:
    """Breaks out, and closes the `at once` blocks on the way."""
    assert to is not None
    if code.held > to.held:
        _release(code, code.held - to.held)
    code.leave(to)


def bind(code: Code, local: Local, value: ir.Expr) -> None:
    """Gives a name its own copy of a value."""
    if local.type.shape == "bag" and local.changed:
        value = bags.copy(code, value, local.type)
    bound = value if isinstance(value, ir.Const) and not local.changed else code.local(value)
    if value in code.present and not local.changed:
        code.present.add(bound)
    code.values[local] = bound


def once_mark(code: Code, once: tree.Once) -> ir.Expr:
    """The address of the word that says whether a `once per` is used up."""
    start = code.memory.marks[once]
    code.unit.reads.add("onces")
    if once.this is None:
        return const(start)
    return plus(code.values[once.this], start - THING - once.this.type.of.first)


def _statement(code: Code, statement: tree.Stmt) -> None:
    frame = code.frame
    match statement:
        case tree.Let(local=local, value=value):
            bind(code, local, (values.value if local.changed else values.own)(code, value))
        case tree.Assign():
            changes.assign(code, statement)
        case tree.If():
            _look_through(code, statement.condition)
            _branch(
                code, values.value(code, statement.condition), statement.then, statement.otherwise
            )
        case tree.Attempt():
            _branch(
                code, lookahead.possible(code, statement.body), statement.body, statement.otherwise
            )
        case tree.For():
            _for(code, statement)
        case tree.While():
            with code.loop(None) as done:
                _look_through(code, statement.condition)
                code.leave_if(negation(values.value(code, statement.condition)), done)
                with _round(code, statement.body, done):
                    block(code, statement.body)
        case tree.Jump(where=where):
            jump(code, {"stop": frame.stop, "cancel": frame.cancel}.get(where, frame.leave))
        case tree.Require():
            with code.when(negation(values.value(code, statement.condition))):
                jump(code, frame.fail)
        case tree.Once():
            with code.when(load(once_mark(code, statement))):
                jump(code, frame.fail)
            if not frame.looking_ahead:
                code.store(once_mark(code, statement), ONE)
                changes.changed(code, "onces")
        case tree.Answer():
            if frame.result:
                work_out = values.own if frame.in_verb else values.value
                code.set(frame.result, work_out(code, statement.value))
            jump(code, frame.stop)
        case tree.Perform(action=tree.Builtin() as action):
            changes.VERBS[action.op](code, action)
        case tree.Perform():
            values.value(code, statement.action)
        case tree.Say(template=template, audience=audience):
            if not frame.looking_ahead:
                site = messages.text_site(code, template)
                hearers = partial(values.audience, code, audience)
                messages.emit(code, Channel.SAY, site, template, hearers)
        case tree.Choose() | tree.Menu():
            questions.ask(code, statement)
        case tree.AtOnce():
            _at_once(code, statement.body)
        case tree.Together():
            together.lower(code, statement)
        case tree.Until():
            reactions.start_lasting(code, statement.lasting)
        case tree.Option():
            raise AssertionError("An option is lowered by its menu.")
        case _:
            assert_never(statement)


def _look_through(code: Code, condition: tree.Expr) -> None:
    """Before a verb searches a zone that it was given, a companion must be told what lies there."""
    if not (code.links.is_companion and code.frame.in_verb) or code.frame.looking_ahead:
        return
    for node in walk(condition):
        match node:
            case tree.Over(
                source=tree.Builtin(op="items", arguments=[tree.ReadLocal() as zone])
            ) if zone.local in code.values:
                code.kernel("look_through", values.value(code, zone))


def _branch(
    code: Code, condition: ir.Expr, then: list[tree.Stmt], otherwise: list[tree.Stmt]
) -> None:
    with code.when(condition):
        block(code, then)
    with code.otherwise():
        block(code, otherwise)


def _keeps_a_list(body: list[tree.Stmt]) -> bool:
    """Whether a loop's body gives a new list to a name from outside, so that it must be kept."""
    nodes = list(walk(body))
    inner = {node.local for node in nodes if isinstance(node, tree.Let)}
    return any(
        isinstance(node, tree.Assign)
        and isinstance(node.target, tree.ReadLocal)
        and node.target.type.shape == "list"
        and node.target.local not in inner
        for node in nodes
    )


@contextmanager
def _round(code: Code, body: list[tree.Stmt], done: Exit) -> Iterator[None]:
    """One time round a loop."""
    with (
        code.in_frame(replace(code.frame, leave=done)),
        nullcontext() if _keeps_a_list(body) else code.freeing(),
    ):
        yield


def _is_steady(code: Code, source: tree.Expr) -> bool:
    """Whether a list can be run over as it is, whatever the loop's body does."""
    if isinstance(source, tree.Builtin) and source.op == "every":
        return not pools.has_spares(code, source.type.element.of)
    return isinstance(source, tree.Constant)


def _for(code: Code, loop: tree.For) -> None:
    with code.block() as done:

        def run(item: ir.Expr) -> None:
            if loop.local:
                code.values[loop.local] = item
            with _round(code, loop.body, done):
                block(code, loop.body)

        source = loop.source
        if loop.local is None:
            with code.counting(ZERO, code.local(values.value(code, source)), None) as index:
                run(index)
        elif isinstance(source, tree.Builtin) and source.op == "range":
            low, high = (values.value(code, end) for end in source.arguments)
            with code.counting(low, plus(high, 1), None) as number:
                run(number)
        elif _is_steady(code, source) or (changes_nothing(loop.body) and not _feeds_itself(loop)):
            lists.each(code, source, run)
        else:
            present = isinstance(source, tree.Builtin) and source.op == "items"
            lists.each_at(code, values.value(code, source), run, present=present)


def _feeds_itself(loop: tree.For) -> bool:
    """Whether the body changes a name that the list is made from."""
    targets = [node.target for node in walk(loop.body) if isinstance(node, tree.Assign)]
    return bool(locals_read(walk(loop.source)) & locals_read(walk(targets)))


def _at_once(code: Code, body: list[tree.Stmt]) -> None:
    code.increase(at.SETTLING, 1)
    code.held += 1
    block(code, body)
    code.held -= 1
    _release(code, 1)


def _release(code: Code, blocks: int) -> None:
    code.increase(at.SETTLING, -blocks)
    if code.rules.watchers:
        reactions.settle(code)
