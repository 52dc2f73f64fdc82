"""Plays jobs on dask.distributed. The scheduler hands a lost worker's jobs to the others."""

from __future__ import annotations

import contextlib
import logging
import pkgutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from typing import Any

import distributed

from rulesdsl.host.revision import INSTALLED
from rulesdsl.host.workers import Played, WorkerError, Workers, play_job
from rulesdsl.runtime.machines.choice import Executor
from rulesdsl.tools.balance.jobs import Job

CONNECT_SECONDS = 10
COUNT_EVERY_SECONDS = 2


class Cluster(Workers):
    """Workers may come and go. Raises `WorkerError` if the scheduler cannot be used."""

    def __init__(
        self, address: str, tell: Callable[[str], None], executor: Executor = "wasm"
    ) -> None:
        self._wanted = executor
        self._address = address
        self._tell = tell
        self._threads = -1
        self._counted = -float("inf")
        self._checked: set[str] = set()
        self._dask: Any = distributed
        # They repeat what `WorkerError` says, and give a traceback for each abandoned job.
        for log in ("distributed", "distributed.client", "tornado.application", "asyncio"):
            logging.getLogger(log).setLevel(logging.CRITICAL)
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError, ImportError) as error:
            raise WorkerError(
                f"No dask scheduler answers at {address} ({error}). Start one with "
                "`dask scheduler`, and give the address that it prints."
            ) from None
        self._executor = self._client.get_executor(pure=False)

    def room(self) -> int:
        if time.monotonic() - self._counted > COUNT_EVERY_SECONDS:
            with self._failing():
                threads: dict[str, int] = self._client.nthreads()
                self._check(threads.keys() - self._checked)
            if not threads and self._threads:
                self._tell(f"Waiting for a worker. Start one with: dask worker {self._address}")
            self._threads, self._counted = sum(threads.values()), time.monotonic()
        return 2 * self._threads

    def submit(self, job: Job) -> Future[Played]:
        with self._failing():
            future: Future[Played] = self._executor.submit(_play, job, INSTALLED[0])
        return future

    def outcome(self, job: Job, future: Future[Played]) -> Played:
        with self._failing():
            try:
                return future.result()
            except Exception:
                self._check(set(self._client.nthreads()))  # One may just have joined.
                raise

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close()

    def _check(self, workers: set[str]) -> None:
        """Another revision's bots may play other games."""
        if not workers:
            return
        # The function is the standard library's, so that any worker can answer.
        name = "rulesdsl.host.revision:INSTALLED"
        found = self._client.run(
            pkgutil.resolve_name, name, workers=list(workers), on_error="return"
        )
        for worker, theirs in found.items():
            if not isinstance(theirs, OSError):
                has = (
                    ("no rulesdsl, or an older one", "")
                    if isinstance(theirs, Exception)
                    else theirs
                )
                _refuse_unlike(f"The worker {worker}", has, INSTALLED[0], self._wanted)
        self._checked |= workers

    @contextlib.contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except (WorkerError, KeyboardInterrupt):
            raise
        except self._dask.KilledWorker:
            raise WorkerError("The same games were lost with several workers in turn.") from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise WorkerError(f"The scheduler at {self._address} was lost.") from None


def _play(job: Job, revision: str) -> Played:
    _refuse_unlike("A worker", INSTALLED, revision, job.executor)
    return play_job(job)


def _refuse_unlike(who: str, has: tuple[str, str], revision: str, executor: Executor) -> None:
    if has[0] != revision:
        raise WorkerError(f"{who} has {has[0]}. Install {revision} there, as it is here.")
    if executor == "wasm" and has[1] != "wasm":
        raise WorkerError(
            f"{who} has no wasmtime. Install it there, or play slowly with --executor python."
        )
