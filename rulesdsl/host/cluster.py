"""Plays jobs on dask.distributed. The scheduler hands a lost worker's jobs to the others."""

from __future__ import annotations

import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from importlib.metadata import version
from typing import Any

import distributed

from rulesdsl.host.workers import WorkerError, Workers
from rulesdsl.tools.balance.jobs import Job, Outcome, play_job

CONNECT_SECONDS = 10
COUNT_EVERY_SECONDS = 2


class Cluster(Workers):
    """Workers may come and go. Raises `WorkerError` if the scheduler cannot be used."""

    def __init__(self, address: str, tell: Callable[[str], None]) -> None:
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
                self._check_versions(threads.keys() - self._checked)
            if not threads and self._threads:
                self._tell(f"Waiting for a worker. Start one with: dask worker {self._address}")
            self._threads, self._counted = sum(threads.values()), time.monotonic()
        return 2 * self._threads

    def submit(self, job: Job) -> Future[Outcome]:
        with self._failing():
            future: Future[Outcome] = self._executor.submit(play_job, job)
        return future

    def outcome(self, job: Job, future: Future[Outcome]) -> Outcome:
        with self._failing():
            return future.result()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close()

    def _check_versions(self, workers: set[str]) -> None:
        """Another version's bots may play other games."""
        if not workers:
            return
        ours = version("rulesdsl")
        found = self._client.run(version, "rulesdsl", workers=list(workers), on_error="return")
        for worker, theirs in found.items():
            if theirs != ours and not isinstance(theirs, OSError):
                has = f"rulesdsl {theirs}" if isinstance(theirs, str) else "no rulesdsl"
                raise WorkerError(f"The worker {worker} has {has}. Install {ours} there.")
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
