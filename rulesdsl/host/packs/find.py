"""Finds the folders of packs, from the names and paths that a user gives."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from rulesdsl.diagnostics.suggest import closest, offer
from rulesdsl.language.packs.layout import MANIFEST, TEMPLATES, is_rules, is_stray
from rulesdsl.resources import bundled


class UnknownPack(LookupError):
    """A name or a path leads to no pack."""


class NoPackHere(UnknownPack):
    """The path exists, but is no pack and holds none."""

    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message, path)
        self.path = path

    def __str__(self) -> str:
        return str(self.args[0])


def is_pack(folder: Path, unsaved: Collection[Path] = ()) -> bool:
    return os.path.lexists(folder / MANIFEST) or (
        bool(unsaved) and Path(os.path.realpath(folder / MANIFEST)) in unsaved
    )


def packs_beside(parent: Path) -> list[Path]:
    """The packs that lie directly in `parent`."""
    return [entry for entry in _entries(parent) if _is_real_folder(entry) and is_pack(entry)]


def bundled_packs() -> dict[str, Path]:
    """The folders of the packs that come with rulesdsl, by name."""
    return {folder.name: folder for folder in packs_beside(bundled("content"))}


def shown(folder: Path) -> str:
    """A folder as messages name it: from the current folder, if it is under that."""
    try:
        return folder.relative_to(Path.cwd()).as_posix()
    except (ValueError, OSError):
        return folder.as_posix()


def find_pack(name_or_path: str | Path, unsaved: Collection[Path] = ()) -> Path:
    """The folder of a pack, given as its folder, its bundled name, or anything inside it."""
    path = Path(name_or_path)
    if is_pack(path, unsaved):
        return path
    if isinstance(name_or_path, str) and (folder := bundled_packs().get(name_or_path.lower())):
        return folder
    absolute = Path(os.path.abspath(path))
    if not os.path.exists(path) and not (unsaved and absolute.resolve() in unsaved):
        raise UnknownPack(_unknown(str(name_or_path)))
    for parent in absolute.parents:
        if is_pack(parent, unsaved):
            return parent if path.is_absolute() else Path(os.path.relpath(parent))
    raise NoPackHere(_no_pack(path), path)


def discover(name_or_path: str | Path) -> list[Path]:
    """The folders of all the packs that a path stands for: those under it, or the one around it."""
    found = sorted(filter(is_pack, _folders_under(Path(name_or_path))))
    return found or [find_pack(name_or_path)]


def rule_files_under(top: Path) -> list[Path]:
    """The rule files in a folder, at any depth. Links are left out."""
    return sorted(
        file
        for folder in _folders_under(top)
        for file in _entries(folder)
        if is_rules(file.name) and not is_stray(file.name)
        if os.path.isfile(file) and not os.path.islink(file)
    )


def _folders_under(top: Path) -> Iterator[Path]:
    pending = [top]
    while pending:
        folder = pending.pop()
        yield folder
        pending += [
            entry
            for entry in _entries(folder)
            if _is_real_folder(entry)
            and not os.path.exists(entry / "pyvenv.cfg")
            and not (f"{entry.name}/" == TEMPLATES and is_pack(folder))
        ]


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except (OSError, ValueError):
        return []


def _is_real_folder(entry: Path) -> bool:
    return not is_stray(entry.name) and os.path.isdir(entry) and not os.path.islink(entry)


def _unknown(name: str) -> str:
    parent, names = Path(name).parent, list(bundled_packs())
    nearby = [folder.as_posix() for folder in packs_beside(parent)]
    meant = closest(name, [*names, *nearby])
    hint = offer(meant) or f"The bundled packs are: {', '.join(names)}."
    return f"There is no pack, folder or file called `{name}`. {hint}"


def _no_pack(path: Path) -> str:
    folder = path if os.path.isdir(path) else path.parent
    message = f"There is no pack at `{path.as_posix()}`."
    for name in ("pack.yml", "pack.yaml.txt", "Pack.yaml", "pack.txt"):
        if os.path.exists(folder / name):
            return f"{message} Rename `{name}` to `{MANIFEST}`."
    return f"{message} A pack is a folder with a `{MANIFEST}` in it."
