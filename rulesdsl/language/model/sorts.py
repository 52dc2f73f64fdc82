"""Finds the values that may be names.

A *name*, such as `Wolf`, stands for a sort of thing and not for one copy. It matches any copy, and
says nothing of where one lies. It stays a name through slots, lists, loops and variables.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model import tree
from rulesdsl.language.model.rules import Rules, Sorts
from rulesdsl.language.model.symbols import Cell, Formula, Kind, Local, Routine, Thing
from rulesdsl.language.model.types import item_type
from rulesdsl.language.model.values import things_in
from rulesdsl.language.model.walk import walk

Node = tree.Expr | Local | Cell | Routine
_PASSING = ("first", "last", "item", "reversed", "distinct", "random", "cast")
_MATCHING = ("==", "!=", "in", "position", "same", "without")


def can_be_hidden(rules: Rules, kind: Kind) -> bool:
    hiding = (z.cell.type.of for z in rules.zones if z.cell.zone and z.cell.zone.seen_by)
    return any(kind.is_a(held) or held.is_a(kind) for held in hiding)


def asks_only_what_it_is(rules: Rules, root: object, local: Local, depth: int = 0) -> bool:
    """Whether a condition depends on which thing `local` is, and not on its place or state."""
    nodes = list(walk(root))
    uses = {n for n in nodes if isinstance(n, tree.ReadLocal) and n.local is local}
    for node in nodes:
        match node:
            case tree.ReadField(field=read) if not (read.changeable or read.zone):
                if not any(read in thing.formulas for thing in rules.things_of(read.owner)):
                    cast = isinstance(node.target, tree.Builtin) and node.target.op == "cast"
                    uses -= set(walk(node.target)) if cast else {node.target}
            case tree.Builtin(op="in", arguments=[_, tree.Builtin(op="items")]):
                pass
            case tree.Builtin(op="==" | "!=" | "in" | "original"):
                uses -= set(node.arguments)
            case tree.Call(routine=query) if not query.reactions and depth < 10:
                for slot, given in zip(query.parameters, node.arguments, strict=True):
                    if given in uses and asks_only_what_it_is(rules, query.body, slot, depth + 1):
                        uses -= {given}
    return not uses


def _reach(starts: Iterable[Node], edges: Mapping[Node, list[Node]]) -> set[Node]:
    found = set(starts)
    pending = list(found)
    while pending:
        new = set(edges.get(pending.pop(), ())) - found
        found |= new
        pending += new
    return found


class _Flows:
    """Where each value of things goes next, unchanged."""

    def __init__(self, rules: Rules, nodes: list[tree.Expr | tree.Stmt]) -> None:
        self.onward: dict[Node, list[Node]] = defaultdict(list)
        self.back: dict[Node, list[Node]] = defaultdict(list)
        for node in nodes:
            for source, target in self._edges(node):
                self.add(source, target)
        for routine in rules.routines:
            answering = [r.rule.body for r in routine.reactions if r.timing == "instead"]
            for node in walk([routine.body, answering] if routine.result else []):
                if isinstance(node, tree.Answer):
                    self.add(node.value, routine)
            for reaction in routine.reactions:
                twins = [*zip(reaction.parameters, routine.parameters, strict=True)]
                for one, other in twins + ([(reaction.result, routine)] if reaction.result else []):
                    self.add(one, other)
                    self.add(other, one)
        for thing in rules.things:
            for cell, formula in thing.formulas.items():
                self.add(formula.value, cell)
        for variable in rules.variables:
            if variable.formula:
                self.add(variable.formula.value, variable)

    def add(self, source: Node, target: Node) -> None:
        type = source.result if isinstance(source, Routine) else source.type
        if type and (type.item or type).shape == "thing":
            self.onward[source].append(target)
            self.back[target].append(source)

    def _edges(self, node: tree.Expr | tree.Stmt) -> Iterator[tuple[Node, Node]]:
        match node:
            case tree.ReadLocal() | tree.ReadVariable() | tree.ReadField():
                yield _symbol(node), node
            case tree.Call():
                yield node.routine, node
                yield from zip(node.arguments, node.routine.parameters, strict=True)
            case tree.Conditional():
                yield from ((node.then, node), (node.otherwise, node))
            case tree.Builtin(op="list"):
                yield from ((part, node) for part in node.arguments)
            case tree.Builtin(op="without"):
                yield node.arguments[0], node
            case tree.Builtin() if node.op in _PASSING:
                yield node.arguments[-1], node
            case tree.Over():
                yield node.source, node.local
                yield node.value if node.op == "each" else node.source, node
            case tree.Let():
                yield node.value, node.local
            case tree.Assign(
                target=tree.ReadLocal() | tree.ReadVariable() | tree.ReadField() as to
            ):
                yield node.value, _symbol(to)
            case tree.For(local=Local() as local) | tree.Choose(local=local):
                yield node.source, local


def _symbol(read: tree.ReadLocal | tree.ReadVariable | tree.ReadField) -> Local | Cell:
    if isinstance(read, tree.ReadLocal):
        return read.local
    return read.variable if isinstance(read, tree.ReadVariable) else read.field


def _names_in(expr: tree.Expr) -> list[Thing]:
    """What a constant names. A list with later copies in it was not written as names."""
    things = things_in(expr.value) if isinstance(expr, tree.Constant) else []
    is_plain = item_type(expr.type).shape == "thing"
    return things if is_plain and all(thing is thing.copies[0] for thing in things) else []


def _given(rules: Rules) -> dict[Cell, list[Formula]]:
    """The formulas from which the fields have their values."""
    given: dict[Cell, list[Formula]] = defaultdict(list)
    tables = [*(d.given for d in rules.definitions), *(k.defaults for k in rules.kinds.values())]
    for table in tables:
        for cell, formula in table.items():
            given[cell].append(formula)
    return given


def offered(question: tree.Question) -> list[tuple[Local, tree.Expr]]:
    """The lists that a question's options are made from, each with the name of its item."""
    if isinstance(question, tree.Choose):
        return [(question.local, question.source)]
    found, pending = [], list(question.entries)
    while pending:
        match pending.pop():
            case tree.For() as loop:
                found += [(loop.local, loop.source)] if loop.local else []
                pending += loop.body
            case tree.If(then=body) | tree.Attempt(body=body):
                pending += body
    return found


