"""Turns the rows of a sheet into the lines that a rule file would give."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from rulesdsl.diagnostics.record import Diagnostic, Note, RulesError, Span
from rulesdsl.language.packs.cells import Cell
from rulesdsl.language.packs.manifest import Sheet
from rulesdsl.language.packs.sheets.columns import COPIES, EACH, NAME, Columns
from rulesdsl.language.packs.sheets.declared import Declared, Written
from rulesdsl.language.packs.sheets.rows import Row
from rulesdsl.language.packs.sheets.values import Values, count_of, is_failed_formula, words_of
from rulesdsl.language.packs.yaml_tree import Node, YamlList
from rulesdsl.language.syntax import nodes as n
from rulesdsl.language.syntax.grammar import is_name
from rulesdsl.language.syntax.lines import plain_signs
from rulesdsl.language.syntax.parser import parse

_QUOTES = ('"', "\u201c", "\u201e")


def declare(rows: list[Row], kind: str, declared: Declared) -> None:
    """Lets the cells of every sheet name these things."""
    for row in rows:
        name, title = (_plain(row, use) for use in (NAME, "title"))
        declared.titles.update(filter(None, (name, title)))
        declared.add_thing(kind, name, title)


class Translator:
    """Kinds and field names keep their places in the manifest and the headings, so that a mistake
    in one is reported once, and not for every row."""

    def __init__(
        self, sheet: Sheet, columns: Columns, declared: Declared, problems: list[Diagnostic]
    ) -> None:
        self.sheet, self.columns, self.problems = sheet, columns, problems
        self.kind = words_of(sheet.kind)
        self.values = Values(declared, columns.fields, problems)

    def error(self, span: Span, message: str, advice: str, *notes: Note) -> None:
        self.problems.append(Diagnostic("bad-sheet", message, span, advice, notes=notes))

    def lines(self, rows: list[Row]) -> list[n.Line]:
        if not is_name(self.kind):
            self.error(self.sheet.kind.span, f"`{self.kind}` is not a kind.", "A kind is one word.")
            return []
        things = [thing for row in self.merged(rows) if (thing := self.thing(row))]
        if span := self.sheet.replaces:
            words: list[n.Atom] = [n.Word(span, "replace"), n.Word(span, "every")]
            things.insert(0, line_of(span, [*words, n.Word(self.sheet.kind.span, self.kind)], []))
        return self.placed("extend", things)

    def placed(self, opening: str, things: list[n.Line]) -> list[n.Line]:
        """Puts lines under the thing that the sheet is `inside`, if any."""
        inside = self.sheet.inside
        if inside is None or not things:
            return things
        kind, _, name = words_of(inside).partition(" ")
        if not name or not is_name(kind):
            advice = "Give its kind, then its name."
            self.error(inside.span, "`inside` names the thing that these belong to.", advice)
            return []
        start = inside.span._replace(end=inside.span.column + len(kind))
        place = inside.place(Span("", 1, len(kind) + 2, len(inside.text) + 1))
        atoms = [n.Word(start, opening), n.Word(start, kind), _name(name.strip('"'), place)]
        return [line_of(inside.span, atoms, things)]

    def merged(self, rows: list[Row]) -> list[Row]:
        """Rows that are alike but for their counts are copies of one thing."""
        kept: dict[object, Row] = {}
        for index, row in enumerate(rows):
            count = _count(row)
            cells = {(use, _plain(row, use)) for use in row if use != COPIES}
            is_plain = count is not None and NAME in row and all(text for _, text in cells)
            first = kept.setdefault(frozenset(cells) if is_plain else index, row)
            if first is row:
                continue
            total = (_count(first) or 0) + (count or 0)
            if COPIES in row:
                message = f"This row repeats another, so their copies add up to {total}."
                note = Note(first[NAME][1].span, "This is the other.")
                span, advice = row[NAME][1].span, "Make them one row."
                self.problems.append(
                    Diagnostic("stray-row", message, span, advice, "warning", (note,))
                )
            heading, cell = first.get(COPIES, first[NAME])
            assert isinstance(cell, Cell)
            first[COPIES] = heading, replace(cell, text=str(total))
        return list(kept.values())

    def thing(self, row: Row) -> n.Line | None:
        columns = {use: column for use, column in row.items() if self.is_sound(column[1])}
        name, title, doc, effect = (
            self.single(columns.pop(use)[1]) if use in columns else None
            for use in (NAME, "title", "doc", "effect")
        )
        if name is None:
            if NAME not in row and (columns or title or effect):
                first = next(iter(row.values()))[1]
                self.error(first.span, "This row has no name.", "Fill in its `name`.")
            return None
        atoms = [n.Word(self.sheet.kind.span, self.kind), _name(words_of(name), name.span)]
        if title:
            atoms.append(_text(words_of(title), title.span))
        body = [line for use, column in columns.items() for line in self.field(use, *column)]
        line = line_of(name.span, atoms, body + (self.parse(effect) if effect else []))
        line.doc = doc.text.strip() if doc else ""
        return line

    def is_sound(self, value: Node) -> bool:
        if isinstance(value, Cell) and is_failed_formula(value):
            message = f"`{value.text}` is a spreadsheet's error, not a value."
            self.error(value.span, message, "Mend the formula, and save the sheet again.")
            return False
        return True

    def single(self, value: Node) -> Cell | None:
        if isinstance(value, Cell):
            return value
        advice = "For several lines, write `|` after the colon and indent them. Quote a colon."
        self.error(value.span, "This must be a single value.", advice)
        return None

    def field(self, use: str, heading: Cell, value: Node) -> list[n.Line]:
        name = use.removeprefix(EACH).removeprefix(EACH.replace(" ", "_"))
        is_varied = name != use and use not in self.columns.fields
        type_ = self.columns.types.get(name if is_varied else use, Written())
        if is_varied:
            is_thing = not type_.holder and type_.item != "text"
            type_ = Written("list of ", type_.item) if is_thing else Written()
        if isinstance(value, YamlList):
            body = self.listed(value, type_)
        else:
            body = self.value(cell, use, type_) if (cell := self.single(value)) else []
        if not body:
            return []
        if is_varied:
            line = line_of(value.span, [n.Word(heading.span, "copy")], body)
            each = n.Phrase(heading.span, [n.Word(heading.span, name)])
            line.tails, line.source = [n.Keyed(heading.span, "for each", each)], words_of(heading)
            return [line]
        if not is_name(use):
            advice = "Name a field, or start the heading with `#` to leave the column out."
            self.error(heading.span, f"`{words_of(heading)}` cannot be a field.", advice)
            return []
        return [line_of(value.span, [n.Word(heading.span, use)], body)]

    def value(self, cell: Cell, use: str, type_: Written) -> list[n.Line]:
        text, is_field = plain_signs(cell.text).strip(), use in self.columns.fields
        if use == "text" and not is_field and "{" in text:
            written = re.sub(r'(["\\])', r"\\\1", words_of(cell))
            return self.parse(replace(cell, text=f'"{written}"'))
        if type_ == Written(item="text") or (use == "back" and not text.startswith(_QUOTES)):
            return [line_of(cell.span, [_text(text, cell.span)], [])]
        if use == COPIES and (count := count_of(cell)) is not None:
            return self.parse(replace(cell, text=str(count)))
        try:
            text = self.values.rule_text(cell, type_)
        except RulesError as error:
            self.problems += error.diagnostics
            return []
        return self.parse(replace(cell, text=text))

    def listed(self, values: YamlList, type_: Written) -> list[n.Line]:
        each = Written(item=type_.item) if type_.holder in ("list of ", "link of ") else Written()
        each = Written() if each.item == "text" else each
        cells = [cell for item in values.items if (cell := self.single(item))]
        lines = [line for cell in cells for line in self.value(cell, "", each)]
        items = []
        for line in lines:
            if isinstance(line.clause, n.Plain) and not line.colon and not line.tails:
                items.append(line.clause.value)
            elif not isinstance(line.clause, n.Broken):
                self.error(line.span, "A list holds only values.", "Put rules under `effect`.")
        if len(items) < 2 or len(items) < len(lines):
            return lines[:1]
        span = items[0].span.to(items[-1].span)
        source = ", ".join(line.source for line in lines)
        return [n.Line(span, n.Plain(span, n.Items(span, items)), source)]

    def parse(self, cell: Cell) -> list[n.Line]:
        cell = replace(cell, text=cell.text.strip())
        lines, errors = parse(cell.text, cell.document.file)
        # A fix would have to be quoted as the sheet's format wants, so none is offered.
        self.problems += [replace(e, span=cell.place(e.span), fix=None) for e in errors]
        pending: list[Any] = list(lines)
        while pending:
            node = pending.pop()
            if isinstance(node, list):
                pending += node
            elif hasattr(node, "span"):
                node.span = cell.place(node.span)
                pending += [getattr(node, slot) for slot in node.__slots__]
        return lines


def _plain(row: Row, use: str) -> str:
    """Empty for a list, as for a cell that is not there."""
    value = row[use][1] if use in row else None
    return words_of(value) if isinstance(value, Cell) else ""


def _count(row: Row) -> int | None:
    if COPIES not in row:
        return 1
    return count_of(value) if isinstance(value := row[COPIES][1], Cell) else None


def _name(name: str, span: Span) -> n.Atom:
    return n.Word(span, name) if is_name(name) else _text(name, span)


def _text(text: str, span: Span) -> n.Text:
    return n.Text(span, [text] if text else [], re.sub(r'(["\\{])', r"\\\1", text))


def line_of(span: Span, atoms: list[n.Atom], children: list[n.Line]) -> n.Line:
    source = " ".join(
        f'"{atom.raw}"' if isinstance(atom, n.Text) else atom.text
        for atom in atoms
        if isinstance(atom, n.Text | n.Word)
    )
    phrase = n.Phrase(atoms[0].span if len(atoms) == 1 else span, atoms)
    return n.Line(span, n.Plain(span, phrase), source, [], bool(children), children)
