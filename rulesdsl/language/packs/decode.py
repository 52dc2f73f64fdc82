"""Turns a file's bytes into text, however an editor or a spreadsheet saved it."""

from __future__ import annotations

import codecs
import re
import unicodedata

from rulesdsl.diagnostics.record import Diagnostic, RulesError, Span

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_DOCUMENTS = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")
# Western text has accents here and there. Whole words of high bytes are some other code page,
# and a valid UTF-8 sequence among invalid ones is a file pasted together from two encodings.
# A Mac's own encoding has its small accented letters where Windows has capitals and rare signs.
_NOT_WESTERN = re.compile(
    rb"[\xc0-\xff]{4}|[\xc2\xc3][\xa0-\xbf]|\xe2\x80[\x80-\xbf]|[a-z][\x87-\x8a\x8c\x8e\x98\x9f]"
)


def decode(data: bytes, file: str) -> str:
    """The text of a file, tidied. Raises `RulesError` rather than guess at what is unclear."""
    if data.startswith(_DOCUMENTS):
        raise _unreadable("This is a word processor's or spreadsheet's own format.", file)
    encoding = _encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise _unreadable("This line has letters in an unknown encoding.", file, line) from None
    if "\0" in text:
        raise _unreadable("This is not a text file.", file)
    return tidy(text)


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:400]
    if head[1::2].count(0) * 4 > len(head):
        return "utf-16-le"
    if head[::2].count(0) * 4 > len(head):
        return "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "utf-8" if _NOT_WESTERN.search(data) else "cp1252"
    return "utf-8"


def has_windows_line_ends(data: bytes) -> bool:
    return "\r\n" in data.decode(_encoding_of(data), "replace")


def tidy(text: str) -> str:
    """Text as it is on every system: no byte order mark, `\\n` line ends, accents composed."""
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if "\r" in text:
        text = re.sub(r"\r\r\n|\r\n?", "\n", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "\ufffd", text))
    return text


def _unreadable(message: str, file: str, line: int = 1) -> RulesError:
    advice = "Save it as plain text in UTF-8; a sheet, as CSV UTF-8."
    return RulesError([Diagnostic("unreadable-file", message, Span(file, line, 1, 2), advice)])
