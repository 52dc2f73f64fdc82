"""What another machine must share with this one to play the same games."""

from __future__ import annotations

import hashlib
from importlib.metadata import version
from pathlib import Path

from rulesdsl.resources import bundled
from rulesdsl.runtime.machines.choice import best_executor

_PARTS = ("diagnostics", "language", "compiler", "runtime", "tools/balance")


def _source_hash() -> str:
    """The same for a wheel and a checkout, whatever their line ends."""
    package, digest = Path(__file__).parent.parent, hashlib.sha256()
    for folder in [bundled("grammar"), *(package / part for part in _PARTS)]:
        found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
        for name, path in sorted(found.items()):
            if path.suffix in (".py", ".lark", ".rules"):
                digest.update(name.encode() + path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


INSTALLED = f"rulesdsl {version('rulesdsl')} (revision {_source_hash()})", best_executor()
"""A version number alone would not tell two checkouts apart."""
