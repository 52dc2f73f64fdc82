"""Lowers maps and grids. Neighbours, links and distances are tables, made while compiling."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from itertools import product

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load, negation, select
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.kernel.paths import BARRED, FAR
from rulesdsl.compiler.lower import values
from rulesdsl.compiler.lower.builder import Code, entry, plus, within
from rulesdsl.language.model import tree
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Kind, Thing
from rulesdsl.language.model.types import joined_by, linked_by, map_of

MOST_TABULATED = 1_000
Ways = dict[Thing, list[tuple[Thing, Thing | None]]]
"""For each place, its neighbours in order, each with a thing that joins the two."""


def _map(expr: tree.Expr) -> Kind:
    kind = map_of(expr.type.item or expr.type)
    assert kind
    return kind


def _ways(rules: Rules, kind: Kind) -> Ways:
    found: Ways = {place: [] for place in rules.things_of(kind)}
    if kind.links:
        for link in rules.things_of(kind.links.owner):
            match link.values[kind.links]:
                case (Thing() as a, Thing() as b):
                    found[a].append((b, link))
                    found[b].append((a, link))
    elif kind.grid:
        found |= kind.grid.joins
    return {place: sorted(ways, key=lambda way: way[0].index) for place, ways in found.items()}


def _distances(ways: Ways, start: Thing) -> list[int]:
    steps, queue = {start: 0}, deque([start])
    while queue:
        place = queue.popleft()
        for other, _ in ways[place]:
            if other not in steps:
                steps[other] = steps[place] + 1
                queue.append(other)
    return [steps.get(place, FAR) for place in ways]


def _place(code: Code, expr: tree.Expr) -> ir.Expr:
    return code.needed(values.value(code, expr), "A place is needed here, and this is `none`.")


def _neighbours(code: Code, expr: tree.Builtin) -> ir.Expr:
    kind, memory = _map(expr.arguments[0]), code.memory

    def rows() -> list[int]:
        near = (dict(ways) for ways in _ways(code.rules, kind).values())
        return [memory.encode(tuple(others), expr.type) for others in near]

    return entry(
        memory.table(("neighbours", kind), rows) - kind.first, _place(code, expr.arguments[0])
    )


def _coordinate(code: Code, kind: Kind, name: str, cell: ir.Expr) -> ir.Expr:
    field, memory = kind.fields[name], code.memory
    return entry(
        memory.by_thing(("grid", field), lambda t: memory.encode(t.values.get(field), field.type)),
        cell,
    )


def _gaps(code: Code, kind: Kind, a: ir.Expr, b: ir.Expr) -> list[ir.Expr]:
    """How far across and up `b` is from `a`."""
    return [
        code.local(binary("-", *(_coordinate(code, kind, name, cell) for cell in (b, a))))
        for name in ("column", "row")
    ]


def _grid_distance(code: Code, kind: Kind, a: ir.Expr, b: ir.Expr) -> ir.Expr:
    def size(gap: ir.Expr) -> ir.Expr:
        return code.local(select(binary("<", gap, ZERO), binary("-", ZERO, gap), gap))

    assert kind.grid
    gaps = _gaps(code, kind, a, b)
    across, up = map(size, gaps)
    if kind.grid.shape == "diagonals":
        return select(binary(">", across, up), across, up)
    if kind.grid.shape == "hexes":
        return binary(">>", plus(plus(across, up), size(code.local(plus(*gaps)))), ONE)
    return plus(across, up)


def _pair(code: Code, expr: tree.Builtin) -> ir.Expr:
    """`distance` and `link`."""
    kind = _map(expr.arguments[0])
    a, b = (_place(code, argument) for argument in expr.arguments)
    if expr.op == "distance" and kind.grid and kind.grid.cells and not kind.links:
        return _grid_distance(code, kind, a, b)

    def cells() -> list[int]:
        ways = _ways(code.rules, kind)
        if expr.op == "distance":
            return [steps for place in ways for steps in _distances(ways, place)]
        firsts = (dict(reversed(near)) for near in ways.values())
        return [code.memory.encode(near.get(b), expr.type) for near in firsts for b in ways]

    row = binary("*", plus(a, -THING - kind.first), const(kind.size))
    return entry(code.memory.table((expr.op, kind), cells) - kind.first, plus(row, b))


def _cell_at(code: Code, kind: Kind, column: ir.Expr, row: ir.Expr) -> ir.Expr:
    grid = kind.grid
    assert grid
    inside = binary("&", within(column, 1, grid.columns + 1), within(row, 1, grid.rows + 1))
    number = plus(binary("*", row, const(grid.columns)), column)
    if not grid.is_round:
        return select(inside, plus(number, THING + kind.first - grid.columns - 1), ZERO)

    def cells() -> list[int]:
        by_number = {r * grid.columns + c: THING + t.index for (c, r), t in grid.cells.items()}
        return [by_number.get(n, 0) for n in range((grid.rows + 1) * grid.columns + 1)]

    return entry(code.memory.table(("cells", kind), cells), select(inside, number, ZERO))


def _cell(code: Code, expr: tree.Builtin) -> ir.Expr:
    """`cell` and `shifted`."""
    kind = expr.type.of
    cell = _place(code, expr.arguments[0]) if expr.op == "shifted" else None
    column, row = (values.kept(code, argument) for argument in expr.arguments[1:])
    if cell is None:
        return _cell_at(code, kind, column, row)

    def far() -> ir.Expr:
        there = (
            code.local(plus(_coordinate(code, kind, name, cell), step))
            for name, step in (("column", column), ("row", row))
        )
        return _cell_at(code, kind, *there)

    def near() -> ir.Expr:
        side = binary("*", plus(plus(binary("*", row, const(3)), column), 4), const(kind.size))
        table = code.memory.table(("around", kind), lambda: _around(kind))
        return entry(table - kind.first, plus(cell, side))

    # The steps are nearly always constants by the time that the optimiser sees this.
    is_near = binary("&", within(column, -1, 2), within(row, -1, 2))
    return values.either(code, is_near if kind.size <= MOST_TABULATED else ZERO, near, far)


def _around(kind: Kind) -> list[int]:
    """For each of the nine shortest steps, and each cell: the cell that it leads to, or 0."""
    assert kind.grid
    ids = {place: THING + cell.index for place, cell in kind.grid.cells.items()}
    steps = product((-1, 0, 1), repeat=2)
    return [ids.get((x + across, y + up), 0) for up, across in steps for x, y in ids]


def _line(code: Code, expr: tree.Builtin) -> ir.Expr:
    """`line` and `line through`."""
    kind, start = expr.type.element.of, _place(code, expr.arguments[0])
    assert kind.grid
    if expr.op == "line":
        steps = [values.kept(code, argument) for argument in expr.arguments[1:]]
    else:
        steps = _gaps(code, kind, start, _place(code, expr.arguments[1]))
    code.fault_if(negation(binary("|", *steps)), "A line needs a direction, and this has none.")
    place = [code.local(_coordinate(code, kind, name, start)) for name in ("column", "row")]
    most = max(kind.grid.columns, kind.grid.rows)
    result, length = code.allocate(const(most + 1)), code.local(ZERO)
    with code.loop(most) as done:
        for coordinate, step in zip(place, steps, strict=True):
            code.set(coordinate, plus(coordinate, step))
        cell = code.local(_cell_at(code, kind, *place))
        code.leave_if(negation(cell), done)
        code.set(length, plus(length, 1))
        code.store(plus(result, length), cell)
    code.store(result, length)
    return _trimmed(code, result)


def _trimmed(code: Code, result: ir.Expr) -> ir.Expr:
    """Gives back the room that the list on top of the stack did not need."""
    code.store(at.SP, plus(plus(result, load(result)), 1))
    return result


def _way_table(code: Code, kind: Kind) -> ir.Expr:
    def rows() -> list[int]:
        addresses = []
        for ways in _ways(code.rules, kind).values():
            words = [THING + thing.index if thing else 0 for way in ways for thing in way]
            addresses.append(code.memory.table(("ways", *words), [len(words), *words].copy))
        return addresses

    return const(code.memory.table(("ways", kind), rows) - kind.first)


def _bars(
    code: Code, kind: Kind, only: tuple[tree.Expr, ir.Expr] | None, avoided: ir.Expr | None
) -> ir.Expr:
    """`only` is a list of the map's places or of its links, with its address."""
    bars = code.kernel("bar_none")
    if only:
        sort = kind if only[0].type.element.of.is_a(kind) else linked_by(kind)
        assert sort
        code.kernel("bar_all_but", bars, only[1], const(sort.first), const(sort.end))
    if avoided is not None:
        code.kernel("bar_these", bars, avoided, const(BARRED))
    return bars


