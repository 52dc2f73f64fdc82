"""Lowers names, which stand for any copy of a thing, and leaves alike copies out of options."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product, starmap

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load, negation, select
from rulesdsl.compiler.kernel.layout import NAME
from rulesdsl.compiler.lower import aggregates, lists, secrets, values
from rulesdsl.compiler.lower.builder import Code, Exit, entry, plus
from rulesdsl.language.model import tree
from rulesdsl.language.model.sorts import offered
from rulesdsl.language.model.symbols import Local
from rulesdsl.language.model.walk import walk

IsNew = Callable[[Sequence[ir.Expr], Sequence[Local | None]], ir.Expr]
"""Takes an option's words, and the name that each is the value of."""


def first_copy(word: ir.Expr) -> ir.Expr:
    return binary("&", word, const(~NAME))


def is_converted(code: Code, expr: tree.Expr) -> bool:
    return expr in code.rules.sorts.named or expr in code.rules.sorts.unnamed


def convert(code: Code, expr: tree.Expr, word: ir.Expr) -> ir.Expr:
    """An expression's value, or an item of it, as whatever uses it needs it."""
    if expr in code.rules.sorts.unnamed:
        return first_copy(word)
    word = code.keep(word)
    return select(word, binary("|", word, const(NAME)), ZERO)


def converting(code: Code, expr: tree.Expr, consume: lists.Consumer) -> lists.Consumer:
    def each(item: ir.Expr) -> None:
        is_kind = isinstance(expr, tree.Builtin) and expr.op == "every"
        with code.when(binary("==", entry(code.links.original, item), item) if is_kind else ONE):
            consume(code.keep(convert(code, expr, item)))

    return each if is_converted(code, expr) else consume


def each_sort(code: Code, expr: tree.Builtin, consume: lists.Consumer) -> None:
    """In order of definition, which gives nothing away."""
    items, kind = values.kept(code, expr.arguments[0]), expr.type.element.of

    def offer(thing: ir.Expr) -> None:
        with code.when(binary("==", entry(code.links.original, thing), thing)):
            name = code.local(binary("|", thing, const(NAME)))
            with code.when(_position(code, name, lambda each: lists.each_at(code, items, each))):
                consume(thing)

    lists.each_index(code, const(kind.first), const(kind.end), kind.size, offer)


def _matches(code: Code, one: ir.Expr, other: ir.Expr) -> ir.Expr:
    return code.kernel("is_same_sort", one, other)


def _position(code: Code, wanted: ir.Expr, each: Callable[[lists.Consumer], None]) -> ir.Expr:
    return aggregates.search(code, lambda item: _matches(code, item, wanted), each)


def is_among(code: Code, item: ir.Expr, others: ir.Expr, *, listed: bool) -> ir.Expr:
    if not listed:
        return _matches(code, item, others)
    return _position(code, item, lambda consume: lists.each_at(code, others, consume))


def compare(code: Code, expr: tree.Builtin) -> ir.Expr:
    """`==`, `!=`, `in`, `position` and `same`, where either side may be a name."""
    left, right = values.kept(code, expr.arguments[0]), expr.arguments[1]
    if expr.op in ("in", "position"):
        place = _position(code, left, lambda consume: lists.each(code, right, consume))
        return binary("!=", place, ZERO) if expr.op == "in" else place
    other = values.kept(code, right)
    if expr.op != "same":
        return binary(expr.op, _matches(code, left, other), ONE)
    same = code.local(binary("==", load(left), load(other)))
    with code.when(same), code.counting(ZERO, load(left), None) as index:
        pair = (load(plus(items, index), 1) for items in (left, other))
        code.set(same, binary("&", same, _matches(code, *pair)))
    return same


def once_each(code: Code, question: tree.Question, seat: ir.Expr, found: ir.Expr) -> IsNew:
    """Gives a test of whether an option is unlike those in the list `found`, which it joins.

    Most options are passed at a glance: each sets one bit of a word, as does any alike one.
    """
    if question not in code.rules.sorts.offered_once:
        return lambda words, names: ONE
    end, bits, singled_out = code.local(ZERO), code.local(ZERO), _named_apart(code, question)

    def told_apart(thing: ir.Expr, earlier: ir.Expr, leave: Exit) -> None:
        code.leave_if(negation(code.kernel("are_alike", thing, earlier, seat)), leave)
        for name, copy in product(singled_out, (thing, earlier)):
            held = code.values[name]
            is_held = (
                aggregates.position_at(code, copy, held)
                if name.type.item
                else binary("==", copy, held)
            )
            code.leave_if(is_held, leave)

    def is_new(words: Sequence[ir.Expr], names: Sequence[Local | None]) -> ir.Expr:
        things = {at for at, name in enumerate(names) if name and name.type.shape == "thing"}

        def look(at: int, word: ir.Expr) -> ir.Expr:
            return entry(code.links.alike, word) if at in things else word

        key = reduce(plus, starmap(look, enumerate(words)))
        bit, new = code.local(binary("<<", ONE, binary("&", key, const(31)))), code.local(ONE)
        with code.when(binary("&", bits, bit)):
            index = code.local(ZERO)
            with code.loop(None) as done:
                code.leave_if(binary(">=", index, end), done)
                with code.block() as other:
                    for at, word in enumerate(words):
                        earlier = code.local(load(plus(found, index), at + 1))
                        code.leave_if(binary("!=", look(at, word), look(at, earlier)), other)
                        with code.when(binary("!=", word, earlier) if at in things else ZERO):
                            told_apart(word, earlier, other)
                    code.set(new, ZERO)
                    code.leave(done)
                code.set(index, plus(index, len(words)))
        code.set(bits, binary("|", bits, bit))
        code.set(end, plus(end, binary("*", new, const(len(words)))))
        return new

    return is_new


def _named_apart(code: Code, question: tree.Question) -> list[Local]:
    """The names of things from outside a question that it uses: such a copy is not like others."""
    nodes = list(walk(question))
    inner = {getattr(node, "local", None) for node in nodes if not isinstance(node, tree.ReadLocal)}
    read = dict.fromkeys(node.local for node in nodes if isinstance(node, tree.ReadLocal))
    kinds = [source.type.element.kind for _, source in offered(question)]
    return [
        name
        for name in read
        if name not in inner and name in code.values and not secrets.holds_secret(code, name)
        if (held := name.type.item or name.type).shape == "thing"
        if any(kind and kind.family is held.of.family for kind in kinds)
    ]
