"""Keeps a game on disk after every move."""

from __future__ import annotations

import contextlib
import os
import re
import tempfile
import time
from pathlib import Path

import platformdirs

from rulesdsl.host.files import ChangedElsewhere, GuardedFile, remove_drafts
from rulesdsl.runtime.state import State

LAST_GAME = "last-game.json"


def saves_folder() -> Path:
    return Path(os.environ.get("RULESDSL_SAVES") or platformdirs.user_data_dir("rulesdsl", False))


def is_taken(path: Path) -> bool:
    """Whether saving there would destroy something."""
    return path.is_file() and path.stat().st_size > 0


class Keeper:
    """Without a `path`, it makes up a file in the user's data folder.

    It never writes over what another program has saved since.
    """

    def __init__(self, path: Path | None) -> None:
        self._file = GuardedFile(path) if path else None
        self._kept = b""

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    def read(self) -> bytes:
        """The game to go on with."""
        assert self._file is not None
        remove_drafts(self._file.path.parent)
        self._kept = self._file.read()
        return self._kept

    def keep(self, state: State) -> str | None:
        """Saves, somewhere else if it must. Gives a notice if so; raises `OSError` if nowhere."""
        try:
            self._write(self._file or _made_up(saves_folder(), state), state)
        except ChangedElsewhere:
            newer = self.path
            self._file, self._kept = None, b""
            self.keep(state)
            return (
                f"Another program has saved other moves in {newer}, which is left as it is. "
                f"This game is kept in {self.path}."
            )
        except OSError as error:
            failed = self.path or saves_folder()
            self._write(_made_up(Path(tempfile.mkdtemp(prefix="rulesdsl-")), state), state)
            return f"Cannot save to {failed}: {error.strerror}. The game is kept in {self.path}."
        return None

    def move_to(self, path: Path, state: State) -> None:
        """Saves there from now on. Raises `OSError`, and then nothing has changed."""
        old = self._file
        if old and path.resolve() == old.path.resolve():
            self._write(old, state)
            return
        if is_taken(path):
            raise FileExistsError(0, "there is already a file of that name")
        is_ours = self._is_ours_alone()
        self._write(GuardedFile(path), state)
        if old and is_ours:
            with contextlib.suppress(OSError):
                old.path.unlink()

    def retire(self) -> None:
        """Of the finished games in files that nobody named, only the last is kept."""
        if self.path and self._is_ours_alone():
            with contextlib.suppress(OSError):
                self._file = GuardedFile(self.path.replace(self.path.with_name(LAST_GAME)))
                self.read()

    def _write(self, file: GuardedFile, state: State) -> None:
        """Someone who has only looked at a game has nothing to add to another's moves."""
        content = state.save().encode()
        if not (file is self._file and content == self._kept and file.path.exists()):
            file.write(content)
        self._file, self._kept = file, content

    def _is_ours_alone(self) -> bool:
        """Whether the file's name is made up, and nobody else has gone on with it."""
        file = self._file
        if file is None or not re.search(r"-\d{8}-[0-9a-f]{6}\.json$", file.path.name):
            return False
        return file.path.parent.resolve() == saves_folder().resolve() and not file.is_stale()


def _made_up(folder: Path, state: State) -> GuardedFile:
    folder.mkdir(parents=True, exist_ok=True)
    remove_drafts(folder)
    name = re.sub(r"[^\w-]", "", state.game.sources[-1].name)
    return GuardedFile(folder / f"{name}-{time.strftime('%Y%m%d')}-{os.urandom(3).hex()}.json")
