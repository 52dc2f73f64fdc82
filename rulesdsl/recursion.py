"""Room for the passes that recurse as deeply as the rules do."""

from __future__ import annotations

import sys

from rulesdsl import locks


class _DeepRecursion:
    """Lifts Python's recursion limit while any thread is inside.

    Calls from Python to Python use no C stack, so depth here costs only memory.
    """

    LIMIT = 60_000

    def __init__(self) -> None:
        self._lock = locks.Lock()
        self._users = 0
        self._usual = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._usual = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._usual, self.LIMIT))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.setrecursionlimit(self._usual)


deep_recursion = _DeepRecursion()
