"""Parses one logical line with the grammar, building the syntax tree as it goes."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedInput

from rulesdsl import locks
from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.language.syntax import limits, mistakes
from rulesdsl.language.syntax import nodes as n
from rulesdsl.language.syntax.keywords import RESERVED
from rulesdsl.language.syntax.lines import HOLE, LogicalLine
from rulesdsl.language.syntax.mistakes import Mistake
from rulesdsl.language.syntax.table import load_parser

_PIECE = re.compile(rf"\\.|{HOLE}|[^\\{{]+")
_ESCAPED = '"\\{}'

# Lark hands each method the parts of its rule as a list of tokens and finished nodes.
Parts = list[Any]


class _Builder:
    """One method for each rule of the grammar."""

    file = ""
    logical = LogicalLine(1, "", "")
    offset = 0  # where the text being parsed starts in the logical line: not 0 inside a hole
    one_line = True
    nesting = 0

    def __init__(self) -> None:
        self.colons: list[int] = []

    def run(self, text: str, start: str, offset: int) -> Any:
        outer, self.offset = self.offset, offset
        try:
            return _parser().parse(text, start=start)
        except UnexpectedInput as error:
            token = getattr(error, "token", None)
            at_end = token is not None and token.type == "$END"
            position = len(text) if at_end else error.pos_in_stream or 0
            raise mistakes.explain(self.file, self.logical, offset, text, position) from None
        finally:
            self.offset = outer

    def _at(self, token: Any) -> Span:
        start, end = token.start_pos + self.offset, token.end_pos + self.offset
        if self.one_line:
            return Span(self.file, self.logical.number, start + 1, end + 1)
        return self.logical.span(self.file, start, end)

    def _over(self, first: Any, last: Any) -> Span:
        start = self._at(first) if type(first) is Token else first.span
        end = self._at(last) if type(last) is Token else last.span
        return Span(start[0], start[1], start[2], end[3]) if start[1] == end[1] else start

    def _name(self, token: Token) -> n.Word:
        word = n.Word(self._at(token), token.value)
        if word.text in RESERVED and not mistakes.is_then_heading(word, self.logical):
            raise mistakes.reserved(word, self.logical)
        return word

    def word(self, parts: Parts) -> n.Word:
        return self._name(parts[0])

    def number(self, parts: Parts) -> n.Number:
        span, digits = self._at(parts[0]), parts[0].lstrip("0") or "0"
        if len(digits) > len(str(limits.MAX_NUMBER)) or int(digits) > limits.MAX_NUMBER:
            advice = f"Numbers go up to {limits.MAX_NUMBER}."
            raise Mistake(Diagnostic("number-too-big", "This number is too big.", span, advice))
        return n.Number(span, int(digits))

    def text(self, parts: Parts) -> n.Text:
        span, raw = self._at(parts[0]), parts[0][1:-1]
        pieces: list[str | n.Expr] = []
        for match in _PIECE.finditer(raw):
            piece, start = match[0], self.offset + parts[0].start_pos + 1 + match.start()
            if piece[0] == "{":
                self.nesting += 1
                pieces.append(self.run(piece[1:-1], "value", start + 1))
                continue
            if piece[0] == "\\":
                if piece[1] not in _ESCAPED:
                    raise mistakes.bad_escape(self.logical.span(self.file, start, start + 2), piece)
                piece = piece[1]
            if pieces and isinstance(pieces[-1], str):
                pieces[-1] += piece
            else:
                pieces.append(piece)
        return n.Text(span, pieces, raw)

    def group(self, parts: Parts) -> n.Group:
        self.nesting += 1
        return n.Group(self._over(parts[0], parts[2]), parts[1])

    def slot(self, parts: Parts) -> n.Slot:
        self.nesting += 1
        return n.Slot(self._over(parts[0], parts[4]), self._name(parts[1]), parts[3])

    def field(self, parts: Parts) -> n.Field:
        self.nesting += 1
        name = self._name(parts[2])
        return n.Field(self._over(parts[0], name), parts[0], name)

    def index(self, parts: Parts) -> n.Index:
        self.nesting += 1
        return n.Index(self._over(parts[0], parts[3]), parts[0], parts[2])

    def phrase(self, parts: Parts) -> n.Phrase:
        if len(parts) == 1:
            return n.Phrase(parts[0].span, parts)
        span = self._over(parts[0], parts[-1])
        if len(parts) > limits.MAX_ATOMS:
            raise mistakes.too_much(span, f"more than {limits.MAX_ATOMS} words in a row")
        return n.Phrase(span, parts)

    def negate(self, parts: Parts) -> n.Unary:
        self.nesting += 1
        return n.Unary(self._over(*parts), parts[0].value, parts[1])

    not_ = negate

    def binary(self, parts: Parts) -> n.Binary:
        self.nesting += 1
        left, sign, right = parts
        if sign == "-":
            mistakes.refuse_hyphen(self.file, self.logical, self.offset + sign.start_pos)
        return n.Binary(self._over(left, right), sign.value, left, right)

    def where(self, parts: Parts) -> n.Expr:
        self.nesting += 1
        whole: n.Expr = parts[0]
        last = parts[0]
        while not isinstance(last, n.Phrase):
            last = last.right if isinstance(last, n.Binary) else last.operand
        last.where = parts[2]
        return whole

    def conditional(self, parts: Parts) -> n.Conditional:
        self.nesting += 1
        return n.Conditional(self._over(parts[0], parts[5]), parts[1], parts[3], parts[5])

    def items(self, parts: Parts) -> n.Items:
        return n.Items(self._over(parts[0], parts[-1]), parts[::2])

    def value(self, parts: Parts) -> n.Expr:
        value: n.Expr = parts[0]
        if len(parts) == 1:
            return value
        self.nesting += len(parts)
        return n.Each(self._over(value, parts[-1]), value, _tails(parts[1:]))

    def plain(self, parts: Parts) -> n.Plain:
        return n.Plain(parts[0].span, parts[0])

    def assign(self, parts: Parts) -> n.Assign:
        return n.Assign(self._over(parts[0], parts[2]), parts[0], parts[1].value, parts[2])

    def let(self, parts: Parts) -> n.Let:
        type, rest = (parts[3], parts[4:]) if parts[2] == ":" else (None, parts[2:])
        if rest and rest[0] != "=":
            message = f"`let` names a new value, so it takes `=`, not `{rest[0]}`."
            advice = f"To change `{parts[1]}`, leave out `let`."
            raise Mistake(Diagnostic("syntax", message, self._at(rest[0]), advice))
        value = rest[1] if rest else None
        return n.Let(self._over(parts[0], parts[-1]), self._name(parts[1]), value, type)

    def _keyed(self, parts: Parts) -> n.Keyed:
        return n.Keyed(self._over(*parts), " ".join(parts[0].split()), parts[1])

    if_ = for_each = while_ = whenever = require = answer = _keyed

    def else_(self, parts: Parts) -> n.Else:
        return n.Else(self._at(parts[0]), None)

    def prompt(self, parts: Parts) -> n.Text:
        return self.text(parts[1:])

    def choice(self, parts: Parts) -> n.Choice:
        words = [part.value for part in parts if isinstance(part, Token)]
        who = None if isinstance(parts[0], Token) else parts[0]
        rest = parts[len(words) + (who is not None) :]
        prompt = rest.pop() if rest and isinstance(rest[-1], n.Text) else None
        span, what = self._over(parts[0], parts[-1]), rest[0] if rest else None
        return n.Choice(span, who, "may" in words, "secretly" in words, what, prompt)

    def offer(self, parts: Parts) -> n.Offer:
        span = self._over(parts[0], parts[-1])
        return n.Offer(span, parts[0], len(parts) == 4, self.text(parts[-1:]))

    def cell(self, parts: Parts) -> n.Expr | None:
        return parts[0] if parts else None

    def row(self, parts: Parts) -> n.Row:
        return n.Row(self._over(parts[0], parts[-1]), parts[1::2])

    def line(self, parts: Parts) -> n.Line:
        children = [parts.pop()] if isinstance(parts[-1], n.Line) else []
        colon = isinstance(parts[-1], Token)
        if colon:
            self.colons.append(parts.pop().start_pos)
        span = self._over(parts[0], parts[-1])
        clause, tails = parts[0], _tails(parts[1:])
        if isinstance(clause, n.Else) and tails and tails[0].keyword == "if":
            condition = tails.pop(0)
            clause = n.Else(clause.span.to(condition.span), condition.value)
        return n.Line(span, clause, "", tails, colon, children)


def _tails(tails: list[n.Tail]) -> list[n.Tail]:
    if len(tails) > limits.MAX_TAILS:
        what = f"more than {limits.MAX_TAILS} of `if` and `for each`"
        raise mistakes.too_much(tails[limits.MAX_TAILS].span, what)
    return tails


_BUILDER = _Builder()
_BUILDER_IN_USE = locks.Lock()


@cache
def _parser() -> Lark:
    return load_parser(_BUILDER)


def is_name(text: str) -> bool:
    """Whether `text` can be written as a name, without quotes."""
    pattern = _parser().get_terminal("WORD").pattern.to_regexp()
    return text not in RESERVED and re.fullmatch(pattern, text) is not None


def parse_line(logical: LogicalLine, file: str) -> n.Line:
    """The line, with what follows each colon as a child. Raises `Mistake`."""
    text = logical.text
    if len(text) > limits.MAX_LINE_LENGTH:
        start = len(logical.indent)
        what = f"more than {limits.MAX_LINE_LENGTH} characters"
        raise mistakes.too_much(logical.span(file, start, start + 1), what)
    with _BUILDER_IN_USE:
        builder = _BUILDER
        builder.file, builder.logical = file, logical
        builder.one_line = "\n" not in text and not logical.written
        builder.colons, builder.nesting = [], 0
        line: n.Line = builder.run(text, "line", 0)
        colons, nesting = builder.colons, builder.nesting
    part, start = line, 0
    while True:
        end = colons.pop() if part.colon else len(text)
        part.source = text[start:end].strip()
        if "\n" in part.source:
            part.source = re.sub(r"\s*\n\s*", " ", part.source)
        if nesting * 3 + 3 > limits.MAX_VALUE_DEPTH and _too_deep(part):
            raise mistakes.too_much(part.span, "too many brackets, signs or dots")
        if not part.children:
            return line
        part, start = part.children[0], end + 1


def _too_deep(line: n.Line) -> bool:
    level: list[Any] = [line.clause, *line.tails]
    for _ in range(limits.MAX_VALUE_DEPTH):
        values = [getattr(node, name) for node in level for name in node.__slots__]
        values += [item for value in values if isinstance(value, list) for item in value]
        level = [value for value in values if hasattr(value, "span")]
    return bool(level)
