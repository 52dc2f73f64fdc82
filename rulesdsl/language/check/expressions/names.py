"""The meanings of one word, one title or one field."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.environment import Mistake, listing, mistake, unknown
from rulesdsl.language.check.expressions import convert as c
from rulesdsl.language.check.expressions.convert import Reading
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import capitalised, with_article
from rulesdsl.language.model.symbols import Definition, Field, Kind, Local, Thing, Variable
from rulesdsl.language.model.types import TEXT, item_type, thing_of
from rulesdsl.language.syntax import nodes as syn

# What a word costs as each sort of name: the nearest declaration is the cheapest.
FIELD, GLOBAL, KIND, HIDDEN = 1, 3, 8, 40


def constant(thing: Thing, span: Span) -> tree.Expr:
    return tree.Constant(span, thing_of(thing.kind), thing)


def _global(symbol: Variable | Definition, span: Span) -> tree.Expr:
    if isinstance(symbol, Variable):
        return tree.ReadVariable(span, symbol.type, symbol)
    return constant(symbol.things[0], span)


def _own_fields(scope: Scope, span: Span) -> Iterator[tree.Expr]:
    """The things whose fields need no dot: `this`, and those that it is defined inside."""
    if scope.this:
        yield c.read(scope.this, span)
    outer = scope.owner if isinstance(scope.owner, Definition) else None
    if outer and scope.this:
        outer = outer.parent
    while outer:
        yield constant(outer.things[0], span)
        outer = outer.parent


def word_readings(word: syn.Word, scope: Scope) -> list[Reading]:
    name, span, world = word.text, word.span, scope.world
    found = []
    if name in scope.names:
        local = scope.names[name]
        if local is None:
            raise Mistake
        if isinstance(local, Local):
            found.append(Reading(c.read(local, span), 0, ((span, local),)))
        else:
            found.append(Reading(tree.ReadVariable(span, local.type, local), 0, ((span, local),)))
    hidden = HIDDEN if found else 0
    for holder in _own_fields(scope, span):
        if (field := holder.type.of.all_fields().get(name)) and scope.sees(field):
            value = tree.ReadField(span, field.type, holder, field)
            found.append(Reading(value, FIELD + hidden, ((span, field),)))
            break
    for symbol in filter(scope.sees, world.names.get(name, ())):
        cost = GLOBAL + scope.remoteness(symbol) + hidden
        found.append(Reading(_global(symbol, span), cost, ((span, symbol),)))
    if kind := world.kind_named(name, scope.pack):
        found.append(Reading(c.every(kind, span), HIDDEN if found else KIND, ((span, kind),)))
    for symbol in filter(scope.sees, world.plurals.get(name, ())):
        symbol.written_as.add(name)
        cost = KIND + 1 + scope.remoteness(symbol) + hidden
        found.append(Reading(constant(symbol.things[0], span), cost, ((span, symbol),)))
    return found


def text_readings(text: syn.Text, scope: Scope) -> list[Reading]:
    if text.plain is None:
        message = "A value can be put into text only in `say`, a label or a question."
        raise mistake("not-plain-text", text.span, message, "For the sign itself, write `\\{`.")
    named = [
        Reading(
            constant(thing, text.span),
            scope.remoteness(thing.definition),
            ((text.span, thing.definition),),
        )
        for thing in scope.world.titles.get(text.plain, ())
        if scope.sees(thing.definition)
    ]
    return [*named, Reading(tree.Constant(text.span, TEXT, text.plain), GLOBAL + 1)]


def fields_named(name: str, kind: Kind, scope: Scope) -> list[Field]:
    """The kind's field of that name; or else those of its more special kinds."""
    if name in scope.answers and kind.is_a(scope.answers[name].owner):
        return [scope.answers[name]]
    if (field := kind.all_fields().get(name)) and scope.sees(field):
        return [field]
    return [f for f in scope.world.fields.get(name, ()) if f.owner.is_a(kind) and scope.sees(f)]


def _read_any(target: tree.Expr, fields: list[Field], span: Span) -> tree.Expr | None:
    """Reads whichever of several kinds' fields the thing has."""
    field, *others = fields
    narrowed = c.convert(target, thing_of(field.owner))
    value = narrowed and tree.ReadField(span, field.type, narrowed[0], field)
    if not others or not value:
        return value
    rest = _read_any(target, others, span)
    test = c.membership(span, target, c.every(field.owner, span))
    if not rest or not test or rest.type != value.type:
        return None
    return tree.Conditional(span, value.type, test, value, rest)


def _own_name(target: Reading, name: syn.Word, span: Span, scope: Scope) -> Reading | None:
    """`Thing.name`, for a variable or a thing that is declared inside that thing."""
    thing = target.expr.value if isinstance(target.expr, tree.Constant) else None
    if not isinstance(thing, Thing):
        return None
    if (field := thing.kind.all_fields().get(name.text)) and scope.sees(field):
        return None
    for symbol in scope.world.names.get(name.text, ()):
        if symbol.home is thing.definition:
            value = _global(symbol, span)
            return Reading(value, target.cost, (*target.uses, (name.span, symbol)))
    return None


def field_readings(atom: syn.Field, targets: list[Reading], scope: Scope) -> list[Reading]:
    name, found = atom.name, []
    for target in targets:
        if own := _own_name(target, name, atom.span, scope):
            found.append(own)
            continue
        items = c.as_list(target.expr)
        item = items and c.item_of(items)
        thing = c.read(item, atom.span) if item else target.expr
        if thing.type.shape != "thing" or (c.is_every(target.expr) and target.cost >= HIDDEN):
            continue
        fields = fields_named(name.text, thing.type.of, scope)
        if value := fields and _read_any(thing, fields, atom.span):
            value = c.each(items, item, value) if items and item else value
            uses = (*target.uses, (name.span, fields[0]))
            found.append(Reading(value, target.cost, uses, target.rival))
    if found:
        return found
    likeliest = min(targets, key=lambda reading: reading.cost)
    scope.world.use(likeliest.uses)
    if name.text in scope.world.broken:
        raise Mistake
    type = likeliest.expr.type
    if item_type(type).shape != "thing":
        message = f"This is {type.in_words()}, and only things have fields."
        raise mistake("wrong-type", atom.target.span, message)
    kind = item_type(type).of
    known = [n for n in scope.world.fields if fields_named(n, kind, scope)]
    if name.text in known:
        kinds = listing(field.owner.name for field in fields_named(name.text, kind, scope))
        message = f"`{name.text}` is a field of {kinds}, and this is {type.in_words()}."
        raise mistake("wrong-type", name.span, message, "Name it by its own kind first.")
    message = f"{capitalised(with_article(kind.name))} has no field `{name.text}`."
    advice = f"Its fields are {listing(n for n in kind.all_fields() if ' ' not in n)}."
    raise unknown("unknown-field", name.span, message, name.text, known, advice)


def visible_names(scope: Scope) -> set[str]:
    world = scope.world
    own = (name for t in _own_fields(scope, world.rules.span) for name in t.type.of.all_fields())
    tables = world.names, world.plurals, world.kind_plurals
    names = (name for table in tables for name in table if any(map(scope.sees, table[name])))
    return {*scope.names, *own, *names, *filter(scope.kind, world.rules.kinds)}
