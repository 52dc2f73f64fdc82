"""Finds where secret values go.

A value is secret if it is in a variable that has `seen by`, was chosen secretly, or is worked out
from such a value. It stays so in a secret variable, a `let`, or a slot or answer of a verb that
nothing reacts to. Wherever else a statement uses it, everyone is taken to learn it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rulesdsl.language.model import tree
from rulesdsl.language.model.builtins import BUILT_INS
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.sizes import stored_cells
from rulesdsl.language.model.symbols import Cell, Field, Local, Routine
from rulesdsl.language.model.types import FLAG, NUMBER, item_type, list_of
from rulesdsl.language.model.walk import locals_read, own_values, walk

Holder = Local | Cell | Routine
"""Where a statement can put a value. A verb stands for its answer."""
Use = tuple[tree.Expr, Holder | None]


@dataclass(frozen=True)
class Draw:
    """A secret choice as others see it: one of `options`, or `count` of them."""

    options: tree.Expr
    chooser: tree.Expr
    count: tree.Expr | None = None
    may_stop: bool = False
    is_open: bool = False
    """All see what is chosen, which tells them something of the secret options."""


@dataclass
class Secrecy:
    rules: Rules
    holders: set[Holder] = field(default_factory=set)
    """All that may hold a secret."""
    draws: dict[tree.Stmt, Draw] = field(default_factory=dict)
    """By `Choose`, or by the `Let` that names a part of a secret menu's answer."""
    rewritten: dict[tree.Stmt, list[tree.Stmt]] = field(default_factory=dict)
    """Statements that do the same as one that branches on a secret, but take only one path."""
    unnoticed: set[tree.Stmt] = field(default_factory=set)
    """Those among them from which nobody learns anything."""
    followed: set[tree.Stmt] = field(default_factory=set)
    """The statements that can give a secret away. Those of a query only work out its answer."""
    answering: dict[tree.Answer, Routine] = field(default_factory=dict)
    _closed: set[Routine] = field(default_factory=set)
    _reads: dict[Routine | Field, set[Cell]] = field(default_factory=dict)

    def reads(self, root: object) -> set[Holder]:
        """The names and the variables that expressions read, through queries and formulas too."""
        found: set[Holder] = set()
        for node in walk(root):
            match node:
                case tree.ReadLocal():
                    found.add(node.local)
                case tree.Call(routine=routine) if routine.sort != "query":
                    found.add(routine)
                case _:
                    found |= self.cells_read_by(node)
        return found

    def cells_read_by(self, node: tree.Expr | tree.Stmt) -> set[Cell]:
        """Those that this very node reads, apart from its parts."""
        if (start := _source(node)) is None:
            return set()
        if isinstance(start, Cell) and (start.changeable or not isinstance(start, Field)):
            return {start} if start.changeable else set()
        assert isinstance(start, Routine | Field)
        if start not in self._reads:
            seen: set[Routine | Cell] = {start}
            pending = list(seen)
            while pending:
                new = {s for node in walk(self._rules_of(pending.pop())) if (s := _source(node))}
                pending += new - seen
                seen |= new
            self._reads[start] = {c for c in seen if isinstance(c, Cell) and c.changeable}
        return self._reads[start]

    def _rules_of(self, source: Routine | Cell) -> object:
        if isinstance(source, Routine):
            return [source.body, source.reactions]
        if source.changeable or not isinstance(source, Field):
            return []
        formulas = (thing.formulas.get(source) for thing in self.rules.things_of(source.owner))
        return [formula.value for formula in dict.fromkeys(formulas) if formula]

    def is_secret(self, expr: tree.Expr) -> bool:
        return not self.holders.isdisjoint(self.reads(expr))

    def uses(self, statement: tree.Stmt) -> list[Use]:
        """What a statement works out itself, in order, each with what would keep it secret."""
        match statement:
            case tree.Let():
                return self._given(statement.value, statement.local)
            case tree.Assign(target=target):
                parts: list[tree.Expr] = (
                    [*target.arguments] if isinstance(target, tree.Builtin) else [target]
                )
                holder = holder_of(parts[0])
                parts[:1] = [parts[0].target] if isinstance(parts[0], tree.ReadField) else []
                return [*((part, None) for part in parts), *self._given(statement.value, holder)]
            case tree.Answer():
                return self._given(statement.value, self.answering.get(statement))
            case tree.Perform(action=tree.Builtin() as action):
                return [(argument, None) for argument in action.arguments]
            case tree.Perform():
                return self._given(statement.action, None)
            case tree.If() | tree.Require():
                return [] if statement in self.unnoticed else [(statement.condition, None)]
            case tree.For(source=tree.Builtin(op="range") as numbers):
                return [(end, None) for end in numbers.arguments]
            case tree.While() | tree.Say():
                return []  # Worked out in each round, or only for those who are told.
            case tree.Choose() | tree.Menu():
                return [(statement.who, None)]
        return [(value, None) for value in own_values(statement)]

    def _given(self, value: tree.Expr, to: Holder | None) -> list[Use]:
        if call := verb_in(value):
            slots = call.routine.parameters
            keeps = [None if call.routine.reactions else slot for slot in slots]
            return [(a, self._keeper(s)) for a, s in zip(call.arguments, keeps, strict=True)]
        if deed := _deed_in(value):
            return [(argument, None) for argument in deed.arguments]
        return [(value, self._keeper(to))]

    def _keeper(self, to: Holder | None) -> Holder | None:
        if isinstance(to, Cell):
            return to if to.seen_by else None
        type = to.result if isinstance(to, Routine) else to.type if to else None
        is_bag = type is not None and (type.item or type).shape == "bag"
        return None if is_bag or to in self._closed else to


