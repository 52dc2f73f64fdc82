"""Checks `before`, `instead of`, `on`, `modify`, `whenever` and `until`."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Literal

from rulesdsl.diagnostics.record import Diagnostic, Note, Span
from rulesdsl.language.check import patterns
from rulesdsl.language.check.advice.explain import explain, headings_about, unknown_word, wrong_type
from rulesdsl.language.check.advice.idioms import filler
from rulesdsl.language.check.declarations.types import parse_type
from rulesdsl.language.check.environment import Mistake, mistake
from rulesdsl.language.check.expressions import convert as c
from rulesdsl.language.check.expressions.constants import builtin
from rulesdsl.language.check.expressions.names import word_readings
from rulesdsl.language.check.expressions.phrases import Matcher, Stretch, is_verb, outside
from rulesdsl.language.check.expressions.values import check, matcher
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.statements.choices import Block
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import (
    Lasting,
    Local,
    Reaction,
    Routine,
    Rule,
    Symbol,
    Variable,
)
from rulesdsl.language.model.types import FLAG, Type, thing_of
from rulesdsl.language.model.walk import walk
from rulesdsl.language.syntax import nodes as syn
from rulesdsl.language.syntax.keywords import first_words

Timing = Literal["before", "instead", "on", "modify"]
_OPENINGS: dict[tuple[str, ...], Timing] = {
    ("before",): "before",
    ("instead", "of"): "instead",
    ("on",): "on",
    ("modify",): "modify",
}
_URGENCY: dict[str | None, int] = {"early": -1, "late": 1}
WORDS = first_words("reaction", "urgency")


def _opening(line: syn.Line) -> tuple[Timing, int, int] | None:
    """A reaction's timing and urgency, and how many words say so."""
    if not isinstance(line.clause, syn.Plain):
        return None
    words = patterns.words(patterns.leading(line.clause.value))
    urgency = _URGENCY.get(words[0], 0) if words else 0
    for opening, timing in _OPENINGS.items():
        end = abs(urgency) + len(opening)
        if tuple(words[abs(urgency) : end]) == opening and len(words) > end:
            return timing, urgency, end
    return None


def _whenever(line: syn.Line) -> syn.Expr | None:
    keyed = line.clause
    return keyed.value if isinstance(keyed, syn.Keyed) and keyed.keyword == "whenever" else None


def is_reaction(line: syn.Line) -> bool:
    return _whenever(line) is not None or _opening(line) is not None


@dataclass
class _Match:
    """One way in which a heading names a routine."""

    routine: Routine
    cost: int
    parameters: list[Local] = field(default_factory=list)
    tests: list[tree.Expr] = field(default_factory=list)
    uses: list[tuple[Span, Symbol]] = field(default_factory=list)
    this_slot: int | None = None


def _binding(atoms: list[syn.Atom]) -> tuple[syn.Word, syn.Phrase | None] | None:
    match atoms:
        case [syn.Slot() as slot]:
            return slot.name, slot.type
        case [syn.Group(inner=inner)] if name := patterns.lone_word(inner):
            return name, None
    return None


def _kind_as_name(atoms: list[syn.Atom], slot: Local, scope: Scope) -> tuple[syn.Word, None] | None:
    """`on hero acts` names the hero, as `on (hero) acts` does."""
    match atoms:
        case [syn.Word() as word] if scope.kind(word.text) and slot.type.shape == "thing":
            meanings = [reading.expr for reading in word_readings(word, scope)]
            if all(map(c.is_every, meanings)) and c.related(
                meanings[0].type.element.of, slot.type.of
            ):
                return word, None
    return None


def _refuse_bracketed_thing(match: _Match, atoms: list[syn.Atom], scope: Scope) -> None:
    """`(book)` would stand for any value, and call it `book`."""
    groups = {
        word.span: a
        for a in atoms
        if isinstance(a, syn.Group) and (word := patterns.lone_word(a.inner))
    }
    for local, slot in zip(match.parameters, match.routine.parameters, strict=True):
        name, world = local.name, scope.world
        if local.span not in groups or name == slot.name or scope.kind(name):
            continue
        for symbol in [*world.names.get(name, ()), *world.plurals.get(name, ())]:
            type = symbol.type if isinstance(symbol, Variable) else thing_of(symbol.kind)
            near = symbol.pack == scope.pack or world.builds_on(scope.pack, symbol.pack)
            alike = type.shape == slot.type.shape == "thing" and c.related(type.of, slot.type.of)
            if near and alike and symbol.home in (None, scope.home):
                message = f"In brackets, `{name}` would be a new name for any {slot.type}."
                advice = (
                    f"For `{name}` alone, leave out the brackets. For any, write `({slot.name})`."
                )
                span = groups[local.span].span
                raise Mistake(Diagnostic("ambiguous", message, span, advice, fix=name))


