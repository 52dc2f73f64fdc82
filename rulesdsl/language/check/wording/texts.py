"""Reads an author's own text, which is printed in place of the text made from a rule."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace

from rulesdsl.language.check import patterns
from rulesdsl.language.check.environment import duplicate, mistake
from rulesdsl.language.check.expressions.templates import template
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model.english import counted
from rulesdsl.language.model.symbols import Definition, Kind, Routine, Rule
from rulesdsl.language.model.tree import Template
from rulesdsl.language.model.wording import Text
from rulesdsl.language.syntax import nodes as syn


def is_none(line: syn.Line) -> bool:
    return [patterns.words(patterns.head(child)) for child in line.children] == [["none"]]


def is_text(line: syn.Line) -> bool:
    return line.colon and patterns.words(patterns.head(line)) == ["text"]


def is_quoted(line: syn.Line) -> bool:
    """Whether what follows the colon starts with text in quotes, and so is no type."""
    match line.children:
        case [syn.Line(clause=syn.Plain(value=value)), *_]:
            return any(isinstance(atom, syn.Text) for atom in patterns.leading(value)[:1])
    return False


def without_text(line: syn.Line) -> syn.Line:
    """A rule without the `text:` line that it may start with."""
    has_text = line.children[1:] and is_text(line.children[0])
    return replace(line, children=line.children[1:]) if has_text else line


def note_rule_text(owner: Routine | Rule, line: syn.Line, scope: Scope) -> None:
    """`line` is the heading of a verb, a query or a reaction."""
    texts = scope.world.rules.phrasing.texts
    texts.pop(owner, None)
    if (rule := without_text(line)) is not line:
        texts[owner] = read_text(line.children[0], scope, [rule])


def note_thing_text(
    owner: Definition | Kind, line: syn.Line, siblings: list[syn.Line], scope: Scope
) -> None:
    texts = scope.world.rules.phrasing.texts
    if (earlier := texts.get(owner)) and earlier.pack == scope.pack:
        raise duplicate("`text` is given", line.span, earlier.span)
    at = next(at for at, sibling in enumerate(siblings) if sibling is line)
    worded = siblings[at + 1 :]
    if not (isinstance(owner, Definition) and any(_is_outdated(owner, each) for each in worded)):
        texts[owner] = read_text(line, scope, worded)


def _is_outdated(made: Definition, line: syn.Line) -> bool:
    """Whether the line gives a field that an add-on has since changed or taken away."""
    field = made.kind.all_fields().get(line.source) if line.colon and not line.tails else None
    if field is None or field.automatic:
        return False
    written = "\n".join(child.source for child in line.children)
    return field not in made.given or made.given[field].source != written


def read_text(line: syn.Line, scope: Scope, rule: list[syn.Line]) -> Text:
    """Each line under `line` is a paragraph. `{number 2}` is the second number in `rule`."""
    patterns.needs_block(line)
    numbers = list(_numbers(rule))
    paragraphs: list[Template] = []
    for child in () if is_none(line) else line.children:
        parts: Template = []
        for text in quoted(child):
            scope.world.effort = 0
            holes = [_with_numbers(part, numbers) for part in text.parts]
            parts += [" "] * bool(parts) + template(replace(text, parts=holes), scope)
        paragraphs.append(parts)
    packs = scope.world.packs
    roots = tuple(packs[name].root for name in (scope.pack, *packs[scope.pack].requires))
    return Text(line.span, scope.pack, scope.this, paragraphs, roots)


def quoted(line: syn.Line) -> Iterator[syn.Text]:
    """A text that goes on over several lines has commas between its pieces."""
    for item in patterns.items_of(patterns.as_value(line)):
        match patterns.atoms_of(item):
            case [syn.Text() as text]:
                yield text
            case _:
                advice = "Put it between double quotes."
                raise mistake("wrong-type", item.span, "Text in quotes is needed here.", advice)


def _numbers(node: object) -> Iterator[int]:
    match node:
        case syn.Number():
            yield node.value
        case syn.Text():
            pass
        case list():
            for before, item in zip([None, *node], node, strict=False):
                if not (isinstance(item, syn.Number) and patterns.word(before) == "player"):
                    yield from _numbers(item)
        case _ if is_dataclass(node):
            for part in fields(node):
                yield from _numbers(getattr(node, part.name))


def _with_numbers(hole: str | syn.Expr, numbers: list[int]) -> str | syn.Expr:
    match hole:
        case syn.Phrase(atoms=[syn.Word(text="number") as word, syn.Number() as place, *rest]):
            span = word.span.to(place.span)
            if not 1 <= place.value <= len(numbers):
                message = f"The rule under this text has {counted(len(numbers), 'number')}."
                advice = "`{number 1}` is the first number that is written below the text."
                raise mistake("out-of-range", span, message, advice)
            return replace(hole, atoms=[syn.Number(span, numbers[place.value - 1]), *rest])
        case syn.Binary():
            left, right = (_with_numbers(side, numbers) for side in (hole.left, hole.right))
            assert not isinstance(left, str) and not isinstance(right, str)
            return replace(hole, left=left, right=right)
    return hole
