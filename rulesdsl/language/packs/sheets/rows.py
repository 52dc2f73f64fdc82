"""Finds the rows of a sheet that stand for things, with each cell under its column's use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rulesdsl.diagnostics.record import Diagnostic, Note, RulesError, Span
from rulesdsl.diagnostics.suggest import closest, offer
from rulesdsl.language.packs import limits
from rulesdsl.language.packs.cells import Cell, Document, folded
from rulesdsl.language.packs.layout import YAML_ENDINGS, is_workbook, start_of
from rulesdsl.language.packs.manifest import Sheet
from rulesdsl.language.packs.sheets import strays
from rulesdsl.language.packs.sheets.columns import COPIES, IGNORED, NAME, Columns
from rulesdsl.language.packs.sheets.grid import TITLE_ROWS, Fit, Grid, delimiter_of, read_grid
from rulesdsl.language.packs.workbook import stretch_of, tab_key
from rulesdsl.language.packs.yaml_tree import Node, YamlList, YamlMap, read_yaml

Row = dict[str, tuple[Cell, Node]]
"""A row's filled cells, each with its heading, by their columns' uses."""


@dataclass
class Reader:
    """Reads one sheet. `grid` is None for YAML."""

    sheet: Sheet
    columns: Columns
    problems: list[Diagnostic]
    grid: Grid | None = field(default=None, init=False)

    def read(self, text: str, file: str) -> list[Row]:
        """Raises `RulesError` if the sheet cannot be read at all."""
        for _, use in self.sheet.columns:
            if folded(use.text) != IGNORED and not self.columns.named(use.text):
                meant = closest(use.text, [*self.columns.uses, IGNORED])
                advice = offer(meant) or "Write the sheet's heading first: `Heading: field`."
                message = f"`{use.text}` is not a field of `{self.sheet.kind.text}`."
                raise RulesError([Diagnostic("bad-manifest", message, use.span, advice, fix=meant)])
        if file.lower().endswith(YAML_ENDINGS):
            return self._from_yaml(text, file)
        return self._from_grid(
            [row for _, row in self.cells(text, file, self.columns.fit).rows], file
        )

    def cells(self, text: str, file: str, fit: Fit) -> Grid:
        """Raises `RulesError`."""
        document = Document(file, text)
        if is_workbook(file):
            self.grid = read_grid(document, *stretch_of(text, self.sheet), ",", tab_key(self.sheet))
        else:
            self.grid = read_grid(document, 0, len(text), delimiter_of(text, fit))
        return self.grid

    def _report(
        self, span: Span, message: str, advice: str, *notes: Note, code: str = "bad-sheet"
    ) -> None:
        severity: Literal["error", "warning"] = "error" if code == "bad-sheet" else "warning"
        self.problems.append(Diagnostic(code, message, span, advice, severity, notes))

    def _from_yaml(self, text: str, file: str) -> list[Row]:
        root, found = read_yaml(text, file)
        self.problems += found
        rows = []
        for item in root.items if isinstance(root, YamlList) else [root] if root else []:
            if isinstance(item, YamlMap) and item is not root and item.pairs:
                headings, values = zip(*item.pairs, strict=True)
                uses = self.columns.of([heading.text for heading in headings])
                typed = [use or _as_word(h) for h, use in zip(headings, uses, strict=True)]
                rows.append(self._row(headings, typed, values))
            else:
                advice = "Start each thing with `- name: …`, and line its fields up under `name`."
                self._report(item.span, "A sheet is a list of things.", advice)
        return rows

    def _from_grid(self, rows: list[list[Cell]], file: str) -> list[Row]:
        fits = [self.columns.fit([cell.text for cell in row]) for row in rows[:TITLE_ROWS]]
        if not any(fits):
            advice = (
                f"Head one column `{NAME}`, or say in pack.yaml which it is: `{self.sheet.path}: "
                f"{{kind: {self.sheet.kind.text}, columns: {{Heading: name}}}}`."
            )
            if is_workbook(file) and not self.sheet.tab:
                advice += " If the things are not on the first tab, name theirs with `tab:`."
            span = rows[0][0].span if rows else start_of(file)
            message = f"This sheet has no column called `{NAME}`."
            raise RulesError([Diagnostic("bad-sheet", message, span, advice)])
        top = fits.index(max(fits))
        headings = rows[top]
        if len(headings) > limits.MAX_COLUMNS and headings[-1].text.strip():
            message = f"This sheet has over {limits.MAX_COLUMNS} columns."
            advice = "Delete those that are not fields."
            raise RulesError([Diagnostic("bad-sheet", message, headings[-1].span, advice)])
        body = strays.without_asides(headings, rows[top + 1 :], self.problems)
        uses = self._uses(headings, body)
        if NAME in uses:
            self.problems += strays.doubtful_rows(self.sheet.kind.text, uses, body)
        return [self._row(headings, uses, cells) for cells in body]

    def _uses(self, headings: list[Cell], body: list[list[Cell]]) -> list[str]:
        present = {folded(heading.text) for heading in headings}
        for heading, _ in self.sheet.columns:
            if folded(heading.text) not in present:
                advice = offer(closest(heading.text, [each.text.strip() for each in headings]))
                message = f"`{self.sheet.path}` has no column `{heading.text}`."
                self._report(heading.span, message, advice or "Take it out of `columns:`.")
        found = self.columns.of([heading.text for heading in headings])
        width = max(map(len, body), default=0)
        uses = []
        for index in range(min(width, len(headings))):
            filled = [row[index] for row in body if strays.text_at(row, index)]
            uses.append(found[index] or self._stranger(headings[index], filled, found))
        for index in range(len(headings), width):
            filled = [row[index] for row in body if strays.text_at(row, index)]
            if filled and is_workbook(self.sheet.path):
                self._under_no_heading(filled[0])
            elif filled:
                advice = "Give the column a heading. If a cell holds a comma, put it in quotes."
                self._report(filled[0].span, "This cell is under no heading.", advice)
        return uses

    def _stranger(self, heading: Cell, filled: list[Cell], found: list[str | None]) -> str:
        """A near miss of a field is passed on, to be refused. Any other column is left out."""
        word, words = _as_word(heading), " ".join(heading.text.split())
        if not filled:
            return IGNORED
        if not word:
            self._under_no_heading(filled[0])
            return IGNORED
        absent = [use for use in (*self.columns.fields, COPIES) if use not in found]
        if closest(word, absent) or word.startswith("copy_for_each_"):
            return word
        is_count = COPIES in absent and all(cell.text.strip().isdigit() for cell in filled)
        other = COPIES if is_count else "doc"
        advice = (
            f"In pack.yaml, say what it is: `columns: {{{words}: {IGNORED}}}`, "
            f"or `{other}` or a field in place of `{IGNORED}`."
        )
        message = f"The column `{words}` is no field of `{self.sheet.kind.text}`, and is left out."
        self._report(heading.span, message, advice, code="extra-column")
        return IGNORED

    def _under_no_heading(self, cell: Cell) -> None:
        message = "This column has no heading, and is left out."
        advice = "Give it a field's name, or one that starts with `#` if it holds notes."
        self._report(cell.span, message, advice, code="extra-column")

    def _row(self, headings: Sequence[Cell], uses: list[str], values: Sequence[Node]) -> Row:
        row: Row = {}
        for heading, use, value in zip(headings, uses, values, strict=False):
            if use == IGNORED or (isinstance(value, Cell) and not value.text.strip()):
                continue
            if use in row:
                first = Note(row[use][0].span, "This is the other.")
                advice = (
                    f"Keep one, or leave one out with `columns: {{…: {IGNORED}}}` in pack.yaml."
                )
                self._report(heading.span, f"`{use}` is given twice.", advice, first)
            row[use] = heading, value
        return row


def _as_word(heading: Cell) -> str:
    return "_".join(heading.text.casefold().split())
