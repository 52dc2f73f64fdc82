"""Reads packs from the disk, with all that they require."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rulesdsl.host.packs.find import bundled_packs, find_pack, packs_beside, shown
from rulesdsl.host.packs.folder import from_folder, manifest_in
from rulesdsl.language.packs.gather import Gathered, resolve
from rulesdsl.language.packs.source import Source

if TYPE_CHECKING:
    from rulesdsl.language.check.load import Analysis
    from rulesdsl.language.packs.pack import Pack


def gather(
    names_or_paths: Sequence[str | Path], overlay: Mapping[Path, str] | None = None
) -> Gathered:
    """Raises `UnknownPack` if a name or path leads to no pack."""
    disk = _Disk({Path(os.path.realpath(path)): text for path, text in (overlay or {}).items()})
    folders = [find_pack(given, disk.unsaved) for given in names_or_paths]
    distinct = {folder.resolve(): folder for folder in reversed(folders)}
    return resolve([disk.read(folder) for folder in distinct.values()], disk)


def analyse(
    names_or_paths: Sequence[str | Path], overlay: Mapping[Path, str] | None = None
) -> Analysis:
    """Reads and checks packs. Only `UnknownPack` is raised: all else is in the diagnostics."""
    from rulesdsl.language.check.load import analyse_gathered  # A cached game needs no checker.

    return analyse_gathered(gather(names_or_paths, overlay))


def pack_in(analysis: Analysis, folder: Path) -> Pack:
    """The pack that was read from `folder`, or else the last."""
    found = (pack for pack in analysis.packs if Path(pack.root).resolve() == folder.resolve())
    return next(found, analysis.packs[-1])


@dataclass
class _Disk:
    unsaved: Mapping[Path, str]

    def read(self, folder: Path) -> Source:
        return from_folder(folder, shown(folder), self.unsaved)

    def find(self, name: str, wanted_by: Source) -> Source | None:
        if folder := bundled_packs().get(name):
            return self.read(folder)
        for folder in sorted(_beside(wanted_by), key=lambda sibling: sibling.name != name):
            if manifest_in(folder, self.unsaved).name == name:
                return self.read(folder)
        return None

    def names(self, wanted_by: Source) -> list[str]:
        return [*bundled_packs(), *(folder.name for folder in _beside(wanted_by))]


def _beside(source: Source) -> list[Path]:
    return packs_beside(source.folder.parent) if source.folder else []
