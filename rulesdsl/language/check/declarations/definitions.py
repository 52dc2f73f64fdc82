"""Declares things, and sorts out the lines inside them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from rulesdsl.diagnostics.record import Note, Span
from rulesdsl.language.check import patterns
from rulesdsl.language.check.advice.misdeclared import not_one_word, opening_of
from rulesdsl.language.check.declarations import tables
from rulesdsl.language.check.declarations.kinds import POOL, given_plural
from rulesdsl.language.check.declarations.registry import (
    add_definition,
    add_name,
    called,
    is_word,
    namesake,
)
from rulesdsl.language.check.environment import Mistake, duplicate, listing, mistake, unknown
from rulesdsl.language.check.pending import Agenda, Written
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.statements import reactions
from rulesdsl.language.check.wording import texts
from rulesdsl.language.check.wording.blocks import BLOCKS, PICTURES, PROPERTIES
from rulesdsl.language.model.english import capitalised, plurals, with_article
from rulesdsl.language.model.symbols import Definition, Field, Kind
from rulesdsl.language.syntax import nodes as syn

Declare = Callable[[syn.Line, Scope], bool]
"""Takes a line that may be a declaration, and says whether it was one."""


def names_in(atoms: list[syn.Atom]) -> tuple[syn.Word | None, syn.Text | None] | None:
    """`Name`, `"Title"` or both."""
    match atoms:
        case [syn.Word() as name]:
            return name, None
        case [syn.Text() as title]:
            return None, title
        case [syn.Word() as name, syn.Text() as title]:
            return name, title
    return None


def retitle(made: Definition, text: syn.Text, line: syn.Line, scope: Scope, agenda: Agenda) -> None:
    """Rules that name it by its old title still mean it."""
    title, world = _title(text), scope.world
    other = namesake(title, made.kind, replace(scope, owner=made.parent))
    if other and other is not made:
        # Two things may exchange their titles, so this waits until all have theirs.
        agenda.last.append(partial(_refuse_same_title, made, other, text.span))
    _may_give("The title", text.span, agenda.properties[made].get("title"), scope, True)
    agenda.properties[made]["title"], made.title = Written(line, scope), title
    made.given_plural = ""
    if other is None:
        world.titles[title].append(made.things[0])


def _refuse_same_title(made: Definition, other: Definition, span: Span) -> None:
    if made.label == other.label:
        raise duplicate(f'The title "{made.label}" is given', span, other.span)


def _title(text: syn.Text) -> str:
    if not (title := patterns.plain_text(text, "A title")).strip():
        raise mistake("bad-declaration", text.span, "A title cannot be empty.")
    return title


def _place(kind: Kind, span: Span, scope: Scope) -> None:
    """Refuses a thing that stands where its kind cannot."""
    rules, parent = scope.world.rules, scope.owner
    if kind in (rules.root, rules.player) or kind.grid:
        raise mistake("misplaced", span, f"Things of the kind `{kind.name}` cannot be defined.")
    homes = " or ".join(with_article(outer.name) for outer in kind.inside)
    what = capitalised(with_article(kind.name))
    if parent is None and not kind.stands_alone:
        advice = f"Indent it under one, or under `extend {kind.inside[0].name} NAME:`."
        if not span.file.endswith(".rules"):
            span = Span(span.file, 1, 1, 1)
            advice = f"In pack.yaml, give this sheet `inside: {kind.inside[0].name} NAME`."
        raise mistake("misplaced", span, f"{what} belongs inside {homes}.", advice)
    if isinstance(parent, Definition) and not any(parent.kind.is_a(k) for k in kind.inside):
        message = f"{what} cannot be defined inside {with_article(parent.kind.name)}."
        advice = f"It belongs inside {homes}." if homes else "Indent it less."
        raise mistake("misplaced", span, message, advice)


def define(kind: Kind, line: syn.Line, scope: Scope, agenda: Agenda, declare: Declare) -> None:
    """`kind Name "Title":`, or several bare names with commas between."""
    assert isinstance(line.clause, syn.Plain)
    patterns.no_tails(line)
    items = patterns.items_of(patterns.after(line.clause.value, 1))
    if len(items) > 1:
        patterns.no_block(line)
    for item in items:
        named = names_in(patterns.atoms_of(item))
        if named is None:
            raise not_one_word(kind.name, item.span)
        _define_one(kind, named, line, scope, agenda, declare)


def _define_one(
    kind: Kind,
    named: tuple[syn.Word | None, syn.Text | None],
    line: syn.Line,
    scope: Scope,
    agenda: Agenda,
    declare: Declare,
) -> None:
    word, text = named
    title, span = _title(text) if text else None, (word or text or line).span
    name = word.text if word else title or ""
    _place(kind, span, scope)
    old = namesake(name, kind, scope) or namesake(title or name, kind, scope)
    if old and old.kind is kind and scope.pack in agenda.replacing and _is_required(old, scope):
        agenda.renewals.append(partial(_renew, old, named, line, scope, agenda, declare))
        return
    made = add_definition(kind, name, span, scope, title)
    made.doc = line.doc
    fill(made, line.children, scope, agenda, declare)


def _is_required(made: Definition, scope: Scope) -> bool:
    return made.pack != scope.pack and scope.world.builds_on(scope.pack, made.pack)


def _renew(
    made: Definition,
    named: tuple[syn.Word | None, syn.Text | None],
    line: syn.Line,
    scope: Scope,
    agenda: Agenda,
    declare: Declare,
) -> None:
    """Under `replace every`, a thing that is defined again keeps its rules, but not its values."""
    (word, text), world = named, scope.world
    span = (word or text or line).span
    if (first := agenda.renewed.setdefault((scope.pack, made), span)) != span:
        raise duplicate(f"The {made.kind.name} `{made.name}` is defined", span, first)
    world.references[span] = made
    if word and made not in called(word.text, world):
        add_name(made, word.text, world)
    if text and word:
        retitle(made, text, line, scope, agenda)
    made.doc = line.doc or made.doc
    agenda.values[made] = {f: given for f, given in agenda.values[made].items() if f.automatic}
    agenda.copied_for[made].clear()
    agenda.properties[made].pop("copies", None)
    fill(made, line.children, scope, agenda, declare, replacing=True)


def define_table(
    kind: Kind, line: syn.Line, scope: Scope, agenda: Agenda, declare: Declare
) -> None:
    """`table of kind:`, with one thing a row."""
    first, *rows = tables.rows_of(line)
    columns = [patterns.lone_word(cell) for cell in first.cells]
    if not all(columns) or (columns[0] and columns[0].text != "name"):
        span = (first.cells[0] or first).span if all(columns) else first.span
        message = "The first row names the columns: `name`, and then fields."
        raise unknown("bad-table", span, message, columns[0].text if columns[0] else "", ["name"])
    for row, written in zip(rows, line.children[1:], strict=True):
        with scope.world.reporting():
            named = names_in(patterns.atoms_of(row.cells[0]))
            if named is None:
                raise mistake(
                    "bad-table", row.span, "A row starts with a name, or a title in quotes."
                )
            children = [
                _cell_line(column, cell, written)
                for column, cell in zip(columns[1:], row.cells[1:], strict=True)
                if column and cell
            ]
            _define_one(kind, named, replace(written, children=children), scope, agenda, declare)


def _cell_line(column: syn.Word, cell: syn.Expr, row: syn.Line) -> syn.Line:
    start = cell.span.column - row.span.column
    source = row.source[start : start + cell.span.end - cell.span.column]
    value = syn.Line(cell.span, syn.Plain(cell.span, cell), source)
    name = syn.Plain(column.span, patterns.phrase([column]))
    return syn.Line(column.span, name, column.text, colon=True, children=[value])


def find(kind: Kind, atoms: list[syn.Atom], line: syn.Line, scope: Scope) -> Definition:
    """The thing that `extend`, `override` or `remove` names."""
    named = names_in(atoms)
    if named is None or all(named):
        raise mistake("bad-declaration", line.span, "Name one thing, by its name or its title.")
    name = patterns.word(atoms[0]) or patterns.plain_text(atoms[0], "A title")

    def is_near(made: Definition) -> bool:
        return made.kind.is_a(kind) and scope.owner in (None, made.parent) and scope.sees(made)

    found = sorted(
        filter(is_near, dict.fromkeys(called(name, scope.world))),
        key=lambda made: (made.parent is not None, made.removed_at is not None),
    )
    if not found:
        if name in scope.world.broken:
            raise Mistake
        message = f"There is no {kind.name} `{name}` to change."
        near = filter(is_near, scope.world.rules.definitions)
        known = [d.name if named[0] else f'"{d.label}"' for d in near]
        raise unknown("nothing-to-override", atoms[0].span, message, patterns.show(atoms), known)
    if found[1:] and found[0].parent:
        notes = [Note(d.span, "It could be this one.") for d in found]
        advice = "Put this line under `override` of the thing that it is inside."
        raise mistake(
            "ambiguous", atoms[0].span, f"Several things are called `{name}`.", advice, notes
        )
    scope.world.references[atoms[0].span] = found[0]
    return found[0]


def fill(
    made: Definition,
    lines: list[syn.Line],
    outer: Scope,
    agenda: Agenda,
    declare: Declare,
    *,
    replacing: bool = False,
) -> None:
    """Sorts a thing's lines into fields, declarations and the statements of its effect."""
    scope, effect = outer.within(made), []
    if made.removed_at:
        for line in lines:
            if is_definition(line, scope) or opening_of(line)[:2] == ["table", "of"]:
                declare(line, scope)
        return
    for line in lines:
        try:
            if isinstance(line.clause, syn.Broken):
                scope.world.broken.update(line.clause.words)
                raise Mistake
            if texts.is_text(line) and "text" not in _settable(made.kind):
                agenda.last.append(partial(texts.note_thing_text, made, line, lines, scope))
            elif not _field_line(made, line, scope, agenda, replacing) and not declare(line, scope):
                effect.append(line)
        except Mistake as error:
            scope.world.report(error)
            agenda.doubtful.add(made)
    if effect:
        with scope.world.reporting():
            earlier = agenda.effects.get(made)
            first_line = earlier and Written(earlier[0][0], earlier[1])
            _may_give("The effect", effect[0].span, first_line, scope, replacing)
            agenda.effects[made] = effect, scope


