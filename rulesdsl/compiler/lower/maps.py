"""Lowers maps and grids. Neighbours, links and distances are tables, made while compiling."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from itertools import product

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ZERO, binary, const, select
from rulesdsl.compiler.kernel.layout import THING
from rulesdsl.compiler.lower import values
from rulesdsl.compiler.lower.builder import Code, entry, plus, within
from rulesdsl.language.model import tree
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Kind, Thing

FAR = 1_000_000
MOST_TABULATED = 1_000
Links = dict[Thing, dict[Thing, Thing | None]]


def _map(expr: tree.Expr) -> Kind:
    return next(kind for kind in expr.type.of.lineage() if kind.links or kind.grid)


def _links(rules: Rules, kind: Kind) -> Links:
    """For each place, its neighbours, each with the first thing that joins the two."""
    places = rules.things_of(kind)
    found: Links = {place: {} for place in places}
    if kind.links:
        for link in rules.things_of(kind.links.owner):
            match link.values[kind.links]:
                case (Thing() as a, Thing() as b):
                    found[a].setdefault(b, link)
                    found[b].setdefault(a, link)
    elif kind.grid:
        columns, rows = kind.grid
        for index in range(columns * rows):
            for other in (index + 1 if (index + 1) % columns else -1, index + columns):
                if 0 <= other < columns * rows:
                    found[places[index]][places[other]] = found[places[other]][places[index]] = None
    return found


def _distances(links: Links, start: Thing) -> list[int]:
    steps, queue = {start: 0}, deque([start])
    while queue:
        place = queue.popleft()
        for other in links[place]:
            if other not in steps:
                steps[other] = steps[place] + 1
                queue.append(other)
    return [steps.get(place, FAR) for place in links]


def _place(code: Code, expr: tree.Expr) -> ir.Expr:
    return code.needed(values.value(code, expr), "A place is needed here, and this is `none`.")


def _neighbours(code: Code, expr: tree.Builtin) -> ir.Expr:
    kind, memory = _map(expr.arguments[0]), code.memory

    def rows() -> list[int]:
        near = (
            sorted(others, key=lambda t: t.index) for others in _links(code.rules, kind).values()
        )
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


def _pair(code: Code, expr: tree.Builtin) -> ir.Expr:
    """`distance` and `link`."""
    kind = _map(expr.arguments[0])
    a, b = (_place(code, argument) for argument in expr.arguments)
    if kind.grid and not kind.links:
        total: ir.Expr = ZERO
        for name in ("column", "row"):
            gap = code.local(binary("-", *(_coordinate(code, kind, name, cell) for cell in (a, b))))
            total = plus(total, select(binary("<", gap, ZERO), binary("-", ZERO, gap), gap))
        return total

    def cells() -> list[int]:
        links = _links(code.rules, kind)
        if expr.op == "distance":
            return [steps for place in links for steps in _distances(links, place)]
        return [
            code.memory.encode(near.get(b), expr.type) for near in links.values() for b in links
        ]

    row = binary("*", plus(a, -THING - kind.first), const(kind.size))
    return entry(code.memory.table((expr.op, kind), cells) - kind.first, plus(row, b))


def _cell(code: Code, expr: tree.Builtin) -> ir.Expr:
    """`cell` and `shifted`."""
    kind = expr.type.of
    assert kind.grid
    cell = _place(code, expr.arguments[0]) if expr.op == "shifted" else None
    column, row = (values.kept(code, argument) for argument in expr.arguments[1:])
    if cell is None:
        return _cell_at(kind, column, row)

    def far() -> ir.Expr:
        there = (
            code.local(plus(_coordinate(code, kind, name, cell), step))
            for name, step in (("column", column), ("row", row))
        )
        return _cell_at(kind, *there)

    def near() -> ir.Expr:
        side = binary("*", plus(plus(binary("*", row, const(3)), column), 4), const(kind.size))
        table = code.memory.table(("around", kind), lambda: _around(kind))
        return entry(table - kind.first, plus(cell, side))

    # The steps are nearly always constants by the time that the optimiser sees this.
    is_near = binary("&", within(column, -1, 2), within(row, -1, 2))
    return values.either(code, is_near if kind.size <= MOST_TABULATED else ZERO, near, far)


def _cell_at(kind: Kind, column: ir.Expr, row: ir.Expr) -> ir.Expr:
    assert kind.grid
    columns, rows = kind.grid
    inside = binary("&", within(column, 1, columns + 1), within(row, 1, rows + 1))
    found = plus(plus(binary("*", row, const(columns)), column), THING + kind.first - columns - 1)
    return select(inside, found, ZERO)


def _around(kind: Kind) -> list[int]:
    """For each of the nine shortest steps, and each cell: the cell that it leads to, or 0."""
    assert kind.grid
    columns, rows = kind.grid
    return [
        THING + kind.first + y * columns + x if 0 <= x < columns and 0 <= y < rows else 0
        for up, across in product((-1, 0, 1), repeat=2)
        for y, x in product(range(up, rows + up), range(across, columns + across))
    ]


OPERATIONS: dict[str, Callable[[Code, tree.Builtin], ir.Expr]] = {
    "neighbours": _neighbours,
    "distance": _pair,
    "link": _pair,
    "cell": _cell,
    "shifted": _cell,
}
