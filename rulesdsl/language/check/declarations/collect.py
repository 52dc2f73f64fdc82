"""Reads every declaration, so that all names are known before any rule is checked."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rulesdsl.diagnostics.suggest import closest
from rulesdsl.language.check import patterns
from rulesdsl.language.check.advice.misdeclared import (
    WORDS,
    declared_words,
    misspelt_heading,
    not_a_declaration,
    opening_of,
    slip_of_form,
)
from rulesdsl.language.check.declarations import cells, definitions, kinds, routines
from rulesdsl.language.check.declarations.game import declare_game
from rulesdsl.language.check.declarations.removals import Removals, is_removal, replaces_any
from rulesdsl.language.check.declarations.series import declare_series
from rulesdsl.language.check.declarations.tables import formula
from rulesdsl.language.check.declarations.twins import declare_twins
from rulesdsl.language.check.environment import Mistake, World, mistake, words_of
from rulesdsl.language.check.pending import Agenda, Written
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.statements import reactions
from rulesdsl.language.check.wording.blocks import BLOCKS, declare_block, declare_reaction
from rulesdsl.language.model.rules import Invariant
from rulesdsl.language.model.symbols import Kind
from rulesdsl.language.model.types import FLAG
from rulesdsl.language.syntax import nodes as syn

_CHANGED_OTHERWISE = {
    "kind": "Add to a kind with `extend kind NAME:`, with no indent. Override things one by one.",
    "var": "Give it another value under `on setup:`.",
    "verb": "React to it with `on`, `before` or `instead of`.",
    "query": "Change its answer with `modify`.",
}


class Declarations:
    def __init__(self, world: World, agenda: Agenda) -> None:
        self.world, self.agenda = world, agenda
        self.game: syn.Line | None = None
        self.changes: list[tuple[syn.Line, Callable[[], None]]] = []
        self.removals = Removals(world)

    @contextmanager
    def _declaring(self, line: syn.Line) -> Iterator[None]:
        try:
            yield
        except Mistake as error:
            self.world.report(error)
            self.world.broken.update(declared_words(line))

    def read(self, lines: list[Written]) -> None:
        rest = self._kinds(lines)
        self.agenda.replacing = {w.scope.pack for w in rest if replaces_any([w.line])}
        for entry in rest:
            self._declare_or_report(entry.scope, entry.line)
            self.changes += [(entry.line, renew) for renew in self.agenda.renewals]
            self.agenda.renewals.clear()
        # Changes may hold more changes, which join the end of the list.
        for line, change in self.changes:
            self.agenda.renewals.append(change)
            for task in self.agenda.renewals:
                with self._declaring(line):
                    task()
            self.agenda.renewals.clear()

    def _declare_or_report(self, scope: Scope, line: syn.Line) -> None:
        with self._declaring(line):
            if not self.declare(line, scope):
                raise not_a_declaration(line, scope)

    def _kinds(self, lines: list[Written]) -> list[Written]:
        """Declares the kinds, and gives the other lines."""
        named: list[tuple[Kind, syn.Word | None, Written]] = []
        extensions, rest = [], []
        for entry in lines:
            opening = opening_of(entry.line)
            if isinstance(entry.line.clause, syn.Broken):
                self.world.broken.update(declared_words(entry.line))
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
                patterns.needs_block(entry.line)
                span = (*patterns.head(entry.line)[2:], entry.line)[0].span
                bodies.append((self.world.kind(opening_of(entry.line)[2] or "", span), entry))
        for kind, entry in sorted(bodies, key=lambda body: len(body[0].lineage())):
            kinds.fill_kind(kind, entry.line.children, entry.scope, self.agenda)
        kinds.nest_kinds(self.world)
        return rest

    def declare(self, line: syn.Line, scope: Scope) -> bool:
        """Takes a line at the top level or inside a thing, if it is a declaration."""
        agenda, atoms, opening = self.agenda, patterns.head(line), opening_of(line)
        if error := slip_of_form(line, scope):
            self.world.broken.update(patterns.words_in(line.clause))
            raise error
        if reactions.is_reaction(line):
            declare_reaction(line, scope, agenda)
            return True
        if line.colon and len(atoms) == 1 and opening[0] in BLOCKS:
            declare_block(line, scope, agenda)
            return True
        kind = definitions.is_definition(line, scope)
        if not kind and is_removal(line, scope):
            self.changes.append((line, partial(self._remove, line, scope)))
            return True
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
                        self.world.rules.standard[" ".join(words_of(routine.pattern))] = routine
                case "table", [syn.Word(text="of"), syn.Word() as name]:
                    kind = self.world.kind(name.text, name.span)
                    definitions.define_table(kind, line, scope, agenda, self.declare)
                case "extend" | "override", _ if line.colon or (titled and len(atoms) == 4):
                    self.changes.append((line, partial(self._change, line, scope)))
                case "each", [syn.Word(text="of"), *_] if not inside:
                    declare_twins(line, scope, agenda, partial(self._declare_or_report, scope))
                case "invariant", [syn.Text() as name]:
                    agenda.later.append(partial(self._invariant, name, line, scope))
                case "series", [syn.Text() as name] if not inside:
                    agenda.later.insert(0, partial(declare_series, name, line, scope))
                case "scenario", [syn.Text()] if not inside:
                    agenda.scenarios.append(Written(line, scope))
                case "game", [syn.Text()] if not inside:
                    declare_game(line, self.game, self.world)
                    self.game, self.world.rules.pack = line, scope.pack
                case _ if line.colon and inside and (error := misspelt_heading(line, scope)):
                    raise error
                case _:
                    return False
        return True

    def _invariant(self, name: syn.Text, line: syn.Line, scope: Scope) -> None:
        patterns.no_tails(line)
        static = Scope(self.world, scope.pack, owner=scope.owner, home=scope.home)
        condition = formula(line, static.without_effects("in an invariant"), FLAG).value
        title = patterns.plain_text(name, "An invariant's name")
        self.world.rules.invariants.append(Invariant(title, line.span, condition))

    def _remove(self, line: syn.Line, scope: Scope) -> None:
        assert isinstance(line.clause, syn.Plain)
        patterns.no_tails(line)
        atoms = patterns.leading(line.clause.value)
        replaces = patterns.word(atoms[0]) == "replace"
        word = atoms[1 + replaces]
        if not replaces and patterns.word(word) in ("every", "all"):
            advice = "Write `replace every KIND`: those that this pack does not define are removed."
            raise mistake("bad-declaration", word.span, "`remove` takes things by name.", advice)
        kind = self.world.kind(patterns.show([word]), word.span)
        if replaces:
            if not patterns.head(line):
                raise mistake("bad-declaration", line.span, "Write a line for each kind.")
            self.removals.replace(kind, line.span, scope)
            return
        for item in patterns.items_of(patterns.after(line.clause.value, 2)):
            with self.world.reporting():
                made = definitions.find(kind, patterns.atoms_of(item), line, scope)
                self.removals.named[made] = item.span

    def _change(self, line: syn.Line, scope: Scope) -> None:
        patterns.no_tails(line)
        atoms = patterns.head(line)
        if len(atoms) < 3 or not isinstance(second := atoms[1], syn.Word):
            raise mistake("bad-declaration", line.span, "Say what to change: a kind, and a name.")
        replacing = patterns.word(atoms[0]) == "override"
        if replacing and second.text in ("verb", "query"):
            routines.override_routine(line, scope, self.agenda)
            return
        if second.text in _CHANGED_OTHERWISE and not self.world.kind_named(second.text):
            message = f"`{patterns.show(atoms[:2])}` is not part of the language."
            raise mistake("bad-declaration", second.span, message, _CHANGED_OTHERWISE[second.text])
        kind = self.world.kind(
            second.text, second.span, ["verb", "query"] if replacing else ["kind"]
        )
        title = atoms[3] if replacing and len(atoms) == 4 else None
        names = atoms[2:3] if isinstance(title, syn.Text) else atoms[2:]
        target = definitions.find(kind, names, line, scope)
        if target.removed_at and self.world.builds_on(
            scope.pack, self.world.pack_at(target.removed_at)
        ):
            self.world.use([(names[0].span, target)])
        if isinstance(title, syn.Text):
            definitions.retitle(target, title, line, scope, self.agenda)
        definitions.fill(
            target, line.children, scope, self.agenda, self.declare, replacing=replacing
        )
