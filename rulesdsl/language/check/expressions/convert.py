"""Makes a value of one type serve as another. Each conversion has a cost; the cheapest wins."""

from __future__ import annotations

from dataclasses import dataclass, replace

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.expressions.constants import builtin
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Bag, Kind, Local, Symbol, Thing
from rulesdsl.language.model.types import FLAG, NUMBER, Type, item_type, list_of, thing_of

NARROWING = 12
WRAPPING = 15


@dataclass(slots=True)
class Reading:
    """One meaning of some words. `rival` describes another that is just as good."""

    expr: tree.Expr
    cost: int = 0
    uses: tuple[tuple[Span, Symbol], ...] = ()
    rival: str = ""

    def to(self, want: Type) -> Reading | None:
        found = convert(self.expr, want)
        return found and Reading(found[0], self.cost + found[1], self.uses, self.rival)


def related(a: Kind, b: Kind) -> bool:
    return a.is_a(b) or b.is_a(a)


def read(local: Local, span: Span) -> tree.Expr:
    return tree.ReadLocal(span, local.type, local)


def every(kind: Kind, span: Span) -> tree.Expr:
    return tree.Builtin(span, list_of(thing_of(kind)), "every", [])


def is_every(expr: tree.Expr) -> bool:
    return isinstance(expr, tree.Builtin) and expr.op == "every"


def as_list(expr: tree.Expr) -> tree.Expr | None:
    """A list as it is, or the things in a zone."""
    if expr.type.shape == "zone":
        return tree.Builtin(expr.span, list_of(thing_of(expr.type.of)), "items", [expr])
    return expr if expr.type.shape == "list" else None


def item_of(source: tree.Expr) -> Local:
    return Local("it", source.span, source.type.element)


def each(source: tree.Expr, local: Local, value: tree.Expr) -> tree.Expr:
    value = as_list(value) or value
    type = value.type if value.type.shape == "list" else list_of(value.type)
    return tree.Over(source.span.to(value.span), type, "each", source, local, value)


def where(source: tree.Expr, local: Local, condition: tree.Expr) -> tree.Expr:
    return tree.Over(source.span, source.type, "where", source, local, condition)


def only(kind: Kind, source: tree.Expr) -> tree.Expr:
    """The things of one kind in a list."""
    if source.type.element.of.is_a(kind):
        return source
    item = item_of(source)
    test = builtin(source.span, FLAG, "in", read(item, source.span), every(kind, source.span))
    return replace(where(source, item, test), type=list_of(thing_of(kind)))


def with_copies(expr: tree.Expr) -> tree.Expr | None:
    """All copies of the things that a constant names, if that is more than it names."""
    if not isinstance(expr, tree.Constant):
        return None
    named = expr.value if isinstance(expr.value, tuple) else (expr.value,)
    copies = tuple(copy for thing in named if isinstance(thing, Thing) for copy in thing.copies)
    type = expr.type if expr.type.shape == "list" else list_of(expr.type)
    return tree.Constant(expr.span, type, copies) if len(copies) > len(named) else None


def convert(expr: tree.Expr, want: Type) -> tuple[tree.Expr, int] | None:
    have, span = expr.type, expr.span
    if have == want:
        return expr, 0
    match have.shape, want.shape:
        case "none", "thing" | "zone":
            return tree.Constant(span, want, None), 1
        case "none", "list":
            return tree.Constant(span, want, ()), 2
        case "none", "bag":
            return tree.Constant(span, want, Bag(())), 2
        case ("thing", "thing") | ("zone", "zone") if have.of.is_a(want.of):
            return expr, len(have.of.lineage()) - len(want.of.lineage())
        case "thing", "thing" if want.of.is_a(have.of) and not isinstance(expr, tree.Constant):
            return tree.Builtin(span, want, "cast", [expr]), NARROWING
        case "thing", "bag" if have.of.is_a(want.of):
            return builtin(span, want, "bag", tree.Constant(span, NUMBER, 1), expr), WRAPPING
        case "zone", "list" if want.element.shape == "thing":
            found = convert(as_list(expr) or expr, want)
            return found and (found[0], found[1] + 1)
        case "list", "list" if have.element.shape == want.element.shape:
            item = item_of(expr)
            found = convert(read(item, span), want.element)
            if found and found[1] < NARROWING:
                return expr, found[1]
            if found and not isinstance(expr, tree.Constant) and not is_every(expr):
                return each(expr, item, found[0]), found[1]
        case _, "list" if have.shape != "list":
            found = convert(expr, want.element)
            return found and (_alone(found[0], want), found[1] + WRAPPING)
    return None


def _alone(item: tree.Expr, type: Type) -> tree.Expr:
    """A list of one value; or of nothing, if that is a thing that turns out to be `none`."""
    items = builtin(item.span, type, "list", item)
    if item.type.shape != "thing" or isinstance(item, tree.Constant):
        return items
    local, none = item_of(items), tree.Constant(item.span, item.type, None)
    return where(items, local, builtin(item.span, FLAG, "!=", read(local, item.span), none))


def common_type(a: Type, b: Type) -> Type | None:
    """The narrowest type that values of both can serve as."""
    if a == b or b.shape == "none":
        return a
    if a.shape == "none":
        return b
    if a.shape == b.shape and a.shape in ("thing", "zone"):
        return Type(a.shape, next(kind for kind in a.of.lineage() if b.of.is_a(kind)))
    if {a.shape, b.shape} == {"bag", "thing"}:
        bag, thing = (a, b) if a.shape == "bag" else (b, a)
        return bag if thing.of.is_a(bag.of) else None
    if {"list", "zone"} & {a.shape, b.shape}:
        item = common_type(item_type(a), item_type(b))
        return item and list_of(item)
    return None


def can_be_equal(a: Type, b: Type) -> bool:
    if a.shape == b.shape == "thing":
        return related(a.of, b.of)
    if "none" in (a.shape, b.shape):
        return {a.shape, b.shape} <= {"none", "thing", "zone", "list", "bag"}
    return common_type(a, b) is not None


def membership(span: Span, item: tree.Expr, items: tree.Expr) -> tree.Expr | None:
    """`item in items`. A thing that is named stands for any of its copies."""
    if item.type.shape in ("list", "bag") or items.type.element.shape != item.type.shape:
        return None
    if not can_be_equal(item.type, items.type.element):
        return None
    if copies := with_copies(item):
        local = item_of(items)
        test = builtin(span, FLAG, "in", read(local, span), copies)
        return builtin(span, FLAG, "any", where(items, local, test))
    return builtin(span, FLAG, "in", item, with_copies(items) or items)


def equality(span: Span, a: tree.Expr, b: tree.Expr) -> tree.Expr | None:
    type = common_type(a.type, b.type)
    if type is None or not can_be_equal(a.type, b.type):
        return None
    if a.type.shape == b.type.shape == "thing":
        for item, named in ((a, b), (b, a)):
            if copies := with_copies(named):
                return builtin(span, FLAG, "in", item, copies)
    left, right = convert(a, type), convert(b, type)
    if not left or not right:
        return None
    sides = [left[0], right[0]]
    if type.item and any(map(with_copies, sides)):
        sides = [originals(side) for side in sides]
    return builtin(span, FLAG, "same" if type.is_collection else "==", *sides)


def originals(things: tree.Expr) -> tree.Expr:
    """A list with each thing replaced by the first of its copies."""
    item = item_of(things)
    return each(things, item, builtin(things.span, item.type, "original", read(item, things.span)))
