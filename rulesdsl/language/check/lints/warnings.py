"""Warns of what is legal, but surely not what the author meant."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.language.check.environment import warning
from rulesdsl.language.check.lints.gaps import gaps
from rulesdsl.language.check.lints.pitfalls import pitfalls
from rulesdsl.language.model import tree
from rulesdsl.language.model.builtins import BUILT_INS
from rulesdsl.language.model.english import plural
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Field, Kind, Routine, Thing
from rulesdsl.language.model.types import Type
from rulesdsl.language.model.values import things_in
from rulesdsl.language.model.walk import all_rules, walk

_USE_IT = "Use it, or delete it."


class Usage:
    """What the rules do with each name. Scenarios do not count: a test is no use of a thing."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.nodes = list(walk(all_rules(rules)))
        self.named: set[Definition] = set()
        self.listed: set[Kind] = {v.type.element.of for v in rules.settings if _is_things(v.type)}
        self.listed |= {v.type.of for v in rules.settings if v.type.shape == "thing"}
        self.read: set[object] = set()
        for node in self.nodes:
            match node:
                case tree.Constant():
                    self.named.update(thing.definition for thing in things_in(node.value))
                case tree.Builtin(op="every"):
                    self.listed.add(node.type.element.of)
                case tree.ReadVariable():
                    self.read.add(node.variable)
                case tree.ReadField():
                    self.read.add(node.field)
                    if node.field.automatic and _is_things(node.type):
                        self.listed.add(node.type.element.of)
                case tree.Call():
                    self.read.add(node.routine)
        if rules.twins:
            self.read.update(rules.twins.others.values())
        self.tested = {
            symbol for span, symbol in rules.references if span != symbol.span
        } - self.read


def _is_things(type: Type) -> bool:
    return type.item is not None and type.item.shape == "thing"


def warnings(rules: Rules) -> list[Diagnostic]:
    usage = Usage(rules)
    return [
        *_unused(usage),
        *_never_placed(usage),
        *_empty_lists(usage),
        *_unpayable(rules),
        *_impossible_conditions(usage),
        *_unreachable(rules),
        *pitfalls(rules, usage.nodes),
        *gaps(rules, usage.nodes),
    ]


def _unused(usage: Usage) -> Iterator[Diagnostic]:
    rules = usage.rules
    reacting = {r.owner for routine in rules.routines for r in routine.reactions}
    reacting |= {watcher.owner for watcher in rules.watchers}
    # A game may list more values for a field or a variable than its own rules need.
    fields = [field for kind in rules.kinds.values() for field in kind.fields.values()]
    values = {cell.type.kind for cell in (*fields, *rules.variables) if cell.type.shape == "thing"}
    for made in rules.definitions:
        kinds = made.kind.lineage()
        reached = made in usage.named or made.kind.grid or usage.listed.intersection(kinds)
        if made.kind in values and made.parent is None and made.pack == made.kind.pack:
            continue
        linking = any(kind.links and kind.links.owner in kinds for kind in rules.kinds.values())
        if made.pack and not (reached or linking or reacting.intersection([made, *kinds])):
            yield warning(
                "unused", made.span, f"No rule uses the {made.kind.name} `{made.name}`.", _USE_IT
            )
    for variable in rules.variables:
        if variable not in usage.read:
            yield warning("unused", variable.span, f"No rule uses `{variable.name}`.", _USE_IT)
    for routine in rules.routines:
        # A game may offer words that only add-ons and tests use; it shows that by documenting them.
        offered = routine.home is None and (routine.doc or routine in usage.tested)
        if routine.pack and routine not in usage.read and (routine.reactions or not offered):
            yield _unused_routine(routine)


def _unused_routine(routine: Routine) -> Diagnostic:
    if routine.reactions:
        message = f"No rule uses `{routine.name}`, so what reacts to it never runs."
        return warning("unused", routine.span, message)
    return warning("unused", routine.span, f"No rule uses `{routine.name}`.", _USE_IT)


