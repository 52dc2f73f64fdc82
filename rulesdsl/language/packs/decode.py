"""Turns a file's bytes into text."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from rulesdsl.diagnostics.record import Diagnostic, RulesError, Span
from rulesdsl.language.syntax.lines import physical_lines

# A few accents cannot tell one code page from another, so there is one, and it is named.
_CODE_PAGE = "Windows-1252"
_DOCUMENTS = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")
_SAVE_AGAIN = "Save it as plain text in UTF-8; a sheet, as CSV UTF-8."


class Decoded(NamedTuple):
    """`doubt` is the warning for a file that is not Unicode. Such a file must not be rewritten."""

    text: str
    has_windows_line_ends: bool
    doubt: Diagnostic | None


def decode(data: bytes, file: str) -> Decoded:
    """Raises `RulesError` for what is no text."""
    if data.startswith(_DOCUMENTS):
        raise _unreadable("This is a word processor's or spreadsheet's own format.", file)
    # It tells the forms of Unicode apart. A detector of code pages takes 0.2 s to start.
    unicode = json.detect_encoding(data)
    for encoding in (unicode, _CODE_PAGE) if unicode == "utf-8" else (unicode,):
        try:
            written = data.decode(encoding)
            break
        except UnicodeDecodeError as error:
            line = len(physical_lines(data[: error.start].decode(encoding, "replace")))
    else:
        raise _unreadable("This line has letters in an unknown encoding.", file, line)
    if "\0" in written:
        raise _unreadable("This is not a text file.", file)
    text = tidy(written)
    doubt = None if encoding == unicode else _doubt(text, file)
    return Decoded(text, "\r\n" in written, doubt)


def tidy(text: str) -> str:
    """Text as it is on every system, with `\\n` line ends. Each letter keeps its column."""
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if "\r" in text:
        text = re.sub(r"\r\r\n|\r\n?", "\n", text)
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def _doubt(text: str, file: str) -> Diagnostic | None:
    """It points at the first letter that another code page would read differently."""
    for number, line in enumerate(text.split("\n"), 1):
        if letter := re.search("[^\0-\x7f]", line):
            message = f"This file is not Unicode. It was read as {_CODE_PAGE}, which may be wrong."
            span = Span(file, number, letter.start() + 1, letter.end() + 1)
            return Diagnostic("not-unicode", message, span, _SAVE_AGAIN, "warning")
    return None


def _unreadable(message: str, file: str, line: int = 1) -> RulesError:
    return RulesError([Diagnostic("unreadable-file", message, Span(file, line, 1, 2), _SAVE_AGAIN)])
