"""Checks text with `{holes}`."""

from __future__ import annotations

from rulesdsl.language.check import patterns
from rulesdsl.language.check.expressions import convert as c
from rulesdsl.language.check.expressions.constants import builtin
from rulesdsl.language.check.expressions.values import check, matcher
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import singulars
from rulesdsl.language.model.symbols import Symbol
from rulesdsl.language.model.types import FLAG, NUMBER, TEXT
from rulesdsl.language.syntax import nodes as syn


def template(text: syn.Text, scope: Scope) -> tree.Template:
    scope = scope.without_effects("in a message or a label")
    parts: tree.Template = []
    for part in text.parts:
        parts += [part] if isinstance(part, str) else _counted(part, scope) or [_hole(part, scope)]
    return parts


def _counted(expr: syn.Expr, scope: Scope) -> tree.Template | None:
    """`{n points}`: a number and a plural, which is written in the singular after 1."""
    world = scope.world
    match patterns.atoms_of(expr):
        case [*atoms, syn.Word(text=word)] if atoms and word not in scope.names:
            declared: list[Symbol] = [
                *world.plurals.get(word, ()),
                *world.kind_plurals.get(word, ()),
            ]
            known = [symbol.name for symbol in declared if scope.sees(symbol)]
            ones = known or singulars(word)
        case _:
            return None
    whole, start = (
        matcher(patterns.phrase(a), scope).whole() for a in (patterns.atoms_of(expr), atoms)
    )
    if not ones or not start or start[0].expr.type != NUMBER:
        return None
    if any(reading.expr.type.shape != "bag" for reading in whole):
        return None
    number, span = check(patterns.phrase(atoms), scope, NUMBER), expr.span
    one, many = (tree.Constant(span, TEXT, form) for form in (max(ones, key=len), word))
    is_one = builtin(span, FLAG, "==", number, tree.Constant(span, NUMBER, 1))
    return [tree.Hole(number), " ", tree.Hole(tree.Conditional(span, TEXT, is_one, one, many))]


def _hole(expr: syn.Expr, scope: Scope) -> tree.Hole:
    separator = ", "
    match patterns.atoms_of(expr):
        case [*atoms, syn.Word(text="joined"), syn.Word(text="by"), syn.Text() as text] if atoms:
            expr, separator = patterns.phrase(atoms), patterns.plain_text(text, "A separator")
    value = check(expr, scope)
    # A zone that is written by its name stands for its things; a slot that holds one, for its name.
    if isinstance(value, tree.ReadVariable | tree.ReadField):
        value = c.as_list(value) or value
    return tree.Hole(value, separator)
