"""Makes the things that definitions stand for: their copies, numbers, titles and field values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from math import prod

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check import patterns
from rulesdsl.language.check.declarations import tables
from rulesdsl.language.check.declarations.grid_things import make_grids
from rulesdsl.language.check.declarations.kinds import DESCRIPTION, POOL
from rulesdsl.language.check.declarations.registry import MOST_THINGS, add_definition
from rulesdsl.language.check.environment import GivingUp, Mistake, World, mistake
from rulesdsl.language.check.expressions.constants import NotConstant, evaluate
from rulesdsl.language.check.expressions.templates import template
from rulesdsl.language.check.pending import Agenda, Owner, Written
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.wording.pictures import Pictures
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import spaced, with_article
from rulesdsl.language.model.rules import Zone
from rulesdsl.language.model.symbols import (
    Cell,
    Definition,
    Field,
    Formula,
    Kind,
    Local,
    Picture,
    Pool,
    Thing,
    Value,
)
from rulesdsl.language.model.types import FLAG, NUMBER, Type, list_of, thing_of
from rulesdsl.language.model.values import empty
from rulesdsl.language.model.wording import PRINTED
from rulesdsl.language.model.words import in_words
from rulesdsl.language.syntax import nodes as syn

MOST_ZONES = 50_000
MOST_VALUES = 300_000
MOST_WORK = 4_000_000
LONGEST_CHAIN = 100
LONGEST_TITLE = 1_000


def is_required(field: Field) -> bool:
    """Whether, having no default, it must be given."""
    if field.changeable or field.automatic or field.zone:
        return False
    return field.type.shape in ("number", "text", "thing", "zone") or is_link(field)


def is_link(field: Field) -> bool:
    item = field.type.item
    return bool(item and item.kind and item.kind.links is field)


def _in_a_zone_and(own: Formula | None, kind: Kind) -> Formula:
    span = own.span if own else kind.span
    this = (own and own.this) or Local("this", span, thing_of(kind))
    zone = tree.Builtin(span, Type("zone", kind), "zone", [tree.ReadLocal(span, this.type, this)])
    test = tree.Builtin(span, FLAG, "!=", [zone, tree.Constant(span, zone.type, None)])
    both = tree.Builtin(span, FLAG, "and", [test, own.value]) if own else test
    return Formula(both, this, own.source if own else "", span)


class Things:
    """Values are worked out when first needed, as one thing's may depend on another's."""

    def __init__(self, world: World, agenda: Agenda) -> None:
        self.world, self.rules, self.agenda = world, world.rules, agenda
        self.checked: dict[tuple[Owner, Field], Formula | None] = {}
        self.open: set[tuple[Thing, Field]] = set()
        self.pictures = Pictures(world)
        self.expanded: set[Definition] = set()
        self.texts: dict[int, tree.Template] = {}
        self.pools: dict[int, Pool | None] = {}
        self.count = self.work = self.expanding = 0
        self.subkinds: dict[Kind | None, list[Kind]] = defaultdict(list)
        for kind in self.rules.kinds.values():
            self.subkinds[kind.base].append(kind)

    def make(self) -> None:
        self._make_automatic()
        self.count = len(self.rules.definitions)
        for definition in self.rules.definitions:
            self._expand(definition)
        self._number()
        for definition in self.rules.definitions:
            self._name(definition)

    def fill(self) -> None:
        """Works out every field of every thing."""
        for owner, given in list(self.agenda.values.items()):
            for field in given:
                self._checked(owner, field)
        values = 0
        for kind in self.rules.kinds.values():
            fields = [field for field in kind.all_fields().values() if not field.zone]
            things = [thing for definition in kind.definitions for thing in definition.things]
            values += len(things) * len(fields)
            if values > MOST_VALUES:
                message = f"A game's things have at most {MOST_VALUES:,} fields between them."
                raise GivingUp("limit", kind.span, message)
            for thing, field in product(things, fields):
                with self.world.reporting():
                    try:
                        self._start(thing, field)
                    except NotConstant:
                        continue
        self._only_while_made()

    def field(self, thing: Thing, field: Field) -> Value:
        if field.changeable or field.zone or field.name == PRINTED:
            raise NotConstant
        return self._start(thing, field)

    def seat(self, number: Value) -> Thing:
        players = self.rules.player.definitions
        if not isinstance(number, int) or not 1 <= number <= len(players):
            raise NotConstant
        return players[number - 1].things[0]

    def every(self, kind: Kind) -> tuple[Thing, ...]:
        if self.rules.player.is_a(kind):
            raise NotConstant
        return tuple(t for k in self._family(kind) for d in k.definitions for t in self._given(d))

    def spend(self, cost: int, span: Span) -> None:
        self.work += cost
        if self.work > MOST_WORK:
            message = "There is too much to work out before the game begins."
            raise GivingUp("limit", span, message, "Use shorter lists, or a query.")

    def constant(self, formula: Formula, thing: Thing | None = None) -> Value:
        return evaluate(
            formula.value, self, {formula.this: thing} if formula.this and thing else {}
        )

    def fixed(self, formula: Formula, what: str, thing: Thing | None = None) -> Value:
        try:
            return self.constant(formula, thing)
        except NotConstant:
            message = f"{what} must be known before the game begins."
            advice = "Use only numbers, names and fields that never change."
            raise mistake("not-constant", formula.span, message, advice) from None

    def _family(self, kind: Kind) -> Iterator[Kind]:
        yield kind
        for subkind in self.subkinds[kind]:
            yield from self._family(subkind)

    def _make_automatic(self) -> None:
        """The players, and the cells of grids."""
        scope, player = Scope(self.world, ""), self.rules.player
        for seat in range(1, self.rules.max_players + 1):
            with self.world.reporting():
                made = add_definition(player, f"Player {seat}", self.rules.span, scope)
                made.things[0].values[player.fields["seat"]] = seat
        make_grids(self.world)

    def _expand(self, definition: Definition) -> list[Thing]:
        if definition not in self.expanded:
            self.expanded.add(definition)
            self.expanding += 1
            self._mind_chain(self.expanding, definition.span)
            try:
                self._copy(definition)
            except Mistake as error:
                self.world.report(error)
                self.agenda.doubtful.add(definition)
            self.expanding -= 1
        return definition.things

    def _mind_chain(self, length: int, span: Span) -> None:
        if length > LONGEST_CHAIN:
            message = f"Values wait for each other in a chain of more than {LONGEST_CHAIN}."
            raise GivingUp("limit", span, message)

    def _copy(self, definition: Definition) -> None:
        first, varied, times = definition.things[0], self.agenda.copied_for[definition], 1
        lists, span = [], definition.span
        for field, written in varied.items():
            formula = self._property(written, list_of(field.type))
            values, span = self.fixed(formula, "The list of copies", first), formula.span
            if not isinstance(values, tuple) or not values:
                raise mistake("out-of-range", span, "This list is empty, so there is no copy.")
            lists.append(values)
            definition.given[field] = formula
        if written_copies := self.agenda.properties[definition].get("copies"):
            formula = self._property(written_copies, NUMBER)
            given, span = self.fixed(formula, "The number of copies", first), formula.span
            if not isinstance(given, int) or given < (
                0 if POOL in self.agenda.properties[definition] else 1
            ):
                advice = "To leave it out of the game, write `copies: 0`."
                raise mistake("out-of-range", span, "There must be at least 1 copy.", advice)
            times = given
        pool = self._pool(definition)
        each = times + (pool.limit if pool else 0)
        total = each * prod(map(len, lists))
        if self.count + total - 1 > MOST_THINGS:
            advice = f"Each thing has as many spare copies as its `{POOL}` allows."
            raise mistake(
                "limit",
                span,
                f"A game has at most {MOST_THINGS:,} things, with copies.",
                advice if pool else None,
            )
        if total > 1 and definition.children:
            raise mistake("misplaced", span, "A thing with things inside it cannot have copies.")
        self.count += total - 1
        definition.things += [Thing(definition) for _ in range(total - 1)]
        for start, row in zip(range(0, total, each), product(*lists), strict=True):
            spares = definition.things[start + times : start + each]
            for thing in definition.things[start : start + each]:
                thing.values.update(zip(varied, row, strict=True))
                thing.spares = spares
            for thing in spares:
                thing.pool = pool

    def _given(self, definition: Definition) -> list[Thing]:
        """The copies that there are before any is made."""
        return [thing for thing in self._expand(definition) if not thing.pool]

    def _pool(self, definition: Definition) -> Pool | None:
        if (written := self._written(definition.things[0], POOL)) is None:
            return None
        if id(written) not in self.pools:
            self.pools[id(written)] = None
            formula = self._property(written, NUMBER)
            limit = self.fixed(formula, "The most that can be made")
            if not isinstance(limit, int) or limit < 1:
                raise mistake("out-of-range", formula.span, "At least 1 must be allowed.")
            if not any(definition.kind.is_a(zone.type.of) for zone in self._zones()):
                message = f"What is made goes in a zone, and none holds {definition.kind.plural}."
                raise mistake("misplaced", written.line.span, message)
            self.pools[id(written)] = Pool(limit, isinstance(written.scope.owner, Kind))
        if (pool := self.pools[id(written)]) is None:
            raise Mistake
        return pool

    def _zones(self) -> list[Cell]:
        fields = [field for kind in self.rules.kinds.values() for field in kind.fields.values()]
        return [cell for cell in (*self.rules.variables, *fields) if cell.zone]

    def _only_while_made(self) -> None:
        """A spare copy is not active while it waits in its pool."""
        active, made = self.rules.root.fields["active"], dict[object, Formula]()
        for thing in (thing for thing in self.rules.things if thing.pool):
            own = thing.formulas.get(active)
            if own or thing.values.pop(active, False):
                key = own or thing.kind.family
                if key not in made:
                    made[key] = _in_a_zone_and(own, thing.kind.family)
                thing.formulas[active] = made[key]

    def _property(self, written: Written, type: Type) -> Formula:
        return tables.formula(written.line, written.scope.without_effects("in a field"), type)

    def _number(self) -> None:
        """Gives things their indexes, those that zones can hold first; and zones their numbers."""
        rules = self.rules
        zones = self._zones()
        movable = {cell.type.of.family for cell in zones}

        def number(kind: Kind) -> None:
            kind.first = len(rules.things) + 1
            for thing in (thing for definition in kind.definitions for thing in definition.things):
                rules.things.append(thing)
                thing.index = len(rules.things)
            for subkind in sorted(self.subkinds[kind], key=lambda k: k.family not in movable):
                number(subkind)
            kind.end = len(rules.things) + 1

        number(rules.root)
        rules.movable = sum(kind.size for kind in movable)
        for cell in zones:
            assert cell.zone
            cell.zone.first = len(rules.zones) + 1
            holders = rules.things_of(cell.owner) if isinstance(cell, Field) else [None]
            if len(rules.zones) + len(holders) > MOST_ZONES:
                self.world.report(
                    mistake("limit", cell.span, f"A game has at most {MOST_ZONES:,} zones.")
                )
                return
            rules.zones += [
                Zone(n, cell, holder) for n, holder in enumerate(holders, cell.zone.first)
            ]

    def _name(self, definition: Definition) -> None:
        root, alike = self.rules.root.fields, defaultdict[str, list[Thing]](list)
        for thing in definition.things:
            thing.title = definition.label
            thing.back = f"a hidden {spaced(definition.kind.family.name)}"
            with self.world.reporting():
                thing.title = self._text(thing, "title") or thing.title
                thing.back = self._text(thing, "back") or thing.back
                thing.image = self._picture(thing, "image")
                thing.back_image = self._picture(thing, "back_image")
            thing.values[root["title"]], thing.values[root["back"]] = thing.title, thing.back
            thing.copies = alike[thing.title]
            if not thing.copies and thing.title not in (definition.name, definition.title):
                self.world.titles[thing.title].append(thing)
            thing.copies.append(thing)

    def _written(self, thing: Thing, name: str) -> Written | None:
        owners: list[Owner] = [thing.definition, *thing.kind.lineage()]
        return next(filter(None, (self.agenda.properties[o].get(name) for o in owners)), None)

    def _picture(self, thing: Thing, name: str) -> Picture | None:
        written, path = self._written(thing, name), self._text(thing, name)
        if not (written and path):
            return None
        return self.pictures.named(path, written.scope.pack, patterns.value_of(written.line).span)

    def _text(self, thing: Thing, name: str) -> str | None:
        """A title, a back or a picture's file, made from a template."""
        written = self._written(thing, name)
        if written is None or (name == "title" and thing.definition.title):
            return None
        value = patterns.value_of(written.line)
        if id(written) not in self.texts:
            self.texts[id(written)] = []
            match patterns.atoms_of(value):
                case [syn.Text() as text]:
                    self.texts[id(written)] = template(text, written.scope)
                case _:
                    raise mistake("wrong-type", value.span, f"`{name}` is text in quotes.")

        def hole(part: tree.Hole) -> str:
            formula = Formula(part.value, written.scope.this, "", part.value.span)
            return in_words(self.fixed(formula, f"A {name}", thing), part.separator)

        words = ""
        for part in self.texts[id(written)]:
            words += part if isinstance(part, str) else hole(part)
            if len(words) > LONGEST_TITLE:
                message = f"A {name} has at most {LONGEST_TITLE:,} characters."
                raise GivingUp("limit", value.span, message)
        return words

    def _checked(self, owner: Owner, field: Field) -> Formula | None:
        if (owner, field) not in self.checked:
            self.checked[owner, field] = None
            with self.world.reporting():
                formula = self.checked[owner, field] = self.agenda.values[owner][field][0]()
                (owner.defaults if isinstance(owner, Kind) else owner.given)[field] = formula
        return self.checked[owner, field]

    def _start(self, thing: Thing, field: Field) -> Value:
        if field in thing.values:
            return thing.values[field]
        if field in thing.formulas:
            raise NotConstant
        owners: list[Owner] = [thing.definition, *thing.kind.lineage()]
        owner = next((o for o in owners if field in self.agenda.values.get(o, ())), None)
        if owner is None:
            if is_required(field):
                raise NotConstant
            return thing.values.setdefault(field, self._unsaid(thing, field))
        formula = self._checked(owner, field)
        if formula is None:
            self.agenda.doubtful.add(thing.definition)
            raise Mistake
        self._mind_chain(len(self.open), formula.span)
        if (thing, field) in self.open:
            message = f"`{field.name}` of {with_article(thing.kind.name)} depends on itself."
            raise mistake("circular", formula.span, message)
        self.open.add((thing, field))
        try:
            return thing.values.setdefault(field, self.constant(formula, thing))
        except NotConstant:
            thing.formulas[field] = formula
            raise
        finally:
            self.open.discard((thing, field))

    def _unsaid(self, thing: Thing, field: Field) -> Value:
        definition = thing.definition
        if not field.automatic:
            return empty(field)
        if field.name == "parent":
            return definition.parent.things[0] if definition.parent else None
        if field.name == DESCRIPTION:
            return definition.description
        if field.type.item:
            kind = field.type.element.of
            return tuple(
                t for d in definition.children if d.kind.is_a(kind) for t in self._given(d)
            )
        known: dict[str, Value] = {"active": True, "title": definition.label}
        return known.get(field.name, empty(field))
