"""Checks blocks of statements."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from rulesdsl.diagnostics.record import Span
from rulesdsl.diagnostics.suggest import closest
from rulesdsl.language.check import patterns
from rulesdsl.language.check.advice.explain import KEYWORDS, broken_for_each
from rulesdsl.language.check.environment import Mistake, listing, misspelt, mistake, unknown
from rulesdsl.language.check.expressions.templates import template
from rulesdsl.language.check.expressions.values import action, check, loop_heading
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.statements import assignments, choices, reactions, together
from rulesdsl.language.check.statements.assignments import changes_the_game
from rulesdsl.language.model import tree
from rulesdsl.language.model.types import FLAG, NONE, NOTHING, NUMBER, list_of, thing_of
from rulesdsl.language.syntax import nodes as syn
from rulesdsl.language.syntax.keywords import OPEN_BLOCKS, keywords

Body = list[tree.Stmt]
DEEPEST = 100
_BLOCK_WORDS = (
    "times",
    *(word for text in keywords("statement") if text in OPEN_BLOCKS for word in text.split()),
)


def _deeper(scope: Scope, line: syn.Line) -> Scope:
    if scope.depth >= DEEPEST:
        message = f"A rule has at most {DEEPEST} blocks, `else if` lines and choices in a row."
        raise mistake("limit", line.span, message, "Move a part of it into a verb of its own.")
    return replace(scope, names=dict(scope.names), depth=scope.depth + 1)


def block(lines: list[syn.Line], scope: Scope) -> Body:
    """Each line is checked, and reported, on its own."""
    if not lines:
        return []
    scope, body = _deeper(scope, lines[0]), Body()
    index = 0
    while index < len(lines):
        line, following = lines[index], index + 1
        while following < len(lines) and isinstance(lines[following].clause, syn.Else):
            following += 1
        elses, rest = lines[index + 1 : following], None
        if choices.takes_the_rest(line):
            rest, following = lines[following:], len(lines)
        scope.world.effort = 0
        with scope.world.reporting():
            body += _statement(line, elses, rest, scope)
        index = following
    return body


def _statement(
    line: syn.Line, elses: list[syn.Line], rest: list[syn.Line] | None, scope: Scope
) -> Body:
    clause = line.clause
    if isinstance(clause, syn.Broken):
        scope.names.update(dict.fromkeys(_maybe_declared(clause.words)))
        raise Mistake
    if isinstance(clause, syn.Keyed) and clause.keyword == "if":
        patterns.no_tails(line)
        return _if(line, clause.value, elses, scope)
    asks = isinstance(clause, syn.Choice | syn.Offer)
    if isinstance(clause, syn.Else) or (elses and not (asks and line.colon)):
        stray = line if isinstance(clause, syn.Else) else elses[0]
        if not line.children or stray is line or not _fails(line, scope):
            advice = "Line it up with the `if …:` that it belongs to."
            raise mistake("misplaced", stray.span, "This `else` follows no `if`.", advice)
        raise Mistake
    if isinstance(clause, syn.Let):
        return [assignments.let(line, clause, scope)]
    if isinstance(clause, syn.Keyed) and clause.keyword == "answer":
        listed = bool(line.tails) and line.tails[0].keyword == "for each"
        value = patterns.with_tails(clause.value, line.tails if listed else [])
        patterns.no_block(line)
        return with_tails([] if listed else line.tails, scope, lambda s: [answer(value, s)])
    if isinstance(clause, syn.Choice | syn.Offer):
        return _question(line, clause, elses, rest, scope)
    return with_tails(line.tails, scope, lambda inner: _simple(line, inner))


def _question(
    line: syn.Line,
    clause: syn.Choice | syn.Offer,
    elses: list[syn.Line],
    rest: list[syn.Line] | None,
    scope: Scope,
) -> Body:
    changes_the_game(line, scope)
    if together.is_for_each(clause, scope):
        if elses:
            raise mistake("misplaced", elses[0].span, "This `else` follows no `if`.")
        return together.each_chooses(line, clause, rest, scope, block)
    able = bool(line.tails) and _is_if_able(line.tails[-1])
    tails = line.tails[:-1] if able else line.tails
    otherwise = _else(elses, scope)

    def ask(inner: Scope) -> Body:
        asked = choices.question(line, clause, rest, inner, block, with_tails)
        if able and not asked.optional:
            if isinstance(asked, tree.Choose) and asked.count:
                # Looking ahead never rules out a choice of several: with too few, all are taken.
                some = tree.Builtin(line.span, FLAG, "any", [asked.source])
                return [tree.If(line.span, some, [asked], otherwise)]
            return [tree.Attempt(line.span, [asked], otherwise)]
        if elses and not asked.optional:
            message = "This `else` would never run: the choice above it must be made."
            raise mistake("misplaced", elses[0].span, message, "Write `may`, or `if able`.")
        asked.otherwise = otherwise
        return [asked]

    if rest is not None and tails:
        message = "A choice that ends in `if` or `for each` needs a block for what follows it."
        raise mistake("missing-block", line.span, message)
    return with_tails(tails, scope, ask)


def _fails(line: syn.Line, scope: Scope) -> bool:
    """Reports the mistake in a line, such as a misspelt `if`, if it has one."""
    with scope.world.reporting():
        _statement(line, [], None, scope)
        return False
    return True


def _maybe_declared(words: list[str]) -> list[str]:
    """The names that a broken line may have meant to declare."""
    if words and (words[0] == "let" or closest(words[0], ["let"])):
        return words[1:2]
    return [
        after
        for word, after in zip(words, words[1:], strict=False)
        if word == "choose" or closest(word, ["choose", "chooses"])
    ]


def _is_if_able(tail: syn.Tail) -> bool:
    return tail.keyword == "if" and patterns.words(patterns.atoms_of(tail.value)) == ["able"]


def with_tails(tails: list[syn.Tail], scope: Scope, inside: Callable[[Scope], Body]) -> Body:
    if not tails:
        return inside(scope)
    tail, *others = tails
    if _is_if_able(tail):
        return [tree.Attempt(tail.span, with_tails(others, scope, inside))]
    if tail.keyword == "if":
        return [
            tree.If(tail.span, check(tail.value, scope, FLAG), with_tails(others, scope, inside))
        ]
    inner = replace(scope.inner(), in_loop=True)
    local, source = loop_heading(tail.value, inner)
    return [tree.For(tail.span, local, source, with_tails(others, inner, inside))]


def _condition(expr: syn.Expr, scope: Scope) -> tree.Expr:
    """A heading's condition. If it fails, the block under it is still checked."""
    with scope.world.reporting():
        return check(expr, scope, FLAG)
    return tree.Builtin(expr.span, FLAG, "no entry", [])


