"""Sets up the checkout's `.venv` for tools/run and tools/test, with only the standard library."""

import contextlib
import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"


def prepare(extras):
    """Returns the environment's Python, with rulesdsl and these extras installed."""
    project = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    wanted = {hashlib.sha256(project).hexdigest(), *extras}
    if not wanted <= _installed():
        with _one_at_a_time():
            if not wanted <= _installed():
                kept = _installed() if wanted - set(extras) <= _installed() else set()
                _install(extras)
                STAMP.write_text("\n".join(sorted(wanted | kept)))
    return str(PYTHON)


def _installed():
    return set(STAMP.read_text().split()) if STAMP.exists() and PYTHON.exists() else set()


@contextlib.contextmanager
def _one_at_a_time():
    """SQLite's is the one file lock that every system's Python has, and it dies with us."""
    VENV.mkdir(exist_ok=True)
    with contextlib.closing(sqlite3.connect(VENV / "setup.lock", timeout=1800)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def _install(extras):
    target = f".[{','.join(extras)}]" if extras else "."
    print(f"Setting up {VENV} (pip install -e {target}). This happens once.", file=sys.stderr)
    if not (PYTHON.exists() and shutil.which("pip", path=PYTHON.parent)):
        _step([_recent_python(), "-m", "venv", str(VENV)])
    _step([str(PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", target])
    # pip compiles what it installs, but not a checkout, and Python may be told not to.
    subprocess.call([str(PYTHON), "-m", "compileall", "-qq", "rulesdsl"], cwd=ROOT)


def _recent_python():
    if sys.version_info[:2] >= (3, 11):  # noqa: UP036
        return sys.executable
    for minor in range(11, 20):
        if found := shutil.which(f"python3.{minor}"):
            return found
    sys.exit("rulesdsl needs Python 3.11 or later.")


def _step(command):
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(f"Setting up failed at: {' '.join(command)}")
