"""Checks expressions, and the headings of loops."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import product

from rulesdsl.diagnostics.record import Span
from rulesdsl.diagnostics.suggest import closest
from rulesdsl.language.check import patterns
from rulesdsl.language.check.advice.explain import examples_of, explain, stray_word, wrong_type
from rulesdsl.language.check.environment import Mistake, misspelt, mistake
from rulesdsl.language.check.expressions import convert as c
from rulesdsl.language.check.expressions import operators
from rulesdsl.language.check.expressions.builtins import WORDS
from rulesdsl.language.check.expressions.constants import builtin
from rulesdsl.language.check.expressions.convert import Reading
from rulesdsl.language.check.expressions.negatives import rejoined
from rulesdsl.language.check.expressions.phrases import Matcher, describe, forms
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Local
from rulesdsl.language.model.types import FLAG, NUMBER, Type, item_type, list_of
from rulesdsl.language.syntax import nodes as syn

BRACKETS = "A sum inside a phrase needs brackets: `(a + b)`."
_FOR_LISTS = {
    "+": "To join lists, put a comma between them.",
    "-": "To leave something out of a list, write `without`.",
}


def matcher(phrase: syn.Phrase, scope: Scope) -> Matcher:
    return Matcher(phrase, scope, readings, check)


def with_negatives(expr: syn.Expr, scope: Scope) -> syn.Expr:
    def is_cut_short(phrase: syn.Phrase) -> bool:
        last = patterns.word(phrase.atoms[-1])
        if (
            not last
            or last in scope.names
            or (last not in WORDS and forms(last).isdisjoint(scope.world.heading_words))
        ):
            return False
        match = matcher(phrase, scope)
        return not (match.whole() or match.whole(verbs=True))

    return rejoined(expr, is_cut_short)


def check(expr: syn.Expr, scope: Scope, want: Type | None = None) -> tree.Expr:
    """The one meaning of an expression, as the type `want` if that is given."""
    found = readings(expr, scope, want)
    fitting = [fit for reading in found if (fit := reading.to(want))] if want else found
    if want and not fitting:
        raise wrong_type(expr.span, found, want, scope)
    return settle(fitting, expr.span, scope)


def check_list(expr: syn.Expr, scope: Scope) -> tree.Expr:
    found = readings(expr, scope)
    lists = [replace(r, expr=items) for r in found if (items := c.as_list(r.expr))]
    if not lists:
        raise wrong_type(expr.span, found, "a list", scope)
    return settle(lists, expr.span, scope)


def settle(found: list[Reading], span: Span, scope: Scope) -> tree.Expr:
    """Takes the cheapest reading, which must have no equal."""
    best, *others = sorted(found, key=lambda reading: reading.cost)
    rival = best.rival
    if others and others[0].cost == best.cost:
        rival = f"{describe(best)}, or {describe(others[0])}"
    if rival:
        message = f"This can be read in two ways: as {rival}."
        advice = "Add brackets to show what belongs together, or rename one of the two."
        raise mistake("ambiguous", span, message, advice)
    scope.world.use(best.uses)
    return best.expr


def action(expr: syn.Expr, scope: Scope) -> tree.Expr:
    """A use of a verb."""
    expr = with_negatives(expr, scope)
    if not isinstance(expr, syn.Phrase):
        if error := stray_word(expr, lambda phrase: matcher(phrase, scope)):
            raise error
        if isinstance(expr, syn.Binary) and expr.op == "==":
            advice = "To change a value, write one `=`."
            raise mistake("no-effect", expr.span, "This compares, and does nothing.", advice)
        sign = expr.op if isinstance(expr, syn.Binary) and expr.op in ("+", "-") else None
        if sign and len(name := patterns.leading(expr)) == 1:
            advice = f"To change it, write `{patterns.show(name)} {sign}= …`."
            raise mistake("no-effect", expr.span, "This is a sum, and does nothing.", advice)
        several = isinstance(expr, syn.Items) or getattr(expr, "op", "") == "and"
        advice = (
            "Write a line for each, or put a list in brackets: `(a, b)`." if several else BRACKETS
        )
        raise mistake(
            "no-effect", expr.span, "A line does one thing, and this has several parts.", advice
        )
    match = matcher(expr, scope)
    if not (found := match.whole(verbs=True)):
        raise explain(match, verbs=True)
    return settle(found, expr.span, scope)


def readings(expr: syn.Expr, scope: Scope, hint: Type | None = None) -> list[Reading]:
    """Every meaning of an expression; there is at least one."""
    expr = with_negatives(expr, scope)
    match expr:
        case syn.Phrase(atoms=[syn.Group(inner=inner)], where=None):
            return readings(inner, scope, hint)
        case syn.Phrase():
            match = matcher(expr, scope)
            if not (found := match.whole()):
                error = explain(match, verbs=False)
                if hint and len(expr.atoms) == 1 and error.diagnostic and not error.diagnostic.help:
                    error.diagnostic = replace(error.diagnostic, help=examples_of(hint))
                raise error
            return found
        case syn.Unary(op="not"):
            value = builtin(expr.span, FLAG, "not", check(expr.operand, scope, FLAG))
        case syn.Unary():
            value = _negated(expr, scope)
        case syn.Binary():
            value = _binary(expr, scope)
        case syn.Items():
            value = _items(expr, scope, hint)
        case syn.Conditional():
            value = _conditional(expr, scope, hint)
        case syn.Each():
            value = _each(expr.value, expr.tails, scope)
    return [Reading(value)]


def _is_range(expr: syn.Expr, value: tree.Expr) -> bool:
    """Whether this is `a to b` without brackets, so that a sum next to it belongs to an end."""
    bare = not isinstance(expr, syn.Phrase) or len(expr.atoms) > 1
    return bare and isinstance(value, tree.Builtin) and value.op == "range"


def _negated(expr: syn.Unary, scope: Scope) -> tree.Expr:
    zero = tree.Constant(expr.span, NUMBER, 0)
    value = min(readings(expr.operand, scope), key=lambda reading: reading.cost).expr
    if isinstance(value, tree.Builtin) and _is_range(expr.operand, value):
        low = builtin(expr.span, NUMBER, "-", zero, value.arguments[0])
        return replace(value, span=expr.span, arguments=[low, value.arguments[1]])
    return builtin(expr.span, NUMBER, "-", zero, check(expr.operand, scope, NUMBER))


def _binary(expr: syn.Binary, scope: Scope) -> tree.Expr:
    lefts, rights = readings(expr.left, scope), readings(expr.right, scope)
    found = []
    for a, b in product(lefts, rights):
        if value := _combine(expr, a.expr, b.expr):
            # Comparing one thing with a list is allowed, but it is the last resort.
            unlike = c.WRAPPING * (a.expr.type.shape != b.expr.type.shape)
            found.append(
                Reading(value, a.cost + b.cost + unlike, a.uses + b.uses, a.rival or b.rival)
            )
    if found:
        return settle(found, expr.span, scope)
    left, right = (
        min(side, key=lambda reading: reading.cost).expr.type for side in (lefts, rights)
    )
    if expr.op == "and" and left.shape == right.shape != "flag":
        commas = "Put a comma between the items of a list or the parts of an amount."
        raise mistake("wrong-type", expr.span, "`and` joins conditions, and these are not.", commas)
    if expr.op in ("and", "or"):
        side, options = (expr.right, rights) if left == FLAG else (expr.left, lefts)
        raise wrong_type(side.span, options, FLAG, scope)
    if right.shape == "text" or (left == NUMBER and expr.op not in ("==", "!=")):
        raise wrong_type(expr.right.span, rights, left, scope)
    verb = "compare" if expr.op[0] in "=!<>" else "combine"
    message = f"`{expr.op}` cannot {verb} {left.in_words()} with {right.in_words()}."
    raise mistake("wrong-type", expr.span, message, _instead_of_sign(expr.op, left, right))


def _instead_of_sign(op: str, left: Type, right: Type) -> str | None:
    shapes = {left.shape, right.shape}
    if shapes & {"list", "zone", "bag"} and NUMBER in (left, right):
        return "For how many there are, write `count(…)`."
    return _FOR_LISTS.get(op) if shapes & {"list", "zone"} else None


def _combine(expr: syn.Binary, a: tree.Expr, b: tree.Expr) -> tree.Expr | None:
    if expr.op in ("+", "-", "*", "/", "%"):
        if isinstance(a, tree.Builtin) and _is_range(expr.left, a) and b.type == NUMBER:
            high = builtin(expr.span, NUMBER, expr.op, a.arguments[1], b)
            if isinstance(expr.left, syn.Phrase) or expr.op in "+-":
                return replace(a, arguments=[a.arguments[0], high])
        if isinstance(b, tree.Builtin) and _is_range(expr.right, b) and a.type == NUMBER:
            low = builtin(expr.span, NUMBER, expr.op, a, b.arguments[0])
            return replace(b, arguments=[low, b.arguments[1]])
    return operators.combine(expr.span, expr.op, a, b)


def _loosely(expr: syn.Expr, scope: Scope, *hints: Type | None) -> tree.Expr:
    """The meaning that suits the first hint that any meaning suits."""
    found = readings(expr, scope, hints[0])
    for hint in filter(None, hints):
        if fitting := [fit for reading in found if (fit := reading.to(hint))]:
            return settle(fitting, expr.span, scope)
    return settle(found, expr.span, scope)


def _items(expr: syn.Items, scope: Scope, hint: Type | None) -> tree.Expr:
    item = hint and item_type(hint)
    values = [_loosely(part, scope, item, hint) for part in expr.items]
    bag = next((v.type for v in values if item_type(v.type).shape == "bag"), None)
    if bag and any(value.type.shape == "list" for value in values):
        advice = "Put brackets round each alternative: `(2 a, 1 b) or 3 c`."
        raise mistake("ambiguous", expr.span, "This mixes `,` and `or`.", advice)
    whole = operators.summed(expr.span, bag, values) if bag else operators.joined(expr.span, values)
    if whole and not (item and not c.convert(whole, hint or item)):
        return whole
    # A misspelt title reads as text, so it is the odd one out.
    types = sorted((item_type(value.type) for value in values), key=lambda t: t.shape == "text")
    want = item or bag or types[0]
    for part, value in zip(expr.items, values, strict=True):
        if not c.convert(value, want) and not c.convert(value, list_of(want)):
            raise wrong_type(part.span, [Reading(value)], want, scope)
    if whole:
        return whole
    raise mistake("wrong-type", expr.span, "These values do not make one list.")


def _conditional(expr: syn.Conditional, scope: Scope, hint: Type | None) -> tree.Expr:
    condition = check(expr.condition, scope, FLAG)
    then = _loosely(expr.then, scope, hint)
    otherwise = _loosely(expr.otherwise, scope, hint or then.type)
    type = c.common_type(then.type, otherwise.type)
    a, b = (type and c.convert(branch, type) for branch in (then, otherwise))
    if not (type and a and b):
        raise wrong_type(expr.otherwise.span, [Reading(otherwise)], then.type, scope)
    return tree.Conditional(expr.span, type, condition, a[0], b[0])


def _each(value: syn.Expr, tails: list[syn.Tail], scope: Scope) -> tree.Expr:
    if not tails:
        return check(value, scope)
    tail = tails[0]
    if tail.keyword == "if":
        condition = check(tail.value, scope, FLAG)
        kept = operators.joined(value.span, [_each(value, tails[1:], scope)])
        if kept is None:
            raise mistake("wrong-type", value.span, "A list of nothing but `none` has no type.")
        empty = tree.Constant(tail.span, kept.type, ())
        return tree.Conditional(value.span, kept.type, condition, kept, empty)
    inner = scope.inner()
    local, source = loop_heading(tail.value, inner)
    if local is None:
        source = builtin(
            tail.span, list_of(NUMBER), "range", tree.Constant(tail.span, NUMBER, 1), source
        )
        local = c.item_of(source)
    return c.each(source, local, _each(value, tails[1:], inner))


def loop_heading(expr: syn.Expr, scope: Scope) -> tuple[Local | None, tree.Expr]:
    """What follows `for each`: a list, whose item is declared in `scope`; or a number."""
    if isinstance(expr, syn.Phrase):
        found = matcher(expr, scope).whole()
    else:
        found = [] if _names_an_item(expr, "in") else readings(expr, scope)
    if numbers := [reading for reading in found if reading.expr.type == NUMBER]:
        return None, settle(numbers, expr.span, scope)
    return named_list(expr, scope, "in")


def _names_an_item(expr: syn.Expr, preposition: str) -> bool:
    """Whether it starts with a name and the preposition, and goes on after them."""
    match patterns.words(patterns.leading(expr)):
        case [str(), word, *rest] if word == preposition:
            return bool(rest) or patterns.minus_follows(expr)
    return False


def named_list(expr: syn.Expr, scope: Scope, preposition: str) -> tuple[Local, tree.Expr]:
    """`name in list where …`, `kind where …` or just a list. Declares the item in `scope`."""
    expr, condition = patterns.split_where(expr)
    atoms = patterns.leading(expr)
    name = atoms[0] if atoms and isinstance(atoms[0], syn.Word) else None
    kind = name and scope.world.kind_named(name.text, scope.pack)
    is_query = kind and preposition == "from" and _is_list_query(expr, scope)
    if name and _names_an_item(expr, preposition) and not is_query:
        source = check_list(patterns.after(expr, 2), scope)
        item = source.type.element
        if kind and item.kind and item.shape == "thing" and c.related(kind, item.kind):
            source = c.only(kind, source)
            scope.world.references[name.span] = kind
    else:
        source = _unnamed_list(expr, scope, preposition)
        item = source.type.element
        singular = name and scope.kind(name.text)
        if not (singular and item.kind and c.related(singular, item.kind)):
            name = None
    local = scope.declare("it", (name or expr).span, source.type.element)
    if name:
        local.name, scope.names[name.text] = name.text, local
    if condition:
        source = c.where(
            source, local, check(condition, scope.without_effects("after `where`"), FLAG)
        )
    return local, source


def _is_list_query(expr: syn.Expr, scope: Scope) -> bool:
    """Whether `players from x` is a query of its own, rather than a name and a list."""
    if not isinstance(expr, syn.Phrase):
        return False
    return any(
        isinstance(r.expr, tree.Call) and c.as_list(r.expr) for r in matcher(expr, scope).whole()
    )


def _unnamed_list(expr: syn.Expr, scope: Scope, preposition: str) -> tree.Expr:
    try:
        return check_list(expr, scope)
    except Mistake:
        atoms = patterns.leading(expr)
        second = patterns.word(atoms[1]) if len(atoms) > 2 else None
        if second and (second in ("in", "from", "of") or closest(second, [preposition])):
            message = f"`{second}` does not fit here."
            if second != preposition and _succeeds(
                lambda: check_list(patterns.after(expr, 2), scope)
            ):
                raise misspelt("no-such-phrase", atoms[1].span, message, preposition) from None
        raise


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except Mistake:
        return False
    return True
