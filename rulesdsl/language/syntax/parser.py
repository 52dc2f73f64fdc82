"""Parses a rule file: each logical line on its own, then nested by indentation."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import zip_longest

from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.language.syntax import limits
from rulesdsl.language.syntax import nodes as n
from rulesdsl.language.syntax.grammar import parse_line
from rulesdsl.language.syntax.keywords import OPEN_BLOCKS
from rulesdsl.language.syntax.lines import LogicalLine, logical_lines, mask_text
from rulesdsl.language.syntax.mistakes import Mistake, refuse_misspelt_keyword

_NAME_OR_TEXT = re.compile(r'"([^"\n]*)"|([^\W\d]\w*(?:\'\w+)*)')
_HEADING = re.compile(rf"(?:{'|'.join(OPEN_BLOCKS)})\b")


@dataclass(slots=True)
class _Block:
    """A logical line with those that are indented under it."""

    logical: LogicalLine
    under: list[_Block] = field(default_factory=list)


def parse(text: str, file: str) -> tuple[list[n.Line], list[Diagnostic]]:
    """The top-level lines of `text`, and its syntax errors. A line with an error is `Broken`."""
    parser = _Parser(file)
    lines = parser.parse_blocks(parser.nest(text.removeprefix("\ufeff")), 0)
    problems = sorted(parser.problems, key=lambda problem: problem.span)
    if len(problems) > limits.MAX_ERRORS:
        message = "This file has too many errors to list them all."
        span = problems[limits.MAX_ERRORS].span
        problems[limits.MAX_ERRORS :] = [Diagnostic("too-many-errors", message, span)]
    return lines, problems


class _Parser:
    def __init__(self, file: str) -> None:
        self.file = file
        self.problems: list[Diagnostic] = []
        self.failures = 0

    def nest(self, text: str) -> list[_Block]:
        top = _Block(LogicalLine(0, "", ""))
        # Each open block, with the indentation at which its siblings stand.
        stack: list[tuple[str, _Block]] = []
        tolerated: set[tuple[int, str]] = set()
        lines = list(logical_lines(text))
        for logical, after in zip_longest(lines, lines[1:]):
            indent, closed = logical.indent, None
            if not indent:  # Each declaration stands alone, so an editor may parse it alone.
                tolerated.clear()
            while stack and _width(stack[-1][0]) >= _width(indent):
                closed = stack.pop()
            # A stray heading belongs just outside the lines that it owns.
            owned = _width(after.indent) if after and logical.text.endswith(":") else 0
            if stack and closed and _width(indent) < owned <= _width(closed[0]):
                closed = stack.pop()
            parent = stack[-1][1] if stack else top
            expected = "" if not stack else closed[0] if closed else indent
            if indent != expected and (key := (parent.logical.number, indent)) not in tolerated:
                tolerated.add(key)
                self.misaligned(logical, expected)
            block = _Block(logical)
            parent.under.append(block)
            # One stray line must not make its rightly indented successors look like its block.
            if closed and _width(expected) > _width(indent):
                tolerated.add((parent.logical.number, expected))
                indent = expected
            stack.append((indent, block))
        return top.under

    def misaligned(self, logical: LogicalLine, expected: str) -> None:
        if logical.indent and expected and set(logical.indent) != set(expected):
            message = "This line is indented with other blanks than the lines above it."
            advice = "Use only spaces, or only tabs."
        else:
            message = "This line does not line up with any line above it."
            advice = "The lines of one block start in the same column."
        self.bad_indent(logical, message, advice, expected)

    def bad_indent(self, logical: LogicalLine, message: str, advice: str, fix: str) -> None:
        span = logical.span(self.file, 0, len(logical.indent))
        fix_ = fix if logical.indent else None
        self.problems.append(Diagnostic("bad-indentation", message, span, advice, fix=fix_))

    def parse_blocks(self, blocks: list[_Block], depth: int) -> list[n.Line]:
        lines: list[n.Line] = []
        for block in blocks:
            if self.failures > limits.MAX_ERRORS:
                break
            self.parse_block(block, depth, lines)
        return lines

    def parse_block(self, block: _Block, depth: int, siblings: list[n.Line]) -> None:
        logical = block.logical
        line = last = self.parse_logical(logical)
        inner_depth = depth + 1 + len(line.tails)
        while last.children:
            last = last.children[0]
            inner_depth += 1 + len(last.tails)
        if inner_depth > limits.MAX_BLOCK_DEPTH:
            message = f"This line is more than {limits.MAX_BLOCK_DEPTH} blocks deep."
            advice = "Move a part of the rule into a verb of its own."
            self.problems.append(Diagnostic("too-complex", message, line.span, advice))
            siblings.append(self.broken(logical))
            return
        siblings.append(line)
        if isinstance(last.clause, n.Broken):
            last.colon = last.colon or bool(block.under)
        elif last.colon and not block.under:
            advice = "Indent the lines that belong to it, or write one after the colon."
            self.problems.append(
                Diagnostic("empty-block", "Nothing follows this colon.", self.end(logical), advice)
            )
            last.clause = self.broken(logical).clause
        elif last is not line and not last.colon and _says_who_sees(block):
            line.children += self.parse_blocks(block.under, inner_depth)
            return
        elif not last.colon and (_needs_block(last) or block.under):
            if not _needs_block(last) and not (last is line and _may_own_block(line, depth)):
                message = "This line is indented further than the one above, which opens no block."
                advice = "Line it up with the line above. Only a line that ends in `:` owns others."
                self.bad_indent(block.under[0].logical, message, advice, logical.indent)
                siblings.extend(self.parse_blocks(block.under, depth + 1))
                return
            self.missing_colon(block, last, depth)
        if block.under:
            last.children = self.parse_blocks(block.under, inner_depth)

    def missing_colon(self, block: _Block, line: n.Line, depth: int) -> None:
        logical, span = block.logical, self.end(block.logical)
        sure = depth == 0 or not isinstance(line.clause, n.Plain) or _HEADING.match(line.source)
        advice = "Add `:` at its end."
        if not block.under:
            advice = "Add `:` after it, and then what should happen."
        elif not sure:
            advice = "Add `:` at its end, or line the next line up with it."
        fix = logical.text[-1] + ":" if block.under else None
        self.problems.append(
            Diagnostic("missing-colon", "This line needs a colon.", span, advice, fix=fix)
        )
        line.colon = True
        if not (sure and block.under):
            line.clause = self.broken(logical).clause

    def end(self, logical: LogicalLine) -> Span:
        return logical.span(self.file, len(logical.text) - 1, len(logical.text))

    def parse_logical(self, logical: LogicalLine) -> n.Line:
        try:
            line = parse_line(logical, self.file)
            refuse_misspelt_keyword(line)
        except Mistake as mistake:
            self.problems.append(mistake.diagnostic)
            self.failures += 1
            return self.broken(logical)
        line.doc = logical.doc
        return line

    def broken(self, logical: LogicalLine) -> n.Line:
        span, source = logical.whole(self.file), logical.text.strip()[: limits.MAX_LINE_LENGTH]
        words = [text or name for text, name in _NAME_OR_TEXT.findall(source)]
        colon = mask_text(source).endswith(":")
        return n.Line(span, n.Broken(span, words), source, colon=colon, doc=logical.doc)


def _width(indent: str) -> int:
    return len(indent.expandtabs(4))


def _says_who_sees(block: _Block) -> bool:
    """`var bid: number` may have `seen by: …` under it, although it ends in no colon."""
    starts = [each.logical.text.split()[:1] for each in (block, *block.under[:1])]
    return starts == [["var"], ["seen"]]


def _needs_block(line: n.Line) -> bool:
    clause = line.clause
    return isinstance(clause, n.Else) or (
        isinstance(clause, n.Keyed) and clause.keyword in OPEN_BLOCKS
    )


def _may_own_block(line: n.Line, depth: int) -> bool:
    if isinstance(line.clause, n.Plain):
        return depth == 0 or not line.tails or bool(_HEADING.match(line.source))
    return isinstance(line.clause, n.Choice | n.Offer)