def _if(line: syn.Line, condition: syn.Expr, elses: list[syn.Line], scope: Scope) -> Body:
    test = _condition(condition, scope)
    patterns.needs_block(line)
    return [tree.If(line.span, test, block(line.children, scope), _else(elses, scope))]


def _else(elses: list[syn.Line], scope: Scope) -> Body:
    if not elses:
        return []
    line, *others = elses
    assert isinstance(line.clause, syn.Else)
    patterns.no_tails(line)
    if line.clause.condition:
        return _if(line, line.clause.condition, others, _deeper(scope, line))
    if others:
        raise mistake("misplaced", others[0].span, "This `else` follows another `else`.")
    patterns.needs_block(line)
    return block(line.children, scope)


def answer(expr: syn.Expr, scope: Scope) -> tree.Stmt:
    routine = scope.routine
    if routine is None or routine.result == NOTHING:
        message = "Only a query, or a verb that `gives` something, has an answer."
        raise mistake("misplaced", expr.span, message)
    value = assignments.value_or_answer(expr, scope, routine.result)
    if routine.result is None:
        if value.type == NONE:
            advice = "End the query's heading with `gives` and its type."
            raise mistake("wrong-type", expr.span, "`none` does not show a type.", advice)
        routine.result = value.type
    return tree.Answer(expr.span, value)


def _loop(line: syn.Line, scope: Scope) -> Body:
    patterns.needs_block(line)
    return block(line.children, replace(scope, in_loop=True))


def _simple(line: syn.Line, scope: Scope) -> Body:
    span = line.span
    match line.clause:
        case syn.Assign(value=value) if error := broken_for_each(patterns.leading(value)):
            raise error
        case syn.Keyed(keyword="for each", value=value):
            inner = scope.inner()
            local, source = loop_heading(value, inner)
            return [tree.For(span, local, source, _loop(line, inner))]
        case syn.Keyed(keyword="while", value=value):
            return [tree.While(span, _condition(value, scope), _loop(line, scope))]
        case syn.Keyed(keyword="require", value=value):
            patterns.no_block(line)
            changes_the_game(line, scope)
            return [tree.Require(span, check(value, scope.without_effects("in `require`"), FLAG))]
        case syn.Assign() as clause:
            patterns.no_block(line)
            return [assignments.assign(clause, scope)]
        case syn.Plain(value=value):
            return [_with_block(line, value, scope) if line.colon else _plain(span, value, scope)]
        case syn.Row():
            raise mistake("misplaced", span, "A table cannot stand among statements.")
    raise _stray_reaction(span)