def _bind(
    match: _Match, slot: Local, name: syn.Word, written: syn.Phrase | None, scope: Scope
) -> bool:
    type: Type = slot.type
    kind = scope.kind(name.text)
    if written:
        type = parse_type(written, scope.world)
    elif kind and slot.type.shape == "thing" and c.related(kind, slot.type.of):
        type = thing_of(kind)
        match.uses += [] if scope.world.knows(scope.pack, kind.pack) else [(name.span, kind)]
    else:
        match.cost += name.text != slot.name
    if type.shape == slot.type.shape == "thing" and c.related(type.of, slot.type.of):
        match.cost += abs(len(type.of.lineage()) - len(slot.type.of.lineage()))
        type = type if type.of.is_a(slot.type.of) else slot.type
    elif type != slot.type:
        return False
    local = Local(name.text, name.span, type)
    match.parameters.append(local)
    if type != slot.type:
        value = tree.ReadLocal(name.span, slot.type, local)
        match.tests.append(builtin(name.span, FLAG, "in", value, c.every(type.of, name.span)))
    return True


def _filter(match: _Match, slot: Local, words: Matcher, stretch: Stretch) -> bool:
    span = patterns.span_of(words.atoms[slice(*stretch)])
    local = Local("", span, slot.type)
    value = c.read(local, span)
    for reading in words.readings(*stretch):
        wanted = reading.expr
        if slot.type.shape == "list" and not c.as_list(wanted):
            test = c.membership(span, wanted, value)
        elif slot.type.shape not in ("list", "zone") and (items := c.as_list(wanted)):
            test = c.membership(span, value, items)
        else:
            test = c.equality(span, value, wanted)
        if test:
            is_this = isinstance(wanted, tree.ReadLocal) and wanted.local is words.scope.this
            if is_this and slot.type.shape == "thing" and match.this_slot is None:
                match.this_slot = len(match.parameters)
            if wanted.type.shape == slot.type.shape == "thing":
                match.cost += abs(len(wanted.type.of.lineage()) - len(slot.type.of.lineage()))
            match.cost += reading.cost
            match.uses += reading.uses
            match.parameters.append(local)
            match.tests.append(test)
            return True
    return False


def _match(heading: syn.Expr, scope: Scope, *, verbs: bool) -> _Match:
    if not isinstance(heading, syn.Phrase) or heading.where:
        message = "A reaction's heading is the words of one verb, event or query."
        raise mistake("no-such-phrase", heading.span, message, "Put a condition after `if`.")
    words, found, misfit = matcher(heading, scope.without_effects("in a heading")), [], None
    for routine in words.headings:
        if not isinstance(routine, Routine):
            continue
        for stretches in words.splits(routine.pattern, 0, len(words.atoms)):
            match = _Match(routine, scope.remoteness(routine) + (not routine.pack))
            for slot, stretch in zip(routine.parameters, stretches, strict=True):
                atoms = words.atoms[slice(*stretch)]
                if binding := _binding(atoms) or _kind_as_name(atoms, slot, scope):
                    fits = _bind(match, slot, *binding, scope)
                else:
                    fits = _filter(match, slot, words, stretch)
                if not fits:
                    misfit = misfit or (slot, stretch)
                    break
            else:
                own = outside(stretches, (0, len(words.atoms)))
                match.uses += [(words.atoms[i].span, routine) for i in own]
                found.append(match)
    right = sorted((m for m in found if is_verb(m.routine) == verbs), key=lambda m: m.cost)
    if not right:
        raise _no_match(words, found, misfit, verbs=verbs)
    if right[1:] and right[1].cost == right[0].cost:
        notes = [Note(m.routine.span, f"It could be `{m.routine.name}`.") for m in right[:2]]
        advice = "Give a slot its type: `(name: type)`."
        raise mistake("ambiguous", heading.span, "This heading fits two rules.", advice, notes)
    _refuse_bracketed_thing(right[0], words.atoms, scope)
    scope.world.use(right[0].uses)
    return right[0]


def _no_match(
    words: Matcher, others: list[_Match], misfit: tuple[Local, Stretch] | None, *, verbs: bool
) -> Mistake:
    span = words.phrase.span
    if others:
        routine = others[0].routine
        advice = "Use `modify`." if verbs else "Use `before`, `instead of` or `on`."
        return mistake("wrong-reaction", span, f"`{routine.name}` is a {routine.sort}.", advice)
    if verbs and (values := words.whole()) and values[0].expr.type.shape == "thing":
        type = values[0].expr.type
        message = (
            f"`{patterns.show(words.atoms)}` is {type.in_words()}, not something that happens."
        )
        about = headings_about(type, words.scope, verbs=True)
        return mistake("no-such-phrase", span, message, about and f"It has a place in {about}.")
    if error := filler(words, verbs=verbs):
        return error
    if error := unknown_word(words, verbs=verbs):
        if error.diagnostic and misfit and not error.diagnostic.fix:
            advice = "To name a slot's value, put the name in brackets."
            return Mistake(replace(error.diagnostic, help=advice))
        return error
    if misfit:
        slot, stretch = misfit
        where = patterns.span_of(words.atoms[slice(*stretch)])
        if not _binding(words.atoms[slice(*stretch)]) and (readings := words.readings(*stretch)):
            return wrong_type(where, readings, slot.type, words.scope)
        return mistake("wrong-type", where, f"This slot holds {slot.type.in_words()}.")
    for heading in words.headings:
        if isinstance(heading, Routine) or is_verb(heading) != verbs:
            continue
        if len(heading.pattern) > 2 and any(words.splits(heading.pattern, 0, len(words.atoms))):
            message = f"`{heading.name}` is built in, and cannot be reacted to."
            return mistake("wrong-reaction", span, message, "React to a verb that uses it.")
    words.mistakes.clear()
    error = explain(words, verbs=verbs)
    if error.diagnostic and not error.diagnostic.help:
        advice = f"`rulesdsl docs` lists the game's {'verbs and events' if verbs else 'queries'}."
        error.diagnostic = replace(error.diagnostic, help=advice)
    return error


