"""Finds the number in the packs' text that a user means, by its name or by its place."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model.symbols import Formula, Kind, Variable
from rulesdsl.language.packs.bands import EACH
from rulesdsl.language.packs.layout import is_rules
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.names import did_you_mean, folded
from rulesdsl.tools.balance.numbers import Number

_PLACE = re.compile(r"(.+?):([0-9]{1,9})(?::([0-9]{1,9}))?")
_NAME = re.compile(r"(?:(.+)\.)?([^.\[\]]+)(?:\[(.*)\])?")
_NUMBER = re.compile(r"(?<![\w.])-?[0-9]{1,10}(?!\w|\.[0-9])")
_TEXT_OR_COMMENT = re.compile(r'"(?:[^"{\\]|\\.|\{[^}]*\})*"|#.*')
_RANGE = re.compile(r"(-?[0-9]{1,10}) to (-?[0-9]{1,10})")


class NoSuchNumber(ValueError):
    """The address leads to no number, or to several. The message says what to write."""


def find_numbers(game: Game, address: str, known: Mapping[str, Any]) -> list[Number]:
    """From `FILE:LINE[:COLUMN]`, `Thing.field`, `Thing.field[ROW, COLUMN]` or a variable's name.

    `known` has the settings and `players`, which pick a table's cell where they can. There are
    several numbers only if the row or the column is `each`.
    """
    if place := _PLACE.fullmatch(address):
        file, line = _file(game, place[1]), int(place[2])
        numbers = numbers_on(game, file, line)
        if place[3] is not None:
            at = [n for n in numbers if n.span.column <= int(place[3]) < n.span.end]
            if numbers and not at:
                raise NoSuchNumber(f"There is no number in column {place[3]}. {_listed(numbers)}")
            numbers = at
        return [_only(numbers, f"{file}:{line}")]
    named = _NAME.fullmatch(address.strip())
    if not named:
        raise NoSuchNumber("Name the number as Thing.field, or as FILE:LINE or FILE:LINE:COLUMN.")
    if not named[1]:
        return [_variable(game, address)]
    if own := _own_variable(game, named[1], named[2]):
        return [_start(game, own.span, address)]
    formula = _field(game, named[1], named[2])
    cells = [(formula.span, dict[str, str]())]
    if formula.source.lstrip().startswith("|") and is_rules(formula.span.file):
        cells = table_cells(game, formula.span, named[3], known)
    elif named[3] is not None:
        raise NoSuchNumber(f"{named[2]} is not a table: leave out the brackets.")
    return [
        replace(_only(numbers_in(game, span), f"{address} ({span})"), picks=picks)
        for span, picks in cells
    ]


def numbers_in(game: Game, span: Span) -> list[Number]:
    numbers = numbers_on(game, span.file, span.line)
    return [n for n in numbers if span.column < n.span.end and n.span.column < span.end]


def code_of(line: str) -> str:
    """A line of rules with its texts and its comment blanked."""
    return _TEXT_OR_COMMENT.sub(lambda m: " " * len(m[0]), line)


def _file(game: Game, given: str) -> str:
    """A path from here, or the end of one."""
    given = unicodedata.normalize("NFC", given)
    tail = "/" + given.replace("\\", "/")
    found = [file for file in game.files if os.path.realpath(file) == os.path.realpath(given)]
    found = found or [file for file in game.files if f"/{file}".endswith(tail)]
    if len(found) > 1:
        raise NoSuchNumber(f"Several files are called {given}: {', '.join(found)}.")
    if not found:
        hint = did_you_mean(Path(given).name, (Path(file).name for file in game.files))
        raise NoSuchNumber(f"The packs have no file {given}.{hint}")
    return found[0]


def numbers_on(game: Game, file: str, line: int) -> list[Number]:
    text = game.source_line(file, line)
    if text is None:
        raise NoSuchNumber(f"{file} has no line {line}.")
    code = code_of(text) if is_rules(file) else text
    return [
        Number(Span(file, line, m.start() + 1, m.end() + 1), text) for m in _NUMBER.finditer(code)
    ]


def _only(numbers: list[Number], where: str) -> Number:
    if not numbers:
        raise NoSuchNumber(f"No number is written at {where}.")
    if len(numbers) > 1:
        raise NoSuchNumber(f"There are several numbers at {where}. {_listed(numbers)}")
    return numbers[0]


def _listed(numbers: list[Number]) -> str:
    return f"Name one: {', '.join(f'{n.span} (now {n.value})' for n in numbers)}."


def _field(game: Game, owner: str, name: str) -> Formula:
    owner = owner.strip().strip('"')
    definitions = list(dict.fromkeys(t.definition for t in game.names.things_called(owner)))
    if len(definitions) > 1:
        places = ", ".join(f"{d.span.file}:{d.span.line}" for d in definitions)
        raise NoSuchNumber(f"Several things are called {owner}, at {places}. Give FILE:LINE.")
    kind = definitions[0].kind if definitions else game.program.rules.kinds.get(owner)
    if kind is None:
        hint = did_you_mean(owner, game.names.thing_ids.values())
        raise NoSuchNumber(f'There is no thing "{owner}".{hint}')
    fields = {folded(key): cell for key, cell in kind.all_fields().items()}
    wanted = fields.get(folded(name).replace(" ", "_"))
    if wanted is None:
        hint = did_you_mean(name, fields) or _offer(owner, kind)
        raise NoSuchNumber(f'{owner} has no field "{name}".{hint}')
    if definitions and wanted in definitions[0].given:
        return definitions[0].given[wanted]
    giver = next((k for k in kind.lineage() if wanted in k.defaults), None)
    if giver and not definitions:
        return giver.defaults[wanted]
    shared = f" To tune the default, name {giver.name}.{wanted.name}." if giver else ""
    raise NoSuchNumber(f"{owner} gives no {wanted.name} of its own: write one first.{shared}")


def _offer(owner: str, kind: Kind) -> str:
    """A sentence with the kind's numbers, or nothing."""
    fields = [f for f in kind.all_fields().values() if not f.automatic]
    names = [f"{owner}.{f.name}" for f in fields if f.type.shape in ("number", "bag")]
    return f" Name one of: {', '.join(names)}." if names else ""


