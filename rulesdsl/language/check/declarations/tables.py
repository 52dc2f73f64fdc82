"""Checks a value that stands under a heading: one expression, or a table to look it up in."""

from __future__ import annotations

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check import patterns
from rulesdsl.language.check.environment import Mistake, duplicate, mistake
from rulesdsl.language.check.expressions import convert as c
from rulesdsl.language.check.expressions.constants import builtin
from rulesdsl.language.check.expressions.values import check, readings
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Formula
from rulesdsl.language.model.types import NUMBER, Type
from rulesdsl.language.model.walk import walk
from rulesdsl.language.syntax import nodes as syn

MOST_CELLS_A_SIDE = 60
LONGEST_KEY = 20


def is_table(line: syn.Line) -> bool:
    return any(isinstance(child.clause, syn.Row) for child in line.children)


def rows_of(line: syn.Line) -> list[syn.Row]:
    """The rows under a heading, which all have as many cells as the first."""
    rows: list[syn.Row] = []
    for child in line.children:
        if isinstance(child.clause, syn.Broken):
            raise Mistake
        if not isinstance(child.clause, syn.Row):
            raise mistake("bad-table", child.span, "Each line of a table starts and ends with `|`.")
        if rows and len(child.clause.cells) != len(rows[0].cells):
            counts = f"{len(child.clause.cells)} cells, and the first has {len(rows[0].cells)}"
            raise mistake("bad-table", child.span, f"This row has {counts}.")
        rows.append(child.clause)
    if len(rows) < 2:
        raise mistake("bad-table", line.span, "A table needs a row of headings and one of values.")
    return rows


def formula(line: syn.Line, scope: Scope, want: Type | None) -> Formula:
    """The value of `name: value`, or of `name:` above a table."""
    scope.world.effort = 0
    source = "\n".join(child.source for child in line.children)
    if is_table(line):
        return Formula(_lookup(line, scope, want), scope.this, source, line.span)
    value = patterns.value_of(line)
    return Formula(check(value, scope, want), scope.this, source, value.span)


def _filled(cell: syn.Expr | None, row: syn.Row) -> syn.Expr:
    if cell is None:
        raise mistake("bad-table", row.span, "This row has an empty cell.")
    return cell


def _tests(key: syn.Expr, labels: list[syn.Expr], scope: Scope) -> list[tree.Expr]:
    """For each label of a row or a column, whether the key has that value."""
    value = check(key, scope)
    if len(list(walk(value))) > LONGEST_KEY:
        message = f"What picks a table's row or column has at most {LONGEST_KEY} parts."
        raise mistake("limit", key.span, message, "Make it a query.")
    if items := c.as_list(value):
        value = builtin(key.span, NUMBER, "count", items)
    tests, seen = [], dict[object, Span]()
    for label in labels:
        ranges = [r.expr for r in readings(label, scope) if r.expr.type.item == value.type]
        wanted = ranges[0] if ranges else check(label, scope, value.type)
        test = (c.membership if ranges else c.equality)(label.span, value, wanted)
        if test is None:
            raise mistake("wrong-type", key.span, f"A table cannot go by {value.type.in_words()}.")
        if isinstance(wanted, tree.Constant):
            if wanted.value in seen:
                raise duplicate("The table has this heading", label.span, seen[wanted.value])
            seen[wanted.value] = label.span
        tests.append(test)
    return tests


def _lookup(line: syn.Line, scope: Scope, want: Type | None) -> tree.Expr:
    first, *rows = rows_of(line)
    corner = _filled(first.cells[0], first)
    if len(first.cells) < 2 or max(len(rows), len(first.cells)) > MOST_CELLS_A_SIDE:
        message = f"A table has from 1 to {MOST_CELLS_A_SIDE} rows and columns of values."
        raise mistake("bad-table", first.span, message)
    row_tests = None
    if len(rows) > 1 or rows[0].cells[0] is not None:
        if not (isinstance(corner, syn.Binary) and corner.op == "/"):
            message = "The corner must say what picks the row and what picks the column."
            advice = "Write `rows / columns`; or, for one row, leave its first cell empty."
            raise mistake("bad-table", corner.span, message, advice)
        row_tests = _tests(corner.left, [_filled(row.cells[0], row) for row in rows], scope)
        corner = corner.right
    column_tests = _tests(corner, [_filled(cell, first) for cell in first.cells[1:]], scope)
    type = want or check(_filled(rows[0].cells[1], rows[0]), scope).type

    def chain(tests: list[tree.Expr], values: list[tree.Expr]) -> tree.Expr:
        result: tree.Expr = tree.Builtin(first.span, type, "no entry", [])
        for test, value in reversed(list(zip(tests, values, strict=True))):
            result = tree.Conditional(first.span, type, test, value, result)
        return result

    by_row = [
        chain(column_tests, [check(_filled(cell, row), scope, type) for cell in row.cells[1:]])
        for row in rows
    ]
    return chain(row_tests, by_row) if row_tests else by_row[0]
