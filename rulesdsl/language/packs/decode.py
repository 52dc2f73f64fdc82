"""Turns a file's bytes into text."""

from __future__ import annotations

import re
from typing import NamedTuple

import chardet

from rulesdsl.diagnostics.record import Diagnostic, RulesError, Span
from rulesdsl.language.syntax.lines import physical_lines

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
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
    found = chardet.detect(data, include_encodings=[*_UNICODE, _CODE_PAGE], max_bytes=len(data) + 1)
    encoding = found["encoding"] or "utf-8"
    try:
        written = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(physical_lines(data[: error.start].decode(encoding, "replace")))
        raise _unreadable("This line has letters in an unknown encoding.", file, line) from None
    if "\0" in written:
        raise _unreadable("This is not a text file.", file)
    text = tidy(written)
    doubt = None if encoding.lower() in _UNICODE else _doubt(text, file)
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
