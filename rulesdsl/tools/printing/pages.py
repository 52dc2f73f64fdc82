"""Fills the Jinja templates of the pages that we write. Every value is escaped, and stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.resources import files

import jinja2
from markupsafe import Markup

from rulesdsl.diagnostics.text import printable

MARK = '<meta name="generator" content="rulesdsl">'
"""Tells our own pages, which may be written again, from other files."""

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def render(template: str, **values: object) -> str:
    """`template` is a path under `rulesdsl/tools`. Pages extend `printing/files/page.html`."""
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rulesdsl.tools", ""),
        autoescape=True,
        finalize=_harmless,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["mark"] = Markup(MARK)
    environment.filters["with_code"] = _with_code
    return environment


def _harmless(value: object) -> object:
    return printable(value) if type(value) is str else value


def _with_code(text: str) -> Markup:
    """A doc comment, with what stands between backticks as code."""
    parts = re.split("`([^`]*)`", printable(" ".join(text.split())))
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if at % 2 else part for at, part in enumerate(parts))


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
    style = files("rulesdsl.tools").joinpath(stylesheet).read_text("utf-8")
    return (
        f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n{MARK}\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f'<link rel="icon" href="data:,">\n{tag("title", title)}\n<style>\n{style}</style>\n'
        f"{tag('body', *body)}\n</html>\n"
    )
