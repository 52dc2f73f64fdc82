"""Makes other people's text safe to show in a terminal."""

from __future__ import annotations

import json
import re
import unicodedata

# Control characters, line separators, marks that reorder text, and halves of surrogate pairs.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)
# CI runners obey a line of a log that starts with `::`, or that has `##[` or `##vso[` anywhere.
_LEADING_COMMAND = re.compile(r"(?m)^[^\S\n]*:(?=:)")
_INNER_COMMAND = re.compile(r"##(?=(?:vso)?\[)")


def printable(text: str, *, lines: bool = False) -> str:
    """`text` with one harmless sign in place of each character that could drive a terminal.

    Tabs become spaces. So do line breaks, unless `lines` keeps them.
    """

    def harmless(match: re.Match[str]) -> str:
        if match[0] == "\n" and lines:
            return "\n"
        return " " if match[0] in "\t\r\n" else "\ufffd"

    return _INNER_COMMAND.sub("## ", _UNSAFE.sub(harmless, text))


def without_commands(text: str) -> str:
    """Whole lines, with a space in whatever a CI runner would take for a command."""
    return _LEADING_COMMAND.sub(r"\g<0> ", _INNER_COMMAND.sub("## ", text))


def printable_json(value: object) -> str:
    """JSON in ASCII that has the same value, and in which a CI runner finds no command."""
    return _INNER_COMMAND.sub(r"#\\u0023", json.dumps(value, indent=2))


def width(text: str) -> int:
    """How many cells of a terminal `text` fills."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(sign) in "WF" else 1
        for sign in text
        if unicodedata.category(sign) not in ("Mn", "Me", "Cf")
    )