def _may_give(
    what: str, span: Span, earlier: Written | None, scope: Scope, replacing: bool
) -> None:
    if earlier is None:
        return
    if not replacing:
        other_pack = earlier.scope.pack != scope.pack
        advice = "To replace it, write `override` in place of `extend`." if other_pack else None
        raise duplicate(f"{what} is given", span, earlier.line.span, advice)
    if not scope.world.builds_on(scope.pack, earlier.scope.pack):
        message = f"{what} is given twice, and neither pack requires the other."
        raise mistake(
            "clash", span, message, notes=[Note(earlier.line.span, "It is also given here.")]
        )


def _settable(kind: Kind) -> dict[str, Field]:
    fields = kind.all_fields().items()
    return {name: f for name, f in fields if not f.zone and (not f.automatic or name == "active")}


def _field(made: Definition, name: syn.Word, scope: Scope, others: Iterable[str] = ()) -> Field:
    fields = _settable(made.kind)
    if name.text in fields:
        scope.world.references[name.span] = fields[name.text]
        return fields[name.text]
    if name.text in scope.world.broken:
        raise Mistake
    message = f"{capitalised(with_article(made.kind.name))} has no field `{name.text}`."
    advice = f"Its fields are {listing(fields)}."
    raise unknown("unknown-field", name.span, message, name.text, [*fields, *others], advice)


