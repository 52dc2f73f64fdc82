"""Makes the cells, edges and corners of grids."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from rulesdsl.language.check.declarations.registry import add_definition
from rulesdsl.language.check.environment import World
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model.english import spaced
from rulesdsl.language.model.grids import Grid, Point
from rulesdsl.language.model.symbols import Kind, Thing

_SQUARE_PARTS = {
    "corners": ("northeast", "southeast", "southwest", "northwest"),
    "edges": ("east", "south", "west", "north"),
}
_HEX_PARTS = {
    "corners": ("north", "northeast", "southeast", "south", "southwest", "northwest"),
    "edges": ("northeast", "east", "southeast", "southwest", "west", "northwest"),
}


def make_grids(world: World) -> None:
    for kind in world.rules.kinds.values():
        if kind.grid and not kind.grid.of:
            with world.reporting():
                _make_cells(kind, kind.grid, world)
                if kind.grid.parts:
                    _make_parts(kind, kind.grid, world)


def _thing(kind: Kind, name: str, spot: Point, world: World) -> Thing:
    assert kind.grid
    thing = add_definition(kind, name, kind.span, Scope(world, "")).things[0]
    kind.grid.spots[thing] = spot
    return thing


def _make_cells(kind: Kind, grid: Grid, world: World) -> None:
    for column, row in grid.places():
        letters = "a" * ((column - 1) // 26) + chr(ord("a") + (column - 1) % 26)
        cell = _thing(kind, f"{letters}{row}", grid.middle(column, row), world)
        cell.values = {kind.fields["column"]: column, kind.fields["row"]: row}
        grid.cells[column, row] = cell
    for (column, row), cell in grid.cells.items():
        beside = (grid.cells.get((column + across, row + up)) for across, up in grid.steps)
        grid.joins[cell] = [(other, None) for other in beside if other]


def _make_parts(kind: Kind, grid: Grid, world: World) -> None:
    """Each is known by the corner points that it has, and is named after its first cell."""
    found: dict[Kind, dict[frozenset[Point], Thing]] = {kind: {}}
    for place, cell in grid.cells.items():
        found[kind][frozenset(grid.outline(*place))] = cell
    for shape, part in grid.parts.items():
        found[part] = made = {}
        for cell, direction, points in _parts(grid, shape):
            if points not in made:
                x, y = (sum(axis) // len(points) for axis in zip(*points, strict=True))
                name = f"{cell.definition.name} {direction} {spaced(part.name)}"
                made[points] = _thing(part, name, (x, y), world)
    for (one, these), (two, those) in product(found.items(), repeat=2):
        if one is not two:
            for points, thing in these.items():
                touched = (it for its, it in those.items() if its <= points or points <= its)
                thing.values[one.fields[two.plural]] = tuple(touched)
    corners, edges = (grid.parts.get(shape) for shape in ("corners", "edges"))
    if edges and edges.grid:
        _join_by_edges(grid, edges.grid, kind, found[edges])
    if corners and corners.grid:
        for side in dict.fromkeys(points for _, _, points in _parts(grid, "edges")):
            ends = [found[corners][frozenset([point])] for point in side]
            corners.grid.join(ends[0], ends[1], found[edges][side] if edges else None)


def _join_by_edges(
    cells: Grid, grid: Grid, kind: Kind, edges: dict[frozenset[Point], Thing]
) -> None:
    """An edge links the cells on its two sides, and is next to those that it meets at an end."""
    meeting = defaultdict(list)
    for points, edge in edges.items():
        for point in points:
            meeting[point].append(edge)
        match edge.values[edge.kind.fields[kind.plural]]:
            case (Thing() as a, Thing() as b):
                cells.joins[a].remove((b, None))
                cells.joins[b].remove((a, None))
                cells.join(a, b, edge)
    for met in meeting.values():
        for a, b in combinations(met, 2):
            grid.join(a, b, None)


def _parts(grid: Grid, shape: str) -> Iterator[tuple[Thing, str, frozenset[Point]]]:
    directions = (_HEX_PARTS if grid.shape == "hexes" else _SQUARE_PARTS)[shape]
    for place, cell in grid.cells.items():
        outline = grid.outline(*place) * 2
        for index, direction in enumerate(directions):
            yield cell, direction, frozenset(outline[index : index + 1 + (shape == "edges")])
