"""Reads YAML as plain texts, lists and maps with their places. Tags and aliases are refused."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from rulesdsl.diagnostics.record import Diagnostic, Note, RulesError, Span
from rulesdsl.language.packs import limits
from rulesdsl.language.packs.cells import Cell, Document

_CUT_OFF = re.compile(r" +#[^\s#]")
_CURLY = re.compile("[\u201c\u201e]([^\u201c\u201d]*)[\u201d\u201c]|\u2018([^\u2018]*)\u2019")


@dataclass
class YamlList:
    span: Span
    items: list[Node] = field(default_factory=list)


@dataclass
class YamlMap:
    span: Span
    pairs: list[tuple[Cell, Node]] = field(default_factory=list)


Node = Cell | YamlList | YamlMap


def read_yaml(text: str, file: str) -> tuple[Node | None, list[Diagnostic]]:
    """The document (None if it is empty or has errors), and its problems.

    Every scalar stays text, so `1.10` and `no` are what the author typed.
    """
    reader = _Reader(Document(file, _with_plain_blanks(text)))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return reader.read(), reader.warnings
    except RulesError as error:
        return None, error.diagnostics
    except (YAMLError, ValueError, OverflowError) as error:
        return None, [reader.explain(error)]


def _with_plain_blanks(text: str) -> str:
    """YAML forbids tabs in indentation and takes hard spaces for letters; people type both."""
    text = text.replace("\u00a0", " ")
    if not re.search(r"(?m)^ +\S", text):
        text = re.sub(r"(?m)^\t+", lambda match: "  " * len(match[0]), text)
    return re.sub(r"(?m)(?<=:)\t+|\t+ *$", lambda match: " " * len(match[0]), text)


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.warnings: list[Diagnostic] = []

    def read(self) -> Node | None:
        if directive := re.search(r"(?m)^%(?!YAML 1\.2\s*$).*", self.document.text):
            span = self.document.span(*directive.span())
            raise _refusal("Only plain YAML 1.2 is read.", span, "Delete this line.")
        stream = iter(YAML(typ="safe", pure=True).parse(self.document.text))
        root = None
        for event in stream:
            if isinstance(event, events.NodeEvent):
                node = self.node(event, stream, 0)
                if isinstance(node, Cell) and not node.text:
                    continue
                if root is not None:
                    raise _refusal("A second document starts here.", node.span, "Delete `---`.")
                root = node
        return root

    def node(self, event: Any, stream: Iterator[Any], depth: int) -> Node:
        span = self.document.span(event.start_mark.index, event.end_mark.index)
        if event.anchor is not None:
            advice = "Write the value out. If this is text, put it in quotes."
            raise _refusal("YAML's anchors and aliases (`&`, `*`) are not read.", span, advice)
        if event.tag is not None:
            advice = "Leave the tag out. If this is text, put it in quotes."
            raise _refusal("YAML's tags (`!`) are not read.", span, advice)
        if isinstance(event, events.ScalarEvent):
            return self.scalar(event)
        if depth >= limits.MAX_YAML_DEPTH:
            message = f"This is nested more than {limits.MAX_YAML_DEPTH} deep."
            raise _refusal(message, span, "Use fewer lists and maps inside each other.")
        items = []
        while not isinstance(inner := next(stream), events.CollectionEndEvent):
            items.append(self.node(inner, stream, depth + 1))
        if isinstance(event, events.SequenceStartEvent):
            return YamlList(span, items)
        return _paired(span, items)

    def scalar(self, event: Any) -> Cell:
        text, value = self.document.text, event.value
        start, end = event.start_mark.index, event.end_mark.index
        if event.style in ("|", ">"):
            start = text.find("\n", start) + 1 or start
        elif event.style:
            start, end = start + 1, end - 1
        elif curly := _CURLY.fullmatch(value):
            value = curly[1] or curly[2] or ""
        elif _CUT_OFF.match(text, end):
            message = "`#` starts a comment, so the rest of this line is left out."
            advice = "Put the whole value in quotes, or a space after `#` if it is a comment."
            at = text.index("#", end)
            span = self.document.span(at, at + 1)
            self.warnings.append(Diagnostic("cut-off-value", message, span, advice, "warning"))
        value = re.sub("[\ud800-\udfff]", "\ufffd", value)
        return Cell(value, self.document, start, end)

    def explain(self, error: Exception) -> Diagnostic:
        problem = str(getattr(error, "problem", ""))
        mark = getattr(error, "problem_mark", None)
        message, advice = "This is not valid YAML.", "Check the indentation, colons and quotes."
        context = str(getattr(error, "context", ""))
        if "quoted scalar" in context and "end of stream" in problem:
            mark = getattr(error, "context_mark", mark)
            message, advice = "This text has no closing quote.", "Add one where it ends."
        elif "mapping values" in problem:
            message = "YAML does not expect a colon here."
            advice = "Put a value that has a colon in quotes, or check this line's indentation."
        elif "':'" in problem:
            mark = getattr(error, "context_mark", mark)
            message, advice = "This line needs a colon.", "Write `key: value`, with the space."
        elif "block scalar" in context:
            advice = "Put a value that starts with `>` or `|` in quotes."
        elif "\\t" in problem:
            message, advice = "This line has a tab where YAML wants spaces.", "Use only spaces."
        elif "'`'" in problem:
            message = "YAML does not take a backtick here."
            advice = "Delete a line of three backticks. Put a value that starts with one in quotes."
        at = mark.index if mark else getattr(error, "position", 0)
        at = min(at, len(self.document.text.rstrip()))
        return Diagnostic("bad-yaml", message, self.document.span(at, at + 1), advice)


def _paired(span: Span, items: list[Node]) -> YamlMap:
    result, seen = YamlMap(span), dict[str, Span]()
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key, Cell):
            raise _refusal("A key must be plain text.", key.span, "Write `key: value`.")
        if key.text in seen:
            first = Note(seen[key.text], "It is first given here.")
            message = f"`{key.text}` is given twice."
            raise RulesError([Diagnostic("bad-yaml", message, key.span, notes=(first,))])
        seen[key.text] = key.span
        result.pairs.append((key, value))
    return result


def _refusal(message: str, span: Span, advice: str) -> RulesError:
    return RulesError([Diagnostic("bad-yaml", message, span, advice)])
