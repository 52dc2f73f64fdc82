"""Warns of rules that have a meaning, but not the one that they seem to have."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.diagnostics.record import Diagnostic, Note
from rulesdsl.diagnostics.suggest import edit_distance, offer
from rulesdsl.language.check.environment import listing, warning
from rulesdsl.language.check.lints.secrets import open_secrets
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import plural
from rulesdsl.language.model.purity import changes_nothing
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Kind, Routine, Symbol, Variable
from rulesdsl.language.model.walk import locals_read, walk

Nodes = list[tree.Expr | tree.Stmt]


def pitfalls(rules: Rules, nodes: Nodes) -> Iterator[Diagnostic]:
    """`nodes` are those of all rules outside scenarios."""
    yield from _hidden_names(rules)
    yield from _not_in_play(rules, nodes)
    yield from _active_in_a_deck(rules)
    yield from _late_conditions(rules, nodes)
    yield from open_secrets(rules, nodes)
    yield from _never_offered(rules, nodes)
    yield from _backward_ranges(nodes)
    yield from _misspelt_names(rules, nodes)


def _hidden_names(rules: Rules) -> Iterator[Diagnostic]:
    """A thing's own `query attack range` leaves the game's as it was."""
    symbols: list[Variable | Routine] = [*rules.variables, *rules.routines]
    keys = {s: s.signature if isinstance(s, Routine) else s.name for s in symbols if s.pack}
    shared = {key: symbol for symbol, key in keys.items() if symbol.home is None}
    for symbol, key in keys.items():
        if symbol.home and (other := shared.get(key)):
            message = (
                f"This makes a second `{symbol.name}`, for `{symbol.home.name}` alone. "
                "The game goes on using its own."
            )
            note = Note(other.span, "The game's is here.")
            yield warning("hides", symbol.span, message, _to_change(other), [note])


def _to_change(symbol: Symbol) -> str:
    if not isinstance(symbol, Routine):
        return "To use the game's, delete this line. Otherwise choose another name."
    opening = {"query": "modify", "verb": "instead of", "event": "on"}[symbol.sort]
    return f"To change the game's rule, write `{opening} {symbol.name}:`."


def _not_in_play(rules: Rules, nodes: Nodes) -> Iterator[Diagnostic]:
    """A setting picks some things of a kind, and a rule speaks of the kind as if it were those."""
    picks = {
        setting.type.element.of: setting
        for setting in rules.settings
        if setting.type.item and setting.type.item.shape == "thing"
        if _says_when_active(rules, setting.type.element.of)
    }
    tests = {n.arguments[1] for n in nodes if isinstance(n, tree.Builtin) and n.op == "in"}
    for node in nodes:
        if not (isinstance(node, tree.Expr) and node.type.item and node not in tests):
            continue
        kind = node.type.item.kind
        if kind is None or (setting := picks.get(kind)) is None:
            continue
        written = node.span.end - node.span.column
        if isinstance(node, tree.Builtin) and node.op == "every":
            if written <= len(plural(kind.name)):
                message = f"This is every {kind.name} that is defined, also those not in the game."
                advice = f"{_in_play(rules, kind)} For all, write `every {kind.name}`."
                yield warning("not-in-play", node.span, message, advice)
        elif isinstance(node, tree.ReadVariable) and node.variable is setting:
            elsewhere = node.span.file != setting.span.file
            if elsewhere and setting.name == plural(kind.name) and not setting.start:
                message = f"`{setting.name}` is the setting, which is empty unless someone sets it."
                yield warning("not-in-play", node.span, message, _in_play(rules, kind))


def _says_when_active(rules: Rules, kind: Kind) -> bool:
    return any(rules.root.fields["active"] in each.defaults for each in kind.lineage())


def _in_play(rules: Rules, kind: Kind) -> str:
    """Names the lists that the kind's `active` looks at."""
    active = rules.root.fields["active"]
    formulas = [each.defaults[active].value for each in kind.lineage() if active in each.defaults]
    lists = [
        node.variable.name
        for node in walk(formulas)
        if isinstance(node, tree.ReadVariable) and node.type.item
    ]
    return f"Those in the game are {listing(lists or [f'active {kind.name}'])}."


