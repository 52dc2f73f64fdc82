"""What `looks.yaml` may hold: for each sort of entry, its keys and the sort of each value.

A sort is another entry, `[sort]` for a list, `a|b` for one of these words, or a plain value that
the reader knows. docs/looks.md describes each key.
"""

from __future__ import annotations

SHAPES = "card|tile|chip|token|line|pile|fan"
POINT = r"-?[0-9]{1,4}(?:\.[0-9]+)? +-?[0-9]{1,4}(?:\.[0-9]+)?"
OUTLINE = r"[Mm][-0-9.,\sMmLlHhVvCcSsQqTtAaZz]*"

TOP = {
    "icons": "icons",
    "felt": "color",
    "seats": "[color]",
    "things": "things",
    "cards": "cards",
    "table": "[part]",
    "ending": "[part]",
}
THING = {"icon": "icon", "color": "color", "symbol": "text", "at": "point"}
CARD = {
    "color": "paint",
    "icon": "picture",
    "corner": "[template]",
    "middle": "[template]",
    "foot": "[template]",
    "badges": "[template]",
    "holds": "[path]",
    "style": "framed|plain|wide",
}
HELD = {"things": "path", "where": "item path", "at": "item path", "as": SHAPES}

EVERY_PART = {
    "for each": "path",
    "if": "path",
    "title": "template",
    "color": "paint",
    "grow": "number",
    "size": "small|large|huge",
    "move": "template",
}
_PLACES = {
    "holds": "[held]",
    "label": "item template",
    "tint": "item path",
    "marked": "item path",
    "as": SHAPES,
}
PARTS = {
    "row": {"row": "[part]"},
    "column": {"column": "[part]"},
    "mat": {"mat": "[part]"},
    "text": {"text": "[template]"},
    "values": {"values": "[template]"},
    "own": {"own": "path"},
    "show": {"show": "path", "where": "item path", "as": SHAPES, "empty": "hidden|shown"},
    "track": {"track": "path", "from": "amount", "to": "amount", "icon": "icon", "marks": "marks"},
    "grid": {
        "grid": "path",
        **_PLACES,
        "moves": "item template",
        "span": "number",
        "style": "squares|holes|hexes|bare",
    },
    "map": {"map": "path", **_PLACES, "at": "positions", "coast": "[point]", "roads": "[road]"},
}

COLORS = {
    "red": "#c2413b",
    "orange": "#e0812b",
    "yellow": "#e9c13d",
    "gold": "#c99a2e",
    "green": "#3f8f55",
    "teal": "#23868a",
    "blue": "#3572b8",
    "purple": "#8151a8",
    "pink": "#d0648f",
    "brown": "#8a5a35",
    "grey": "#858b93",
    "gray": "#858b93",
    "black": "#26282e",
    "white": "#f6f1e4",
}

