"""Declares kinds, with their bases, fields and properties."""

from __future__ import annotations

from functools import partial
from itertools import product

from rulesdsl.language.check import patterns
from rulesdsl.language.check.declarations import cells, grids, tables
from rulesdsl.language.check.declarations.types import TYPE_WORDS
from rulesdsl.language.check.environment import Mistake, World, duplicate, mistake, unknown
from rulesdsl.language.check.pending import Agenda, Written
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.statements import reactions
from rulesdsl.language.check.wording import texts
from rulesdsl.language.check.wording.blocks import PICTURES, declare_reaction
from rulesdsl.language.model.english import with_s
from rulesdsl.language.model.symbols import Field, Kind
from rulesdsl.language.model.types import FLAG, NUMBER, TEXT, Type, list_of, thing_of
from rulesdsl.language.model.wording import PRINTED
from rulesdsl.language.syntax import nodes as syn
from rulesdsl.language.syntax.keywords import keywords

DEEPEST_KIND = 20
PROPERTIES = tuple(word for word in keywords("in a kind") if word != "plural")
POOL = "made in play"
DESCRIPTION = "description of"
"""The field that holds a thing's `##` comment. No author can write this name."""


def automatic(world: World, kind: Kind, name: str, type: Type, doc: str) -> None:
    world.add_field(Field(name, kind.span, type, automatic=True, owner=kind, doc=doc))


def built_in_kinds(world: World) -> None:
    root, player = world.rules.root, world.rules.player
    world.add_kind(root)
    world.add_kind(player)
    automatic(world, root, "active", FLAG, "Whether its reactions apply now.")
    automatic(world, root, "title", TEXT, "Its name for people.")
    automatic(world, root, "back", TEXT, "What shows of it when it is hidden.")
    automatic(world, root, DESCRIPTION, TEXT, "Its documentation.")
    automatic(world, root, PRINTED, TEXT, "Its rules, in words.")
    automatic(world, player, "seat", NUMBER, "Its place in the seating order, from 1.")


def name_kind(line: syn.Line, scope: Scope) -> tuple[Kind, syn.Word | None]:
    """`kind NAME` or `kind NAME is a BASE`; gives the kind, and the word for its base."""
    patterns.no_tails(line)
    match patterns.head(line):
        case [_, syn.Word() as name]:
            base = None
        case [
            _,
            syn.Word() as name,
            syn.Word(text="is"),
            syn.Word(text="a" | "an"),
            syn.Word() as base,
        ]:
            pass
        case _:
            advice = "A name is one word; join several with `_`."
            message = "Write `kind NAME`, or `kind NAME is a KIND`."
            raise mistake("bad-declaration", line.span, message, advice)
    if name.text in TYPE_WORDS:
        raise mistake("duplicate", name.span, f"`{name.text}` is a built-in type.")
    kind = Kind(name.text, name.span, scope.world.rules.root, pack=scope.pack, doc=line.doc)
    for child in filter(_is_plural, line.children):
        kind.given_plural = given_plural(child)
    scope.world.add_kind(kind)
    return kind, base


def _is_plural(line: syn.Line) -> bool:
    """Without quotes, it declares a field of that name."""
    return line.source == "plural" and texts.is_quoted(line)


def given_plural(line: syn.Line) -> str:
    value = patterns.value_of(line)
    word = patterns.lone_word(value)
    text = word.text if word else patterns.plain_text(value, "A plural").strip()
    if not text:
        raise mistake("missing-value", value.span, "A plural cannot be empty.")
    return text


def set_base(kind: Kind, word: syn.Word, world: World) -> None:
    base = world.kind(word.text, word.span)
    if base.is_a(kind):
        raise mistake("circular", word.span, f"`{kind.name}` would be a kind of itself.")
    if base is world.rules.player:
        message = "There are no special kinds of player."
        raise mistake("bad-declaration", word.span, message, "Write `extend kind player:`.")
    below = max(k.lineage().index(kind) for k in world.rules.kinds.values() if k.is_a(kind))
    if len(base.lineage()) + below > DEEPEST_KIND:
        raise mistake("limit", word.span, f"Kinds go at most {DEEPEST_KIND} deep.")
    kind.base = base


def fill_kind(kind: Kind, lines: list[syn.Line], scope: Scope, agenda: Agenda) -> None:
    for line in lines:
        try:
            if texts.is_text(line) and texts.is_quoted(line):
                within = scope.within(kind)
                agenda.last.append(partial(texts.note_thing_text, kind, line, lines, within))
            else:
                _member(kind, line, scope.within(kind), agenda)
        except Mistake as error:
            scope.world.report(error)
            scope.world.broken.update(list(patterns.words_in(line.clause))[:2])
            agenda.doubtful.add(kind)