def _source(node: tree.Expr | tree.Stmt) -> Routine | Cell | None:
    match node:
        case tree.ReadVariable():
            return node.variable
        case tree.ReadField():
            return node.field
        case tree.Call():
            return node.routine
    return None


def holder_of(read: tree.Expr) -> Local | Cell | None:
    if isinstance(read, tree.ReadLocal):
        return read.local
    source = _source(read)
    return source if isinstance(source, Cell) else None


def verb_in(value: tree.Expr) -> tree.Call | None:
    calls = (node for node in walk(value) if isinstance(node, tree.Call))
    return next((call for call in calls if call.routine.sort != "query"), None)


def _deed_in(value: tree.Expr) -> tree.Builtin | None:
    found = (node for node in walk(value) if isinstance(node, tree.Builtin))
    return next((node for node in found if BUILT_INS[node.op].is_verb), None)


def _acts(value: tree.Expr) -> bool:
    return bool(verb_in(value) or _deed_in(value))


def has_chance(expr: tree.Expr) -> bool:
    ops = (node.op for node in walk(expr) if isinstance(node, tree.Builtin))
    return any(BUILT_INS[op].effect == "chance" for op in ops)


def moves(statement: tree.Stmt, local: Local) -> bool:
    """Whether it moves or shows the things that a name holds: where things are is tracked apart."""
    match statement:
        case tree.Perform(action=tree.Builtin(op="put" | "put under" | "remove" | "do") as action):
            return holder_of(action.arguments[0]) is local
    return False


def find_secrecy(rules: Rules) -> Secrecy | None:
    """None for a game with no secret values."""
    verbs = [routine for routine in rules.routines if routine.sort != "query"]
    reactions = [r for verb in verbs for r in verb.reactions if not r.lasting]
    effects = [made.effect.body for made in rules.definitions if made.effect]
    bodies = [[verb.body for verb in verbs], reactions, rules.watchers, effects]
    modifiers = set(walk([routine.timed("modify") for routine in rules.routines]))
    statements = [n for n in walk(bodies) if isinstance(n, tree.Stmt) and n not in modifiers]
    found = Secrecy(rules, {cell for cell in stored_cells(rules) if cell.seen_by})
    for statement in list(statements):
        if isinstance(statement, tree.Choose) and _is_drawn(statement):
            found.holders.add(statement.local)
            found.draws[statement] = _draw(statement)
        elif isinstance(statement, tree.Menu) and statement.secret:
            statements += _rewrite(found, statement, _menu_on_one_path(found, statement))
    _hide_chance(found, statements)
    if not found.holders:
        return None
    _follow_answers(found, verbs, statements)
    known = -1
    while known != len(found.holders) + len(statements):
        known = len(found.holders) + len(statements)
        for statement in list(statements):
            statements += _spread(found, statement)
        _hide_chance(found, statements)
    found.followed = {*statements, *_in_scenarios(rules)}
    return found


def _in_scenarios(rules: Rules) -> list[tree.Stmt]:
    bodies = [getattr(step, "body", []) for each in rules.scenarios for step in each.steps]
    return [node for node in walk(bodies) if isinstance(node, tree.Stmt)]


def _is_drawn(choice: tree.Choose) -> bool:
    """A thing that is moved at once is as secret as its place."""
    item = choice.source.type.element
    is_moved = any(moves(statement, choice.local) for statement in choice.body[:1])
    return choice.secret and item.shape not in ("bag", "list") and not is_moved