def _whole_kind(rules: Rules, source: tree.Expr) -> tree.Expr | None:
    """The `every` of a list that is picked from a kind by what its things are."""
    while isinstance(source, tree.Over | tree.Builtin):
        match source:
            case tree.Builtin(op="every"):
                return source
            case tree.Builtin(op="without", arguments=[items, tree.Constant()]):
                source = items
            case tree.Over(op="where") if asks_only_what_it_is(rules, source.value, source.local):
                source = source.source
            case _:
                break
    return None


def find_sorts(
    rules: Rules, nodes: list[tree.Expr | tree.Stmt], switched: Callable[[Span, str], bool]
) -> Sorts:
    """`switched` says whether a place is in version 2, given how version 1 differs, if it does."""
    flows, sorts = _Flows(rules, nodes), Sorts()
    hidden = {kind for kind in rules.kinds.values() if can_be_hidden(rules, kind)}
    copied = {t.kind for t in rules.things[: rules.movable] if len(t.copies) > 1}

    questions = [node for node in nodes if isinstance(node, tree.Question)]
    lists = [source for question in questions for _, source in offered(question)]
    comparisons = [
        node
        for node in nodes
        if isinstance(node, tree.Builtin) and node.op in _MATCHING
        if item_type(node.arguments[0].type).shape == "thing"
        if not any(map(_has_all_copies, node.arguments[node.op in ("without", "position") :]))
    ]
    compared = _reach((side for each in comparisons for side in each.arguments), flows.back)
    chosen = _reach(lists, flows.back)

    # Where names come from, each with the things that it can name.
    sources: dict[Node, list[Thing]] = {}

    def consider(node: Node, span: Span, things: list[Thing]) -> None:
        several = next((t for t in things if len(t.copies) > 1), None)
        unseen = next((t for t in things if t.kind in hidden), None)
        difference = ""
        if several and node in compared and flows.onward[node]:
            difference = f"From here on, `{several.definition.name}` is only its first copy."
        elif unseen and node in chosen:
            difference = "A player is offered the things themselves, which may be hidden."
        if (several or unseen) and switched(span, difference):
            sources[node] = things

    for node in nodes:
        if isinstance(node, tree.Constant):
            consider(node, node.span, _names_in(node))
        elif isinstance(node, tree.Builtin) and node.op == "sorts":
            sources[node] = rules.things_of(node.type.element.of)
    for source in lists:
        if (every := _whole_kind(rules, source)) and every.type.element.kind in hidden:
            consider(every, every.span, rules.things_of(every.type.element.of))
    for cell, formulas in _given(rules).items():
        written = [f.value for f in formulas if isinstance(f.value, tree.Constant)]
        if len(written) == len(formulas) and all(_names_in(c) or not c.value for c in written):
            consider(cell, cell.span, [thing for each in written for thing in _names_in(each)])
    for variable in rules.variables:
        starts = things_in(variable.start) if item_type(variable.type).shape == "thing" else []
        if not variable.setting and all(thing is thing.copies[0] for thing in starts):
            consider(variable, variable.span, starts)

    with_copies = (n for n, things in sources.items() if any(len(t.copies) > 1 for t in things))
    several, may = _reach(with_copies, flows.onward), _reach(sources, flows.onward)
    sorts.loose = {each for each in comparisons if several.intersection(each.arguments)}
    takers: list[Node] = [node for node in flows.back if not isinstance(node, tree.Expr)]
    takers += [side for each in comparisons if each in sorts.loose for side in each.arguments]
    for hole in _holes(nodes):
        takers += [hole, hole.target] if isinstance(hole, tree.ReadField) else [hole]
    wanted = _reach(takers, {to: by for to, by in flows.back.items() if to in may})
    sorts.slots = {local for local in may if isinstance(local, Local)}
    sorts.named = {cell for cell in sources if isinstance(cell, Cell) and cell.changeable}
    for expr in (each for each in may if isinstance(each, tree.Expr)):
        is_table = (
            isinstance(expr, tree.ReadField) and not expr.field.changeable and expr.field in sources
        )
        is_bare = is_table or expr in sources
        if expr in wanted:
            sorts.passed.add(expr)
            sorts.named.update([expr] if is_bare else [])
        elif not is_bare:
            sorts.unnamed.add(expr)

    for question in questions:
        kinds = [item_type(s.type).kind for _, s in offered(question) if _lies_loose(s, sources)]
        has_copies = any(each.is_a(kind) for kind in kinds if kind for each in copied)
        if has_copies and switched(question.span, "This offers each of several alike copies."):
            sorts.offered_once.add(question)
    hands = (
        z.cell for z in rules.zones if (zone := z.cell.zone) and zone.seen_by and not zone.ordered
    )
    if hand := next((z for z in hands if any(kind.is_a(z.type.of) for kind in copied)), None):
        difference = (
            f"Who has seen one copy of a thing in `{hand.name}` can tell it from the others."
        )
        sorts.hides_copies = switched(rules.span, difference)
    return sorts


