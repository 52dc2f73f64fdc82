"""Writes syntax trees without their places, so that tests can compare them."""

from rulesdsl.language.syntax import nodes as n
from rulesdsl.language.syntax.parser import parse


def shape(node):
    if isinstance(node, list):
        return [shape(item) for item in node]
    if not hasattr(node, "span"):
        return node
    kept = [name for name in node.__slots__ if name not in ("span", "source", "raw")]
    return (type(node).__name__, *(shape(getattr(node, name)) for name in kept))


def meaning(text):
    lines, problems = parse(text, "f.rules")
    assert problems == []
    return shape(lines)


def walk(node):
    if isinstance(node, list):
        for item in node:
            yield from walk(item)
    elif hasattr(node, "span"):
        yield node
        for name in node.__slots__:
            yield from walk(getattr(node, name))


def under(span, text):
    return text.split("\n")[span.line - 1][span.column - 1 : span.end - 1]


def words(lines):
    return [node for node in walk(lines) if isinstance(node, n.Word)]