ICONS = {
    "star": "M12 1.5l3.1 7 7.6.7-5.8 5 1.8 7.5-6.7-4-6.7 4 1.8-7.5-5.8-5 7.6-.7z",
    "heart": "M12 22C5 16 1.5 12.5 1.5 8a5.5 5.5 0 0110.5-2 5.5 5.5 0 0110.5 2"
    "c0 4.5-3.5 8-10.5 14z",
    "sword": "M22 2l-1 5-9.5 9.5 2.5 2.5-2 2-3.3-3.3L4.4 22 2 19.6l4.3-4.3L3 12l2-2 2.5 2.5L17 3z",
    "shield": "M12 1l9.5 3.5V11c0 5.5-4 10-9.5 12C6.5 21 2.5 16.5 2.5 11V4.5z",
    "book": "M11.2 6C9 4 5 3.5 1 4v15c4-.5 8 0 10.2 2zM12.8 6C15 4 19 3.5 23 4v15"
    "c-4-.5-8 0-10.2 2z",
    "boot": "M5 2h9v9l6 3c2 1 2.5 3 2.5 4H4c0-4 1-6 1-9zM4 19.5h18.5V22H11l-1-1-1 1H4z",
    "crown": "M1 6l6 5 5-8 5 8 6-5-2.5 12h-17zM3.5 19.5h17V22h-17z",
    "coin": "M12 1a11 11 0 100 22 11 11 0 000-22zm0 3a8 8 0 110 16 8 8 0 010-16zm0 1.5"
    "a6.5 6.5 0 100 13 6.5 6.5 0 000-13z",
    "pawn": "M12 1a4.5 4.5 0 00-2.7 8.1L6.5 10v2h3c0 3-1.5 5.5-5 8v3h15v-3"
    "c-3.5-2.5-5-5-5-8h3v-2l-2.8-.9A4.5 4.5 0 0012 1z",
    "flag": "M3 1h2.5v22H3zM7 2h15l-4 5.5 4 5.5H7z",
    "skull": "M12 1C6 1 2.5 5 2.5 10c0 3 1.5 5 4 6.5V22h3v-3h1v3h3v-3h1v3h3v-5.5"
    "c2.5-1.5 4-3.5 4-6.5 0-5-3.5-9-9.5-9zM8 8.5a2.5 2.5 0 110 5 2.5 2.5 0 010-5z"
    "m8 0a2.5 2.5 0 110 5 2.5 2.5 0 010-5z",
    "bolt": "M15 1L4 14h6l-2 9L20 9h-7z",
    "gem": "M6 3h12l5 6H1zM1.5 10.5h21L12 22z",
    "drop": "M12 1c4 6 8 9.5 8 14a8 8 0 01-16 0c0-4.5 4-8 8-14z",
    "flame": "M12 1c1 5 8 8 8 14a8 8 0 01-16 0c0-3 1.5-5 3-6.5 0 2 1 3 2 3.5 0-4 0-8 3-11z",
    "leaf": "M22 2c0 12-4 18-12 18-1.5 0-3-.5-4-1l-2 3-2-1 13-13L4.5 16C2 7 10 2 22 2z",
    "tree": "M12 1l6 8h-3l6 9h-7.5v5h-3v-5H3l6-9H6z",
    "mountain": "M9 3l6 10 2.5-4L24 21H0zm0 4l-2.5 5L9 11l2.5 1z",
    "wave": "M1 8c4-5 7 3 11-1s7 3 11-1v3.5c-4 4-7-3-11 1S5 6.5 1 11.5zm0 8c4-5 7 3 11-1"
    "s7 3 11-1v3.5c-4 4-7-3-11 1s-7-4-11 1z",
    "columns": "M12 1l11 6v2H1V7zM3 10h3v9H3zm5 0h3v9H8zm5 0h3v9h-3zm5 0h3v9h-3zM1 20h22v3H1z",
    "tower": "M4 1h4v3h2V1h4v3h2V1h4v7l-2 2 1 13h-5v-5a2 2 0 00-4 0v5H5l1-13-2-2z",
    "house": "M12 2l11 10h-3v10h-5.5v-7h-5v7H4V12H1z",
    "fence": "M1 6h22v4H1zm0 7h22v4H1zM4 2h3v4H4zm13 0h3v4h-3zM4 10h3v3H4zm13 0h3v3h-3zM4 17h3v5H4z"
    "m13 0h3v5h-3z",
    "eye": "M12 4C6 4 2 9 0 12c2 3 6 8 12 8s10-5 12-8c-2-3-6-8-12-8zm0 3a5 5 0 110 10 5 5 0 010-10z"
    "m0 2.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
    "sun": "M12 7a5 5 0 100 10 5 5 0 000-10zm0-7l2 5h-4zm0 24l-2-5h4zM0 12l5-2v4zm24 0l-5 2v-4z"
    "M3.5 3.5l5 2-3 3zm17 17l-5-2 3-3zm0-17l-2 5-3-3zm-17 17l2-5 3 3z",
    "moon": "M14 1.5A10.7 10.7 0 1022.5 16 9 9 0 0114 1.5z",
    "ring": "M12 2a10 10 0 100 20 10 10 0 000-20zm0 4a6 6 0 110 12 6 6 0 010-12z",
    "cross": "M5 2l7 7 7-7 3 3-7 7 7 7-3 3-7-7-7 7-3-3 7-7-7-7z",
    "arrow": "M2 9.5h11V3l10 9-10 9v-6.5H2z",
    "link": "M7 6a6 6 0 000 12h3v-3H7a3 3 0 010-6h3V6zm7 0v3h3a3 3 0 010 6h-3v3h3a6 6 0 000-12z"
    "M7.5 10.5h9v3h-9z",
    "gear": "M10 1h4l.6 3.3 2.5 1.4 3.2-1.1 2 3.5-2.5 2.2v3.4l2.5 2.2-2 3.5"
    "-3.2-1.1-2.5 1.4L14 23h-4l-.6-3.3-2.5-1.4-3.2 1.1-2-3.5 2.5-2.2v-3.4"
    "L1.7 8.1l2-3.5 3.2 1.1 2.5-1.4zm2 7a4 4 0 100 8 4 4 0 000-8z",
}
"""Outlines in a square of 24, as SVG path data."""