def _has_all_copies(side: tree.Expr) -> bool:
    """Whether one side of a comparison gives the same for each copy on the other."""
    if isinstance(side, tree.Builtin):
        return side.op in ("every", "copies", "original")
    things = things_in(side.value) if isinstance(side, tree.Constant) else None
    return things is not None and set(things) == {c for thing in things for c in thing.copies}


def _lies_loose(source: tree.Expr, names: Mapping[Node, object]) -> bool:
    """Whether a list may hold several things from one zone in which order does not matter."""
    match source:
        case tree.Constant() | tree.Builtin(op="sorts"):
            return False
        case tree.Over() if source.op != "each":
            return _lies_loose(source.source, names)
        case tree.Builtin(op="items", arguments=[tree.ReadVariable() | tree.ReadField() as zone]):
            cell = _symbol(zone)
            return not (isinstance(cell, Cell) and cell.zone and cell.zone.ordered)
    return source not in names


def _holes(nodes: list[tree.Expr | tree.Stmt]) -> Iterator[tree.Expr]:
    for node in nodes:
        match node:
            case tree.Say(template=parts) | tree.Option(label=parts):
                pass
            case tree.Choose(prompt=parts) | tree.Menu(prompt=parts):
                pass
            case _:
                continue
        yield from (part.value for part in parts if isinstance(part, tree.Hole))
