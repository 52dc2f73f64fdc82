"""One pack as it is written: its check, and the language server's answers about it."""

from __future__ import annotations

from pathlib import Path

from rulesdsl.apps.lsp.answers import Answers, Json
from rulesdsl.apps.lsp.project import Project, Reading, path_of
from rulesdsl.apps.server.packs import Marks, marks_of
from rulesdsl.apps.studio.contents import plain
from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.host.packs.reading import pack_in
from rulesdsl.language.check.load import Analysis
from rulesdsl.language.packs.layout import MANIFEST
from rulesdsl.language.packs.pack import Pack
from rulesdsl.runtime.building import game_of, sources_of
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.saves import by_pack_names
from rulesdsl.tools.printing.kit import Press
from rulesdsl.tools.table.refusal import Refusal

OTHER = "other:"
"""The page's name for a file is its path in the pack, or this and its whole path."""


class Desk:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.project = Project()
        self.answers = Answers(self.project, _utf16_units, self.name_of)
        self._watched = [folder]
        self._marks: Marks = []
        self._sound: Analysis | None = None
        self._game: Game | None = None
        self._press: Press | None = None

    def name_of(self, path: Path) -> str:
        if self.folder in path.parents:
            return path.relative_to(self.folder).as_posix()
        return OTHER + path.as_posix()

    def typed(self, file: str, text: str) -> Path:
        """Takes the text that the editor has for a file."""
        self._notice_changes()
        path = self.folder / plain(file)
        if self.project.unsaved != {path: text}:
            self.project.unsaved.clear()
            self.project.change(path, text)
        return path

    def check(self) -> Reading:
        """The whole pack, as its files are now."""
        self._notice_changes()
        if not (self.folder / MANIFEST).is_file():
            raise Refusal(f"This pack has no {MANIFEST}. Bring it back from Earlier versions.")
        reading = self.project.whole(self.folder / MANIFEST)
        roots = [Path(pack.root).resolve() for pack in reading.analysis.packs]
        self._watched = list(dict.fromkeys([self.folder, *roots]))
        if reading.analysis.ok and reading.analysis is not self._sound:
            self._sound, self._game, self._press = reading.analysis, None, None
        return reading

    def sound(self) -> Analysis:
        """What the last check without errors found. Raises `RulesError` if there has been none."""
        if self._sound is None:
            self.check().analysis.checked()
        assert self._sound is not None
        return self._sound

    def own(self) -> Pack:
        return pack_in(self.sound(), self.folder)

    def game(self) -> Game:
        self._game = self._game or game_of(self.sound())
        return self._game

    def press(self) -> Press:
        sound = self.sound()
        self._press = self._press or Press(sound.checked(), [self.own()], sound.sources)
        return self._press

    def problem(self, problem: Diagnostic, reading: Reading) -> Json:
        told, fix = (
            self.answers.diagnostic(problem, reading),
            self.answers.quick_fix(problem, reading),
        )
        return {
            "file": self.name_of(path_of(problem.file)),
            "range": told["range"],
            "message": told["message"],
            "isError": problem.severity == "error",
            "fix": fix and {"title": fix["title"], "text": problem.fix},
        }

    def remark(self, problem: Diagnostic) -> Json:
        """A problem that is shown beside the text, and not in it."""
        message = " ".join(filter(None, [problem.message, problem.help]))
        return self.place_of(problem.span) | {"message": message}

    def from_packs_on(self, line: str) -> str:
        """A line for a terminal, without the folders above each pack."""
        return by_pack_names(line, sources_of(self.sound()))

    def place_of(self, span: Span) -> Json:
        return {"file": self.name_of(path_of(span.file)), "line": span.line}

    def _notice_changes(self) -> None:
        if (marks := marks_of(self._watched)) != self._marks:
            self._marks = marks
            self.project.forget()


def _utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
