"""A pack as a zip."""

from __future__ import annotations

import contextlib
import io
import unicodedata
import zipfile
from collections.abc import Mapping
from pathlib import PurePosixPath

from rulesdsl.apps.studio.contents import MOST_BYTES, plain
from rulesdsl.language.packs.layout import MANIFEST, is_stray
from rulesdsl.language.packs.limits import MAX_FILES
from rulesdsl.tools.table.refusal import Refusal

_LITTER = ("thumbs.db", "desktop.ini")
_NAMES_IN_UTF_8 = 0x800


def zip_of(name: str, files: Mapping[str, bytes]) -> bytes:
    """It unpacks to one folder, which every command takes as a pack."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in sorted(files.items()):
            archive.writestr(f"{name}/{path}", data)
    return stream.getvalue()


def pack_in(data: bytes) -> dict[str, bytes]:
    """The files of the one pack in a zip, however deep it lies."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = _members(archive)
            if len(members) > MAX_FILES or sum(m.file_size for m in members.values()) > MOST_BYTES:
                most = f"{MOST_BYTES // 10**6} MB and {MAX_FILES:,} files"
                raise Refusal(f"The pack in this zip is too large: the most is {most}.", 413)
            return {path: _read(archive, member) for path, member in members.items()}
    except Refusal:
        raise
    except Exception:  # Each method of compression has errors of its own.
        raise Refusal("This is not a zip, or it is damaged, or it needs a password.") from None


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """It unpacks no more than the zip says is there. The other methods know no such bound."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("This zip is compressed in an unusual way. Make it again, as a plain zip.")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _path_of(member: zipfile.ZipInfo) -> PurePosixPath:
    """macOS writes names in UTF-8 without saying so, and with accents apart from their letters."""
    name = member.filename
    if not member.flag_bits & _NAMES_IN_UTF_8:
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    named = {_path_of(m): m for m in archive.infolist()}
    kept = {
        path: member
        for path, member in named.items()
        if not member.filename.endswith(("/", "\\"))
        and path.name.lower() not in _LITTER
        and not any(is_stray(part) and part != ".." for part in path.parts)
    }
    homes = [path.parent for path in kept if path.name == MANIFEST]
    if not homes:
        raise Refusal(f"There is no pack in this zip: it has no {MANIFEST}.")
    home = min(homes, key=lambda folder: len(folder.parts))
    if not all(other.is_relative_to(home) for other in homes):
        raise Refusal("This zip holds several packs. Make a zip of each.")
    inside = {p.relative_to(home): member for p, member in kept.items() if p.is_relative_to(home)}
    members = {plain(path.as_posix()): member for path, member in inside.items()}
    if any(folder in inside for path in inside for folder in path.parents):
        raise Refusal("In this zip, a file and a folder have the same name.")
    return members
