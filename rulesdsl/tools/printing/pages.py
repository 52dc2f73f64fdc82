"""Fills the Jinja templates of the pages that we write. Every value is escaped, and stays text."""

from __future__ import annotations

import re
from functools import cache

import jinja2
from markupsafe import Markup

from rulesdsl.diagnostics.text import printable

MARK = '<meta name="generator" content="rulesdsl">'
"""Tells our own pages, which may be written again, from other files."""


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
