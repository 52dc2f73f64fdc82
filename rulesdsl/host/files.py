"""Writes a file whole or not at all, and never over another program's newer work."""

from __future__ import annotations

import contextlib
import errno
import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

_DRAFTS = f".*.{'[0-9a-f]' * 12}.tmp"
_LONGEST_WAIT = 2.0
"""In seconds, for a folder's lock: some other kind of program may hold it for good."""


class ChangedElsewhere(OSError):
    """Another program has written the file since this one read or wrote it."""


class GuardedFile:
    """A file that is replaced only while it holds what this object last read or wrote.

    Until then it is taken to be new: missing, or empty.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._seen = hashlib.sha256(b"").digest()

    def read(self) -> bytes:
        content = self.path.read_bytes()
        self._seen = hashlib.sha256(content).digest()
        return content

    def is_stale(self) -> bool:
        """Whether writing would destroy something that this object has not seen."""
        content = self.path.read_bytes() if self.path.is_file() else b""
        return bool(content) and hashlib.sha256(content).digest() != self._seen

    def write(self, content: bytes) -> None:
        """As `write_atomically`. Raises `ChangedElsewhere`, and then nothing has changed."""
        write_atomically(self.path, content, unless=self.is_stale)
        self._seen = hashlib.sha256(content).digest()


def write_atomically(
    path: str | os.PathLike[str], content: bytes, *, unless: Callable[[], bool] = bool
) -> None:
    """After a kill or a full disk, the file is as it was. Raises an `OSError` that names `path`."""
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(content)  # A device must stay, and a folder gives its error.
        elif target.exists() and not os.access(target, os.W_OK):
            # Renaming would succeed, against the wish of whoever made the file read-only.
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        else:
            with _locked(target.parent):
                if unless():
                    raise ChangedElsewhere(0, "another program has changed it")
                _replace(target, content)
    except OSError as error:
        raise type(error)(error.errno, error.strerror or str(error), os.fspath(path)) from None


def remove_drafts(folder: Path) -> None:
    """Clears away what killed writers have left. Call it on starting to work in a folder."""
    with contextlib.suppress(OSError), _locked(folder):
        for draft in folder.glob(_DRAFTS):
            draft.unlink()


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keeps our other writers out, where folders can be locked. A kill frees the lock."""
    with contextlib.ExitStack() as held:
        if sys.platform not in ("win32", "emscripten"):
            import fcntl

            with contextlib.suppress(OSError):
                handle, end = os.open(folder, os.O_RDONLY), time.monotonic() + _LONGEST_WAIT
                held.callback(os.close, handle)
                while time.monotonic() < end:
                    with contextlib.suppress(BlockingIOError):
                        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        held.callback(fcntl.flock, handle, fcntl.LOCK_UN)  # A fork has a copy.
                        break
                    time.sleep(0.002)
        yield


def _replace(target: Path, content: bytes) -> None:
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(6).hex()}.tmp")
    try:
        if not _write_unnamed(draft, content):
            with draft.open("xb") as file:
                _write(file, content)
        with contextlib.suppress(OSError):
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise


def _write_unnamed(draft: Path, content: bytes) -> bool:
    """Linux can name a file once it is whole, so that a kill leaves nothing. False elsewhere."""
    if sys.platform != "linux":
        return False
    try:
        with open(os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb") as file:
            _write(file, content)
            # A folder's handle, though unused, makes Python call `linkat`, which follows the link.
            os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
    except OSError:
        return False
    return True


def _write(file: BinaryIO, content: bytes) -> None:
    file.write(content)
    file.flush()
    os.fsync(file.fileno())