def _draw(choice: tree.Choose) -> Draw:
    options = choice.source
    for statement in choice.body if choice.count is None else ():
        if not isinstance(statement, tree.Require):
            break
        test = statement.condition
        options = tree.Over(test.span, options.type, "where", options, choice.local, test)
    return Draw(options, choice.who, choice.count, choice.optional)


def _follow_answers(found: Secrecy, verbs: list[Routine], statements: list[tree.Stmt]) -> None:
    """A verb keeps its answer secret only if each use gives it a name as it is."""
    for verb in verbs:
        found.answering |= {n: verb for n in walk(verb.body) if isinstance(n, tree.Answer)}
        found._closed.update([verb] if verb.reactions else [])
    followed = set(statements)
    for statement in [*statements, *_in_scenarios(found.rules)]:
        if isinstance(statement, tree.Let | tree.Assign | tree.Answer):
            call = verb_in(statement.value)
            if call and (call is not statement.value or statement not in followed):
                found._closed.add(call.routine)


def _spread(found: Secrecy, statement: tree.Stmt) -> list[tree.Stmt]:
    """Marks what a statement makes secret. Gives the statements that come to take its place."""
    if statement in found.rewritten:
        return []
    for expr, to in found.uses(statement):
        if to and to not in found.holders and found.is_secret(expr):
            found.holders.add(to)
    match statement:
        case tree.Let(value=tree.Call(routine=verb)) if verb in found.holders:
            found.holders.add(statement.local)
        case tree.Assign() | tree.Answer() if _needs_a_name(found, statement):
            named, read = _named(statement.value)
            again = replace(statement, value=read)
            if isinstance(statement, tree.Answer) and statement in found.answering:
                assert isinstance(again, tree.Answer)
                found.answering[again] = found.answering[statement]
            return _rewrite(found, statement, [named, again])
        case tree.Choose(secret=False, count=None) if statement not in found.draws:
            if not statement.local.type.is_collection and found.is_secret(statement.source):
                found.draws[statement] = replace(_draw(statement), is_open=True)
        case tree.If() if statement not in found.unnoticed and _is_quiet(found, [statement]):
            if found.is_secret(statement.condition):
                return _rewrite(found, statement, list(_on_one_path(found, [statement], None)))
    return []


def _needs_a_name(found: Secrecy, statement: tree.Assign | tree.Answer) -> bool:
    """Whether a verb's answer must go through a `let`, for it or its target to be followed."""
    call = verb_in(statement.value)
    target = holder_of(statement.target) if isinstance(statement, tree.Assign) else None
    is_hidden = isinstance(target, Cell) and target.seen_by is not None
    return (is_hidden and _acts(statement.value)) or bool(call and call.routine in found.holders)


def _hide_chance(found: Secrecy, statements: list[tree.Stmt]) -> None:
    """A roll on its way to a secret variable, or to some players only, is a secret."""
    whispers = [
        each.template for each in statements if isinstance(each, tree.Say) and each.audience
    ]
    told = {name for name in locals_read(walk(whispers)) if item_type(name.type).shape != "thing"}
    if not (told or found.holders):
        return
    uses = [(expr, to) for each in statements for expr, to in found.uses(each) if to]
    feeding: set[Holder] = {*told, *(cell for cell in found.holders if isinstance(cell, Cell))}
    count = 0
    while count != len(feeding):
        count = len(feeding)
        for expr, to in uses:
            if to in feeding:
                feeding |= {read for read in found.reads(expr) if isinstance(read, Local)}
    found.holders |= {to for expr, to in uses if to in feeding and has_chance(expr)}


def _rewrite(found: Secrecy, statement: tree.Stmt, new: list[tree.Stmt]) -> list[tree.Stmt]:
    if new:
        found.rewritten[statement] = new
    return new


def _named(value: tree.Expr, *, changed: bool = False) -> tuple[tree.Let, tree.ReadLocal]:
    local = Local("it", value.span, value.type, changed=changed)
    return tree.Let(value.span, local, value), tree.ReadLocal(value.span, value.type, local)