def _variable(game: Game, name: str) -> Number:
    spans = {folded(variable.name): variable.span for variable in game.program.rules.variables}
    span = spans.get(folded(name))
    if span is None and (things := game.names.things_called(name)):
        raise NoSuchNumber(f"{name} is a thing, not a number.{_offer(name, things[0].kind)}")
    if span is None:
        raise NoSuchNumber(
            f'There is no variable "{name}".{did_you_mean(name, spans)} '
            "Name a field as Thing.field, and any other number as FILE:LINE."
        )
    return _start(game, span, name)


def _own_variable(game: Game, owner: str, name: str) -> Variable | None:
    """One that is declared inside a thing, and named as rules name it."""
    homes = [thing.definition for thing in game.names.things_called(owner.strip().strip('"'))]
    own = (v for v in game.program.rules.variables if v.home in homes)
    return next((v for v in own if folded(v.name) == folded(name)), None)


def _start(game: Game, span: Span, name: str) -> Number:
    """The number after the `=` of a variable's declaration."""
    numbers = [n for n in numbers_on(game, *span[:2]) if "=" in n.line[: n.span.column]]
    return _only(numbers, f"the start of {name} ({span})")


def table_cells(
    game: Game, heading: Span, brackets: str | None, known: Mapping[str, Any]
) -> list[tuple[Span, dict[str, str]]]:
    """The wanted cells of the table under a heading, and the value of each key there."""
    rows: list[list[tuple[str, Span]]] = []
    lines = game.files[heading.file].split("\n")
    for number, line in enumerate(lines[heading.line :], heading.line + 1):
        if line.lstrip().startswith("|"):
            cells = re.finditer(r"(?<=\|)[^|]*(?=\|)", line)
            rows.append(
                [
                    (m[0].strip(), Span(heading.file, number, m.start() + 1, m.end() + 1))
                    for m in cells
                ]
            )
        elif line.strip() and not line.lstrip().startswith("#"):
            break
    top, *body = rows
    has_rows = len(body) > 1 or bool(body[0][0][0])
    keys = [key.strip() for key in top[0][0].rsplit("/", has_rows)]
    form = f"[{', '.join(key.upper() for key in keys)}]"
    if brackets is None and not all(key in known for key in keys):
        raise NoSuchNumber(f"This is a table. Add {form} to its name, to say which cell.")
    wanted = brackets.split(",") if brackets is not None else [str(known[key]) for key in keys]
    if len(wanted) != len(keys):
        raise NoSuchNumber(f"A cell of this table is named as {form}.")
    found = []
    for place, side in _picked([row[0][0] for row in body], wanted[0]) if has_rows else [(0, "")]:
        for column, label in _picked([text for text, _ in top[1:]], wanted[-1]):
            picks = dict(zip(keys, [side, label][-len(keys) :], strict=True))
            found.append((body[place][1 + column][1], picks))
    return found


def _picked(labels: list[str], wanted: str) -> list[tuple[int, str]]:
    if folded(wanted) == EACH and EACH not in map(folded, labels):
        return [(index, label.strip('"')) for index, label in enumerate(labels)]
    return [(_label(labels, wanted), wanted.strip())]


def _label(labels: list[str], wanted: str) -> int:
    wanted = {"true": "yes", "false": "no"}.get(folded(wanted), folded(wanted))
    for index, label in enumerate(labels):
        ends = _RANGE.fullmatch(label)
        if folded(label.strip('"')) == wanted or (
            ends and _NUMBER.fullmatch(wanted) and int(ends[1]) <= int(wanted) <= int(ends[2])
        ):
            return index
    raise NoSuchNumber(f'The table has no heading "{wanted}". It has: {", ".join(labels)}.')
