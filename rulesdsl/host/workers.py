"""Where jobs are played: in this process, in helper processes, or on a dask cluster."""

from __future__ import annotations

import _thread
import contextlib
import multiprocessing
import os
import platform
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from rulesdsl.host.cache import DISK
from rulesdsl.tools.balance.jobs import Job, Outcome, Player

MOST_HELPERS = 61 if sys.platform == "win32" else 1024

_is_dismissed = False
_is_playing = False
_local = threading.local()
"""`player`: a thread's own."""

Played = tuple[str, Outcome]
"""With the name of the worker."""


class WorkerError(Exception):
    """The games cannot be played there. The message is for the user."""


class Workers:
    """This process alone. The others are its subclasses."""

    def room(self) -> int:
        """How many jobs may be under way: enough that no worker waits for its next."""
        return 1

    def submit(self, job: Job) -> Future[Played]:
        future: Future[Played] = Future()
        future.set_result(play_job(job))
        return future

    def outcome(self, job: Job, future: Future[Played]) -> Played:
        return future.result()

    def close(self) -> None:
        """Abandons the jobs that are under way."""


class Helpers(Workers):
    """Processes on this machine. If one is killed, this process plays the rest of the games."""

    def __init__(self, count: int) -> None:
        self.count = min(count, MOST_HELPERS)
        context = multiprocessing.get_context(start_method())
        listening, self._lifeline = context.Pipe(duplex=False)
        inherited = self._lifeline if context.get_start_method() == "fork" else None
        self._pool = ProcessPoolExecutor(self.count, context, _enlist, (listening, inherited))
        # A terminal sends Ctrl-C to all of them, and they inherit that it is ignored.
        with handling_interrupts(signal.SIG_IGN):
            for _ in range(self.count):
                self._pool.submit(int)

    def room(self) -> int:
        return 2 * self.count or 1

    def submit(self, job: Job) -> Future[Played]:
        try:
            return self._pool.submit(_help, job)
        except BrokenProcessPool:
            self.count = 0
            return super().submit(job)

    def outcome(self, job: Job, future: Future[Played]) -> Played:
        try:
            return future.result()
        except BrokenProcessPool:
            return play_job(job)

    def close(self) -> None:
        self._lifeline.close()
        with handling_interrupts(signal.SIG_IGN):
            self._pool.shutdown()


def play_job(job: Job) -> Played:
    player: Player = vars(_local).setdefault("player", Player(DISK))
    return f"{platform.node()} {os.getpid()} {threading.get_ident()}", player.play(job)


def cores() -> int:
    """How many this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def start_method() -> str:
    """A fork starts with the game compiled, but is safe only on Linux and without threads."""
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


@contextlib.contextmanager
def handling_interrupts(handler: Any) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _enlist(lifeline: Any, parents_end: Any) -> None:
    """A helper drops its job when the lifeline is closed, and exits when its parent is gone."""

    def on_interrupt(*_: object) -> None:
        if _is_dismissed and _is_playing:
            raise KeyboardInterrupt

    def wait() -> None:
        global _is_dismissed
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        _is_dismissed = True
        _thread.interrupt_main()
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    if parents_end:
        parents_end.close()
    signal.signal(signal.SIGINT, on_interrupt)
    threading.Thread(target=wait, daemon=True).start()


def _help(job: Job) -> Played:
    global _is_playing
    try:
        _is_playing = True
        if _is_dismissed:
            raise KeyboardInterrupt
        return play_job(job)
    finally:
        _is_playing = False
