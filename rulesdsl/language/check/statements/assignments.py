"""Checks `let`, `=`, `+=` and `-=`."""

from __future__ import annotations

from rulesdsl.diagnostics.record import Note
from rulesdsl.language.check import patterns
from rulesdsl.language.check.advice.explain import wrong_type
from rulesdsl.language.check.declarations.types import parse_type
from rulesdsl.language.check.environment import Mistake, mistake
from rulesdsl.language.check.expressions import convert as c
from rulesdsl.language.check.expressions import operators
from rulesdsl.language.check.expressions.values import (
    action,
    check,
    matcher,
    readings,
    settle,
    with_negatives,
)
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Symbol
from rulesdsl.language.model.types import NONE, NOTHING, Type
from rulesdsl.language.model.values import nothing_of
from rulesdsl.language.syntax import nodes as syn


def changes_the_game(line: syn.Line | syn.Expr, scope: Scope) -> None:
    """Refuses the line if it stands where nothing may change."""
    if scope.pure:
        message = f"The game cannot be changed {scope.pure}."
        raise mistake("impure", line.span, message, "Do this in a verb or a reaction.")


def value_or_answer(expr: syn.Expr, scope: Scope, want: Type | None) -> tree.Expr:
    """An expression, or the whole use of a verb that gives an answer."""
    expr = with_negatives(expr, scope)
    if isinstance(expr, syn.Phrase):
        match = matcher(expr, scope)
        if not match.whole() and match.whole(verbs=True):
            changes_the_game(expr, scope)
            value = action(expr, scope)
            if value.type == NOTHING:
                advice = "A verb that answers has `gives …` at the end of its heading."
                raise mistake("not-a-value", expr.span, "This verb gives no answer.", advice)
            if want is None:
                return value
            if converted := c.convert(value, want):
                return converted[0]
            raise wrong_type(expr.span, [c.Reading(value)], want, scope)
    return check(expr, scope, want)


def let(line: syn.Line, clause: syn.Let, scope: Scope) -> tree.Let:
    name = clause.name
    try:
        patterns.no_block(line)
        if line.tails and line.tails[0].keyword == "if":
            advice = "Write `let … = if … then … else …`."
            raise mistake("misplaced", line.tails[0].span, "`let` cannot end in `if`.", advice)
        type = parse_type(clause.type, scope.world) if clause.type else None
        if clause.value:
            value = value_or_answer(patterns.with_tails(clause.value, line.tails), scope, type)
        else:
            assert type
            patterns.no_tails(line)
            value = tree.Constant(line.span, type, nothing_of(type))
        if value.type == NONE:
            advice = f"Give it one: `let {name.text}: TYPE`."
            raise mistake("wrong-type", value.span, "`none` does not show a type.", advice)
    except Mistake:
        scope.names[name.text] = None
        raise
    local = scope.declare(name.text, name.span, type or value.type, changeable=True)
    return tree.Let(line.span, local, value)


def _target(expr: syn.Expr, scope: Scope) -> tree.Expr:
    target = holder = settle(readings(expr, scope), expr.span, scope)
    if isinstance(holder, tree.Builtin) and holder.op == "at":
        holder = holder.arguments[0]
    symbol: Symbol
    match holder:
        case tree.ReadLocal(local=symbol):
            changeable = symbol.changeable
            symbol.changed = True
            advice = "Change a slot under `before …:`. For this rule alone, copy it with `let`."
        case tree.ReadVariable(variable=symbol) | tree.ReadField(field=symbol):
            changes_the_game(expr, scope)
            changeable = symbol.changeable
            advice = "Use `put`." if symbol.zone else "Only what is declared with `var` can change."
        case tree.Over(op="each", source=source):
            message = (
                f"This is {source.type.in_words()}, and only one thing's field can be changed."
            )
            advice = "Take one with `first of`, or all in turn with `for each`."
            raise mistake("not-changeable", source.span, message, advice)
        case _:
            advice = "Only a `var`, a `let` or a count in a bag can be changed."
            raise mistake("not-changeable", expr.span, "This cannot be given a value.", advice)
    if not changeable:
        message, note = f"`{symbol.name}` cannot be changed.", Note(symbol.span, "Declared here.")
        raise mistake("not-changeable", expr.span, message, advice, [note])
    return target


def assign(clause: syn.Assign, scope: Scope) -> tree.Assign:
    target = _target(clause.target, scope)
    if clause.op == "=":
        value = value_or_answer(clause.value, scope, target.type)
        return tree.Assign(clause.span, target, "=", value)
    if target.type.shape not in ("number", "list", "bag"):
        message = f"`{clause.op}` cannot be used on {target.type.in_words()}."
        raise mistake("wrong-type", clause.span, message)
    change = check(clause.value, scope, target.type)
    whole = operators.updated(clause.span, clause.op, target, change)
    if whole is None:
        raise wrong_type(clause.value.span, [c.Reading(change)], target.type, scope)
    return tree.Assign(clause.span, target, clause.op, whole)
