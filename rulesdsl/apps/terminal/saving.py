"""Keeps a game on disk after every move."""

from __future__ import annotations

import contextlib
import os
import re
import tempfile
import time
from pathlib import Path

import platformdirs

from rulesdsl.runtime.state import State

LAST_GAME = "last-game.json"


def saves_folder() -> Path:
    return Path(os.environ.get("RULESDSL_SAVES") or platformdirs.user_data_dir("rulesdsl", False))


def is_taken(path: Path) -> bool:
    """Whether saving there would destroy something."""
    return path.is_file() and path.stat().st_size > 0


class Keeper:
    """Without a `path`, it makes up a file in the user's data folder."""

    def __init__(self, path: Path | None) -> None:
        self.path = path

    def keep(self, state: State) -> str | None:
        """Saves, somewhere else if it must. Gives a notice if so; raises `OSError` if nowhere."""
        try:
            if self.path is None:
                saves_folder().mkdir(parents=True, exist_ok=True)
                self.path = saves_folder() / _file_name(state)
            state.write_save(self.path)
        except OSError as error:
            failed = self.path or saves_folder()
            spare = Path(tempfile.mkdtemp(prefix="rulesdsl-")) / _file_name(state)
            state.write_save(spare)
            self.path = spare
            return f"Cannot save to {failed}: {error.strerror}. The game is kept in {spare}."
        return None

    def move_to(self, path: Path, state: State) -> None:
        """Saves there from now on. Raises `OSError`, and then nothing has changed."""
        if self.path and path.resolve() == self.path.resolve():
            state.write_save(path)
            return
        if is_taken(path):
            raise FileExistsError(0, "there is already a file of that name")
        state.write_save(path)
        if self.path and self._is_made_up():
            with contextlib.suppress(OSError):
                self.path.unlink()
        self.path = path

    def retire(self) -> None:
        """Of the finished games in files that nobody named, only the last is kept."""
        if self.path and self._is_made_up():
            with contextlib.suppress(OSError):
                self.path = self.path.replace(self.path.with_name(LAST_GAME))

    def _is_made_up(self) -> bool:
        assert self.path is not None
        is_ours = re.search(r"-\d{8}-[0-9a-f]{6}\.json$", self.path.name) is not None
        return is_ours and self.path.parent.resolve() == saves_folder().resolve()


def _file_name(state: State) -> str:
    name = re.sub(r"[^\w-]", "", state.game.sources[-1].name)
    return f"{name}-{time.strftime('%Y%m%d')}-{os.urandom(3).hex()}.json"
