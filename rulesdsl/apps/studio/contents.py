"""A pack's files as the page holds them: text as a string, and any other as `{"base64": …}`."""

from __future__ import annotations

import base64
import contextlib
import re
from pathlib import PurePosixPath

from rulesdsl.diagnostics.record import RulesError
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.packs.editing import decode_for_editing
from rulesdsl.language.packs.limits import MAX_FILE_BYTES
from rulesdsl.tools.table.refusal import Refusal, part_of

Content = str | dict[str, str]

MOST_BYTES = 20_000_000
"""Of a whole pack, with its pictures."""
_TEXT_ENDINGS = (".rules", ".template", ".yaml", ".yml", ".csv", ".tsv", ".md", ".txt", "")
_PLAIN_NAME = re.compile(r'(?!\.)[^\0-\x1f\x7f-\x9f\\:*?"<>|]{1,120}')


def content_of(path: str, data: bytes) -> Content:
    """Text whose encoding is in doubt stays as it is stored, so that no edit can spoil it."""
    if PurePosixPath(path).suffix.lower() in _TEXT_ENDINGS and len(data) <= MAX_FILE_BYTES:
        with contextlib.suppress(RulesError):
            return decode_for_editing(data, path).text
    return as_base64(data)


def as_base64(data: bytes) -> Content:
    return {"base64": base64.b64encode(data).decode()}


def bytes_of(content: object) -> bytes:
    if isinstance(content, str):
        return content.encode()
    try:
        return base64.b64decode(part_of(content, "base64", str), validate=True)
    except ValueError:
        raise Refusal("A file did not arrive whole.") from None


def is_plain(path: str) -> bool:
    """Whether a path stays inside its pack on every system, and is not hidden."""
    return len(path) <= 240 and all(map(_PLAIN_NAME.fullmatch, path.split("/")))


def plain(path: str) -> str:
    if not is_plain(path):
        raise Refusal(f"`{printable(path[:240])}` cannot be the name of a file in a pack.")
    return path