def _order(line: syn.Line, urgency: int, scope: Scope) -> tuple[int, int, str, int]:
    path = line.span.file.replace("\\", "/")
    return urgency, scope.world.rank(scope.pack), path, line.span.line


def _rule_name(line: syn.Line, scope: Scope) -> str:
    return f"{scope.owner.name}: {line.source}" if scope.owner else line.source


def _all_of(span: Span, tests: list[tree.Expr]) -> tree.Expr | None:
    return reduce(lambda a, b: builtin(span, FLAG, "and", a, b), tests) if tests else None


def reaction(line: syn.Line, scope: Scope, block: Block) -> Reaction:
    """Checks a reaction, and attaches it to what it reacts to."""
    name = _rule_name(line, scope)
    scope = replace(scope.inner(), rule=name, routine=None, in_loop=False, can_cancel=False)
    scope.world.effort = 0
    patterns.needs_block(line)
    if condition := _whenever(line):
        patterns.no_tails(line)
        test = check(condition, scope.without_effects("in the condition of `whenever`"), FLAG)
        rule = Rule(name, line.span, scope.this, block(line.children, scope))
        watcher = Reaction("whenever", None, _order(line, 0, scope), scope.owner, rule, [], test)
        scope.world.rules.watchers.append(watcher)
        return watcher
    opening = _opening(line)
    assert opening and isinstance(line.clause, syn.Plain)
    timing, urgency, length = opening
    match = _match(patterns.after(line.clause.value, length), scope, verbs=timing != "modify")
    routine, result = match.routine, None
    for local in match.parameters:
        local.changeable = timing == "before"
        if local.name:
            scope.names[local.name] = local
    if timing == "modify":
        scope = scope.without_effects("under `modify`")
        result = scope.declare("result", line.span, scope.world.result_of(routine), changeable=True)
    for tail in line.tails:
        if tail.keyword != "if":
            raise mistake("misplaced", tail.span, "A reaction's heading cannot have `for each`.")
        match.tests.append(check(tail.value, scope.without_effects("in a heading"), FLAG))
    answers = routine if timing == "instead" else None
    body = block(
        line.children, replace(scope, can_cancel=timing in ("before", "instead"), routine=answers)
    )
    made = Reaction(
        timing,
        routine,
        _order(line, urgency, scope),
        scope.owner,
        Rule(name, line.span, scope.this, body),
        match.parameters,
        _all_of(line.span, match.tests),
        match.this_slot,
        result,
    )
    routine.reactions.append(made)
    return made


def until(line: syn.Line, heading: syn.Expr, scope: Scope, block: Block) -> tree.Until:
    match = _match(heading, scope, verbs=True)
    lasting, reactions = Lasting(line.span, scope.home), []
    for child in line.children:
        with scope.world.reporting():
            if isinstance(child.clause, syn.Broken):
                raise Mistake
            if not _opening(child):
                message = "Only `before`, `instead of`, `on` and `modify` can stand under `until`."
                raise mistake("misplaced", child.span, message)
            reactions.append(reaction(child, scope, block))
    rule = Rule(_rule_name(line, scope), line.span, scope.this, [])
    test = _all_of(line.span, match.tests)
    end = Reaction("on", match.routine, _order(line, 2, scope), None, rule, match.parameters, test)
    end.expires = True
    match.routine.reactions.append(end)
    reactions.append(end)
    for made in reactions:
        made.owner, made.this_slot, made.lasting = None, None, lasting
    outer = {local for local in scope.names.values() if isinstance(local, Local)}
    for node in walk(reactions):
        used = node.local if isinstance(node, tree.ReadLocal) else None
        used = node.this if isinstance(node, tree.Once) else used
        if used in outer and used and used not in lasting.captured:
            if used.type.is_collection:
                message = f"A reaction under `until` cannot remember {used.type.in_words()}."
                raise mistake("wrong-type", node.span, message, "Put `until` inside `for each`.")
            lasting.captured.append(used)
    scope.world.rules.lastings.append(lasting)
    return tree.Until(line.span, lasting, reactions)
