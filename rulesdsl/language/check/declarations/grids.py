"""Declares grids, with the fields by which cells, edges and corners know each other."""

from __future__ import annotations

from rulesdsl.language.check import patterns
from rulesdsl.language.check.environment import World, duplicate, mistake
from rulesdsl.language.model.grids import Grid, Shape
from rulesdsl.language.model.symbols import Field, Kind
from rulesdsl.language.model.types import NUMBER, Type, list_of, thing_of
from rulesdsl.language.syntax import nodes as syn

LARGEST_GRID = 50
MOST_CELLS_WITH_PARTS = 300
_FORMS = (
    "Write `7 by 6`, `8 by 8 with diagonals`, `11 by 11 hexes`, `3 hexes to a side`, "
    "`corners of KIND` or `edges of KIND`."
)
_SHAPES: dict[tuple[str | None, ...], Shape] = {
    (): "squares",
    ("with", "diagonals"): "diagonals",
    ("hexes",): "hexes",
}


def declare_grid(kind: Kind, line: syn.Line, world: World) -> None:
    value = patterns.value_of(line)
    match patterns.atoms_of(value):
        case [syn.Number(value=columns), syn.Word(text="by"), syn.Number(value=rows), *rest] if (
            shape := _SHAPES.get(tuple(patterns.words(rest)))
        ):
            grid = Grid(shape, columns, rows)
        case [syn.Number(value=side), *rest] if patterns.words(rest) == [
            "hexes",
            "to",
            "a",
            "side",
        ]:
            grid = Grid("hexes", 2 * side - 1, 2 * side - 1, is_round=True)
        case [syn.Word(text="corners" | "edges") as part, syn.Word(text="of"), syn.Word() as name]:
            shape = "corners" if part.text == "corners" else "edges"
            kind.grid = Grid(shape, of=world.kind(name.text, name.span))
            return
        case _:
            raise mistake("bad-declaration", value.span, "This is no grid.", _FORMS)
    if not (1 <= grid.columns <= LARGEST_GRID and 1 <= grid.rows <= LARGEST_GRID):
        raise mistake("limit", value.span, f"A grid has 1 to {LARGEST_GRID} columns and rows.")
    kind.grid = grid
    _field(world, kind, "column", NUMBER, "Its column in the grid, from 1.")
    _field(world, kind, "row", NUMBER, "Its row in the grid, from 1.")


def relate_grids(world: World) -> None:
    """Gives cells, edges and corners a list of those of the other kinds that they touch."""
    for kind in world.rules.kinds.values():
        if kind.grid and kind.grid.of:
            grid, kind.grid = kind.grid, None
            with world.reporting():
                _join_parts(kind, grid, world)
                kind.grid = grid


def _join_parts(kind: Kind, grid: Grid, world: World) -> None:
    assert grid.of
    whole = grid.of.grid
    if whole is None or whole.of:
        message = f"`{grid.of.name}` is no grid of cells, so it has no {grid.shape}."
        raise mistake("bad-declaration", kind.span, message)
    if len(whole.places()) > MOST_CELLS_WITH_PARTS:
        message = f"A grid with edges or corners has at most {MOST_CELLS_WITH_PARTS} cells."
        raise mistake("limit", kind.span, message)
    if other := whole.parts.get(grid.shape):
        raise duplicate(f"The {grid.shape} are declared", kind.span, other.span)
    for other in (grid.of, *whole.parts.values()):
        for one, two in ((kind, other), (other, kind)):
            _field(world, one, two.plural, list_of(thing_of(two)), "Those that it touches.")
    whole.parts[grid.shape] = kind
    if len(whole.parts) == 2:
        corners, edges = whole.parts["corners"], whole.parts["edges"]
        corners.links = corners.links or edges.fields[corners.plural]


def _field(world: World, kind: Kind, name: str, type: Type, doc: str) -> None:
    world.add_field(Field(name, kind.span, type, automatic=True, owner=kind, doc=doc))
