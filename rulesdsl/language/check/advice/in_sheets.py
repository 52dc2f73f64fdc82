"""Rewords problems in sheets: a spreadsheet shows cells, not lines and columns of text."""

from __future__ import annotations

from dataclasses import replace

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.language.packs.layout import is_workbook
from rulesdsl.language.packs.pack import Pack

_NOT_A_FIELD = "If the column is no field, start its heading with `#`."


def by_cell(problems: list[Diagnostic], packs: list[Pack]) -> list[Diagnostic]:
    """`problems` are in order. Those in a column whose heading is no field are left out."""
    sheets = {
        f"{pack.root}/{path}": (pack.files[path], grids)
        for pack in packs
        for path, grids in pack.grids.items()
    }
    reworded, strange = [], set[tuple[str, str]]()
    for problem in problems:
        text, grids = sheets.get(problem.file, ("", []))
        if cell := next(filter(None, (grid.cell_at(problem.span) for grid in grids)), None):
            column = problem.file, cell.rstrip("0123456789")
            if column in strange:
                continue
            if problem.code == "unknown-field" and _is_heading(problem, text):
                strange.add(column)
                problem = replace(problem, help=f"{problem.help} {_NOT_A_FIELD}")
            fix = None if is_workbook(problem.file) else problem.fix
            problem = replace(problem, message=f"Cell {cell}: {problem.message}", fix=fix)
        reworded.append(problem)
    return reworded


def _is_heading(problem: Diagnostic, text: str) -> bool:
    """Any other unknown field in a sheet follows a dot."""
    return not text.split("\n")[problem.line - 1][: problem.column - 1].endswith(".")
