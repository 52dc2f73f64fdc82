"""Settles when each reaction applies, where the two versions of the language could differ.

Only those reactions are marked, so a game pays for nothing that it could not tell apart.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from rulesdsl.language.check.environment import World
from rulesdsl.language.model import tree
from rulesdsl.language.model.footprints import Footprints
from rulesdsl.language.model.purity import changes_nothing
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Formula, Kind, Reaction, Routine, Thing
from rulesdsl.language.model.walk import walk

Owner = Kind | Definition | None


def time_reactions(world: World) -> None:
    rules, footprints = world.rules, Footprints(world.rules)
    known: dict[Owner, _Presence] = {}
    for watcher in rules.watchers:
        _watcher(watcher, world)
    # Setting up puts things in play, and they must be set up too.
    exempt = rules.standard["setup"], rules.standard["play"]
    for routine in rules.routines:
        for reaction in routine.timed("instead"):
            _replacement(reaction, routine, world, footprints)
        if routine.sort != "query" and routine not in exempt:
            _roll_call(routine, world, footprints, known)


def _guards(reaction: Reaction, *, lets: bool) -> list[tree.Stmt]:
    def leads(statement: tree.Stmt) -> bool:
        names = lets and isinstance(statement, tree.Let) and changes_nothing(statement)
        return names or isinstance(statement, tree.Require | tree.Once)

    leading = list(takewhile(leads, reaction.rule.body))
    while leading and isinstance(leading[-1], tree.Let):
        leading.pop()
    return leading


def _watcher(watcher: Reaction, world: World) -> None:
    old, new = _guards(watcher, lets=False), _guards(watcher, lets=True)
    message = "After a `let`, this line is no part of the condition, so the `whenever` may not end."
    pack = world.pack_at(watcher.rule.span)
    is_new = len(new) > len(old) and world.switched("guards", pack, new[-1].span, message)
    watcher.guards = new if is_new else old


def _replacement(
    reaction: Reaction, routine: Routine, world: World, footprints: Footprints
) -> None:
    span = reaction.rule.span
    pack = world.pack_at(span)
    if guards := _guards(reaction, lets=True):
        message = f"When this line fails, `{routine.name}` is still replaced, and nothing happens."
        if world.switched("guards", pack, guards[-1].span, message):
            reaction.guards = guards
    if _reenters(reaction, routine, footprints):
        message = f"This may run `{routine.name}` again, and then replaces that too."
        reaction.exclusive = world.switched("reentry", pack, span, message)


def _reenters(reaction: Reaction, routine: Routine, footprints: Footprints) -> bool:
    def runs(root: object) -> bool:
        return bool(footprints.does(root) & footprints.bit(routine))

    rest = [step for step in reaction.rule.body if not _ruled_out(step, reaction)]
    others = [routine.body, [other for other in routine.reactions if other is not reaction]]
    return runs(rest) or (rest != reaction.rule.body and runs(others))


def _ruled_out(statement: tree.Stmt, reaction: Reaction) -> bool:
    """Whether it is the reaction's own verb, with a value that its heading does not take."""
    call = statement.action if isinstance(statement, tree.Perform) else None
    if not isinstance(call, tree.Call) or call.routine is not reaction.routine:
        return False
    if any(slot.changed for other in call.routine.timed("before") for slot in other.parameters):
        return False
    given = dict(zip(reaction.parameters, call.arguments, strict=True))
    for test in _conjuncts(reaction.condition):
        match test:
            case tree.Builtin(
                op="==", arguments=[tree.ReadLocal(local=slot), tree.Constant() as a]
            ):
                if isinstance(b := given.get(slot), tree.Constant) and a.value != b.value:
                    return changes_nothing(call.arguments)
    return False


def _conjuncts(test: tree.Expr | None) -> Iterator[tree.Expr]:
    if isinstance(test, tree.Builtin) and test.op == "and":
        for part in test.arguments:
            yield from _conjuncts(part)
    elif test:
        yield test


class _Presence(NamedTuple):
    """Of the things that have a reaction: what it `depends` on whether they are active."""

    depends: int
    several: bool
    to_call: list[Thing]

    @staticmethod
    def of(things: list[Thing], footprints: Footprints) -> _Presence:
        formulas, depends = _activity(things, footprints.rules), 0
        for formula, its_things in formulas.items():
            depends |= _depends(formula, its_things, footprints)
        to_call = [*things, *_look_alikes(formulas, footprints.rules)]
        return _Presence(depends, len(things) > 1, to_call)


def _roll_call(
    routine: Routine, world: World, footprints: Footprints, known: dict[Owner, _Presence]
) -> None:
    """Marks each reaction whose thing may come or go between the start and its turn."""
    rules, called = world.rules, set[Owner]()
    done: list[object] = []
    changes = 0
    parts: list[Reaction | Routine] = [*routine.timed("before"), *routine.timed("instead")]
    parts += [routine, *routine.timed("on")]
    for part in parts:
        if isinstance(part, Routine):
            done.append(part.body)
            continue
        owner = part.owner if part.this_slot is None else None
        if owner not in known:
            known[owner] = _Presence.of(part.things(rules) if owner else [], footprints)
        presence = known[owner]
        depends = footprints.bit(part.lasting) if part.lasting else presence.depends
        if depends and not part.expires:
            # Only one `instead of` runs, but the other reactions come after themselves too.
            repeats = part.timing != "instead" and (part.lasting or presence.several)
            changes |= footprints.does([done, part if repeats else None])
            done = []
            message = f"Whether this applies can change while `{routine.name}` is under way."
            span = part.rule.span
            if changes & depends and world.switched("settled", world.pack_at(span), span, message):
                part.settled = True
                called.add(owner)
        done.append(part)
    routine.roll_call = sorted(
        {t for owner in called for t in known[owner].to_call}, key=lambda thing: thing.index
    )


def _activity(things: list[Thing], rules: Rules) -> dict[Formula, list[Thing]]:
    """The formulas on which it depends whether things are active, each with whose it is."""
    found: dict[Formula, list[Thing]] = {}
    for thing in things:
        link: Thing | None = thing
        while link:
            if formula := link.formulas.get(rules.root.fields["active"]):
                found.setdefault(formula, []).append(link)
            link = link.definition.parent.things[0] if link.definition.parent else None
    return found


def _depends(formula: Formula, things: list[Thing], footprints: Footprints) -> int:
    """`this in zone` depends on where these things are, and not on the rest of the zone."""
    depends = 0
    for test in _conjuncts(formula.value):
        match test:
            case tree.Builtin(
                op="in", arguments=[tree.ReadLocal(local=this), tree.Builtin(op="items") as items]
            ) if this is formula.this:
                depends |= footprints.places(things) | footprints.reads(items.arguments)
            case _:
                depends |= footprints.reads(test)
    return depends


def _look_alikes(formulas: dict[Formula, list[Thing]], rules: Rules) -> Iterator[Thing]:
    """All that a hidden zone can hold: a roll call of just a few would tell where they are."""
    for node in walk([formula.value for formula in formulas]):
        match node:
            case tree.ReadVariable(variable=cell) | tree.ReadField(field=cell):
                if cell.zone and cell.zone.seen_by:
                    yield from rules.things_of(cell.type.of)
