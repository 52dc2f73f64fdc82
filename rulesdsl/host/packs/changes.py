"""Compares the packs in a saved game with those on the disk."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from rulesdsl.diagnostics.record import RulesError
from rulesdsl.host.packs.find import UnknownPack, find_pack
from rulesdsl.host.packs.folder import from_folder
from rulesdsl.runtime.saves import PackSource

_MOST_NAMED = 3


def changed_since(saved: Sequence[PackSource], given: str | None) -> Iterator[tuple[str, str]]:
    """The name of each pack that is still there and differs, and its changed files in words.

    It is sought where the user has `given`, where it was, and by its name.
    """
    for pack in saved:
        places: list[str | Path | None] = [given, Path(pack.root), pack.name]
        for place in filter(None, places):
            with contextlib.suppress(UnknownPack, RulesError, OSError, ValueError):
                now = from_folder(find_pack(place), pack.root, {})
                if now.name != pack.name:
                    continue
                paths = sorted({*now.files, *pack.files})
                if files := [path for path in paths if now.files.get(path) != pack.files.get(path)]:
                    more = " and more" * (len(files) > _MOST_NAMED)
                    yield pack.name, ", ".join(files[:_MOST_NAMED]) + more
                break
