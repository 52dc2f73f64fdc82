"""Warns where a secret value becomes public by some other way than `reveal`."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.diagnostics.record import Diagnostic, Note, Span
from rulesdsl.language.check.environment import warning
from rulesdsl.language.model import tree
from rulesdsl.language.model.builtins import BUILT_INS
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.secrecy import Holder, Secrecy, has_chance, holder_of, moves, verb_in
from rulesdsl.language.model.symbols import Cell, Field, Kind, Local, Reaction, Routine
from rulesdsl.language.model.walk import walk


def open_secrets(rules: Rules, nodes: list[tree.Expr | tree.Stmt]) -> Iterator[Diagnostic]:
    yield from _open_menus(rules.secrecy, nodes)
    yield from _open_moves(nodes)
    if rules.secrecy is None:
        return
    reader = _Reader(rules.secrecy)
    for name in ("setup", "play"):
        reader.enter(rules.standard[name])
    for watcher in rules.watchers:
        reader.react(watcher)
    yield from reader.found.values()


def _open_menus(
    secrecy: Secrecy | None, nodes: list[tree.Expr | tree.Stmt]
) -> Iterator[Diagnostic]:
    """Secret menus whose options do what cannot be hidden."""
    for menu in nodes:
        is_kept = secrecy is not None and menu in secrecy.rewritten
        if isinstance(menu, tree.Menu) and menu.secret and not is_kept:
            telling = (n for n in walk(menu.entries) if isinstance(n, tree.Assign | tree.Question))
            if first := next(telling, None):
                message = "This happens for only some options, so it gives the secret choice away."
                advice = "Under a secret option, only set a `let`, or a `var` that has `seen by`."
                yield warning("open-secret", first.span, message, advice)


def _open_moves(nodes: list[tree.Expr | tree.Stmt]) -> Iterator[Diagnostic]:
    """A thing that is secretly chosen from the open is seen to leave it."""
    for choice in nodes:
        if isinstance(choice, tree.Choose) and choice.secret and _lies_open(choice.source):
            move = next((each for each in choice.body[:1] if moves(each, choice.local)), None)
            if move:
                message = "Everyone sees which thing this is, so it gives the secret choice away."
                advice = "Choose it from a zone that only the player sees, or leave it where it is."
                yield warning("open-secret", move.span, message, advice)


def _lies_open(source: tree.Expr) -> bool:
    match source:
        case tree.Over(op="where"):
            return _lies_open(source.source)
        case tree.Builtin(op="items", arguments=[zone]):
            cell = holder_of(zone)
            return isinstance(cell, Cell) and cell.zone is not None and not cell.zone.seen_by
    return isinstance(source, tree.Constant)


def _are_one(one: tree.Expr, other: tree.Expr) -> bool:
    """Whether two expressions are written alike."""

    def shape(expr: tree.Expr) -> list[object]:
        parts = ("op", "local", "variable", "field", "routine")
        return [
            node.value
            if isinstance(node, tree.Constant)
            else [getattr(node, p, None) for p in parts]
            for node in walk(expr)
        ]

    return shape(one) == shape(other)


def _is_ending(statement: tree.Stmt) -> bool:
    match statement:
        case tree.Perform(action=tree.Builtin(op=op)):
            return BUILT_INS[op].effect == "ending"
        case tree.If():
            return _ends_the_game(statement.then) and _ends_the_game(statement.otherwise)
    return False


def _ends_the_game(body: list[tree.Stmt]) -> bool:
    """Whether the game ends with these statements, and nobody is asked anything first."""
    if not (body and _is_ending(body[-1])):
        return False
    return not any(
        isinstance(node, tree.Question)
        or (isinstance(node, tree.Call) and node.routine.sort != "query")
        for node in walk(body)
    )


class _Reader:
    """Reads the rules in the order in which they run. A `reveal` on any earlier path counts."""

    def __init__(self, secrecy: Secrecy) -> None:
        self.secrecy = secrecy
        self.revealed: set[Holder] = set()
        self.found: dict[Span, Diagnostic] = {}
        self.entered: dict[tuple[Routine | Kind, frozenset[Holder]], set[Holder]] = {}
        self.choosers: dict[Local, tree.Expr] = {}
        self.copied_from: dict[Holder, Local | Cell | None] = {}
        """To reveal a name is to reveal the secret that it was given as it is."""
        self.caller: tuple[tree.Expr, Holder] | None = None
        """The first secret that was given to a slot of the verbs now being read."""

    def secret_in(self, expr: tree.Expr) -> Holder | None:
        secrets = (self.secrecy.reads(expr) & self.secrecy.holders) - self.revealed
        return min(secrets, key=lambda secret: secret.span, default=None)

    def enter(self, rule: Routine | Kind) -> None:
        slots = rule.parameters if isinstance(rule, Routine) else []
        key = rule, frozenset(h for h in self.revealed if isinstance(h, Cell) or h in slots)
        if key not in self.entered:
            self.entered[key] = set(key[1])
            self._run(rule)
            self.entered[key] = {h for h in self.revealed if not isinstance(h, Local)}
        self.revealed = {h for h in self.revealed if isinstance(h, Local)} | self.entered[key]

    def _run(self, rule: Routine | Kind) -> None:
        if isinstance(rule, Kind):
            for made in dict.fromkeys(t.definition for t in self.secrecy.rules.things_of(rule)):
                self.block(made.effect.body if made.effect else [])
            return
        for reaction in [*rule.timed("before"), *rule.timed("instead")]:
            self.react(reaction)
        self.block(rule.body)
        for reaction in rule.timed("on"):
            self.react(reaction)

    def react(self, reaction: Reaction) -> None:
        if reaction.condition and not _ends_the_game(reaction.rule.body):
            self.leak(reaction.condition, "Everyone can tell whether this applies")
        self.block(reaction.rule.body)

    def ask(self, question: tree.Question) -> None:
        """Options that are worked out from what is plainly another player's secret."""
        lists = [question.source] if isinstance(question, tree.Choose) else question.entries
        for read in _in_options([question.prompt, lists]):
            keeper, holder = None, holder_of(read)
            if isinstance(read, tree.ReadField) and (seen_by := read.field.seen_by):
                is_own = seen_by.source == "owner" and read.field.owner is self.secrecy.rules.player
                keeper = read.target if is_own else None
            elif isinstance(holder, Local):
                keeper = self.choosers.get(holder)
            if keeper and not _are_one(keeper, question.who):
                self.leak(read, "Another player is asked by this")

    def block(self, body: list[tree.Stmt]) -> None:
        for index, statement in enumerate(body):
            if _is_ending(body[-1]) and _ends_the_game(body[index:]):
                return
            if statement in self.secrecy.rewritten:
                self.block(self.secrecy.rewritten[statement])
            else:
                self.statement(statement)

    def statement(self, statement: tree.Stmt) -> None:
        caller = self.caller
        match statement:
            case tree.Perform(action=tree.Builtin(op="reveal" | "reveal value") as action):
                shown = action.arguments[0]
                shown = shown.value if isinstance(shown, tree.Over) else shown
                holder = holder_of(shown)
                while holder and not action.arguments[1:] and holder not in self.revealed:
                    self.revealed.add(holder)
                    holder = self.copied_from.get(holder)
            case tree.Say(audience=None):
                for part in statement.template:
                    if isinstance(part, tree.Hole):
                        self.leak(part.value, "Everyone hears this")
            case tree.While():
                self.leak(statement.condition, "Everyone can tell how long this goes on")
            case tree.If() if all(
                not branch or _ends_the_game(branch)
                for branch in (statement.then, statement.otherwise)
            ):
                return
            case tree.Require():
                pass
            case _:
                for expr, to in self.secrecy.uses(statement):
                    self.use(statement, expr, to)
        self.follow(statement)
        self.caller = caller

    def use(self, statement: tree.Stmt, expr: tree.Expr, to: Holder | None) -> None:
        secret = self.secret_in(expr)
        if isinstance(secret, Local) and moves(statement, secret):
            self.revealed.add(secret)
        elif to is None:
            self.leak(expr, _how(statement))
        elif secret is None and not isinstance(to, Cell) and not has_chance(expr):
            self.revealed.add(to)
        else:
            self.revealed.discard(to)
            self.copied_from[to] = holder_of(expr)
            if secret and not self.caller and not isinstance(to, Cell):
                is_slot = isinstance(to, Local) and any(_verbs(statement))
                self.caller = (expr, secret) if is_slot else None

    def follow(self, statement: tree.Stmt) -> None:
        if isinstance(statement, tree.Question):
            self.ask(statement)
        if (draw := self.secrecy.draws.get(statement)) and not draw.is_open:
            assert isinstance(statement, tree.Let | tree.Choose)
            self.revealed.discard(statement.local)
            self.choosers[statement.local] = draw.chooser
        for call in _verbs(statement):
            self.enter(call.routine)
            if isinstance(statement, tree.Let):
                self.revealed.discard(statement.local)
                self.revealed.update([statement.local] if call.routine in self.revealed else [])
        match statement:
            case tree.Perform(action=tree.Builtin(op="do") as action):
                self.enter(action.arguments[0].type.of)
            case tree.If(then=body) | tree.Attempt(body=body) | tree.Choose(body=body):
                self.block(body)
                self.block(statement.otherwise)
            case tree.Menu():
                for option in (n for n in walk(statement.entries) if isinstance(n, tree.Option)):
                    self.block(option.body)
                self.block(statement.otherwise)
            case _:
                self.block(getattr(statement, "body", []))

    def leak(self, expr: tree.Expr, how: str) -> None:
        if not (secret := self.secret_in(expr)):
            return
        notes = []
        if self.caller and self.caller[0].span.file != expr.span.file:
            notes.append(Note(expr.span, f"{how}."))
            (expr, secret), how = self.caller, "The verb does something public with this"
        message = f"{how}, so it gives away the secret `{secret.name}`."
        name = secret.name
        if isinstance(secret, Field):
            name = f"(every {secret.owner.name}).{name}".replace("(every player)", "players")
        advice = (
            f"If that is meant, write `reveal {name}` first; or name this with `let`, "
            "and reveal only that. Otherwise keep it in a `var` that has `seen by`."
        )
        notes.append(Note(secret.span, "The secret is declared here."))
        self.found.setdefault(expr.span, warning("open-secret", expr.span, message, advice, notes))


def _in_options(parts: list[object]) -> Iterator[tree.Expr]:
    """The expressions in a question's lists, conditions and labels, but not in what follows."""
    nodes = list(walk(parts))
    later = set(walk([node.body for node in nodes if isinstance(node, tree.Option)]))
    return (node for node in nodes if isinstance(node, tree.Expr) and node not in later)


def _verbs(statement: tree.Stmt) -> Iterator[tree.Call]:
    value = getattr(statement, "action", None) or getattr(statement, "value", None)
    if value and (call := verb_in(value)):
        yield call


def _how(statement: tree.Stmt) -> str:
    match statement:
        case tree.If() | tree.For():
            return "Everyone can tell what follows from this"
        case tree.Assign():
            return "Everyone can see what this changes"
    return "Everyone can see what this does"
