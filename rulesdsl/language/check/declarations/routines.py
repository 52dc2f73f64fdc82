"""Declares verbs, queries and events, and checks their rules."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Literal

from rulesdsl.diagnostics.record import Note
from rulesdsl.language.check import patterns
from rulesdsl.language.check.declarations import tables
from rulesdsl.language.check.declarations.types import parse_type
from rulesdsl.language.check.environment import (
    Mistake,
    World,
    duplicate,
    key_word,
    mistake,
    words_of,
)
from rulesdsl.language.check.pending import Agenda, Written
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.statements import blocks
from rulesdsl.language.check.wording import texts
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Definition, Local, Routine
from rulesdsl.language.model.types import NOTHING, Type, thing_of
from rulesdsl.language.syntax import nodes as syn

_READ_BY_ENGINE = ("score of", "outlook of")
_TYPE_STARTS = ("number", "flag", "text", "list", "bag", "zone")
LONGEST_CHAIN = 40
_SORTS: dict[str, Literal["verb", "event", "query"]] = {
    "verb": "verb",
    "event": "event",
    "query": "query",
}


def _part(atom: syn.Atom, world: World) -> str | Local:
    match atom:
        case syn.Word():
            return atom.text
        case syn.Slot():
            return Local(atom.name.text, atom.name.span, parse_type(atom.type, world))
        case syn.Group(inner=inner) if name := patterns.lone_word(inner):
            if name.text in world.rules.kinds or name.text in world.broken:
                return Local(name.text, name.span, thing_of(world.kind(name.text, name.span)))
            if name.text in ("number", "zone", "flag", "text"):
                return Local(name.text, name.span, parse_type(inner, world))
            try:
                world.kind(name.text, name.span)
            except Mistake as error:
                if error.diagnostic and error.diagnostic.fix:
                    raise
            message = f"The slot `{name.text}` needs a type."
            raise mistake("bad-type", name.span, message, f"Write `({name.text}: TYPE)`.")
    raise mistake(
        "bad-declaration", atom.span, "A heading holds only words and `(name: type)` slots."
    )


def _heading(line: syn.Line, atoms: list[syn.Atom], scope: Scope) -> Routine:
    """`atoms` start with `verb`, `query` or `event`."""
    patterns.no_tails(line)
    if len(atoms) < 2:
        message = "A heading holds only words and `(name: type)` slots."
        advice = "`and`, `or`, `not`, `if`, `where` and signs cannot be part of one."
        raise mistake("bad-declaration", line.span, message, advice)
    sort, atoms = _SORTS[patterns.word(atoms[0]) or ""], atoms[1:]
    result: Type | None = None if sort == "query" else NOTHING
    words = patterns.words(atoms)
    at = max((i for i, word in enumerate(words) if word == "gives"), default=0)
    first = words[at + 1] if at and words[at + 1 :] and all(words[at + 1 :]) else None
    if first and (scope.world.kind_named(first) or first in _TYPE_STARTS):
        result, atoms = parse_type(patterns.phrase(atoms[at + 1 :]), scope.world), atoms[:at]
    pattern = [_part(atom, scope.world) for atom in atoms]
    span = patterns.span_of(atoms)
    if not words_of(pattern):
        raise mistake(
            "bad-declaration", span, "A heading needs at least one word outside its slots."
        )
    seen: dict[str, Local] = {}
    for slot in (part for part in pattern if isinstance(part, Local)):
        if seen.setdefault(slot.name, slot) is not slot:
            raise duplicate(f"The slot `{slot.name}` is named", slot.span, seen[slot.name].span)
    name = patterns.show(atoms)
    return Routine(
        name, span, sort, pattern, result, pack=scope.pack, doc=line.doc, home=scope.home
    )


def _same(routine: Routine, world: World) -> list[Routine]:
    alike = world.routines[key_word(routine.pattern)]
    return [other for other in alike if other.signature == routine.signature]


def declare_routine(line: syn.Line, scope: Scope, agenda: Agenda) -> Routine:
    routine = _heading(line, patterns.head(line), scope)
    for other in _same(routine, scope.world):
        # A game's words hide the library's, so a word that is added there breaks no game.
        hides = (
            not other.pack
            and other.sort != "event"
            and " ".join(words_of(other.pattern)) not in _READ_BY_ENGINE
        )
        if other.home is routine.home and not hides:
            advice = None
            if other.pack != routine.pack and routine.sort != "event":
                advice = f"To replace its rule, write `override {line.source}:`."
            raise duplicate(f"`{routine.name}` is declared", routine.span, other.span, advice)
    scope.world.add_routine(routine)
    with scope.world.reporting():
        if routine.sort == "event":
            if line.colon:
                advice = "Make it a `verb`, or react to it with `on …:`."
                raise mistake("unexpected-block", line.span, "An event has no rule.", advice)
        else:
            patterns.needs_block(line)
            _await_check(routine, line, scope, agenda)
    return routine


def _await_check(routine: Routine, line: syn.Line, scope: Scope, agenda: Agenda) -> None:
    agenda.routines[routine] = Written(texts.without_text(line), scope)
    agenda.last.append(partial(texts.note_rule_text, routine, line, scope))


def override_routine(line: syn.Line, scope: Scope, agenda: Agenda) -> None:
    new = _heading(line, patterns.head(line)[1:], scope)
    same = sorted(_same(new, scope.world), key=scope.remoteness)
    if not same:
        words = words_of(new.pattern)
        alike = [other for other in scope.world.rules.routines if words_of(other.pattern) == words]
        advice = f"The heading to copy is `{alike[0].name}`." if alike else None
        raise mistake(
            "nothing-to-override", new.span, f"There is no `{new.name}` to override.", advice
        )
    old = same[0]
    if scope.home and old.home is not scope.home:
        message = (
            f"`override` would change this rule in every game, not only for `{scope.home.name}`."
        )
        opening = "modify" if old.sort == "query" else "instead of"
        raise mistake("misplaced", line.span, message, f"Write `{opening} {old.name}:`.")
    patterns.needs_block(line)
    earlier = agenda.routines.get(old)
    if earlier and not scope.world.builds_on(scope.pack, earlier.scope.pack):
        note = Note(earlier.line.span, "Its rule is also given here.")
        message = f"Two rules are given for `{old.name}`, and neither pack requires the other."
        raise mistake(
            "clash", new.span, message, "React to it with `instead of` or `modify`.", [note]
        )
    scope.world.references[new.span] = old
    old.pattern, old.result = new.pattern, old.result or new.result
    _await_check(old, line, scope, agenda)


class Bodies:
    """Checks each routine's rule once: in turn, or sooner if its answer's type is needed."""

    def __init__(self, agenda: Agenda) -> None:
        self.waiting = agenda.routines
        self.open: list[Routine] = []

    def result_of(self, routine: Routine) -> Type:
        if routine.result is None:
            if routine in self.open or len(self.open) > LONGEST_CHAIN:
                message = f"`{routine.name}` depends on itself, or on too long a chain of queries."
                advice = "End its heading with `gives` and the type of its answer."
                raise mistake("circular", routine.span, message, advice)
            self.check(routine)
        if routine.result is None:
            raise Mistake
        return routine.result

    def check(self, routine: Routine) -> None:
        if (written := self.waiting.pop(routine, None)) is None:
            return
        world, line = written.scope.world, written.line
        scope = replace(written.scope.inner(), routine=routine, rule=routine.name)
        scope.names.update({slot.name: slot for slot in routine.parameters})
        prologue: list[tree.Stmt] = []
        if scope.this and isinstance(scope.owner, Definition):
            this = tree.Constant(line.span, scope.this.type, scope.owner.things[0])
            prologue = [tree.Let(line.span, scope.this, this)]
        effort = world.effort
        self.open.append(routine)
        with world.reporting():
            routine.body = prologue + _rule(routine, line, scope)
        self.open.pop()
        world.effort = effort


def _rule(routine: Routine, line: syn.Line, scope: Scope) -> list[tree.Stmt]:
    lines = line.children
    if routine.sort == "query":
        scope = scope.without_effects("in a query")
        if tables.is_table(line):
            value = tables.formula(line, scope, routine.result).value
            routine.result = routine.result or value.type
            return [tree.Answer(line.span, value)]
        lines = _answering(lines)
    reported = len(scope.world.diagnostics)
    body = blocks.block(lines, scope)
    clean = len(scope.world.diagnostics) == reported and not scope.world.broken
    if (
        routine.sort == "query"
        and clean
        and not _always_answers(body)
        and not patterns.has_broken(lines)
    ):
        message = f"`{routine.name}` can end without an answer."
        raise mistake("no-answer", lines[-1].span, message, "End it with a line that is a value.")
    return body


def _answering(lines: list[syn.Line]) -> list[syn.Line]:
    """A query's last line is its answer; so is the last of each branch of a last `if`."""
    *others, last = lines
    match last.clause:
        case syn.Plain(value=value) if not last.colon:
            return [*others, replace(last, clause=syn.Keyed(last.span, "answer", value))]
        case syn.Else() if last.children and others:
            return [*_answering(others), replace(last, children=_answering(last.children))]
        case syn.Keyed(keyword="if") if last.children:
            return [*others, replace(last, children=_answering(last.children))]
    return lines


def _always_answers(body: list[tree.Stmt]) -> bool:
    match body[-1:]:
        case [tree.If() as last]:
            return _always_answers(last.then) and _always_answers(last.otherwise)
        case [tree.While(condition=tree.Constant(value=True)) as loop]:
            return not _stops_repeating(loop.body)
        case [tree.Answer()]:
            return True
    return False


def _stops_repeating(body: list[tree.Stmt]) -> bool:
    """Whether a query's loop can be left without an answer."""
    return any(
        isinstance(statement, tree.Jump)
        or (
            isinstance(statement, tree.If)
            and _stops_repeating([*statement.then, *statement.otherwise])
        )
        for statement in body
    )
