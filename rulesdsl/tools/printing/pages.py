"""The little HTML that the reference and the sheets share. Text is escaped unless it is `Html`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import escape
from importlib.resources import files

from rulesdsl.diagnostics.text import printable

MARK = '<meta name="generator" content="rulesdsl">'
"""Tells our own pages, which may be written again, from other files."""

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Html(str):
    pass


def tag(name: str, *content: str | Iterable[str], **attributes: str) -> Html:
    """`class_` stands for `class`."""
    parts = (part for item in content for part in ([item] if isinstance(item, str) else item))
    inner = "".join(part if isinstance(part, Html) else escape(printable(part)) for part in parts)
    given = "".join(f' {key.rstrip("_")}="{escape(v)}"' for key, v in attributes.items() if v)
    return Html(f"<{name}{given}>{inner}</{name}>")


def with_code(text: str) -> list[str]:
    """A doc comment, with what stands between backticks as code."""
    parts = re.split("`([^`]*)`", " ".join(text.split()))
    return [tag("code", part) if index % 2 else part for index, part in enumerate(parts)]


def page(title: str, stylesheet: str, *body: str | Iterable[str]) -> str:
    """`stylesheet` is a path within the package."""
    style = files("rulesdsl").joinpath(stylesheet).read_text("utf-8")
    return (
        f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n{MARK}\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f'<link rel="icon" href="data:,">\n{tag("title", title)}\n<style>\n{style}</style>\n'
        f"{tag('body', *body)}\n</html>\n"
    )