def _is_quiet(found: Secrecy, body: list[tree.Stmt]) -> bool:
    """Whether only secrets change, so that nobody need learn whether these statements ran."""

    def is_quiet(statement: tree.Stmt) -> bool:
        match statement:
            case tree.Assign():
                return not _acts(statement.value) and found.uses(statement)[-1][1] is not None
            case tree.If(condition=condition):
                # It must not guard against `none`: what it guards is worked out on both paths.
                constants = (n for n in walk(condition) if isinstance(n, tree.Constant))
                is_guard = any(constant.value is None for constant in constants)
                return not is_guard and _is_quiet(found, statement.then + statement.otherwise)
        return isinstance(statement, tree.Say) and statement.audience is not None

    return all(map(is_quiet, body))


def _on_one_path(
    found: Secrecy, body: list[tree.Stmt], holds: tree.Expr | None
) -> Iterator[tree.Stmt]:
    """Quiet statements, which are to take effect only if `holds`, without a branch."""
    for statement in body:
        span = statement.span
        if isinstance(statement, tree.If):
            test: tree.Expr = statement.condition
            for branch in (statement.then, statement.otherwise):
                both = tree.Builtin(span, FLAG, "and", [holds, test]) if holds else test
                named, read = _named(both)
                yield named
                yield from _on_one_path(found, branch, read)
                test = tree.Builtin(span, FLAG, "not", [read])
            continue
        assert holds is not None
        if isinstance(statement, tree.Assign):
            old = statement.target
            value = tree.Conditional(span, old.type, holds, statement.value, old)
            yield tree.Assign(span, old, "=", value)
        else:
            told = tree.If(span, holds, [statement])
            found.unnoticed.add(told)
            yield told


def _menu_on_one_path(found: Secrecy, menu: tree.Menu) -> list[tree.Stmt]:
    """A secret menu with quiet options: it only notes which was taken, and for which item."""
    span = menu.span
    start, taken = _named(tree.Constant(span, NUMBER, 0), changed=True)
    before: list[tree.Stmt] = [start]
    after: list[tree.Stmt] = []
    asking, numbers = [], []
    which = Local("it", span, NUMBER)
    for number, entry in enumerate(menu.entries, 1):
        around = []
        while isinstance(entry, tree.If | tree.For):
            around.append(entry)
            (entry,) = entry.then if isinstance(entry, tree.If) else entry.body
        loops = [each for each in around if isinstance(each, tree.For)]
        item = loops[0].local if loops else None
        is_simple = not loops or (not loops[1:] and item and not item.type.is_collection)
        if not (is_simple and isinstance(entry, tree.Option) and _is_quiet(found, entry.body)):
            return []
        label = tree.Constant(span, NUMBER, number)
        notes: list[tree.Stmt] = [tree.Assign(span, taken, "=", label)]
        if item:
            blank, noted = _named(tree.Constant(span, item.type, None), changed=True)
            before.append(blank)
            read = tree.ReadLocal(span, item.type, item)
            notes.append(tree.Assign(span, noted, "=", read))
            after.append(drawn := tree.Let(span, item, noted))
            found.draws[drawn] = Draw(_listed(read, around), menu.who)
            found.holders.add(item)
        noting: tree.Stmt = replace(entry, body=notes)
        for outer in reversed(around):
            inner = [noting]
            noting = (
                replace(outer, then=inner)
                if isinstance(outer, tree.If)
                else replace(outer, body=inner)
            )
        asking.append(noting)
        numbers.append(_listed(label, around))
        test = tree.Builtin(span, FLAG, "==", [tree.ReadLocal(span, NUMBER, which), label])
        after += _on_one_path(found, [tree.If(span, test, entry.body)], None)
    if menu.otherwise or not any(isinstance(each, tree.Assign) for each in after):
        found.draws = {each: draw for each, draw in found.draws.items() if each not in after}
        return []
    if menu.optional:
        numbers.append(tree.Constant(span, list_of(NUMBER), (0,)))
    chosen = tree.Let(span, which, taken)
    found.draws[chosen] = Draw(tree.Builtin(span, list_of(NUMBER), "list", numbers), menu.who)
    found.holders.add(which)
    return [*before, replace(menu, entries=asking), chosen, *after]


def _listed(value: tree.Expr, around: list[tree.If | tree.For]) -> tree.Expr:
    """A value, once for each time that the conditions and loops around an option come to it."""
    span, type = value.span, list_of(value.type)
    listed: tree.Expr = tree.Builtin(span, type, "list", [value])
    for outer in reversed(around):
        if isinstance(outer, tree.If):
            empty = tree.Constant(span, type, ())
            listed = tree.Conditional(span, type, outer.condition, listed, empty)
        else:
            assert outer.local is not None
            listed = tree.Over(span, type, "each", outer.source, outer.local, listed)
    return listed