def _member(kind: Kind, line: syn.Line, scope: Scope, agenda: Agenda) -> None:
    world = scope.world
    if isinstance(line.clause, syn.Broken):
        raise Mistake
    if reactions.is_reaction(line):
        declare_reaction(line, scope, agenda)
        return
    if isinstance(line.clause, syn.Assign) and (name := patterns.lone_word(line.clause.target)):
        fields = {n: f for n, f in kind.all_fields().items() if not f.automatic and not f.zone}
        if name.text not in fields:
            message = f"`{kind.name}` inherits no field `{name.text}`."
            advice = f"To declare one, write `{name.text}: TYPE = …`."
            raise unknown("unknown-field", name.span, message, name.text, fields, advice)
        field = world.references[name.span] = fields[name.text]
        _once(agenda.values[kind].get(field, (None, None))[1], name)
        agenda.values[kind][field] = cells.default_of(line, scope, field.type), Written(line, scope)
        return
    match patterns.head(line):
        case [_] if _is_plural(line):
            if kind.given_plural != given_plural(line):
                raise mistake(
                    "misplaced", line.span, "A kind's plural is given once, where it is declared."
                )
        case [syn.Word(text="zone"), _, *_]:
            cells.declare_zone(line, scope, agenda)
        case [syn.Word(text="switched"), syn.Word(text="off")]:
            _once(agenda.properties[kind].get("switched off"), syn.Word(line.span, line.source))
            agenda.properties[kind]["switched off"] = Written(line, scope)
            agenda.later.append(partial(_switch, kind, line, scope))
        case [syn.Word(text="made"), syn.Word(text="in"), syn.Word(text="play")]:
            _once(agenda.properties[kind].get(POOL), syn.Word(line.span, POOL))
            agenda.properties[kind][POOL] = Written(line, scope)
        case [syn.Word(text="var"), syn.Word() as name]:
            cells.declare_cell(name, line, "var", scope, agenda)
        case [syn.Word() as name] if name.text in PROPERTIES or (
            name.text in PICTURES and texts.is_quoted(line)
        ):
            _once(agenda.properties[kind].get(name.text), name)
            agenda.properties[kind][name.text] = Written(line, scope)
            _property(kind, name.text, line, scope, agenda)
        case [syn.Word() as name]:
            if name.text == "copies":
                raise mistake("misplaced", name.span, "`copies` belongs in a thing, not a kind.")
            cells.declare_cell(name, line, "field", scope, agenda)
        case atoms:
            first = atoms[0] if atoms else line
            message = "A kind holds fields (`name: type`), `var`, `zone` and reactions."
            known = ["var", "zone", *reactions.WORDS]
            word = (atoms and patterns.word(atoms[0])) or ""
            raise unknown("bad-declaration", first.span, message, word, known)


def _switch(kind: Kind, line: syn.Line, scope: Scope) -> None:
    kind.switched_off = tables.formula(line, scope.without_effects("in `switched off`"), FLAG)


def _once(earlier: Written | None, name: syn.Word) -> None:
    if earlier:
        raise duplicate(f"`{name.text}` is given", name.span, earlier.line.span)


def _property(kind: Kind, name: str, line: syn.Line, scope: Scope, agenda: Agenda) -> None:
    world = scope.world
    if name == "active":
        check = partial(tables.formula, line, scope.without_effects("in `active`"), FLAG)
        agenda.values[kind][world.rules.root.fields["active"]] = check, Written(line, scope)
    elif name == "inside":
        kind.stands_alone = False
        for item in patterns.items_of(patterns.value_of(line)):
            if (word := patterns.lone_word(item)) is None:
                raise mistake("bad-declaration", item.span, "`inside` takes the names of kinds.")
            if word.text == "game":
                kind.stands_alone = True
            else:
                kind.inside.append(world.kind(word.text, word.span, ["game"]))
    elif name == "grid":
        grids.declare_grid(kind, line, world)


def nest_kinds(world: World) -> None:
    """Gives nested kinds their `parent`, and their containers a list of them. Bases come first."""
    grids.relate_grids(world)
    for kind in sorted(world.rules.kinds.values(), key=lambda kind: len(kind.lineage())):
        if kind.base and not kind.inside and kind.stands_alone:
            kind.inside, kind.stands_alone = kind.base.inside, kind.base.stands_alone
        with world.reporting():
            if kind.inside and "parent" not in kind.all_fields():
                shared = next(
                    k for k in kind.inside[0].lineage() if all(i.is_a(k) for i in kind.inside)
                )
                automatic(world, kind, "parent", thing_of(shared), "The thing it is defined in.")
        is_new = kind.given_plural or world.is_version_2(kind.pack)
        names = dict.fromkeys([*[kind.plural] * bool(is_new), with_s(kind.name)])
        for name, outer in product(names, kind.inside):
            if not any(f.owner.is_a(outer) or outer.is_a(f.owner) for f in world.fields[name]):
                automatic(world, outer, name, list_of(thing_of(kind)), f"Its own {name}.")
