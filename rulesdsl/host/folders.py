"""Where this user's caches are kept."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("RULESDSL_CACHE") or platformdirs.user_cache_dir("rulesdsl", False))


def parser_cache() -> str | None:
    """The file for Lark's analysis of the grammar, which Lark renews when it is stale."""
    folder = cache_folder() / "parser"
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError:
        return None
    return str(folder / f"{sys.implementation.cache_tag}.lark")