def _stray_reaction(span: Span) -> Mistake:
    message = "A reaction cannot stand among statements."
    return mistake("misplaced", span, message, "Indent it less, or put it under `until …:`.")


def _with_block(line: syn.Line, value: syn.Expr, scope: Scope) -> tree.Stmt:
    span, atoms = line.span, patterns.leading(value)
    words = patterns.words(atoms)
    if words == ["repeat"]:
        return tree.While(span, tree.Constant(span, FLAG, True), _loop(line, scope))
    if words[:2] in (["repeat", "until"], ["repeat", "while"]):
        advice = "Write `while …:`, with the condition for going on."
        raise mistake("no-such-phrase", span, "`repeat` takes no condition.", advice)
    if words[:1] == ["repeat"]:
        atoms = patterns.atoms_of(value)
        if len(atoms) < 3 or words[-1] not in ("times", "time"):
            last = atoms[-1] if len(atoms) > 2 else line
            message = "Write `repeat 3 times:`, with brackets round a sum."
            raise unknown("no-such-phrase", last.span, message, words[-1] or "", ["times"])
        count = check(patterns.phrase(atoms[1:-1]), scope, NUMBER)
        return tree.For(span, None, count, _loop(line, scope))
    if words == ["at", "once"]:
        changes_the_game(line, scope)
        return tree.AtOnce(span, block(line.children, scope))
    if words == ["at", "the", "same", "time"]:
        changes_the_game(line, scope)
        return tree.Together(span, block(line.children, scope))
    if words[:1] == ["until"] and len(atoms) > 1:
        changes_the_game(line, scope)
        return reactions.until(line, patterns.after(value, 1), scope, block)
    if words[:1] == ["option"]:
        raise mistake("misplaced", span, "An `option` belongs directly under `… choose:`.")
    if reactions.is_reaction(line):
        raise _stray_reaction(span)
    try:
        _plain(span, value, scope)
    except Mistake as error:
        if error.diagnostic is None or error.diagnostic.fix in KEYWORDS:
            raise
        found = error.diagnostic
        word = next((patterns.word(atom) for atom in atoms if atom.span == found.span), None)
        if word and word not in _BLOCK_WORDS and (meant := closest(word, _BLOCK_WORDS)):
            raise misspelt("unknown-word", found.span, found.message, meant) from None
        raise
    patterns.no_block(line)
    raise Mistake


def _plain(span: Span, value: syn.Expr, scope: Scope) -> tree.Stmt:
    match patterns.leading(value) if isinstance(value, syn.Phrase) else []:
        case [syn.Word(text="stop")]:
            if scope.routine and scope.routine.result != NOTHING:
                raise mistake("misplaced", span, "This rule must end with an `answer`, not `stop`.")
            return tree.Jump(span, "stop")
        case [syn.Word(text="stop"), syn.Word(text="repeating")]:
            if not scope.in_loop:
                raise mistake("misplaced", span, "`stop repeating` is not inside a loop.")
            return tree.Jump(span, "stop repeating")
        case [syn.Word(text="cancel")]:
            if not scope.can_cancel:
                raise mistake(
                    "misplaced", span, "`cancel` belongs under `before …:` or `instead of …:`."
                )
            return tree.Jump(span, "cancel")
        case [syn.Word(text="once"), syn.Word(text="per"), syn.Word() as period]:
            changes_the_game(value, scope)
            return _once(span, period, scope)
        case [syn.Word(text="say"), syn.Text() as text]:
            changes_the_game(value, scope)
            return tree.Say(span, template(text, scope), None)
        case [syn.Word(text="say"), syn.Text() as text, syn.Word(text="to"), _, *_]:
            changes_the_game(value, scope)
            players = list_of(thing_of(scope.world.rules.player))
            audience = check(patterns.after(value, 3), scope.without_effects("in `say`"), players)
            return tree.Say(span, template(text, scope), audience)
    performed = action(value, scope)
    changes_the_game(value, scope)
    return tree.Perform(span, performed)


def _once(span: Span, period: syn.Word, scope: Scope) -> tree.Stmt:
    starts = {
        routine.pattern[2]: routine
        for routine in reversed(scope.world.rules.routines)
        if routine.sort != "query"
        and scope.sees(routine)
        and routine.pattern[:2] == ["start", "of"]
        and routine.pattern[2:]
    }
    if period.text != "game" and period.text not in starts:
        known = ["game", *(word for word in starts if isinstance(word, str))]
        message = f"This game has no event `start of {period.text}`."
        advice = f"`once per` works with {listing(known)}."
        raise unknown("unknown-word", period.span, message, period.text, known, advice)
    once = tree.Once(span, starts.get(period.text), scope.this)
    scope.world.rules.onces.append(once)
    return once