class _Flow:
    """Which slots of which verbs can add their thing to a bag in the state."""

    def __init__(self, rules: Rules) -> None:
        self.adds: set[object] = set()
        self.named: set[Definition] = set()
        self.counted: set[Kind] = set()
        self.slots = {slot: slot for routine in rules.routines for slot in routine.parameters}
        for routine in rules.routines:
            for reaction in routine.reactions:
                self.slots.update(zip(reaction.parameters, routine.parameters, strict=True))

    def follow(self, nodes: list[tree.Expr | tree.Stmt]) -> None:
        calls = [
            node for node in nodes if isinstance(node, tree.Call) and node.routine.sort != "query"
        ]
        for node in nodes:
            if isinstance(node, tree.Assign) and node.op != "-=":
                self._assigned(node)
        size = -1
        while size != len(self.adds):
            size = len(self.adds)
            for call in calls:
                for slot, argument in zip(call.routine.parameters, call.arguments, strict=True):
                    if slot in self.adds:
                        self._added(argument)

    def _assigned(self, node: tree.Assign) -> None:
        match node.target:
            case tree.Builtin(arguments=[tree.ReadField() | tree.ReadVariable() as bag, thing]):
                self.counted.add(bag.type.of)
                if not (isinstance(node.value, tree.Constant) and node.value.value == 0):
                    self._added(thing)
            case tree.ReadField() | tree.ReadVariable() if node.target.type.shape == "bag":
                self._added(node.value)

    def _added(self, expr: tree.Expr) -> None:
        if isinstance(expr, tree.Constant):
            self.named.update(thing.definition for thing in things_in(expr.value))
        elif isinstance(expr, tree.ReadLocal) and expr.local in self.slots:
            self.adds.add(self.slots[expr.local])


def _never_placed(usage: Usage) -> Iterator[Diagnostic]:
    """A counter that is defined inside a thing, and that no rule names where counters are added."""
    flow = _Flow(usage.rules)
    flow.follow(usage.nodes)
    given = (v for t in usage.rules.things for f, v in t.values.items() if not f.automatic)
    placed = flow.named | {thing.definition for thing in things_in(tuple(given))}
    # A rule that adds whatever it is given usually moves counters; only a name brings one in.
    kinds = {made.kind for made in flow.named if made.kind.family in flow.counted}
    for made in usage.rules.definitions:
        if made.parent and made.kind in kinds and made in usage.named and made not in placed:
            message = f"No rule ever puts the {made.kind.name} `{made.name}` into play."
            advice = "Add a rule that does, or delete it."
            yield warning("never-placed", made.span, message, advice)


def _empty_lists(usage: Usage) -> Iterator[Diagnostic]:
    """An empty deck: a kind, or a thing's own things of a kind, that a rule puts in a zone."""
    rules = usage.rules
    for node in usage.nodes:
        if not (isinstance(node, tree.Builtin) and node.op in ("put", "put under")):
            continue
        source = node.arguments[0]
        while isinstance(source, tree.Builtin | tree.Over) and source.type.item:
            inner = [source.source] if isinstance(source, tree.Over) else source.arguments
            if not inner:
                break
            source = inner[0]
        if (
            isinstance(source, tree.Builtin)
            and source.op == "every"
            and not source.type.element.of.size
        ):
            message = f"No {source.type.element} is defined, so this puts nothing there."
            yield warning("empty-deck", source.span, message)
        if isinstance(source, tree.ReadField) and source.field.automatic and source.type.item:
            holders = rules.things_of(source.field.owner)
            if isinstance(source.target, tree.ReadVariable):
                yield from (
                    _no_deck(thing, source.field)
                    for thing in holders
                    if not thing.values[source.field]
                )


def _no_deck(thing: Thing, field: Field) -> Diagnostic:
    kind = field.type.element.of.name
    message = f"`{thing.definition.name}` has no {plural(kind)}, so its deck would be empty."
    return warning("empty-deck", thing.definition.span, message, f"Define each {kind} inside it.")


def _is_cost(field: Field) -> bool:
    priced = "cost" in field.name or "price" in field.name
    return priced and (field.type.item or field.type).shape == "bag"


