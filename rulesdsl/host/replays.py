"""Keeps the saves of games that went wrong, or are worth a look, for `rulesdsl replay`."""

from __future__ import annotations

import hashlib
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from rulesdsl.host.files import write_atomically
from rulesdsl.host.folders import cache_folder


def keep_replay(save: str, folder: Path | None = None, *, prefix: str = "fault") -> Path:
    """Writes a save to a folder: by default the cache, or failing that a new temporary one."""
    name = f"{prefix}-{hashlib.sha256(save.encode()).hexdigest()[:10]}.json"
    try:
        path = (folder or cache_folder() / "replays") / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, save.encode())
    except OSError:
        if folder:
            raise
        return keep_replay(save, Path(tempfile.mkdtemp(prefix="rulesdsl-")), prefix=prefix)
    return path


def shell_command(*words: str | Path) -> str:
    """Quoted for this system's shell."""
    texts = list(map(str, words))
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)


def replay_command(path: Path) -> str:
    return shell_command("rulesdsl", "replay", path)


def resume_command(path: str | Path) -> str:
    return shell_command("rulesdsl", "play", "--resume", path)
