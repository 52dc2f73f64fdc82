"""Writes what a game has now into sheets, for an owner to overwrite with her own."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable
from textwrap import dedent

from rulesdsl.language.check.load import Analysis
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Definition, Field, Thing, Value
from rulesdsl.language.model.walk import walk
from rulesdsl.language.packs.manifest import Sheet
from rulesdsl.language.packs.sheets.columns import COPIES, EACH, NAME


def filled(sheet: Sheet, base: Analysis) -> str:
    """The text of a CSV file, with the headings of the sheet's `columns`.

    It is empty if the game has nothing for it, as when the thing that it is `inside` is gone.
    """
    rules, parent = base.checked(), None
    if sheet.inside:
        kind, _, name = sheet.inside.text.partition(" ")
        tops = (made for made in rules.definitions if made.parent is None)
        parent = next((d for d in tops if (d.kind.name, d.name) == (kind, name.strip('"'))), None)
        if parent is None:
            return ""
    if sheet.is_table and parent:
        sources = (f.source for field, f in parent.given.items() if field.name == sheet.kind.text)
        lines = next(sources, "").splitlines()
        return _csv([cell.strip() for cell in line.strip("| ").split("|")] for line in lines)
    things = [d for d in rules.definitions if d.kind.name == sheet.kind.text and d.parent is parent]
    columns = [(heading.text, use.text) for heading, use in sheet.columns] or [(NAME, NAME)]
    rows = [[_cell(made, use, base) for _, use in columns] for made in things]
    return _csv([[heading for heading, _ in columns], *rows]) if rows else ""


def _csv(rows: Iterable[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts so. Our readers pass over the space."""
    return f" {cell}" if cell.startswith(("=", "+", "-", "@")) else cell


def _cell(made: Definition, use: str, base: Analysis) -> str:
    if use in (NAME, "title", "doc"):
        return {NAME: made.name, "title": made.title or "", "doc": made.description}[use]
    if use == COPIES:
        return str(len(made.things))
    if use == "effect":
        return _effect(made, base)
    field = made.kind.all_fields().get(use.removeprefix(EACH))
    if field and use.startswith(EACH):
        return ", ".join(_written(thing.values.get(field)) for thing in made.things)
    return _given(made, field)


def _given(made: Definition, field: Field | None) -> str:
    return made.given[field].source if field in made.given and field else ""


def _written(value: Value) -> str:
    return value.definition.name if isinstance(value, Thing) else str(value)


def _effect(made: Definition, base: Analysis) -> str:
    """Its statements as they stand in a rule file."""
    if made.effect is None or not made.effect.span.file.endswith(".rules"):
        return ""
    start = made.effect.span
    last = max(node.span.line for node in walk(made.effect.body) if isinstance(node, tree.Stmt))
    lines = base.sources[start.file].split("\n")[start.line - 1 : last]
    return dedent("\n".join([" " * (start.column - 1) + lines[0][start.column - 1 :], *lines[1:]]))