def _unpayable(rules: Rules) -> Iterator[Diagnostic]:
    """A cost in something that no other field and no rule mentions, unlike the rest of its kind."""
    values = [(f, value) for thing in rules.things for f, value in thing.values.items()]
    given = [value for field, value in values if not field.automatic and not _is_cost(field)]
    nodes = walk(all_rules(rules, constants=False))
    given += [node.value for node in nodes if isinstance(node, tree.Constant)]
    had = set(things_in(tuple(given)))
    kinds = {thing.kind for thing in had}
    for made in rules.definitions:
        for field, formula in made.given.items():
            cost = made.things[0].values.get(field) if _is_cost(field) else None
            lacking = [
                [t for t in things_in(way) if t not in had and t.kind in kinds]
                for way in (cost if isinstance(cost, tuple) else [cost])
            ]
            if lacking and all(lacking):
                message = (
                    f"Nothing in the game gives `{lacking[0][0].title}`, so nobody can pay this."
                )
                yield warning("never-payable", formula.span, message)


def _range(expr: tree.Expr) -> tuple[float, float]:
    """What a number can be, as far as its text shows."""
    low, high = float("-inf"), float("inf")
    match expr:
        case tree.Constant(value=int() as number):
            return number, number
        case tree.Builtin(op="count" | "total" | "at" | "distance"):
            return 0, high
        case tree.ReadVariable(variable=cell) | tree.ReadField(field=cell) if cell.bounds:
            return _range(cell.bounds.low.value)[0], _range(cell.bounds.high.value)[1]
    return low, high


def _never(expr: tree.Expr) -> bool:
    match expr:
        case tree.Constant():
            return expr.value is False
        case tree.Builtin(op="and", arguments=[a, b]):
            return _never(a) or _never(b) or _exclusive(a, b)
        case tree.Builtin(op="or", arguments=[a, b]):
            return _never(a) and _never(b)
        case tree.Builtin(op="<" | "<=" | ">" | ">=" | "==", arguments=[a, b]):
            (a_low, a_high), (b_low, b_high) = _range(a), _range(b)
            return {
                "<": a_low >= b_high,
                "<=": a_low > b_high,
                ">": a_high <= b_low,
                ">=": a_high < b_low,
                "==": a_high < b_low or a_low > b_high,
            }[expr.op]
    return False


def _subject(expr: tree.Expr) -> object:
    match expr:
        case tree.ReadLocal():
            return expr.local
        case tree.ReadVariable():
            return expr.variable
        case tree.ReadField():
            return _subject(expr.target), expr.field
    return expr


def _exclusive(a: tree.Expr, b: tree.Expr) -> bool:
    """`x == 1 and x == 2`"""
    match a, b:
        case (
            tree.Builtin(op="==", arguments=[x, tree.Constant(value=one)]),
            tree.Builtin(op="==", arguments=[y, tree.Constant(value=other)]),
        ):
            return _subject(x) == _subject(y) and one != other
    return False


def _impossible_conditions(usage: Usage) -> Iterator[Diagnostic]:
    rules = usage.rules
    reactions = [r for routine in rules.routines for r in routine.reactions] + rules.watchers
    conditions = [reaction.condition for reaction in reactions if reaction.condition]
    conditions += [
        n.condition for n in usage.nodes if isinstance(n, tree.If | tree.While | tree.Require)
    ]
    for condition in filter(_never, conditions):
        yield warning("never-true", condition.span, "This condition can never hold.")


def _unreachable(rules: Rules) -> Iterator[Diagnostic]:
    blocks: list[object] = [routine.body for routine in rules.routines]
    blocks += [r.rule.body for routine in rules.routines for r in routine.reactions]
    blocks += [watcher.rule.body for watcher in rules.watchers]
    blocks += [made.effect.body for made in rules.definitions if made.effect]
    blocks += [
        getattr(node, part, None) for node in walk(blocks) for part in ("body", "then", "otherwise")
    ]
    for body in (block for block in blocks if isinstance(block, list)):
        for last, following in zip(body, body[1:], strict=False):
            action = last.action if isinstance(last, tree.Perform) else None
            ends = isinstance(action, tree.Builtin) and BUILT_INS[action.op].effect == "ending"
            if ends or isinstance(last, tree.Jump | tree.Answer):
                message = "This line never runs: the line above it always ends the rule."
                yield warning("unreachable", following.span, message)
                break
