"""Reads all the sheets of the packs that are loaded together."""

from __future__ import annotations

from dataclasses import replace

from rulesdsl.diagnostics.record import Diagnostic, RulesError
from rulesdsl.diagnostics.suggest import closest, offer
from rulesdsl.language.packs import limits
from rulesdsl.language.packs.layout import start_of
from rulesdsl.language.packs.sheets.columns import Columns
from rulesdsl.language.packs.sheets.declared import Declared
from rulesdsl.language.packs.sheets.grid import Grid, too_many_rows
from rulesdsl.language.packs.sheets.rows import Reader, Row
from rulesdsl.language.packs.sheets.tables import fit, table_lines
from rulesdsl.language.packs.sheets.things import Translator, declare
from rulesdsl.language.packs.sheets.values import words_of
from rulesdsl.language.packs.source import Source
from rulesdsl.language.syntax.nodes import Line


def read_sheets(
    sources: list[Source], lines: dict[str, dict[str, list[Line]]]
) -> tuple[dict[str, dict[str, list[Grid]]], list[Diagnostic]]:
    """Adds each sheet to `lines`. That, and the grids that come back, go by pack name and path."""
    grids: dict[str, dict[str, list[Grid]]] = {source.name: {} for source in sources}
    problems: list[Diagnostic] = []
    sheets = [(source, sheet) for source in sources for sheet in source.manifest.sheets]
    if not sheets:
        return grids, problems
    declared = Declared(line for pack in lines.values() for file in pack.values() for line in file)
    tables, count = [], 0
    for source, sheet in sheets:
        kind, sheet = words_of(sheet.kind), replace(sheet, path=source.path_of(sheet.path))
        reader = Reader(sheet, Columns(sheet, kind, declared.fields_of(kind)), problems)
        rows = _rows(source, reader)
        if reader.grid:
            grids[source.name].setdefault(sheet.path, []).append(reader.grid)
        if (count := count + len(rows)) > limits.MAX_ROWS:
            return grids, too_many_rows(start_of(source.file(sheet.path))).diagnostics
        declare(rows, kind, declared)
        tables.append((source, reader, rows))
    for source, reader, rows in tables:
        translator = Translator(reader.sheet, reader.columns, declared, problems)
        if reader.sheet.is_table:
            made = table_lines(reader.grid, translator) if reader.grid else []
        else:
            made = translator.lines(rows)
        lines[source.name].setdefault(reader.sheet.path, []).extend(made)
    return grids, list(dict.fromkeys(problems))


def _rows(source: Source, reader: Reader) -> list[Row]:
    sheet, problems = reader.sheet, reader.problems
    text, file = source.files.get(sheet.path), source.file(sheet.path)
    if text is None:
        if sheet.path not in source.refused:
            unused = [p.file.removeprefix(source.file("")) for p in source.problems]
            meant = closest(sheet.path, unused)
            advice = offer(meant) or "Give its path from the pack's folder."
            message = f"This pack has no file `{sheet.path}`."
            problems.append(Diagnostic("bad-sheet", message, sheet.span, advice, fix=meant))
        return []
    known, rows, is_filled = len(problems), [], False
    try:
        if sheet.is_table:
            grid = reader.cells(text, file, fit)
            is_filled = any(fit([cell.text for cell in row]) for _, row in grid.rows)
        else:
            rows = reader.read(text, file)
    except RulesError as error:
        problems += error.diagnostics
    if not (rows or is_filled) and len(problems) == known:
        message, advice = "This sheet has no rows.", "Fill it in, or take it out of `sheets:`."
        problems.append(Diagnostic("not-loaded", message, start_of(file), advice, "warning"))
    return rows
