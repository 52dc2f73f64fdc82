"""Makes Lark's parser. Analysing the grammar takes longer than parsing a whole game."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rulesdsl.resources import bundled

if TYPE_CHECKING:
    from lark import Lark

cache_file: Callable[[], str | None] | None = None
"""Where Lark may keep its analysis. `rulesdsl.host` sets it; without a host, nothing is kept."""


def build_parser(**options: Any) -> Lark:
    from lark import Lark

    return Lark(
        (bundled("grammar") / "rules.lark").read_text(encoding="utf-8"),
        parser="lalr",
        start=["line", "value"],
        keep_all_tokens=True,
        maybe_placeholders=False,
        **options,
    )


def load_parser(transformer: object) -> Lark:
    return build_parser(transformer=transformer, cache=(cache_file and cache_file()) or False)
