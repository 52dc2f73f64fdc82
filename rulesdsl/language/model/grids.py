"""The geometry of grids.

Rows go up. Each row of hexes lies half a hex to the right of the one below, so that a straight line
is always so many across and so many up.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from rulesdsl.language.model.symbols import Kind, Thing

Shape = Literal["squares", "diagonals", "hexes", "corners", "edges"]
Point = tuple[int, int]
"""A cell is 4 wide. A row of squares is 4 high, and one of hexes 6."""

_STRAIGHT = ((0, -1), (-1, 0), (1, 0), (0, 1))
_STEPS = {
    "squares": _STRAIGHT,
    "diagonals": (*_STRAIGHT, (-1, -1), (1, -1), (-1, 1), (1, 1)),
    "hexes": (*_STRAIGHT, (1, -1), (-1, 1)),
}
_SQUARE = ((2, 2), (2, -2), (-2, -2), (-2, 2))
_HEX = ((0, 4), (2, 2), (2, -2), (0, -4), (-2, -2), (-2, 2))


@dataclass(eq=False)
class Grid:
    """Cells; or the corners or the edges `of` another kind's cells."""

    shape: Shape
    columns: int = 0
    rows: int = 0
    is_round: bool = False
    """The hexes make one large hexagon."""
    of: Kind | None = None
    parts: dict[str, Kind] = field(default_factory=dict)
    """The kinds of its "corners" and "edges"."""
    cells: dict[tuple[int, int], Thing] = field(default_factory=dict)
    """By column and row."""
    spots: dict[Thing, Point] = field(default_factory=dict)
    joins: dict[Thing, list[tuple[Thing, Thing | None]]] = field(default_factory=dict)
    """Each thing's neighbours, each with the edge that links the two."""

    @property
    def steps(self) -> tuple[tuple[int, int], ...]:
        """Across and up, from a cell to those next to it."""
        return _STEPS[self.shape]

    def places(self) -> list[tuple[int, int]]:
        """The column and row of each cell, row by row."""
        return [
            (column, row)
            for row, column in product(range(1, self.rows + 1), range(1, self.columns + 1))
            if not self.is_round or abs(column + row - self.rows - 1) <= self.rows // 2
        ]

    def middle(self, column: int, row: int) -> Point:
        return (4 * column + 2 * row, 6 * row) if self.shape == "hexes" else (4 * column, 4 * row)

    def outline(self, column: int, row: int) -> list[Point]:
        """A cell's corners, clockwise."""
        x, y = self.middle(column, row)
        return [(x + right, y + up) for right, up in (_HEX if self.shape == "hexes" else _SQUARE)]

    def join(self, a: Thing, b: Thing, link: Thing | None) -> None:
        self.joins.setdefault(a, []).append((b, link))
        self.joins.setdefault(b, []).append((a, link))
