"""What a game may ask of the machine that it runs on. `host.cache` has the one with a disk."""

from __future__ import annotations

import os
from collections.abc import Sequence

from rulesdsl.compiler.lower.program import Program
from rulesdsl.compiler.wasm import Binary
from rulesdsl.runtime.saves import PackSource


class Host:
    """This one keeps nothing, and has no files."""

    def fetch_program(self, sources: Sequence[PackSource], name: str = "program") -> Program | None:
        return None

    def keep_program(
        self, sources: Sequence[PackSource], program: Program, name: str = "program"
    ) -> None:
        pass

    def fetch_binary(self, sources: Sequence[PackSource], name: str) -> Binary | None:
        return None

    def keep_binary(self, sources: Sequence[PackSource], name: str, binary: Binary) -> None:
        pass

    def write(self, path: str | os.PathLike[str], content: bytes) -> None:
        raise OSError(0, "this game was made without a disk", os.fspath(path))


NO_HOST = Host()
