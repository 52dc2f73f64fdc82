"""Rewords problems in CSV files: a spreadsheet shows cells, not lines and columns of text."""

from __future__ import annotations

from dataclasses import replace

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.language.packs.csv_rows import cell_name

_NOT_A_FIELD = "Call the column `doc` if it holds text for people, or start its name with `#`."


def by_cell(problems: list[Diagnostic], sources: dict[str, str]) -> list[Diagnostic]:
    """`problems` are in order. Those in a column whose heading is no field are left out."""
    reworded, strange = [], set[tuple[str, str]]()
    for problem in problems:
        is_csv = problem.file in sources and problem.file.lower().endswith((".csv", ".tsv"))
        if is_csv and (cell := cell_name(sources[problem.file], problem.span)):
            column = problem.file, cell.rstrip("0123456789")
            if column in strange:
                continue
            if problem.code == "unknown-field" and _is_heading(problem, sources[problem.file]):
                strange.add(column)
                if not problem.fix:
                    problem = replace(problem, help=f"{problem.help} {_NOT_A_FIELD}")
            problem = replace(problem, message=f"Cell {cell}: {problem.message}")
        reworded.append(problem)
    return reworded


def _is_heading(problem: Diagnostic, text: str) -> bool:
    """Any other unknown field in a sheet follows a dot."""
    return not text.split("\n")[problem.line - 1][: problem.column - 1].endswith(".")
