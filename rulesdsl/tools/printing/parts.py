"""The parts of a printed game, as plain data. HTML and Typst both draw from it.

Lengths are in millimetres. A `picture` is the name of a file in `Kit.pictures`, or empty.
"""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Icon:
    """SVG path data, in a square of 24."""

    path: str
    color: str


Rich = tuple[str | Icon, ...]


@dataclass(frozen=True)
class Paint:
    """`ink` can be read on `color`, and `line` on white."""

    color: str
    ink: str
    line: str


@dataclass(frozen=True)
class Rule:
    opening: str
    steps: tuple[Rich, ...]


@dataclass(frozen=True)
class Grid:
    title: str
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Text:
    """All that is said on a thing. `stats` are its short facts, and `facts` the others."""

    facts: tuple[tuple[str, Rich], ...] = ()
    stats: tuple[tuple[str, Rich], ...] = ()
    grids: tuple[Grid, ...] = ()
    note: str = ""
    rules: tuple[Rule, ...] = ()


@dataclass(frozen=True)
class Back:
    title: str
    paint: Paint
    icon: str
    picture: str


@dataclass(frozen=True)
class Card:
    """Without a picture it shows its `motif` large, or else its icon."""

    title: str
    footer: str
    paint: Paint
    icon: str
    picture: str
    corner: Rich
    motif: Rich
    text: Text
    back: Back
    count: int = 1


@dataclass(frozen=True)
class Track:
    """Each cell has its label, and what is marked there. With no cell, it is a place for things."""

    title: Rich
    paint: Paint
    cells: tuple[tuple[str, Rich], ...]
    start: int = -1
    note: str = ""


@dataclass(frozen=True)
class Box:
    title: str
    paint: Paint
    icon: str
    text: Text


@dataclass(frozen=True)
class Mat:
    """`groups` are the things inside it, by their kind."""

    title: str
    kind: str
    paint: Paint
    icon: str
    picture: str
    text: Text
    groups: tuple[tuple[str, tuple[Box, ...]], ...] = ()
    tracks: tuple[Track, ...] = ()


@dataclass(frozen=True)
class Token:
    title: str
    paint: Paint
    icon: str
    picture: str
    count: int


@dataclass(frozen=True)
class Place:
    """`x` and `y` are its middle. `number` is its rank on a map, by which rules break ties."""

    x: float
    y: float
    title: str
    paint: Paint
    icon: str
    picture: str
    label: Rich
    number: int = 0


@dataclass(frozen=True)
class Board:
    """Its places are `across` by `down`, and their `shape` is `map`, `box`, `disc` or `hex`."""

    width: float
    height: float
    shape: str
    across: float
    down: float
    places: tuple[Place, ...]
    roads: tuple[tuple[int, int], ...] = ()
    coast: tuple[tuple[float, float], ...] = ()
    cuts: tuple[tuple[float, ...], ...] = ()
    """Where its pages meet and end: across, and down."""


@dataclass(frozen=True)
class Section:
    """A part of the rulebook. Each entry has a heading, which may be empty, and paragraphs."""

    title: str
    entries: tuple[tuple[str, tuple[Rich, ...]], ...]
    style: str = "plain"
    """Or `steps`, `phases`, `terms`."""


@dataclass
class Kit:
    title: str
    language: str
    labels: dict[str, str]
    about: tuple[str, ...] = ()
    rulebook: list[Section] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    mats: list[Mat] = field(default_factory=list)
    boards: list[Board] = field(default_factory=list)
    tracks: list[Track] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    pictures: dict[str, str] = field(default_factory=dict)
    """Their `data:` addresses."""
