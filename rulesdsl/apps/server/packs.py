"""The packs on the server's disk."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from rulesdsl.host.files import write_atomically
from rulesdsl.host.loading import load, load_sources
from rulesdsl.host.packs.find import UnknownPack, bundled_packs, find_pack, shown
from rulesdsl.host.packs.reading import analyse, gather
from rulesdsl.language.packs.layout import is_stray
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.saves import PackSource
from rulesdsl.tools.table.refusal import Refusal

Marks = list[tuple[str, int, int]]


class DiskPacks:
    """The one pack that was asked for, with its add-ons; or else every bundled pack."""

    def __init__(self, packs: Sequence[str] = ()) -> None:
        folders = [find_pack(pack) for pack in packs]
        self._folders = (
            {folders[0].resolve().name: folders}
            if folders
            else {name: [folder] for name, folder in bundled_packs().items()}
        )
        self._watched: dict[str, tuple[list[Path], Marks]] = {}

    def names(self) -> list[str]:
        return list(self._folders)

    def description(self, name: str) -> str:
        folders = self._folders[name]
        with contextlib.suppress(UnknownPack):
            for source in gather(folders).sources:
                if source.folder and source.folder.resolve() == folders[0].resolve():
                    return source.manifest.description
        return ""

    def load(self, name: str) -> Game:
        roots = self._folders[name]
        try:
            roots = [source.folder for source in gather(roots).sources if source.folder]
            self._watched[name] = roots, marks_of(roots)
            return load(*self._folders[name])
        except UnknownPack as error:
            self._watched[name] = roots, marks_of(roots)
            raise Refusal(str(error)) from None

    def load_sources(self, sources: Sequence[PackSource]) -> Game:
        return load_sources(sources)

    def add_scenario(self, name: str, stem: str, text: str) -> str:
        folders = self._folders[name]
        file = folders[0] / "scenarios" / f"{stem}.rules"
        if file.exists() or file.is_symlink() or file.parent.is_symlink():
            raise Refusal(f"There is already a file scenarios/{file.name}. Pick another name.", 409)
        try:
            analyse(folders, {file: text}).checked()
        except UnknownPack as error:
            raise Refusal(str(error)) from None
        file.parent.mkdir(exist_ok=True)
        write_atomically(file, text.encode())
        return shown(file)

    def edited(self) -> list[str]:
        """Those of which a file, or a required pack's, was saved after they were loaded."""
        watched = list(self._watched.items())
        return [name for name, (roots, marks) in watched if marks_of(roots) != marks]


def marks_of(roots: list[Path]) -> Marks:
    marks = []
    for root in roots:
        for folder, inner, files in os.walk(root):
            inner[:] = [entry for entry in inner if not is_stray(entry)]
            for file in (os.path.join(folder, f) for f in files if not is_stray(f)):
                with contextlib.suppress(OSError):
                    facts = os.stat(file)
                    marks.append((file, facts.st_mtime_ns, facts.st_size))
    return sorted(marks)
