"""Keeps compiled programs and their WebAssembly in the user's cache folder.

An entry is named by a hash of the packs' texts and of this package's own source. Whatever is wrong
with one, or with the folder, the program is simply compiled again.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import gc
import hashlib
import importlib
import io
import json
import os
import pickle
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.kernel.layout import Channel
from rulesdsl.compiler.lower.program import Program
from rulesdsl.compiler.wasm import Binary
from rulesdsl.diagnostics.record import Span
from rulesdsl.host.files import write_atomically
from rulesdsl.host.folders import cache_folder
from rulesdsl.recursion import deep_recursion
from rulesdsl.resources import bundled
from rulesdsl.runtime.hosting import Host
from rulesdsl.runtime.saves import PackSource

MOST_ENTRIES = 150
"""Of each sort."""

T = TypeVar("T")

_STAGES = ("diagnostics", "language", "compiler", "runtime")
_DATA_MODULES = (
    "rulesdsl.language.model.",
    "rulesdsl.compiler.ir.nodes",
    "rulesdsl.compiler.kernel.layout",
    "rulesdsl.compiler.lower.program",
    "rulesdsl.compiler.wasm",
    "rulesdsl.diagnostics.record",
)


class Disk(Host):
    """WebAssembly is kept as such, and not as machine code: so an entry stays in its sandbox."""

    def fetch_program(self, sources: Sequence[PackSource], name: str = "program") -> Program | None:
        return _fetch(f"{_key(sources)}.{name}", Program)

    def keep_program(
        self, sources: Sequence[PackSource], program: Program, name: str = "program"
    ) -> None:
        _store(f"{_key(sources)}.{name}", program)

    def fetch_binary(self, sources: Sequence[PackSource], name: str) -> Binary | None:
        return _fetch(f"{_key(sources)}.{name}", Binary)

    def keep_binary(self, sources: Sequence[PackSource], name: str, binary: Binary) -> None:
        _store(f"{_key(sources)}.{name}", binary)

    def write(self, path: str | os.PathLike[str], content: bytes) -> None:
        write_atomically(path, content)


DISK = Disk()


def _fetch(key: str, expected: type[T]) -> T | None:
    was_collecting = gc.isenabled()
    gc.disable()  # Collecting while so many objects are made would take most of the time.
    try:
        entry = _path(key).read_bytes()
        seal, body = entry[:32], entry[32:]
        if seal != _seal(key, body):
            return None
        found = _DataUnpickler(io.BytesIO(body)).load()
        with contextlib.suppress(OSError):
            os.utime(_path(key))  # What has not been used for longest goes first.
    except Exception:
        return None
    finally:
        if was_collecting:
            gc.enable()
    return found if isinstance(found, expected) else None


def _store(key: str, record: Program | Binary) -> None:
    stream = io.BytesIO()
    with contextlib.suppress(OSError, RuntimeError):
        path = _path(key)
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with deep_recursion:
            _Pickler(stream, pickle.HIGHEST_PROTOCOL).dump(record)
        body = stream.getvalue()
        write_atomically(path, _seal(key, body) + body)
        alike = path.parent.glob(f"*{path.suffix}")
        for old in sorted(alike, key=lambda entry: entry.stat().st_mtime)[:-MOST_ENTRIES]:
            old.unlink()


def _path(key: str) -> Path:
    return cache_folder() / "programs" / key


def _seal(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).digest()


def _key(sources: Sequence[PackSource]) -> str:
    packs = json.dumps([(pack.root, pack.files) for pack in sources], sort_keys=True)
    return hashlib.sha256(_fingerprint() + packs.encode()).hexdigest()


@functools.cache
def _fingerprint() -> bytes:
    package = Path(__file__).parent.parent
    digest = hashlib.sha256(sys.version.encode())
    for folder in [bundled("grammar"), *(package / stage for stage in _STAGES)]:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                name = path.relative_to(folder).as_posix()
                digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.digest()


class _Pickler(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        """IR nodes load several times faster through their constructors."""
        if type(obj).__module__ == ir.__name__ and not isinstance(obj, type):
            return type(obj), tuple([getattr(obj, name) for name in obj.__match_args__])
        return NotImplemented


class _DataUnpickler(pickle.Unpickler):
    """Makes only the plain records that a program consists of, so an entry can run no code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("builtins", "range"):
            return range
        if module.startswith(_DATA_MODULES) and name.isidentifier():
            found = getattr(importlib.import_module(module), name)
            is_record = isinstance(found, type) and dataclasses.is_dataclass(found)
            if found in (Span, Channel) or (is_record and found.__module__ == module):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a program")
