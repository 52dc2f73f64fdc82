"""Lowers reactions: for whom they run, those that last a while, and `whenever`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load, negation
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower import cells, changes, messages, statements, values
from rulesdsl.compiler.lower.builder import Built, Code, Frame, Unit, plus, within
from rulesdsl.language.model import tree
from rulesdsl.language.model.sizes import MOST_LASTING
from rulesdsl.language.model.symbols import Kind, Lasting, Reaction

MOST_ROUNDS = 1000


@contextmanager
def _owners(code: Code, reaction: Reaction) -> Iterator[None]:
    """Runs its block for each thing whose reaction this is, with `this` set."""
    owner, this = reaction.owner, reaction.rule.this
    if owner is None or this is None:
        yield
        return
    things = code.rules.things_of(owner) if isinstance(owner, Kind) else owner.things
    first = things[0].index if things else 0
    if reaction.this_slot is not None:
        thing = code.values[this] = code.local(code.parameters[reaction.this_slot])
        code.present.add(thing)
        with code.when(within(thing, THING + first, THING + first + len(things))):
            yield
    elif len(things) == 1:
        code.values[this] = const(THING + first)
        with code.when(cells.is_active(code, code.values[this], things)):
            yield
    else:
        count = values.player_count(code) if owner is code.rules.player else const(len(things))
        with code.counting(const(first), plus(count, first), len(things)) as index:
            thing = code.values[this] = code.local(plus(index, THING))
            code.present.add(thing)
            with code.when(cells.is_active(code, thing, things)):
                yield


def _row(code: Code, lasting: Lasting, index: ir.Expr) -> ir.Expr:
    start = code.memory.marks[lasting] + 1
    return code.keep(plus(binary("*", index, const(len(lasting.captured))), start))


@contextmanager
def _runs(code: Code, lasting: Lasting) -> Iterator[ir.Expr]:
    """Runs its block for each run of an `until` that is in force, with its values set."""
    code.unit.reads.add(lasting)
    count = load(const(code.memory.marks[lasting]))
    outer = {local: code.values[local] for local in lasting.captured if local in code.values}
    with code.counting(ZERO, count, None) as index, code.when(binary("<", index, count)):
        row = _row(code, lasting, index)
        for offset, local in enumerate(lasting.captured):
            code.values[local] = code.local(load(row, offset))
        yield row
    code.values.update(outer.items())


def _holds(code: Code, reaction: Reaction) -> ir.Expr:
    return values.value(code, reaction.condition) if reaction.condition else ONE


@contextmanager
def applying(code: Code, reaction: Reaction) -> Iterator[None]:
    """Runs its block each time that a reaction applies to the routine being lowered."""
    outer, code.span = code.span, reaction.rule.span
    code.values.update(zip(reaction.parameters, code.parameters, strict=True))
    with (
        code.in_frame(replace(code.frame, rule=reaction.rule.name)),
        _runs(code, reaction.lasting) if reaction.lasting else _owners(code, reaction),
        code.when(_holds(code, reaction)),
    ):
        yield
    code.span = outer


def announce(code: Code, reaction: Reaction) -> None:
    messages.line(code)
    if reaction.timing != "modify":
        messages.trace(code, [f"{reaction.rule.name} …"])


def react(code: Code, reaction: Reaction, frame: Frame) -> None:
    if reaction.expires:
        _expire(code, reaction)
        return
    with (
        applying(code, reaction),
        code.block() as end,
        code.in_frame(replace(frame, rule=reaction.rule.name, stop=end, fail=end)),
    ):
        announce(code, reaction)
        statements.block(code, reaction.rule.body)


def start_lasting(code: Code, lasting: Lasting) -> None:
    address = code.memory.marks[lasting]
    count = code.local(load(const(address)))
    message = f"This `until` is in force more than {MOST_LASTING} times at once."
    code.fault_if(binary(">=", count, const(MOST_LASTING)), message)
    row = _row(code, lasting, count)
    for offset, local in enumerate(lasting.captured):
        code.store(row, code.values[local], offset)
    code.increase(address, 1)
    changes.changed(code, lasting)


def _expire(code: Code, reaction: Reaction) -> None:
    """Drops the runs whose event this is, and closes up the others."""
    lasting = reaction.lasting
    assert lasting
    code.values.update(zip(reaction.parameters, code.parameters, strict=True))
    kept = code.local(ZERO)
    with _runs(code, lasting) as row, code.when(negation(_holds(code, reaction))):
        code.add(ir.Copy(_row(code, lasting, kept), row, const(len(lasting.captured))))
        code.set(kept, plus(kept, 1))
    code.store(code.memory.marks[lasting], kept)
    changes.changed(code, lasting)


def _finder(unit: Unit, watcher: Reaction) -> Built:
    """Gives the first thing for which a `whenever` holds (1 if it belongs to none), or 0."""

    def make(code: Code) -> None:
        with applying(code, watcher), ExitStack() as guards:
            # The `require` and `once per` lines that it starts with are part of its condition.
            for statement in watcher.rule.body:
                if isinstance(statement, tree.Require):
                    guards.enter_context(code.when(values.value(code, statement.condition)))
                elif isinstance(statement, tree.Once):
                    used = load(statements.once_mark(code, statement))
                    guards.enter_context(code.when(negation(used)))
                else:
                    break
            this = watcher.rule.this
            code.add(ir.Return(code.values[this] if this else ONE))

    return unit.function(watcher, 0, watcher.rule.span, make)


def watch(unit: Unit) -> None:
    """Finds out what the conditions of `whenever` read. It must come before any other lowering."""
    for watcher in unit.rules.watchers:
        _finder(unit, watcher)
    unit.drain()
    unit.watched = set(unit.reads)


def settle(code: Code) -> None:
    with code.when(binary("==", load(const(at.SETTLING)), ZERO)):
        code.call(code.unit.function("settle", 0, code.span, _settle), [])


def _settle(code: Code) -> None:
    code.store(at.SETTLING, ONE)
    rounds = code.local(ZERO)
    with code.loop(1) as quiet, code.block() as fired:
        for watcher in code.rules.watchers:
            code.span = watcher.rule.span
            code.named(watcher.rule.name)
            this = code.call(_finder(code.unit, watcher), [])
            with code.when(this):
                code.set(rounds, plus(rounds, 1))
                message = (
                    "This `whenever` never settles: its condition holds again each time. "
                    "Make it change that, or start it with `once per game`."
                )
                code.fault_if(binary(">", rounds, const(MOST_ROUNDS)), message)
                code.charge(1)
                body = partial(_fire, watcher)
                code.call(code.unit.function(watcher.rule, 1, watcher.rule.span, body), [this])
                code.leave(fired)
        code.leave(quiet)
    code.store(at.SETTLING, ZERO)


def _fire(watcher: Reaction, code: Code) -> None:
    if watcher.rule.this:
        code.values[watcher.rule.this] = code.parameters[0]
    with code.freeing(), code.block() as end, code.in_frame(Frame(watcher.rule.name, end, end)):
        announce(code, watcher)
        statements.block(code, watcher.rule.body)
