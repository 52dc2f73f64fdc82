"""The progress bar of the commands that play many games."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

from rulesdsl.apps.cli.output import wants_color

if TYPE_CHECKING:
    from rich.progress import Progress

REDRAW_SECONDS = 0.1


class Bar:
    """Progress and time left, on standard error if that is a terminal. It starts no thread."""

    def __init__(self) -> None:
        self._task = "", 0
        self._progress: Progress | None = None
        self._drawn = time.monotonic()

    def __call__(self, title: str, played: int, wanted: int) -> None:
        if (title, wanted) != self._task:
            self.clear()
            self._task = title, wanted
        if time.monotonic() - self._drawn < REDRAW_SECONDS or not sys.stderr.isatty():
            return
        self._drawn = time.monotonic()
        if self._progress is None:
            # Starting hides the cursor, so `clear` must know of the bar by then.
            self._progress = _new_progress()
            self._progress.add_task(title, completed=played, total=wanted)
            self._progress.start()
        task = self._progress.task_ids[0]
        self._progress.update(task, completed=played, total=wanted, refresh=True)

    def clear(self) -> None:
        if self._progress:
            self._progress.stop()
        self._progress = None


def _new_progress() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.completed:,} of {task.total:,} games,"),
        TimeRemainingColumn(compact=True),
        TextColumn("left"),
        console=Console(stderr=True, no_color=not wants_color(sys.stderr)),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
