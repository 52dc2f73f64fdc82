"""Reads what a hint is about: the `red` of `tell mate which of hand are red`."""

from __future__ import annotations

from collections.abc import Callable

from rulesdsl.language.check.environment import listing, mistake
from rulesdsl.language.check.expressions import convert as c
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model import tree
from rulesdsl.language.model.types import FLAG, Type, item_type
from rulesdsl.language.syntax import nodes as syn

Check = Callable[[syn.Expr, Scope, Type | None], tree.Expr]


def having(things: tree.Expr, trait: syn.Expr, scope: Scope, check: Check) -> tree.Expr:
    """All that the things could be for which the trait holds.

    It is a condition on `it`; a thing, a list or a kind that they may be; or a field's value.
    """
    span, kind, rules = trait.span, item_type(things.type).of, scope.world.rules
    if kind.first > rules.movable or kind is rules.root:
        message = f"A hint is about things in zones, and no zone holds every `{kind.name}`."
        raise mistake("wrong-type", things.span, message, "For a secret value, use `reveal`.")
    scope = scope.without_effects("in a hint")
    everything = c.every(kind, span)
    local = scope.declare("it", span, everything.type.element)
    value, it = check(trait, scope, None), c.read(local, span)
    listed = c.as_list(value)
    test = value if value.type == FLAG else None
    if test is None and c.can_be_equal(it.type, item_type(value.type)):
        test = c.membership(span, it, listed) if listed else c.equality(span, it, value)
    if test is None:
        fields = [
            field
            for field in kind.all_fields().values()
            if not (field.changeable or field.automatic or field.zone or field.type.is_collection)
            if c.can_be_equal(field.type, item_type(value.type))
        ]
        if len(fields) != 1:
            names = listing(field.name for field in fields)
            problem = f"could be its {names}" if fields else "is none of its fields"
            message = f"Of a `{kind.name}`, {item_type(value.type).in_words()} {problem}."
            advice = "Write a condition in brackets: `… are (it.FIELD == …)`."
            raise mistake("ambiguous" if fields else "wrong-type", span, message, advice)
        read = tree.ReadField(span, fields[0].type, it, fields[0])
        test = c.membership(span, read, listed) if listed else c.equality(span, read, value)
    assert test is not None
    return c.where(everything, local, test)
