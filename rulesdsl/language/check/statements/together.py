"""Checks `each player chooses …`, in which all answer before anything comes of it."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile

from rulesdsl.language.check import patterns
from rulesdsl.language.check.advice.explain import wrong_type
from rulesdsl.language.check.environment import mistake
from rulesdsl.language.check.expressions import convert as c
from rulesdsl.language.check.expressions.values import matcher, named_list
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.statements import choices
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Field, Formula, Local
from rulesdsl.language.model.types import NOTHING, item_type, list_of, thing_of
from rulesdsl.language.syntax import nodes as syn


def is_for_each(clause: syn.Choice | syn.Offer, scope: Scope) -> bool:
    """A game's own query may start with `each` too."""
    words = patterns.words(patterns.atoms_of(clause.who))
    return (
        isinstance(clause.who, syn.Phrase)
        and words[:1] == ["each"]
        and bool(words[1:])
        and not matcher(clause.who, scope).whole()
    )


def each_chooses(
    line: syn.Line,
    clause: syn.Choice | syn.Offer,
    rest: list[syn.Line] | None,
    scope: Scope,
    block: choices.Block,
) -> list[tree.Stmt]:
    """The answers are kept in a secret field, which only what follows can name."""
    span, rules = line.span, scope.world.rules
    if isinstance(clause, syn.Offer) or clause.what is None or clause.optional or line.tails:
        message = "`each … chooses` takes a name and a list, and no `may`, `if` or options."
        advice = "Write `up to 1`, or put choices of any sort under `at the same time:`."
        raise mistake("misplaced", span, message, advice)
    assert clause.who is not None
    inner = scope.inner()
    player, players = named_list(patterns.after(clause.who, 1), inner, "in")
    if player.type != thing_of(rules.player):
        raise wrong_type(players.span, [c.Reading(players)], list_of(thing_of(rules.player)), scope)
    who = c.read(player, span)
    choice, chosen = choices.heading(line, clause, clause.what, who, inner)
    local, choice.secret = choice.local, True
    if (local.type.item or local.type).is_collection:
        raise mistake("bad-type", local.span, "`each … chooses` cannot choose among amounts.")
    field = _answers(local, scope)
    answer = tree.ReadField(span, local.type, who, field)

    before: list[tree.Stmt] = []
    if not c.is_every(players):
        listed = Local("those players", span, players.type)
        before, players = [tree.Let(span, listed, players)], c.read(listed, span)
    results: list[tree.Stmt] = []
    if not clause.secret:
        op = "reveal" if item_type(local.type).shape == "thing" else "reveal value"
        results.append(tree.Perform(span, tree.Builtin(span, NOTHING, op, [c.read(local, span)])))
        said: tree.Template = [tree.Hole(who), " chose ", tree.Hole(c.read(local, span)), "."]
        results.append(tree.Say(span, said, None))
    own = rules.player.all_fields().get(local.name)
    if own and own.changeable and (fitting := c.convert(c.read(local, span), own.type)):
        results.append(tree.Assign(span, tree.ReadField(span, own.type, who, own), "=", fitting[0]))
        scope.world.references[local.span] = own
    elif own is None:
        scope = replace(scope, answers=scope.answers | {local.name: field})
    elif rest is not None:
        message = f"A player already has a `{local.name}`, which cannot hold this answer."
        raise mistake("duplicate", local.span, message, "Give the choice another name.")

    body = block(line.children, replace(chosen, answers=scope.answers, in_loop=True))
    conditions = list(takewhile(lambda each: isinstance(each, tree.Require), body))
    if choice.count is None:
        choice.body, body = conditions, body[len(conditions) :]
    choice.body.append(tree.Assign(span, answer, "=", c.read(local, span)))
    asking = tree.Together(span, [tree.For(span, player, players, [choice])])
    after: list[tree.Stmt] = []
    if results or body:
        after.append(
            tree.For(span, player, players, [tree.Let(span, local, answer), *results, *body])
        )
    return [*before, asking, *after, *block(rest or [], scope)]


def _answers(local: Local, scope: Scope) -> Field:
    rules, span = scope.world.rules, local.span
    field = Field(local.name, span, local.type, True, owner=rules.player, automatic=True)
    this = Local("this", span, thing_of(rules.player))
    alone = tree.Builtin(span, list_of(this.type), "list", [c.read(this, span)])
    field.seen_by = Formula(alone, this, "owner", span)
    rules.answers.append(field)
    return field
