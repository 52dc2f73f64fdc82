"""What a rule may read, and what it may change or run, through all that it sets off."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from rulesdsl.language.model import tree
from rulesdsl.language.model.builtins import BUILT_INS
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Field, Kind, Reaction, Routine, Thing
from rulesdsl.language.model.types import item_type
from rulesdsl.language.model.values import things_in
from rulesdsl.language.model.walk import walk

Callee = Routine | Reaction | Field | Definition | Kind
"""A field stands for its formulas; a definition or a kind, for the effects of its things."""

_MOVING = ("put", "put under", "remove")


@dataclass
class Footprint:
    """Sets, as bits: one for where each thing is, and one for each other part of the game.

    `does` has what may be changed, and the routines that may run.
    """

    reads: int = 0
    does: int = 0
    callees: set[Callee] = field(default_factory=set)


class Footprints:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._bits: dict[Hashable, int] = {}
        self._closed: dict[Callee, Footprint] = {}
        self._spares = self.places(thing for thing in rules.things if thing.pool)
        self._with_watchers: dict[int, int] = {}

    def bit(self, part: Hashable) -> int:
        """That of a variable, a field, an `until` or a routine."""
        return 1 << self._bits.setdefault(part, len(self.rules.things) + 1 + len(self._bits))

    def places(self, things: Kind | Iterable[Thing]) -> int:
        if isinstance(things, Kind):
            return (1 << things.end) - (1 << things.first)
        return reduce(or_, (1 << thing.index for thing in things), 0)

    def reads(self, root: object) -> int:
        return self._of(root).reads

    def does(self, root: object) -> int:
        """With the `whenever` reactions that its changes may start."""
        first = does = self._of(root).does
        if first not in self._with_watchers:
            waiting = [self._of_callee(watcher) for watcher in self.rules.watchers]
            while started := [watcher for watcher in waiting if watcher.reads & does]:
                waiting = [watcher for watcher in waiting if not watcher.reads & does]
                does = reduce(or_, (watcher.does for watcher in started), does)
            self._with_watchers[first] = does
        return self._with_watchers[first]

    def _of(self, root: object) -> Footprint:
        own = self._own(root)
        for callee in own.callees:
            _include(own, self._of_callee(callee))
        return own

    def _of_callee(self, start: Callee) -> Footprint:
        """Finds all that is new from here, callees first, and goes over them until none grows."""
        order: list[Footprint] = []
        path: list[tuple[Footprint | None, Iterator[Callee]]] = [(None, iter([start]))]
        while path:
            caller, callees = path[-1]
            if callee := next((c for c in callees if c not in self._closed), None):
                own = self._closed[callee] = self._own(self._parts(callee))
                path.append((own, iter(own.callees)))
            else:
                order += filter(None, [path.pop()[0]])
        while sum(_include(own, self._closed[c]) for own in order for c in own.callees):
            pass
        return self._closed[start]

    def _parts(self, callee: Callee) -> object:
        match callee:
            case Routine():
                return [callee.body, callee.reactions]
            case Field():
                formulas = {t.formulas.get(callee) for t in self.rules.things_of(callee.owner)}
                return [formula.value for formula in formulas if formula]
            case Definition():
                return callee.effect and callee.effect.body
            case Kind():
                made = {thing.definition for thing in self.rules.things_of(callee)}
                return [definition.effect.body for definition in made if definition.effect]
        return callee

    def _own(self, root: object) -> Footprint:
        own = Footprint()
        for node in walk(root):
            match node:
                case tree.ReadVariable(variable=cell) | tree.ReadField(field=cell):
                    own.reads |= self.bit(cell) if cell.changeable else 0
                    if isinstance(cell, Field) and not cell.changeable:
                        own.callees.add(cell)
                case tree.Assign(target=target):
                    match target.arguments[0] if isinstance(target, tree.Builtin) else target:
                        case tree.ReadVariable(variable=cell) | tree.ReadField(field=cell):
                            own.does |= self.bit(cell)
                case tree.Call(routine=routine):
                    own.callees.add(routine)
                    own.does |= self.bit(routine)
                    for reaction in routine.reactions:
                        own.reads |= self.bit(reaction.lasting) if reaction.lasting else 0
                        own.does |= self.bit(reaction.lasting) if reaction.expires else 0
                case tree.Once(period=Routine() as period):
                    own.reads |= self.bit(period)
                case tree.Until(lasting=lasting):
                    own.does |= self.bit(lasting)
                case tree.Builtin():
                    self._built_in(node, own)
        return own

    def _built_in(self, node: tree.Builtin, own: Footprint) -> None:
        first = node.arguments[0] if node.arguments else node
        named = things_in(first.value) if isinstance(first, tree.Constant) else None
        if node.op in ("do", "can do"):
            own.callees.update([t.definition for t in named] if named else [first.type.of])
        elif node.op == "create":
            own.does |= self.places(first.type.of)
        elif node.op in ("every", "copies"):
            own.reads |= self.places(node.type.element.of) & self._spares
        elif node.op in _MOVING:
            own.does |= self.places(named or item_type(first.type).of)
        elif node.op in ("zone", "holder"):
            own.reads |= self.places(first.type.of)
        else:
            zones = (each.type.of for each in node.arguments if each.type.shape == "zone")
            held = reduce(or_, map(self.places, zones), 0)
            own.reads |= held
            own.does |= held if BUILT_INS[node.op].is_verb and node.op != "shuffle" else 0


def _include(caller: Footprint, callee: Footprint) -> bool:
    """Whether that added anything."""
    before = caller.reads, caller.does
    caller.reads |= callee.reads
    caller.does |= callee.does
    return (caller.reads, caller.does) != before
