"""Lowers reactions: for whom they run, those that last a while, and `whenever`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import groupby

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load, negation
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower import (
    cells,
    changes,
    lists,
    lookahead,
    messages,
    sorts,
    statements,
    twins,
    values,
)
from rulesdsl.compiler.lower.builder import Built, Code, Frame, Unit, plus, within
from rulesdsl.language.model.sizes import MOST_LASTING
from rulesdsl.language.model.symbols import Definition, Lasting, Reaction, Routine, Thing

MOST_ROUNDS = 1000


RollCall = dict[Lasting | None, ir.Expr]
"""Where a routine noted, as it began, the runs of each `until`; and under None, who was active."""


@contextmanager
def _each_active(code: Code, things: list[Thing]) -> Iterator[ir.Expr]:
    """`things` follow each other, and are all players or none."""
    first = things[0].index if things else 0
    if len(things) == 1:
        with code.when(cells.is_active(code, const(THING + first), things)):
            yield const(THING + first)
        return
    are_players = things and things[0].kind is code.rules.player
    count = values.player_count(code) if are_players else const(len(things))
    with code.counting(const(first), plus(count, first), len(things)) as index:
        thing = code.local(plus(index, THING))
        code.present.add(thing)
        with code.when(cells.is_active(code, thing, things)):
            yield thing


def call_the_roll(code: Code, routine: Routine) -> RollCall:
    roll: RollCall = {}
    if routine.roll_call:
        runs = groupby(
            enumerate(routine.roll_call),
            lambda pair: (pair[1].index - pair[0], pair[1].kind is code.rules.player),
        )
        with lists.building(code, short=True) as (roll[None], append):
            for _, run in runs:
                with _each_active(code, [thing for _, thing in run]) as active:
                    append(active)
    for lasting in dict.fromkeys(r.lasting for r in routine.reactions if r.settled and r.lasting):
        runs_now = const(code.memory.marks[lasting])
        words = code.local(plus(binary("*", load(runs_now), const(len(lasting.captured))), 1))
        roll[lasting] = code.allocate(words)
        code.add(ir.Copy(roll[lasting], runs_now, words))
    return roll


@contextmanager
def _owners(code: Code, reaction: Reaction, roll: RollCall) -> Iterator[ir.Expr]:
    """Runs its block for each thing whose reaction this is, with `this` set. Gives which it is."""
    this, things = reaction.rule.this, reaction.things(code.rules)
    if reaction.owner is None or this is None:
        yield ZERO
        return
    first = things[0].index if things else 0
    with ExitStack() as around:
        thing: ir.Expr
        if reaction.this_slot is not None:
            thing = code.parameters[reaction.this_slot]
            is_name = reaction.parameters[reaction.this_slot] in code.rules.sorts.slots
            thing = code.local(sorts.first_copy(thing) if is_name else thing)
        elif reaction.settled and None in roll:
            present = roll[None]
            index = around.enter_context(code.counting(ZERO, load(present), None))
            thing = code.local(load(plus(present, index), 1))
        else:
            thing = code.values[this] = around.enter_context(_each_active(code, things))
            yield plus(thing, -THING - first)
            return
        code.values[this] = thing
        code.present.add(thing)
        with code.when(within(thing, THING + first, THING + first + len(things))):
            yield plus(thing, -THING - first)


def _switches(code: Code, reaction: Reaction) -> Iterator[ir.Expr]:
    """Each `switched off` that bears on a reaction, worked out for its thing or one around that."""
    owner, this = reaction.owner, reaction.rule.this
    if owner is None or this is None:
        return
    holders = [(this.type.of, code.values[this])]
    while isinstance(owner, Definition) and (owner := owner.parent):
        holders.append((owner.kind, const(THING + owner.things[0].index)))
    for kind, thing in holders:
        for formula in filter(None, (each.switched_off for each in kind.lineage())):
            yield cells.work_out(code, formula, thing, "`switched off`")


def _row(code: Code, lasting: Lasting, index: ir.Expr, runs: ir.Expr | None = None) -> ir.Expr:
    start = plus(runs or const(code.memory.marks[lasting]), 1)
    return code.keep(plus(binary("*", index, const(len(lasting.captured))), start))


@contextmanager
def _runs(code: Code, lasting: Lasting, noted: ir.Expr | None = None) -> Iterator[ir.Expr]:
    """Runs its block for each run of an `until`, with its values set. Gives which it is."""
    code.unit.reads.add(lasting)
    count = load(noted or const(code.memory.marks[lasting]))
    outer = {local: code.values[local] for local in lasting.captured if local in code.values}
    with code.counting(ZERO, count, None) as index, code.when(binary("<", index, count)):
        row = _row(code, lasting, index, noted)
        for offset, local in enumerate(lasting.captured):
            code.values[local] = code.local(load(row, offset))
        yield index
    code.values.update(outer.items())


def _holds(code: Code, reaction: Reaction) -> ir.Expr:
    return values.value(code, reaction.condition) if reaction.condition else ONE


@contextmanager
def applying(code: Code, reaction: Reaction, roll: RollCall) -> Iterator[ir.Expr | None]:
    """Runs its block each time that a reaction applies to the routine being lowered.

    For an `exclusive` one, it gives the address of the word that says that it is running.
    """
    outer, code.span = code.span, reaction.rule.span
    code.values.update(zip(reaction.parameters, code.parameters, strict=True))
    lasting, running = reaction.lasting, None
    with ExitStack() as around:
        around.enter_context(code.in_frame(replace(code.frame, rule=reaction.rule.name)))
        which = around.enter_context(
            _runs(code, lasting, roll.get(lasting) if reaction.settled else None)
            if lasting
            else _owners(code, reaction, roll)
        )
        for is_off in _switches(code, reaction):
            around.enter_context(code.when(negation(is_off)))
        around.enter_context(twins.reacting(code, reaction))
        if reaction.exclusive:
            running = code.local(plus(which, code.memory.marks[reaction]))
            around.enter_context(code.when(negation(load(running))))
        around.enter_context(code.when(_holds(code, reaction)))
        if reaction.guards:
            around.enter_context(code.when(lookahead.possible(code, reaction.guards)))
            code.span = reaction.rule.span
        yield running
    code.span = outer


def announce(code: Code, reaction: Reaction) -> None:
    messages.line(code)
    if reaction.timing != "modify":
        messages.trace(code, [f"{reaction.rule.name} …"])


def react(code: Code, reaction: Reaction, frame: Frame, roll: RollCall) -> None:
    if reaction.expires:
        _expire(code, reaction)
        return
    with (
        applying(code, reaction, roll),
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
    with _runs(code, lasting) as index, code.when(negation(_holds(code, reaction))):
        row = _row(code, lasting, index)
        code.add(ir.Copy(_row(code, lasting, kept), row, const(len(lasting.captured))))
        code.set(kept, plus(kept, 1))
    code.store(code.memory.marks[lasting], kept)
    changes.changed(code, lasting)


def _finder(unit: Unit, watcher: Reaction) -> Built:
    """Gives the first thing for which a `whenever` holds (1 if it belongs to none), or 0."""

    def make(code: Code) -> None:
        with applying(code, watcher, {}):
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
                code.fault_if(binary(">", rounds, const(MOST_ROUNDS)), message, role="loop")
                code.charge(1)
                body = partial(_fire, watcher)
                code.call(code.unit.function(watcher.rule, 1, watcher.rule.span, body), [this])
                code.leave(fired)
        code.leave(quiet)
    code.store(at.SETTLING, ZERO)


def _fire(watcher: Reaction, code: Code) -> None:
    if watcher.rule.this:
        code.values[watcher.rule.this] = code.parameters[0]
    with (
        twins.rule_of(code, watcher.owner, code.parameters[0]),
        code.freeing(),
        code.block() as end,
        code.in_frame(Frame(watcher.rule.name, end, end)),
    ):
        announce(code, watcher)
        statements.block(code, watcher.rule.body)