def _active_in_a_deck(rules: Rules) -> Iterator[Diagnostic]:
    """A card's reaction, where nothing makes it wait for the card to be drawn."""
    decks = [v.type.of for v in rules.variables if v.zone and v.zone.ordered and v.zone.seen_by]
    for reaction in [*rules.watchers, *(r for each in rules.routines for r in each.reactions)]:
        made = reaction.owner
        if not isinstance(made, Definition) or not any(map(made.kind.is_a, decks)):
            continue
        if rules.root.fields["active"] in made.given or _says_when_active(rules, made.kind):
            continue
        if reaction.rule.this not in locals_read(walk(reaction)):
            message = f"This applies all game, even while `{made.label}` lies in its deck."
            advice = "To start it when the card is played, put it under `until …:`."
            yield warning("always-active", reaction.rule.span, message, advice)


def _late_conditions(rules: Rules, nodes: Nodes) -> Iterator[Diagnostic]:
    """Looking ahead ends at an effect's first change."""
    asked = {
        node.arguments[0].type.of
        for node in nodes
        if isinstance(node, tree.Builtin) and node.op == "can do"
    }
    for made in rules.definitions:
        if not (made.effect and asked.intersection(made.kind.lineage())):
            continue
        change = None
        for statement in made.effect.body:
            if change and isinstance(statement, tree.Require):
                message = "This `require` comes too late to keep the move from being offered."
                note = Note(change.span, "This happens even if it fails.")
                yield warning("late-require", statement.span, message, "Put it first.", [note])
            elif not change and _changes_the_game(statement):
                change = statement


def _changes_the_game(statement: tree.Stmt) -> bool:
    if isinstance(statement, tree.Assign):
        return isinstance(statement.target, tree.ReadVariable | tree.ReadField)
    return isinstance(statement, tree.Perform) and not changes_nothing(statement)


def _never_offered(rules: Rules, nodes: Nodes) -> Iterator[Diagnostic]:
    """An effect that is never active where only active ones count, or that cannot begin."""
    active = rules.root.fields["active"]
    filtered = {
        node.local.type.of
        for node in nodes
        if isinstance(node, tree.Over) and isinstance(node.value, tree.ReadField)
        if node.value.field is active and node.local.type.kind
    }
    for made in (made for made in rules.definitions if made.effect):
        assert made.effect
        given, first = made.given.get(active), made.effect.body[0]
        message = f"`{made.label}` can never be offered: "
        is_off = all(thing.values.get(active) is False for thing in made.things)
        counts = filtered.intersection(made.kind.lineage())
        if is_off and counts and given and given.span.file == made.span.file:
            yield warning("never-offered", given.span, message + "it is never active.")
        if (
            isinstance(first, tree.Choose)
            and not (first.optional or first.count)
            and _is_empty(first.source)
        ):
            yield warning(
                "never-offered", first.source.span, message + "there is nothing to choose."
            )


def _is_empty(items: tree.Expr) -> bool:
    match items:
        case tree.Over():
            return _is_empty(items.source)
        case tree.Builtin(op="every" | "items"):
            return not items.type.element.of.size
    return isinstance(items, tree.Constant) and not items.value


def _backward_ranges(nodes: Nodes) -> Iterator[Diagnostic]:
    for node in nodes:
        match node:
            case tree.Builtin(
                op="range", arguments=[tree.Constant(value=int(a)), tree.Constant(value=int(b))]
            ) if a > b:
                message = f"`{a} to {b}` holds no numbers."
                advice = f"To count down, write `reversed ({b} to {a})`."
                yield warning("empty-range", node.span, message, advice)


def _misspelt_names(rules: Rules, nodes: Nodes) -> Iterator[Diagnostic]:
    """`(plaer)` makes a new name, and so is no error; but nothing uses it."""
    named = [(n.local, "") for n in nodes if isinstance(n, tree.For) and n.local]
    for routine in rules.routines:
        slots = [slot.name for slot in routine.parameters]
        named += [pair for r in routine.reactions for pair in zip(r.parameters, slots, strict=True)]
    read = locals_read(nodes)
    for local, slot in named:
        name = local.name
        if local in read or not name.isalpha() or len(name) < 3 or name in rules.kinds:
            continue
        usual = [slot, str(local.type)]
        near = [word for word in usual if edit_distance(name, word) == 1]
        if near and name not in (*usual, *map(plural, usual)):
            yield warning("unused", local.span, f"No rule uses `{name}`.", offer(near[0]))