def _search(code: Code, expr: tree.Builtin) -> ir.Expr:
    """A group, a path or a distance: in the list of the last slot, or avoiding it."""
    what, _, how = expr.op.partition(" ")
    kind, count = _map(expr.arguments[0]), 1 if what == "group" else 2
    ends = [code.local(_place(code, argument)) for argument in expr.arguments[:count]]
    things = values.kept(code, expr.arguments[count]) if how else None
    result = None if what == "distance" else code.allocate(const(kind.size + 1))
    only = (expr.arguments[count], things) if things and how != "avoiding" else None
    arguments = [_way_table(code, kind), _bars(code, kind, only, None if only else things), *ends]
    if what == "group":
        arguments += [const(kind.first), const(kind.end)]
    answer = code.kernel(f"find_{what}", *arguments, *[result] if result else [])
    code.charge(1)
    return _trimmed(code, result) if result else answer


def _longest(code: Code, expr: tree.Builtin) -> ir.Expr:
    listed, by_links = expr.arguments[0], expr.op != "longest among"
    kind = joined_by(listed.type.element) if by_links else _map(listed)
    assert kind
    things, *avoided = (values.kept(code, argument) for argument in expr.arguments)
    bars = _bars(code, kind, (listed, things), avoided[0] if avoided else None)
    places = const(kind.first), const(kind.end)
    ways = _way_table(code, kind)
    length = code.kernel("find_longest", ways, bars, *places, const(by_links), load(things))
    code.charge(1)
    return length


OPERATIONS: dict[str, Callable[[Code, tree.Builtin], ir.Expr]] = {
    "neighbours": _neighbours,
    "distance": _pair,
    "link": _pair,
    "cell": _cell,
    "shifted": _cell,
    "line": _line,
    "line through": _line,
    "group among": _search,
    "path": _search,
    "path through": _search,
    "path avoiding": _search,
    "distance through": _search,
    "distance avoiding": _search,
    "longest among": _longest,
    "longest along": _longest,
    "longest avoiding": _longest,
}
