"""Reads every declaration, so that all names are known before any rule is checked."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from rulesdsl.check import cells, definitions, kinds, reactions, routines, shapes, statements
from rulesdsl.check.agenda import Agenda, Written
from rulesdsl.check.game import declare_game
from rulesdsl.check.scope import Scope
from rulesdsl.check.tables import formula
from rulesdsl.check.world import Mistake, World, listing, misspelt, mistake, unknown
from rulesdsl.diagnostics.suggest import closest
from rulesdsl.model.rules import Invariant
from rulesdsl.model.symbols import Definition, Kind
from rulesdsl.model.types import FLAG
from rulesdsl.syntax import nodes as syn

WORDS = (
    *("game", "kind", "var", "setting", "zone", "verb", "query", "event", "table"),
    *("invariant", "scenario", "extend", "override", *reactions.WORDS),
)


def _opening(line: syn.Line) -> list[str | None]:
    plain = line.clause
    return shapes.words(shapes.leading(plain.value)) if isinstance(plain, syn.Plain) else []


def _declared_words(line: syn.Line) -> Iterator[str]:
    """The words that a failed declaration, and those inside it, may have meant to declare."""
    words = list(shapes.words_in(line.clause))
    if words and words[0] not in reactions.WORDS and words[0] != "scenario":
        yield from words[1:] if words[0] in WORDS else words
        for child in line.children:
            if child.colon or len(_opening(child)) <= 3 or _opening(child)[0] == "event":
                yield from list(shapes.words_in(child.clause))[:3]


def _slip_of_form(line: syn.Line, scope: Scope) -> Mistake | None:
    """A declaration in a form that the language does not have."""
    clause, opening, owner = line.clause, _opening(line), scope.owner
    if isinstance(clause, syn.Assign):
        match shapes.words(shapes.atoms_of(clause.target)):
            case ["var" | "setting" as sort, str(name)]:
                value = line.source.partition("=")[2].strip()
                type = "flag" if value in ("yes", "no") else "number" if value.isdigit() else "TYPE"
                advice = f"Write `{sort} {name}: {type} = {value}`."
                return mistake("bad-type", line.span, f"A `{sort}` needs a type.", advice)
    if owner and opening[:1] == ["kind"] and len(opening) in (2, 5):
        advice = "Move it to the top level, with no indent."
        return mistake("misplaced", line.span, "A kind cannot be declared inside a thing.", advice)
    if not line.colon or len(opening) < 2:
        return None
    joined = "_".join(word or "" for word in opening)
    if isinstance(owner, Definition) and joined in owner.kind.all_fields():
        return misspelt("unknown-field", clause.span, "A field's name is one word.", joined)
    if opening[0] in ("when", "after", "at", "upon") and opening[1] != "once":
        first = shapes.leading(clause.value)[0] if isinstance(clause, syn.Plain) else line
        return misspelt("unknown-word", first.span, "A reaction starts with `on`.", "on")
    return None


class Declarations:
    def __init__(self, world: World, agenda: Agenda) -> None:
        self.world, self.agenda = world, agenda
        self.game: syn.Line | None = None
        self.changes: list[Written] = []

    @contextmanager
    def _declaring(self, line: syn.Line) -> Iterator[None]:
        try:
            yield
        except Mistake as error:
            self.world.report(error)
            self.world.broken.update(_declared_words(line))

    def read(self, lines: list[Written]) -> None:
        rest = self._kinds(lines)
        for entry in rest:
            with self._declaring(entry.line):
                if not self.declare(entry.line, entry.scope):
                    raise self._not_a_declaration(entry.line, entry.scope)
        # Changes may hold more changes, which join the end of the list.
        for entry in self.changes:
            with self._declaring(entry.line):
                self._change(entry.line, entry.scope)

    def _kinds(self, lines: list[Written]) -> list[Written]:
        """Declares the kinds, and gives the other lines."""
        named: list[tuple[Kind, syn.Word | None, Written]] = []
        extensions, rest = [], []
        for entry in lines:
            opening = _opening(entry.line)
            if isinstance(entry.line.clause, syn.Broken):
                self.world.broken.update(_declared_words(entry.line))
            elif opening[:1] == ["kind"]:
                with self._declaring(entry.line):
                    named.append((*kinds.name_kind(entry.line, entry.scope), entry))
            elif opening[:2] == ["extend", "kind"] and len(opening) == 3 and opening[2]:
                extensions.append(entry)
            else:
                rest.append(entry)
                if opening and opening[0] not in WORDS and closest(opening[0] or "", ["kind"]):
                    self.world.broken.update(filter(None, opening[1:2]))
        for kind, base, entry in named:
            with self._declaring(entry.line):
                if base:
                    kinds.set_base(kind, base, self.world)
        bodies = [(kind, entry) for kind, _, entry in named]
        for entry in extensions:
            with self._declaring(entry.line):
                shapes.needs_block(entry.line)
                span = (*shapes.head(entry.line)[2:], entry.line)[0].span
                bodies.append((self.world.kind(_opening(entry.line)[2] or "", span), entry))
        for kind, entry in sorted(bodies, key=lambda body: len(body[0].lineage())):
            kinds.fill_kind(kind, entry.line.children, entry.scope, self.agenda)
        kinds.nest_kinds(self.world)
        return rest

    def declare(self, line: syn.Line, scope: Scope) -> bool:
        """Takes a line at the top level or inside a thing, if it is a declaration."""
        agenda, atoms, opening = self.agenda, shapes.head(line), _opening(line)
        if error := _slip_of_form(line, scope):
            self.world.broken.update(shapes.words_in(line.clause))
            raise error
        if reactions.is_reaction(line):
            agenda.later.append(partial(reactions.reaction, line, scope, statements.block))
            return True
        kind = definitions.is_definition(line, scope)
        titled = any(isinstance(atom, syn.Text) for atom in atoms)
        if kind and (kind.name not in WORDS or titled):
            with self._declaring(line):
                definitions.define(kind, line, scope, agenda, self.declare)
            return True
        if len(opening) < 2 and not (line.colon and opening and opening[0] in WORDS):
            return False
        inside = scope.owner is not None
        with self._declaring(line):
            match opening[0], atoms[1:]:
                case "var" | "setting" as sort, [syn.Word() as name]:
                    cells.declare_cell(name, line, sort, scope, agenda)
                case "var" | "setting" as sort, _:
                    message = f"Write `{sort} NAME: TYPE`. A name is one word."
                    raise mistake("bad-declaration", line.span, message)
                case "zone", _:
                    cells.declare_zone(line, scope, agenda)
                case "verb" | "query" | "event", _:
                    routine = routines.declare_routine(line, scope, agenda)
                    if not scope.pack:
                        words = (part for part in routine.pattern if isinstance(part, str))
                        self.world.rules.standard[" ".join(words)] = routine
                case "table", [syn.Word(text="of"), syn.Word() as name]:
                    kind = self.world.kind(name.text, name.span)
                    definitions.define_table(kind, line, scope, agenda, self.declare)
                case "extend" | "override", _ if line.colon:
                    self.changes.append(Written(line, scope))
                case "invariant", [syn.Text() as name]:
                    agenda.later.append(partial(self._invariant, name, line, scope))
                case "scenario", [syn.Text()] if not inside:
                    agenda.scenarios.append(Written(line, scope))
                case "game", [syn.Text()] if not inside:
                    declare_game(line, self.game, self.world)
                    self.game = line
                case _ if line.colon and inside and (error := self._misspelt(line, scope)):
                    raise error
                case _:
                    return False
        return True

    def _misspelt(self, line: syn.Line, scope: Scope) -> Mistake | None:
        """Inside a thing, a heading whose first word is nearly that of a declaration."""
        first, *others = _opening(line)
        known = [*WORDS, *self.world.rules.kinds]
        if first in ("repeat", "until", "at", "option") or first is None:
            return None
        if first in ("scenario", "game"):
            return mistake(
                "misplaced", line.span, f"`{first}` cannot be inside a thing.", "Indent it less."
            )
        if first in self.world.broken:
            return Mistake()
        statement = closest(first, ["if", "repeat", "until", "while", "for"])
        if first in known or (statement and not closest(first, known)):
            return None
        return (
            self._not_a_declaration(line, scope)
            if closest(first, known) or others == [None]
            else None
        )

    def _not_a_declaration(self, line: syn.Line, scope: Scope) -> Mistake:
        atoms = shapes.leading(line.clause.value) if isinstance(line.clause, syn.Plain) else []
        if not atoms or not isinstance(first := atoms[0], syn.Word):
            advice = "A statement belongs inside a verb, a reaction or a thing: indent it."
            return mistake("misplaced", line.span, "This line declares nothing.", advice)
        if first.text in self.world.broken:
            return Mistake()
        second = atoms[1] if len(atoms) > 1 and isinstance(atoms[1], syn.Word) else None
        follows = {
            "instead": ["of"],
            "table": ["of"],
            "early": reactions.WORDS,
            "late": reactions.WORDS,
        }
        if second and (meant := closest(second.text, follows.get(first.text, ()))):
            return misspelt(
                "unknown-word", second.span, f"`{second.text}` does not fit here.", meant
            )
        if first.text in ("game", "scenario", "invariant"):
            return mistake(
                "bad-declaration", line.span, f'Write `{first.text} "a name in quotes":`.'
            )
        if first.text in WORDS or first.text in self.world.rules.kinds:
            advice = "It needs a name or a heading, and a colon if lines follow under it."
            return mistake(
                "bad-declaration", line.span, f"This `{first.text}` is not complete.", advice
            )
        own = [name for name, kind in self.world.rules.kinds.items() if kind.pack]
        message = f"`{first.text}` does not start a declaration."
        advice = (
            f"This game's kinds are {listing(own)}."
            if len(atoms) > 1 and line.colon
            else ("If it belongs to what stands above it, indent it.")
        )
        return unknown("unknown-word", first.span, message, first.text, [*WORDS, *own], advice)

    def _invariant(self, name: syn.Text, line: syn.Line, scope: Scope) -> None:
        shapes.no_tails(line)
        static = Scope(self.world, scope.pack, owner=scope.owner, home=scope.home)
        condition = formula(line, static.without_effects("in an invariant"), FLAG).value
        title = shapes.plain_text(name, "An invariant's name")
        self.world.rules.invariants.append(Invariant(title, line.span, condition))

    def _change(self, line: syn.Line, scope: Scope) -> None:
        shapes.no_tails(line)
        atoms = shapes.head(line)
        if len(atoms) < 3 or not isinstance(second := atoms[1], syn.Word):
            raise mistake("bad-declaration", line.span, "Say what to change: a kind, and a name.")
        replacing = shapes.word(atoms[0]) == "override"
        if replacing and second.text in ("verb", "query"):
            routines.override_routine(line, scope, self.agenda)
            return
        kind = self.world.kind(
            second.text, second.span, ["verb", "query"] if replacing else ["kind"]
        )
        target: Definition = definitions.find(kind, atoms[2:], line, scope)
        definitions.fill(
            target, line.children, scope, self.agenda, self.declare, replacing=replacing
        )
