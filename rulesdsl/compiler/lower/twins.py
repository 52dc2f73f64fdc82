"""Lowers `each of (first, second) has its own`.

One word of the state, the *side*, is 1 while the rules speak for the second thing. It is set around
each rule of such a thing, and holds for all that the rule sets off. Other games get no code for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ZERO, binary, const, load, select
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower.builder import Code
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import (
    Cell,
    Definition,
    Kind,
    Reaction,
    Routine,
    Thing,
    Variable,
)
from rulesdsl.language.model.twins import Twins
from rulesdsl.language.model.walk import walk


def side(code: Code) -> ir.Expr:
    return load(const(code.memory.side))


def meant(code: Code, cell: Cell, number: Callable[[Cell], int]) -> ir.Expr:
    """The address or the zone number of a variable, on the present side."""
    twins, usual = code.rules.twins, const(number(cell))
    twin = twins.others.get(cell) if twins and isinstance(cell, Variable) else None
    return select(side(code), const(number(twin)), usual) if twin else usual


def reset(code: Code) -> None:
    """For an ending, which returns from no rule."""
    if code.rules.twins:
        code.store(code.memory.side, ZERO)


def _side_of(code: Code, twins: Twins, thing: ir.Expr) -> ir.Expr:
    return binary("==", thing, load(const(code.memory.storage[twins.second].address)))


@contextmanager
def _speaking_for(code: Code, thing: ir.Expr | None) -> Iterator[None]:
    twins = code.rules.twins
    if twins is None or thing is None:
        yield
        return
    outer, labels = code.local(side(code)), code.labels
    code.store(code.memory.side, _side_of(code, twins, thing))
    with code.capture() as body:
        yield

    def restoring(statements: list[ir.Stmt]) -> list[ir.Stmt]:
        """Puts the side back before each way out."""
        with code.capture() as changed:
            for statement in statements:
                match statement:
                    case ir.If():
                        statement.then = restoring(statement.then)
                        statement.otherwise = restoring(statement.otherwise)
                    case ir.Block() | ir.Loop():
                        statement.body = restoring(statement.body)
                    case ir.Break() if statement.label <= labels:
                        code.store(code.memory.side, outer)
                    case ir.Return():
                        statement.value = code.keep(statement.value)
                        code.store(code.memory.side, outer)
                changed.append(statement)
        return changed

    code.body += restoring(body)
    code.store(code.memory.side, outer)


def _speaker(code: Code, owner: Kind | Definition | None, this: ir.Expr | None) -> ir.Expr | None:
    """The thing in the role that a rule belongs to, if it does."""
    twins = code.rules.twins
    home = (owner.home or owner) if isinstance(owner, Definition) else owner
    if twins is None or not twins.takes_the_role(home):
        return None
    if home is owner and this is not None:
        return this
    return const(THING + home.things[0].index) if isinstance(home, Definition) else None


@contextmanager
def rule_of(code: Code, owner: Kind | Definition | None, this: ir.Expr | None) -> Iterator[None]:
    """Around an effect or a `whenever`."""
    with _speaking_for(code, _speaker(code, owner, this)):
        yield


@contextmanager
def running(code: Code, routine: Routine) -> Iterator[None]:
    """Around a verb or a query, with its reactions."""
    slot = code.rules.twins and code.rules.twins.slot_of(routine)
    with _speaking_for(code, code.values[slot] if slot else _speaker(code, routine.home, None)):
        yield


@contextmanager
def reacting(code: Code, reaction: Reaction) -> Iterator[None]:
    """Around a reaction and its condition."""
    twins, this = code.rules.twins, reaction.rule.this
    if reaction.lasting:
        thing = _speaker(code, reaction.lasting.home, None)
    else:
        thing = _speaker(code, reaction.owner, code.values[this] if this else None)
    if twins and thing is not None and _is_addressed(twins, reaction):
        with code.when(binary("==", _side_of(code, twins, thing), side(code))):
            yield
    else:
        with _speaking_for(code, thing):
            yield


def _is_addressed(twins: Twins, reaction: Reaction) -> bool:
    """Whether it is about something that each of the two has of its own."""
    slots = {slot for slot in reaction.parameters if not slot.name}
    for node in walk(reaction.condition) if reaction.condition else ():
        match node:
            case tree.Builtin(
                arguments=[tree.ReadLocal(local=slot), tree.Constant(value=Thing() as thing)]
            ) if slot in slots and thing.definition in twins.own:
                return True
    return reaction.routine in twins.own
