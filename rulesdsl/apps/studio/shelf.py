"""The folder that the studio works in: a pack, or one with packs under it."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from rulesdsl.apps.studio.contents import MOST_BYTES, Content, bytes_of, content_of, is_plain, plain
from rulesdsl.host.files import ChangedElsewhere, GuardedFile
from rulesdsl.host.packs.find import UnknownPack, discover, is_pack
from rulesdsl.language.packs.layout import is_stray
from rulesdsl.language.packs.limits import MAX_FILES
from rulesdsl.tools.table.refusal import Refusal


class Clash(Exception):
    """The file does not hold what the page has seen, but `found`."""

    def __init__(self, found: Content | None) -> None:
        self.found = found


class Shelf:
    """A pack is known by its path from the folder, and the folder itself by its name."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._own_name = self.root.name if is_pack(self.root) else None

    def packs(self) -> list[str]:
        try:
            inside = [found for found in discover(self.root) if self.root in found.parents]
        except UnknownPack:
            inside = []
        names = [folder.relative_to(self.root).as_posix() for folder in inside]
        own = [self._own_name] if self._own_name else []
        return own + [name for name in names if name not in own and is_plain(name)]

    def taken(self) -> list[str]:
        return [*self.packs(), *os.listdir(self.root)]

    def folder(self, pack: str) -> Path:
        return self.root if pack == self._own_name else _inside(self.root, pack)

    def read(self, pack: str) -> dict[str, Content]:
        """If it is too large to hold, the largest files are left out."""
        found = sorted(files_in(self.folder(pack)), key=lambda each: each[1].stat().st_size)
        files, size = {}, 0
        for path, file in found[:MAX_FILES]:
            if (size := size + file.stat().st_size) <= MOST_BYTES:
                with contextlib.suppress(OSError):  # The checker says which cannot be read.
                    files[path] = content_of(path, file.read_bytes())
        return files

    def write(self, pack: str, path: str, content: object, expected: object) -> None:
        """None stands for no file. Raises `Clash`, and then nothing has changed."""
        file = GuardedFile(_inside(self.folder(pack), path))
        before = file.read() if file.path.exists() else None
        found = None if before is None else content_of(path, before)
        if found == content:
            return
        if found != expected and (expected is None or before != bytes_of(expected)):
            raise Clash(found)
        if content is None:
            file.path.unlink()
            return
        if isinstance(content, str) and before and b"\r\n" in before.replace(b"\0", b""):
            content = content.replace("\n", "\r\n")
        file.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            file.write(bytes_of(content))
        except ChangedElsewhere:
            raise Clash(content_of(path, file.read())) from None


def files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """A pack's own files, each with its path inside it. Links and other packs are left out."""
    for parent, inner, names in os.walk(folder):
        inner[:] = [n for n in inner if not is_stray(n) and not _is_foreign(Path(parent, n))]
        for file in (Path(parent, name) for name in names if not is_stray(name)):
            path = file.relative_to(folder).as_posix()
            if is_plain(path) and file.is_file() and not file.is_symlink():
                yield path, file


def _is_foreign(folder: Path) -> bool:
    return is_pack(folder) or (folder / "pyvenv.cfg").exists()


def _inside(folder: Path, path: str) -> Path:
    file = folder / plain(path)
    if file.resolve() != file:
        raise Refusal(f"`{path}` is a link, or lies behind one. The studio follows none.", 403)
    return file
