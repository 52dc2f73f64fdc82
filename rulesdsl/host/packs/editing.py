"""Changes a text file of a pack, for the commands that edit an author's work."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from rulesdsl.diagnostics.record import RulesError
from rulesdsl.host.files import GuardedFile
from rulesdsl.host.packs.find import shown
from rulesdsl.language.packs.decode import Decoded, decode


def edit_file(path: Path, edit: Callable[[str], str], *, dry_run: bool = False) -> bool:
    """Gives the file the text that `edit` makes of its own, in UTF-8. Says if it then differs.

    Windows line ends stay. Raises `RulesError` for a workbook, or a file that is not Unicode.
    """
    file = GuardedFile(path)
    before = file.read()
    decoded = decode_for_editing(before, shown(path))
    after = edit(decoded.text).encode()
    if decoded.has_windows_line_ends:
        after = after.replace(b"\n", b"\r\n")
    if after != before and not dry_run:
        file.write(after)
    return after != before


def decode_for_editing(data: bytes, file: str) -> Decoded:
    """Refuses text that may have been misread, since writing it back would make that final."""
    decoded = decode(data, file)
    if doubt := decoded.doubt:
        refusal = replace(doubt, severity="error", message=f"{doubt.message} It is left as it is.")
        raise RulesError([refusal], {file: decoded.text})
    return decoded