def _field_line(
    made: Definition, line: syn.Line, scope: Scope, agenda: Agenda, replacing: bool
) -> bool:
    atoms = patterns.head(line)
    if line.colon and patterns.show(atoms) == POOL:
        _may_give(f"`{POOL}`", line.span, agenda.properties[made].get(POOL), scope, replacing)
        agenda.properties[made][POOL] = Written(line, scope)
        return True
    name = atoms[0] if len(atoms) == 1 and isinstance(atoms[0], syn.Word) else None
    if name is None or not line.colon or name.text == "repeat":
        return False
    is_field = name.text in _settable(made.kind)
    if name.text in BLOCKS and not is_field:
        return False
    written, what = Written(line, scope), f"`{name.text}`"
    if line.tails:
        varied = patterns.lone_word(line.tails[0].value)
        if (
            name.text != "copy"
            or len(line.tails) > 1
            or line.tails[0].keyword != "for each"
            or not varied
        ):
            message = "A field has no `if` or `for each`, but for `copy for each FIELD: …`."
            raise unknown("misplaced", name.span, message, name.text, ["copy"])
        field = _field(made, varied, scope)
        what, table = f"`{field.name}`", agenda.copied_for[made]
    elif name.text == "plural" and not is_field:
        _may_give(what, name.span, agenda.properties[made].get(name.text), scope, replacing)
        agenda.properties[made][name.text], made.given_plural = written, given_plural(line)
        bare = made.given_plural.replace(" ", "_")
        for form in {bare, bare.lower() if made.name.islower() else bare} - {
            made.name,
            *plurals(made.name),
        }:
            if is_word(form):
                scope.world.plurals[form].append(made)
        return True
    elif name.text in ("copies", "back") or (name.text in PICTURES and not is_field):
        _may_give(what, name.span, agenda.properties[made].get(name.text), scope, replacing)
        agenda.properties[made][name.text] = written
        return True
    else:
        field, table = (
            _field(made, name, scope, ("copies", "back", "plural", "repeat", *PROPERTIES)),
            None,
        )
    _, earlier = agenda.values[made].pop(field, (None, None))
    earlier = earlier or agenda.copied_for[made].pop(field, None)
    if table is None:
        check = partial(tables.formula, line, scope.without_effects("in a field"), field.type)
        agenda.values[made][field] = check, written
    else:
        table[field] = written
    _may_give(what, name.span, earlier, scope, replacing)
    return True


def is_definition(line: syn.Line, scope: Scope) -> Kind | None:
    """The kind of thing that a line defines. Inside a thing, `card moves` may be a statement."""
    if not isinstance(line.clause, syn.Plain) or reactions.is_reaction(line):
        return None
    atoms = patterns.leading(line.clause.value)
    kind = scope.world.rules.kinds.get(patterns.word(atoms[0]) or "") if len(atoms) > 1 else None
    if kind and not scope.sees(kind):
        return None
    if kind is None or not isinstance(scope.owner, Definition):
        return kind
    belongs = any(scope.owner.kind.is_a(outer) for outer in kind.inside)
    return kind if line.colon or (belongs and names_in(atoms[1:])) else None
