"""Reads the files of one pack, and nothing outside it."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from rulesdsl.diagnostics.record import Diagnostic, RulesError
from rulesdsl.language.packs import layout, limits, pictures
from rulesdsl.language.packs.decode import decode, tidy
from rulesdsl.language.packs.layout import MANIFEST, start_of
from rulesdsl.language.packs.manifest import Manifest
from rulesdsl.language.packs.source import Source

_RULES_LIKE_NAME = re.compile(r"\.(rules\..+|rules\s+|rule|ruels|rulse|rulez|rls)$", re.IGNORECASE)
_LOOKS_LIKE_NAME = re.compile(r"looks?\.ya?ml(\.txt)?", re.IGNORECASE)
_RULES_LIKE_TEXT = re.compile(r'(?:\s*#.*\n)*+\s*[a-z_]+ (?:\w+|(?:\w+ )?".*"):[ \t]*\n\s*[ \t]\S')


def from_folder(folder: Path, root: str, overlay: Mapping[Path, str]) -> Source:
    """Reads a pack. `overlay` has text, by resolved path, to use in place of what is on disk."""
    folder = folder.resolve()
    reader = _FolderReader(Source(root, folder), folder, overlay)
    return reader.read()


def manifest_in(folder: Path, overlay: Mapping[Path, str]) -> Manifest:
    """Only the manifest of a pack, which is quicker than reading all of it."""
    reader = _FolderReader(Source(folder.as_posix()), folder.resolve(), overlay)
    reader.read_manifest()
    return reader.source.manifest


@dataclass
class _FolderReader:
    source: Source
    folder: Path
    overlay: Mapping[Path, str]

    def read_manifest(self) -> None:
        file = self.folder / MANIFEST
        if file in self.overlay or os.path.lexists(file):
            self.take(MANIFEST, file)
        self.source.read_manifest()

    def read(self) -> Source:
        self.read_manifest()
        sheets = {sheet.path for sheet in self.source.manifest.sheets}
        found = {*self.walk(), *filter(self.is_unsaved_member, self.overlay)}
        art = []
        for path, file in sorted((self.path_of(file), file) for file in found):
            is_template = path.startswith(layout.TEMPLATES)
            if (
                layout.composed(path) in (layout.LOOKS, *sheets)
                or layout.is_rules(path)
                or is_template
            ):
                self.take(path, file)
            elif layout.is_picture(path):
                art.append((path, file))
            elif path != MANIFEST:
                self.warn_if_meant_to_load(path, file)
        is_named = pictures.may_be_named(self.source.files.values() if art else ())
        for path, file in art:
            if is_named(path):
                self.take_picture(path, file)
        return self.source

    def take_picture(self, path: str, file: Path) -> None:
        try:
            if self.is_outside(file) or not stat.S_ISREG((status := file.stat()).st_mode):
                self.source.files[path] = pictures.refused("is no ordinary file inside the pack")
            else:
                size = status.st_size
                self.source.take_picture(path, size, lambda: pictures.as_text(file.read_bytes()))
        except OSError as error:
            self.source.files[path] = pictures.refused(f"cannot be read: {error.strerror}")

    def is_outside(self, file: Path) -> bool:
        return self.folder not in Path(os.path.realpath(file)).parents

    def path_of(self, file: Path) -> str:
        return file.relative_to(self.folder).as_posix()

    def is_unsaved_member(self, file: Path) -> bool:
        if self.folder not in file.parents or os.path.lexists(file):
            return False
        inner = file.relative_to(self.folder)
        return not any(map(layout.is_stray, inner.parts)) and not any(
            os.path.lexists(self.folder / parent / MANIFEST) for parent in inner.parents[:-1]
        )

    def walk(self) -> Iterator[Path]:
        """Every file but strays and those of other packs. No link to a folder is followed."""
        pending, count = [self.folder], 0
        while pending:
            folder = pending.pop()
            try:
                entries = sorted(folder.iterdir())
            except OSError as error:
                self.unreadable(self.path_of(folder), error)
                continue
            count += len(entries)
            if count > limits.MAX_FOLDER_ENTRIES:
                message = f"This pack's folder holds over {limits.MAX_FOLDER_ENTRIES:,} files."
                self.source.report("too-big", MANIFEST, message, "Give it a folder of its own.")
                return
            for entry in entries:
                if layout.is_stray(entry.name):
                    continue
                if not os.path.isdir(entry):
                    yield entry
                elif Path(os.path.realpath(entry)) != entry:
                    message = "This is a link to a folder, which is not followed."
                    self.not_loaded(self.path_of(entry), message, "Copy its files into the pack.")
                elif not any(os.path.lexists(entry / mark) for mark in (MANIFEST, "pyvenv.cfg")):
                    pending.append(entry)

    def take(self, path: str, file: Path) -> None:
        source = self.source
        try:
            if file in self.overlay:
                if source.admits(path, len(self.overlay[file])):
                    source.files[path] = tidy(self.overlay[file])
            elif self.is_outside(file):
                message = "This is a link to something outside the pack."
                source.report("outside-pack", path, message, "Copy the file into the pack.")
            elif not stat.S_ISREG((status := file.stat()).st_mode):
                message = "This is not an ordinary file."
                source.report("unreadable-file", path, message, "Remove it from the pack.")
            elif layout.is_workbook(path):
                with file.open("rb") as stream:
                    source.take(path, stream.read(limits.MAX_WORKBOOK_BYTES + 1))
            elif source.admits(path, status.st_size):
                source.take(path, file.read_bytes())
        except OSError as error:
            self.unreadable(path, error)

    def unreadable(self, path: str, error: OSError) -> None:
        message = f"This cannot be read: {error.strerror}."
        self.source.report("unreadable-file", path, message, "Check that you can open it.")

    def warn_if_meant_to_load(self, path: str, file: Path) -> None:
        if _LOOKS_LIKE_NAME.fullmatch(path):
            advice = f"Rename it to `{layout.LOOKS}`."
            self.not_loaded(path, "The browser table does not read this file.", advice)
            return
        if path.lower().endswith((".csv", ".tsv")) or self.starts_like(file, path):
            if path.lower().endswith(layout.SHEET_ENDINGS):
                if not self.source.manifest.problems:
                    advice = f"List it in {MANIFEST} under `sheets:`, with the kind of its rows."
                    self.not_loaded(path, "This sheet is not loaded.", advice)
                return
        elif not _RULES_LIKE_NAME.search(path):
            return
        advice = f"Rename it to `{file.name.split('.')[0]}.rules`, or move it out of the pack."
        self.not_loaded(path, "This looks like a rule file, but is not loaded.", advice)

    def starts_like(self, file: Path, path: str) -> bool:
        """Whether a file with no telling name begins as rules do, or as a YAML sheet does."""
        if file.suffix.lower() not in ("", ".txt", *layout.YAML_ENDINGS):
            return False
        try:
            if not stat.S_ISREG(file.lstat().st_mode):
                return False
            with file.open("rb") as stream:
                text = decode(stream.read(4096), path).text
        except (OSError, RulesError):
            return False
        if file.suffix.lower() in layout.YAML_ENDINGS:
            return re.search(r"(?im)^- +name:|^ +effect:", text) is not None
        return _RULES_LIKE_TEXT.match(text) is not None

    def not_loaded(self, path: str, message: str, advice: str) -> None:
        span = start_of(self.source.file(path))
        self.source.problems.append(Diagnostic("not-loaded", message, span, advice, "warning"))
