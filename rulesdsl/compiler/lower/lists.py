"""Lowers lists. Most are never built: `each` runs its consumer inside the loop that yields them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load, negation, select
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower import aggregates, cells, pools, sorts, values
from rulesdsl.compiler.lower.builder import FULL, STACK_POINTER, Code, entry, plus
from rulesdsl.language.model import tree
from rulesdsl.language.model.types import LARGEST

Consumer = Callable[[ir.Expr], None]
Append = Callable[..., None]
TYPICAL = 16
"""The length that fuel is reckoned by, for a zone; or a quarter of the most, if that is more."""


def _longest(expr: tree.Expr) -> int | None:
    """The most items that a list can have, if that is plain."""
    match expr:
        case tree.Constant(value=tuple() as items):
            return len(items)
        case tree.Builtin(op="every" | "items" | "topmost" | "types" | "winners" | "copies"):
            return expr.type.element.of.size
        case tree.Builtin(
            op="range", arguments=[tree.Constant(value=int(low)), tree.Constant(value=int(high))]
        ):
            return max(0, high - low + 1)
        case tree.Builtin(op="without"):
            return _longest(expr.arguments[0])
        case tree.Over() if expr.op != "each" or expr.value.type.shape != "list":
            return _longest(expr.source)
    return None


def is_short(code: Code, expr: tree.Expr) -> bool:
    """Whether a list plainly has no more items than the game has things."""
    most = _longest(expr)
    return most is not None and most <= len(code.rules.things)


def parts(expr: tree.Expr) -> list[tree.Expr]:
    """The values and lists that `a, b` joins; any other list alone."""
    return expr.arguments if isinstance(expr, tree.Builtin) and expr.op == "list" else [expr]


def each(code: Code, expr: tree.Expr, consume: Consumer) -> None:
    """Calls `consume` once, to make the code that runs for each item. That must change nothing."""
    if expr in code.values:
        each_at(code, code.values[expr], consume)
        return
    consume = sorts.converting(code, expr, consume)
    match expr:
        case tree.Over(op="where" | "each"):
            each(code, expr.source, lambda item: _filter_or_map(code, expr, item, consume))
        case tree.Over(op="most" | "least"):
            _extremes(code, expr, consume)
        case tree.Builtin(op=op) if op in SOURCES:
            SOURCES[op](code, expr, consume)
        case tree.Builtin(op="list", arguments=[only]) if only.type.shape != "list":
            consume(_as_item(code, only))
        case tree.Conditional(otherwise=tree.Constant(value=())):
            with code.when(values.value(code, expr.condition)):
                each(code, expr.then, consume)
        case tree.Constant(value=tuple() as items):
            address = code.memory.encode(items, expr.type)
            with code.counting(ZERO, const(len(items)), None) as index:
                item = code.local(entry(address + 1, index))
                if None not in items:
                    code.present.add(item)
                consume(item)
        case tree.ReadVariable() | tree.ReadField():
            each_at(code, cells.read(code, expr), consume)
        case _:
            each_at(code, values.as_it_is(code, expr), consume)


def each_at(code: Code, address: ir.Expr, consume: Consumer, *, present: bool = False) -> None:
    """Runs over a list in memory."""
    address = code.keep(address)
    with code.counting(address, plus(address, load(address)), None) as place:
        item = code.local(load(place, 1))
        if present:
            code.present.add(item)
        consume(item)


def _as_item(code: Code, expr: tree.Expr) -> ir.Expr:
    """A list holds a bag by its address, so that must be one whose counts will not change."""
    return code.keep(values.own(code, expr))


def _filter_or_map(code: Code, expr: tree.Over, item: ir.Expr, consume: Consumer) -> None:
    code.values[expr.local] = item
    if expr.op == "where":
        with code.when(values.value(code, expr.value)):
            consume(item)
    elif expr.value.type.shape == "list":
        each(code, expr.value, consume)
    else:
        consume(_as_item(code, expr.value))


def _key(code: Code, expr: tree.Over, item: ir.Expr) -> ir.Expr:
    code.values[expr.local] = item
    return values.kept(code, expr.value)


def _extremes(code: Code, expr: tree.Over, consume: Consumer) -> None:
    items = values.kept(code, expr.source)
    best = code.local(const(-LARGEST if expr.op == "most" else LARGEST))

    def compare(item: ir.Expr) -> None:
        key = _key(code, expr, item)
        code.set(best, select(binary(">" if expr.op == "most" else "<", key, best), key, best))

    def keep(item: ir.Expr) -> None:
        with code.when(binary("==", _key(code, expr, item), best)):
            consume(item)

    each_at(code, items, compare)
    each_at(code, items, keep)


def each_index(code: Code, first: ir.Expr, end: ir.Expr, most: int, consume: Consumer) -> None:
    """Runs over things by index. The counter is no id, so `resample` leaves it alone."""
    with code.counting(first, end, most) as index:
        thing = code.local(plus(index, THING))
        code.present.add(thing)
        consume(thing)


def _every(code: Code, expr: tree.Builtin, consume: Consumer) -> None:
    kind = expr.type.element.of
    count = values.player_count(code) if kind is code.rules.player else const(kind.size)
    each_index(
        code,
        const(kind.first),
        plus(count, kind.first),
        kind.size,
        pools.existing(code, kind, consume),
    )


def _copies(code: Code, expr: tree.Builtin, consume: Consumer) -> None:
    thing, memory = values.kept(code, expr.arguments[0]), code.memory
    table = memory.by_thing("copies", lambda t: memory.encode(tuple(t.copies), expr.type))
    consume = pools.existing(code, expr.type.element.of, consume)
    each_at(code, select(thing, entry(table, thing), const(memory.zeros)), consume, present=True)


def _zone(code: Code, expr: tree.Builtin, consume: Consumer) -> None:
    """A zone from the bottom up, or its topmost things from the top down."""
    code.unit.reads.add("zones")
    links, upward = code.links, expr.op == "items"
    left = None if upward else code.local(values.value(code, expr.arguments[0]))
    zone = values.value(code, expr.arguments[-1])
    thing = code.local(entry(links.bottom if upward else links.top, zone))
    code.present.add(thing)
    most = expr.type.element.of.size
    with code.loop(max(min(most, TYPICAL), most // 4)) as done:
        code.leave_if(negation(thing), done)
        if left:
            code.leave_if(binary("<=", left, ZERO), done)
            code.set(left, plus(left, -1))
        consume(thing)
        code.set(thing, entry(links.above if upward else links.below, thing))


def _range(code: Code, expr: tree.Builtin, consume: Consumer) -> None:
    low, high = (values.value(code, end) for end in expr.arguments)
    with code.counting(low, plus(high, 1), None) as number:
        consume(number)


def _without(code: Code, expr: tree.Builtin, consume: Consumer) -> None:
    items, others = expr.arguments
    address = values.kept(code, others)

    def keep(item: ir.Expr) -> None:
        listed = others.type.shape == "list"
        thing = sorts.first_copy(item) if items in code.rules.sorts.passed else item
        if expr in code.rules.sorts.loose:
            left_out = sorts.is_among(code, item, address, listed=listed)
        elif listed:
            left_out = aggregates.position_at(code, thing, address)
        else:
            left_out = binary("==", thing, address)
        with code.when(negation(left_out)):
            consume(item)

    each(code, items, keep)


def _reversed(code: Code, expr: tree.Builtin, consume: Consumer) -> None:
    items = values.kept(code, expr.arguments[0])
    last = code.local(plus(items, load(items)))
    with code.counting(ZERO, load(items), None) as index:
        consume(code.local(load(binary("-", last, index))))


def _distinct(code: Code, expr: tree.Builtin, consume: Consumer) -> None:
    items = values.kept(code, expr.arguments[0])
    with code.counting(ONE, plus(load(items), 1), None) as index:
        item = code.local(load(plus(items, index)))
        with code.when(binary("==", aggregates.position_at(code, item, items), index)):
            consume(item)


def _types(code: Code, expr: tree.Builtin, consume: Consumer) -> None:
    bag, kind = values.kept(code, expr.arguments[0]), expr.arguments[0].type.of

    def keep(thing: ir.Expr) -> None:
        with code.when(load(plus(bag, plus(thing, -THING - kind.first)))):
            consume(thing)

    each_index(code, const(kind.first), const(kind.end), kind.size, keep)


def _winners(code: Code, expr: tree.Builtin, consume: Consumer) -> None:
    def keep(player: ir.Expr) -> None:
        seat = plus(player, -code.links.first_player)
        with code.when(binary("&", binary(">>", load(const(at.WINNERS)), seat), ONE)):
            consume(player)

    _every(code, expr, keep)


SOURCES: dict[str, Callable[[Code, tree.Builtin, Consumer], None]] = {
    "every": _every,
    "copies": _copies,
    "items": _zone,
    "topmost": _zone,
    "range": _range,
    "without": _without,
    "reversed": _reversed,
    "distinct": _distinct,
    "sorts": lambda code, expr, consume: sorts.each_sort(code, expr, consume),
    "types": _types,
    "winners": _winners,
}


@contextmanager
def building(code: Code, *, short: bool = False) -> Iterator[tuple[ir.Local, Append]]:
    """Gives the address that a new list will have, and a function that appends words to it.

    The list is written straight onto the stack, unless the code that yields its items uses the
    stack itself: then it is collected in the work area. A `short` one cannot spill far.
    """
    start, last = code.local(ZERO), code.local(ZERO)
    afterwards: list[list[ir.Stmt]] = []

    def append(*words: ir.Expr) -> None:
        for offset, word in enumerate(words, 1):
            code.store(last, word, offset)
        code.set(last, plus(last, len(words)))
        afterwards.append([])
        code.add(ir.If(ONE, afterwards[-1]))

    uses = code.stack_uses
    with code.capture() as body:
        yield start, append
    direct = code.stack_uses == uses
    limit = const((code.links.stack_limit if direct else code.links.work_limit) - 1)
    code.set(start, STACK_POINTER if direct else load(const(at.WORK)))
    code.set(last, start)
    if not direct:
        code.store(at.WORK, plus(last, 1))
    for statements in afterwards:
        with code.capture() as checks:
            if not (short and direct):
                code.fault_if(binary(">=", last, limit), FULL)
            if not direct:
                code.store(at.WORK, plus(last, 1))
        statements += checks
    code.body += body
    code.store(start, binary("-", last, start))
    if direct:
        code.claim(plus(last, 1))
    else:
        code.store(at.WORK, start)
        code.set(start, copy(code, start))


def copy(code: Code, address: ir.Expr) -> ir.Expr:
    address = code.keep(address)
    words = code.local(plus(load(address), 1))
    target = code.allocate(words)
    code.add(ir.Copy(target, address, words))
    return target


def make(code: Code, expr: tree.Expr) -> ir.Expr:
    """Builds a list on the stack."""
    if isinstance(expr, tree.Over) and expr.op == "sorted":
        return _sorted(code, expr)
    assert isinstance(expr, tree.Over | tree.Builtin)
    assert isinstance(expr, tree.Over) or expr.op in ("list", *SOURCES)
    with building(code, short=is_short(code, expr)) as (address, append):
        for part in parts(expr):
            if part.type.shape == "list":
                each(code, part, append)
            else:
                append(_as_item(code, part))
    return address


def _sorted(code: Code, expr: tree.Over) -> ir.Expr:
    """An insertion sort, which keeps ties in their order."""
    items = copy(code, values.value(code, expr.source))
    with building(code) as (keys, append):
        each_at(code, items, lambda item: append(_key(code, expr, item)))
    with code.counting(const(2), plus(load(items), 1), None) as index:
        place = code.local(index)
        item, key = (code.local(load(plus(table, index))) for table in (items, keys))
        with code.loop(None) as placed:
            before = load(plus(plus(keys, place), -1))
            code.leave_if(binary("|", binary("==", place, ONE), binary("<=", before, key)), placed)
            for table in (items, keys):
                code.store(plus(table, place), load(plus(plus(table, place), -1)))
            code.set(place, plus(place, -1))
        code.store(plus(items, place), item)
        code.store(plus(keys, place), key)
    return items
