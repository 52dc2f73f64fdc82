"""The thing that the cursor is in."""

from __future__ import annotations

import re

from rulesdsl.apps.studio.desk import Desk
from rulesdsl.language.model.symbols import Definition
from rulesdsl.language.packs.layout import is_rules
from rulesdsl.language.syntax.lines import split_comment
from rulesdsl.tools.scaffold.skeleton import escaped


def defined_in(desk: Desk, file: str) -> list[Definition]:
    """In the order of their lines."""
    name = f"{desk.own().root}/{file}"
    found = (d for d in desk.sound().checked().definitions if d.span.file == name and d.things)
    return sorted(found, key=lambda definition: definition.span)


def around(desk: Desk, file: str, line: int) -> list[Definition]:
    """Those whose text has the line, innermost first. A comment goes with what follows it."""
    lines = desk.own().files.get(file, "").split("\n")
    while 0 < line < len(lines) and lines[line - 1].lstrip().startswith("#"):
        line += 1
    by_line = {definition.span.line: definition for definition in reversed(defined_in(desk, file))}
    found, deepest = [], None
    for number in range(min(line, len(lines)), 0, -1):
        text = lines[number - 1]
        if _is_code(text) and (deepest is None or len(_indent(text)) < deepest):
            deepest = len(_indent(text))
            found += [by_line[number]] if number in by_line else []
    return found


def with_picture(desk: Desk, file: str, line: int, picture: str) -> str | None:
    """The file's text with an `image` for the thing at the line, in place of any that it has."""
    if not is_rules(file) or not (found := around(desk, file, line)):
        return None
    lines, at = desk.own().files[file].split("\n"), found[0].span.line
    if not split_comment(lines[at - 1])[0].rstrip().endswith(":"):
        return None
    code = [number for number in range(at, len(lines)) if _is_code(lines[number])]
    indent = _indent(lines[code[0]])
    end = next((number for number in code if not lines[number].startswith(indent)), len(lines))
    old = (number for number in range(at, end) if re.match(rf"{indent}image\s*:", lines[number]))
    place = next((slice(number, number + 1) for number in old), slice(at, at))
    lines[place] = [f'{indent}image: "{escaped(picture)}"']
    return "\n".join(lines)


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _is_code(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")
