"""Turns the rows of CSV and YAML sheets into the lines that a rule file would give."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from rulesdsl.diagnostics.record import Diagnostic, Note, RulesError, Span
from rulesdsl.diagnostics.suggest import closest, offer
from rulesdsl.language.packs.cells import Cell
from rulesdsl.language.packs.csv_rows import read_csv
from rulesdsl.language.packs.declared import Declared
from rulesdsl.language.packs.layout import YAML_ENDINGS, start_of
from rulesdsl.language.packs.manifest import Sheet
from rulesdsl.language.packs.source import Source
from rulesdsl.language.packs.yaml_tree import Node, YamlList, YamlMap, read_yaml
from rulesdsl.language.syntax import nodes as n
from rulesdsl.language.syntax.grammar import is_name
from rulesdsl.language.syntax.lines import plain_signs
from rulesdsl.language.syntax.parser import parse

Row = list[tuple[Cell, Node]]

_FLAGS = {"yes": "yes", "true": "yes", "1": "yes", "no": "no", "false": "no", "0": "no"}
_UNCLEAR_NUMBER = re.compile(r"-?[0-9]{1,3}(?:[,. '][0-9]{3})+|\([0-9]+\)")
# As rule text this is a sum, but spreadsheets write dates so, and people ranges and fractions.
_DATE_LIKE = re.compile(r"[0-9]+(?:[-/][0-9]+)+")
_FAILED_FORMULA = re.compile(r"#(?:[A-Z/0]+[!?]|N/A|#+)")
_WHOLE_NUMBER = re.compile(r"\+?(-?[0-9]+)(?:[.,]0{1,2})?")


def read_sheets(
    sources: list[Source], lines: dict[str, dict[str, list[n.Line]]]
) -> list[Diagnostic]:
    """Adds each sheet to `lines`, which holds the parsed files by pack name and path."""
    problems: list[Diagnostic] = []
    tables = [
        (source, sheet, _rows(source, sheet, problems))
        for source in sources
        for sheet in (replace(s, path=source.path_of(s.path)) for s in source.manifest.sheets)
    ]
    if not tables:
        return []
    declared = Declared(line for pack in lines.values() for file in pack.values() for line in file)
    declared.titles.update(
        _words(cell)
        for _, _, rows in tables
        for row in rows
        for heading, cell in row
        if isinstance(cell, Cell) and _key(heading.text) in ("name", "title")
    )
    for source, sheet, rows in tables:
        lines[source.name][sheet.path] = _Translator(sheet, declared, problems).lines(rows)
    return list(dict.fromkeys(problems))


def _rows(source: Source, sheet: Sheet, problems: list[Diagnostic]) -> list[Row]:
    text, file = source.files.get(sheet.path), source.file(sheet.path)
    if text is None:
        if sheet.path not in source.refused:
            unused = [p.file.removeprefix(source.file("")) for p in source.problems]
            meant = closest(sheet.path, unused)
            advice = offer(meant) or "Give its path from the pack's folder."
            message = f"This pack has no file `{sheet.path}`."
            problems.append(Diagnostic("bad-sheet", message, sheet.span, advice, fix=meant))
        return []
    known, rows = len(problems), []
    try:
        is_yaml = sheet.path.lower().endswith(YAML_ENDINGS)
        rows = _yaml_rows(text, file, problems) if is_yaml else list(map(Row, read_csv(text, file)))
    except RulesError as error:
        problems += error.diagnostics
    if not rows and len(problems) == known:
        message, advice = "This sheet has no rows.", "Fill it in, or take it out of `sheets:`."
        problems.append(Diagnostic("not-loaded", message, start_of(file), advice, "warning"))
    return rows


def _yaml_rows(text: str, file: str, problems: list[Diagnostic]) -> list[Row]:
    root, found = read_yaml(text, file)
    problems += found
    rows = []
    for item in root.items if isinstance(root, YamlList) else [root] if root else []:
        if isinstance(item, YamlMap) and item is not root and item.pairs:
            rows.append(item.pairs)
        else:
            advice = "Start each thing with `- name: …`, and line its fields up under `name`."
            problems.append(
                Diagnostic("bad-sheet", "A sheet is a list of things.", item.span, advice)
            )
    return rows


def _words(cell: Cell) -> str:
    return " ".join(plain_signs(cell.text).split())


def _key(heading: str) -> str:
    return "_".join(heading.casefold().split())


class _Translator:
    """Kinds and field names keep their places in the manifest and the headings, so that a mistake
    in one is reported once, and not for every row."""

    def __init__(self, sheet: Sheet, declared: Declared, problems: list[Diagnostic]) -> None:
        self.sheet, self.titles, self.problems = sheet, declared.titles, problems
        self.kind = _words(sheet.kind)
        self.types = declared.fields_of(self.kind)
        self.fields = {_key(name): name for name in self.types}

    def error(self, span: Span, message: str, advice: str, *notes: Note) -> None:
        self.problems.append(Diagnostic("bad-sheet", message, span, advice, notes=notes))

    def lines(self, rows: list[Row]) -> list[n.Line]:
        if not is_name(self.kind):
            self.error(self.sheet.kind.span, f"`{self.kind}` is not a kind.", "A kind is one word.")
            return []
        things = [thing for row in rows if (thing := self.thing(row))]
        inside = self.sheet.inside
        if inside is None or not things:
            return things
        kind, _, name = _words(inside).partition(" ")
        if not name or not is_name(kind):
            advice = "Give its kind, then its name."
            self.error(inside.span, "`inside` names the thing that these belong to.", advice)
            return []
        start = inside.span._replace(end=inside.span.column + len(kind))
        place = inside.place(Span("", 1, len(kind) + 2, len(inside.text) + 1))
        atoms = [n.Word(start, "extend"), n.Word(start, kind), _name(name.strip('"'), place)]
        return [_line(inside.span, atoms, things)]

    def thing(self, row: Row) -> n.Line | None:
        columns = self.by_heading(row)
        name, title, doc, effect = (
            self.single(columns.pop(key)[1]) if key in columns else None
            for key in ("name", "title", "doc", "effect")
        )
        if name is None:
            if columns or title or effect:
                self.error(row[0][1].span, "This row has no name.", "Fill in its `name`.")
            return None
        if _key(name.text).strip(":") in ("total", "totals", "sum"):
            message = f"This row makes a {self.kind} called `{_words(name)}`."
            advice = "If it is not meant to, delete it, or start the row with `# `."
            self.problems.append(Diagnostic("stray-row", message, name.span, advice, "warning"))
        atoms = [n.Word(self.sheet.kind.span, self.kind), _name(_words(name), name.span)]
        if title:
            atoms.append(_text(_words(title), title.span))
        body = [line for column in columns.values() for line in self.field(*column)]
        line = _line(name.span, atoms, body + (self.parse(effect) if effect else []))
        line.doc = doc.text.strip() if doc else ""
        return line

    def by_heading(self, row: Row) -> dict[str, tuple[Cell, Node]]:
        columns: dict[str, tuple[Cell, Node]] = {}
        for heading, value in row:
            key = _key(heading.text)
            if key.startswith("#") or (isinstance(value, Cell) and not value.text.strip()):
                continue
            if isinstance(value, Cell) and _FAILED_FORMULA.fullmatch(value.text.strip()):
                message = f"`{value.text}` is a spreadsheet's error, not a value."
                self.error(value.span, message, "Mend the formula, and save the sheet again.")
                continue
            if key in columns:
                first = Note(columns[key][0].span, "This is the other.")
                self.error(heading.span, f"`{heading.text}` is given twice.", "Keep one.", first)
            columns[key] = heading, value
        return columns

    def single(self, value: Node) -> Cell | None:
        if isinstance(value, Cell):
            return value
        advice = "For several lines, write `|` after the colon and indent them. Quote a colon."
        self.error(value.span, "This must be a single value.", advice)
        return None

    def field(self, heading: Cell, value: Node) -> list[n.Line]:
        key = _key(heading.text)
        name = self.fields.get(key, key)
        if isinstance(value, YamlList):
            body = self.listed(value)
        else:
            body = self.value(cell, self.types.get(name)) if (cell := self.single(value)) else []
        if not body:
            return []
        if name not in self.types and key.startswith("copy_for_each_"):
            name = self.fields.get(key[14:], key[14:])
            line = _line(value.span, [n.Word(heading.span, "copy")], body)
            each = n.Phrase(heading.span, [n.Word(heading.span, name)])
            line.tails, line.source = [n.Keyed(heading.span, "for each", each)], _words(heading)
            return [line]
        if not is_name(name):
            advice = "Name a field, or start the heading with `#` to leave the column out."
            self.error(heading.span, f"`{_words(heading)}` cannot be a field.", advice)
            return []
        return [_line(value.span, [n.Word(heading.span, name)], body)]

    def value(self, cell: Cell, type_: str | None) -> list[n.Line]:
        words, span = _words(cell), cell.span
        if type_ == "text":
            return [_line(span, [_text(plain_signs(cell.text).strip(), span)], [])]
        if type_ == "flag" and words.lower() in _FLAGS:
            return [_line(span, [n.Word(span, _FLAGS[words.lower()])], [])]
        if type_ in ("number", "track", None):
            if whole := _WHOLE_NUMBER.fullmatch(words.replace("\u2212", "-")):
                return self.parse(replace(cell, text=whole[1]))
            if _DATE_LIKE.fullmatch(words):
                advice = "Write one whole number. For a sum, put spaces round its signs."
                self.error(span, f"`{words}` may be a date, a range or a fraction.", advice)
                return []
        if type_ in ("number", "track") and _UNCLEAR_NUMBER.fullmatch(words):
            advice = "Write only digits, with `-` before a negative number."
            self.error(span, f"`{words}` can be read as more than one number.", advice)
            return []
        if words.startswith("#"):
            self.error(span, "This cell holds only a comment.", "Give a value, or leave it empty.")
            return []
        if words in self.titles and type_ not in ("number", "track", "bag"):
            return [_line(span, [_name(words, span)], [])]
        return self.parse(cell)

    def listed(self, values: YamlList) -> list[n.Line]:
        cells = [cell for item in values.items if (cell := self.single(item))]
        lines = [line for cell in cells for line in self.value(cell, None)]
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


def _name(name: str, span: Span) -> n.Atom:
    return n.Word(span, name) if is_name(name) else _text(name, span)


def _text(text: str, span: Span) -> n.Text:
    return n.Text(span, [text] if text else [], re.sub(r'(["\\{])', r"\\\1", text))


def _line(span: Span, atoms: list[n.Atom], children: list[n.Line]) -> n.Line:
    source = " ".join(
        f'"{atom.raw}"' if isinstance(atom, n.Text) else atom.text
        for atom in atoms
        if isinstance(atom, n.Text | n.Word)
    )
    phrase = n.Phrase(atoms[0].span if len(atoms) == 1 else span, atoms)
    return n.Line(span, n.Plain(span, phrase), source, [], bool(children), children)
