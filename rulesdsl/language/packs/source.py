"""A pack as text: read from a folder, or handed over by a saved game."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from rulesdsl.diagnostics.record import Diagnostic, RulesError
from rulesdsl.language.packs import layout, limits, pictures
from rulesdsl.language.packs.decode import decode, tidy
from rulesdsl.language.packs.layout import MANIFEST, start_of
from rulesdsl.language.packs.manifest import Manifest, read_manifest
from rulesdsl.language.packs.workbook import workbook_text


@dataclass
class Source:
    """`files` is text by path inside the pack. `folder` is None if it did not come from disk."""

    root: str
    folder: Path | None = None
    files: dict[str, str] = field(default_factory=dict)
    problems: list[Diagnostic] = field(default_factory=list)
    refused: set[str] = field(default_factory=set)
    """The paths of files that are there, but could not be read."""
    size: int = 0
    size_of_pictures: int = 0
    manifest: Manifest = field(init=False)

    @property
    def name(self) -> str:
        return self.manifest.name or self.root

    def file(self, path: str) -> str:
        return f"{self.root}/{path}"

    def report(self, code: str, path: str, message: str, advice: str) -> None:
        self.refused.add(path)
        self.problems.append(Diagnostic(code, message, start_of(self.file(path)), advice))

    def admits(self, path: str, size: int) -> bool:
        """Whether one more file stays within the limits. If not, says which it breaks."""
        is_yaml = path.lower().endswith(layout.YAML_ENDINGS)
        most = limits.MAX_YAML_BYTES if is_yaml else limits.MAX_FILE_BYTES
        if size > most:
            self.report("too-big", path, f"This file has over {most:,} bytes.", "Split it up.")
            return False
        if self.size + size <= limits.MAX_PACK_BYTES and len(self.files) < limits.MAX_FILES:
            self.size += size
            return True
        message = f"This pack has over {limits.MAX_PACK_BYTES:,} bytes or {limits.MAX_FILES} files."
        if all(problem.message != message for problem in self.problems):
            self.report("too-big", path, message, "Move a part of it into an add-on.")
        self.refused.add(path)
        return False

    def take(self, path: str, data: bytes) -> None:
        """Adds a file as it is stored. The manifest must have been read before any workbook."""
        if layout.is_picture(path):
            self.take_picture(path, len(data), lambda: pictures.as_text(data))
            return
        try:
            if layout.is_workbook(path):
                self._take_workbook(path, data)
                return
            text, _, doubt = decode(data, self.file(path))
        except RulesError as error:
            self.refused.add(path)
            self.problems += error.diagnostics
        else:
            self.files[path] = text
            self.problems += [doubt] if doubt else []

    def take_picture(self, path: str, size: int, read: Callable[[], str]) -> None:
        if len(self.files) >= limits.MAX_FILES:
            return
        if size > limits.MAX_PICTURE_BYTES:
            self.files[path] = pictures.refused(f"has over {limits.MAX_PICTURE_BYTES:,} bytes")
        elif self.size_of_pictures + size > limits.MAX_PICTURES_BYTES:
            why = f"takes this pack's pictures over {limits.MAX_PICTURES_BYTES:,} bytes"
            self.files[path] = pictures.refused(why)
        else:
            self.size_of_pictures += size
            self.files[path] = read()

    def _take_workbook(self, path: str, data: bytes) -> None:
        sheets = [sheet for sheet in self.manifest.sheets if sheet.path == layout.composed(path)]
        text = tidy(workbook_text(data, self.file(path), sheets))
        if self.admits(path, len(text)):
            self.files[path] = text

    def path_of(self, name: str) -> str:
        """The path of the file that a text of the pack names."""
        stored = (path for path in (*self.files, *self.refused) if layout.composed(path) == name)
        return name if name in self.files else next(stored, name)

    def read_manifest(self) -> None:
        file = self.file(MANIFEST)
        self.manifest = Manifest(start_of(file))
        if MANIFEST in self.files:
            self.manifest = read_manifest(self.files[MANIFEST], file)
            self.problems += self.manifest.problems
        elif MANIFEST not in self.refused:
            advice = "Add one, with a line like `name: my-pack`."
            self.report("bad-manifest", MANIFEST, f"This pack has no {MANIFEST}.", advice)


def from_texts(root: str, files: Mapping[str, str]) -> Source:
    source = Source(root)
    for path in sorted(files, key=_manifest_first):
        if layout.is_picture(path):
            size = len(files[path].partition(",")[2].rstrip("=")) * 3 // 4
            source.take_picture(path, size, partial(files.__getitem__, path))
        elif source.admits(path, len(files[path])):
            source.files[path] = tidy(files[path])
    source.read_manifest()
    return source


def _manifest_first(path: str) -> tuple[bool, str]:
    return path != MANIFEST, path
