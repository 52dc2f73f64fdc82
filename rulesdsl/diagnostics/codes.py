"""What each code of a diagnostic stands for. The manual's page is the one list of them."""

from __future__ import annotations

import re
from functools import cache

from rulesdsl.resources import bundled

_ROW = re.compile(r"(?m)^\| `([a-z-]+)`[^|]*\| (.+) \|$")
_LINK = re.compile(r"\[([^\]]+)\]\([^)]+\)")


def cause_of(code: str) -> str:
    return " ".join(_causes().get(code, ["A problem in a pack."]))


@cache
def _causes() -> dict[str, list[str]]:
    causes: dict[str, list[str]] = {}
    for code, cause in _ROW.findall((bundled("docs") / "diagnostics.md").read_text("utf-8")):
        causes.setdefault(code, []).append(_LINK.sub(r"\1", cause))
    return causes
