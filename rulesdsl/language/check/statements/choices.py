"""Checks the statements that ask a player."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from rulesdsl.language.check import patterns
from rulesdsl.language.check.environment import Mistake, mistake, unknown
from rulesdsl.language.check.expressions.templates import template
from rulesdsl.language.check.expressions.values import check, named_list
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import spaced
from rulesdsl.language.model.types import NUMBER, list_of, thing_of
from rulesdsl.language.syntax import nodes as syn

Block = Callable[[list[syn.Line], Scope], list[tree.Stmt]]
Tails = Callable[[list[syn.Tail], Scope, Callable[[Scope], list[tree.Stmt]]], list[tree.Stmt]]
OPTIONS = "in the options of a choice"


def takes_the_rest(line: syn.Line) -> bool:
    """Whether this is a choice with no block, on which the rest of the block around it depends."""
    return isinstance(line.clause, syn.Choice) and line.clause.what is not None and not line.colon


def question(
    line: syn.Line,
    clause: syn.Choice | syn.Offer,
    rest: list[syn.Line] | None,
    scope: Scope,
    block: Block,
    with_tails: Tails,
) -> tree.Question:
    span = line.span
    prompt: tree.Template
    if clause.who is None:
        raise mistake("misplaced", span, "Say who chooses, as in `player 1 chooses …`.")
    who = check(clause.who, scope.without_effects(OPTIONS), thing_of(scope.world.rules.player))
    if isinstance(clause, syn.Offer):
        patterns.needs_block(line)
        label = template(clause.label, scope)
        option = tree.Option(span, label, block(line.children, scope))
        return tree.Menu(span, who, [tree.OFFER], clause.secret, [option], optional=True)
    if clause.what is None:
        patterns.needs_block(line)
        prompt = template(clause.prompt, scope) if clause.prompt else ["Choose"]
        menu = tree.Menu(span, who, prompt, clause.secret, [], optional=clause.optional)
        for child in line.children:
            with scope.world.reporting():
                is_closed = patterns.words(patterns.head(child))[:1] == ["closed"]
                if is_closed:
                    menu.closed += _closed(child, scope, with_tails)
                else:
                    menu.entries += _option(child, scope, block, with_tails)
        return menu

    choice, inner = heading(line, clause, clause.what, who, scope)
    choice.body = block(line.children if rest is None else rest, inner)
    return choice


def heading(
    line: syn.Line, clause: syn.Choice, what: syn.Expr, who: tree.Expr, scope: Scope
) -> tuple[tree.Choose, Scope]:
    """A choice that has no body yet, and the scope in which its answer has a name."""
    span = line.span
    prompt: tree.Template
    what, count, up_to = _how_many(what, scope)
    options = scope.without_effects(OPTIONS)
    local, source = named_list(what, options, "from")
    inner = scope.inner()
    if count is None:
        inner.names[local.name] = local
    else:
        first = patterns.word(patterns.leading(what)[0]) if patterns.leading(what) else None
        name = local.name if local.name != "it" else first or "it"
        local = inner.declare(name, local.span, list_of(local.type))
    named = spaced(local.name) if local.name != "it" else "one"
    prompt = template(clause.prompt, scope) if clause.prompt else [f"Choose {named}"]
    if count is not None and clause.optional:
        message = "A choice of several things cannot have `may`."
        raise mistake("misplaced", span, message, "Write `choose up to …`.")
    choice = tree.Choose(span, who, prompt, clause.secret, local, source, [], count)
    choice.optional = clause.optional or up_to
    return choice, inner


def _how_many(what: syn.Expr, scope: Scope) -> tuple[syn.Expr, tree.Expr | None, bool]:
    """Takes `3` or `up to 3` off the front of `3 cards from hand`."""
    atoms = patterns.leading(what)
    words = patterns.words(atoms)
    up_to = words[:2] == ["up", "to"] and len(atoms) > 3
    at = 2 * up_to
    counted = len(atoms) > at + 1 and words[at + 1] not in (None, "from", "to")
    if not up_to and counted and not isinstance(atoms[0], syn.Number):
        counted = words[2:3] == ["from"]
    if not (up_to or counted):
        return what, None, False
    count = check(patterns.phrase([atoms[at]]), scope.without_effects(OPTIONS), NUMBER)
    return patterns.after(what, at + 1), count, up_to


def _closed(line: syn.Line, scope: Scope, with_tails: Tails) -> list[tree.Stmt]:
    match patterns.head(line):
        case [_, syn.Text() as label, syn.Word(text="because"), syn.Text() as reason] if (
            not line.colon
        ):

            def closed(inner: Scope) -> list[tree.Stmt]:
                return [tree.Option(line.span, template(label, inner), [], template(reason, inner))]

            return with_tails(line.tails, scope.without_effects(OPTIONS), closed)
    message = "A `closed` line has a label and a reason, and no lines under it."
    raise mistake("misplaced", line.span, message, 'Write `closed "Buy" because "It costs 7."`.')


def _option(line: syn.Line, scope: Scope, block: Block, with_tails: Tails) -> list[tree.Stmt]:
    if isinstance(line.clause, syn.Broken):
        raise Mistake
    match patterns.head(line):
        case [syn.Word(text="option"), syn.Text() as label]:

            def option(inner: Scope) -> list[tree.Stmt]:
                acting = replace(inner, pure=scope.pure, in_loop=scope.in_loop)
                return [
                    tree.Option(line.span, template(label, inner), block(line.children, acting))
                ]

            return with_tails(line.tails, scope.without_effects(OPTIONS), option)
        case [syn.Word() as first, *_]:
            word, span = first.text, first.span
        case _:
            word, span = "", line.span
    message = 'Each line under `choose:` is `option "label"`.'
    raise unknown("misplaced", span, message, word, ["option", "closed"])
