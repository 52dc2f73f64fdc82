"""Finds what a word means, and where else it stands."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulesdsl.apps.lsp.project import Reading
from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Kind, Symbol
from rulesdsl.language.syntax.lines import plain_signs
from rulesdsl.language.wording.signatures import declared, signature
from rulesdsl.language.wording.wording import Wording

WORD = re.compile(r"[^\W\d][\w\u0300-\u036f\u0900-\u0dff]*(?:'\w+)*")


def mentions(reading: Reading) -> Iterator[tuple[Span, Symbol]]:
    """Each use and each declaration. Of two at one place, the first is the more telling."""
    if rules := reading.rules:
        yield from rules.references
        symbols = dict.fromkeys([*declared(rules), *(symbol for _, symbol in rules.references)])
        yield from ((symbol.span, symbol) for symbol in symbols if _is_written(symbol, reading))
        for definition in rules.definitions:
            span, kind = definition.span, definition.kind
            before = plain_signs(reading.line(span.file, span.line))[: span.column - 1]
            if before.split() == [kind.name]:
                start = before.index(kind.name) + 1
                yield span._replace(column=start, end=start + len(kind.name)), kind


def _is_written(symbol: Symbol, reading: Reading) -> bool:
    """Not so `this`, `it` and `result`, which take the place of something else."""
    span = symbol.span
    words = WORD.findall(symbol.name)
    return bool(words) and words[0] in plain_signs(reading.line(span.file, span.line))


def symbol_at(reading: Reading, file: str, line: int, column: int) -> tuple[Span, Symbol] | None:
    near = [
        (span, symbol)
        for span, symbol in mentions(reading)
        if span.line == line and span.column <= column <= span.end and span.file == file
    ]
    return min(near, key=lambda m: (m[0].end == column, m[0].end - m[0].column), default=None)


def places_of(symbol: Symbol, reading: Reading, *, declaration: bool) -> list[Span]:
    """The words of one use of a verb count as one place."""
    places: dict[object, Span] = {}
    for span, other in sorted(mentions(reading), key=lambda mention: mention[0]):
        if other is symbol and (declaration or span != symbol.span):
            key = span[:2] if " " in symbol.name else span
            places[key] = places.get(key, span).to(span)
    return list(places.values())


def explanation(symbol: Symbol, rules: Rules) -> str:
    """Markdown, in which a pack's own text stays text."""
    heading = signature(symbol)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", heading))])
    paragraphs = [symbol.doc]
    if isinstance(symbol, Definition) and symbol.things:
        face = Wording(rules).face(symbol.things[0])
        facts = "; ".join(f"{label}: {value}" for label, value in face.facts)
        paragraphs = [face.note, facts, *face.rules]
    elif isinstance(symbol, Kind):
        fields = [signature(f) for f in symbol.all_fields().values() if not f.automatic]
        paragraphs += [f"Fields: {'; '.join(fields)}"] * bool(fields)
    texts = (re.sub(r"([\\*_<>\[\]!#&~|])", r"\\\1", text) for text in paragraphs if text)
    return "\n\n".join([f"{fence}rules\n{heading}\n{fence}", *(t.replace("`", "") for t in texts)])
