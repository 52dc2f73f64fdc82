"""Keeps tables in a folder, which other servers may use too."""

from __future__ import annotations

import contextlib
import itertools
from pathlib import Path
from typing import get_args

from rulesdsl.host.files import ChangedElsewhere, GuardedFile, remove_drafts
from rulesdsl.tools.table.refusal import Refusal
from rulesdsl.tools.table.store import Part


class _PartFile(GuardedFile):
    """It is not written while any part of its table has been changed from outside."""

    def __init__(self, path: Path, parts: dict[Part, _PartFile]) -> None:
        super().__init__(path)
        self._parts = parts

    def is_stale(self) -> bool:
        return any(map(GuardedFile.is_stale, self._parts.values()))


class FolderStore:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        remove_drafts(folder)
        self.folder = folder
        self._files: dict[str, dict[Part, _PartFile]] = {}

    def read(self, name: str, part: Part) -> bytes | None:
        try:
            return self._file(name, part).read()
        except FileNotFoundError:
            if part == "json":
                del self._files[name]
            return None

    def write(self, name: str, part: Part, text: str) -> None:
        try:
            self._file(name, part).write(text.encode())
        except ChangedElsewhere:
            raise Refusal("The game has moved on, at another server.", 409) from None

    def is_stale(self, name: str) -> bool:
        file = self._file(name, "json")
        return not file.path.exists() or file.is_stale()

    def keep(self, name: str, save: str) -> str:
        for ending in itertools.chain([""], (f"-{number}" for number in itertools.count(2))):
            file = GuardedFile(self.folder / f"{name}{ending}.json")
            if file.path.exists() and file.path.read_bytes() == save.encode():
                break
            with contextlib.suppress(ChangedElsewhere):
                file.write(save.encode())
                break
        return str(file.path)

    def _file(self, name: str, part: Part) -> _PartFile:
        if name not in self._files:
            parts: dict[Part, _PartFile] = {}
            parts |= {p: _PartFile(self.folder / f"{name}.{p}", parts) for p in get_args(Part)}
            self._files[name] = parts
        return self._files[name][part]
