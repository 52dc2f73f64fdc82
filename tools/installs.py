"""Installs the wheel, the sdist and the git repository as a user would, and tries each.

    python tools/installs.py [PYTHON ...]

Each goes into a new environment outside the checkout, for each Python given. It takes the last
commit, and needs a package index.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(*command: object, cwd: Path, typed: str = "", status: int | None = 0) -> str:
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, input=typed, capture_output=True, encoding="utf-8"
    )
    if status is not None and done.returncode != status:
        sys.exit(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def expect(wanted: str, output: str) -> None:
    if wanted not in output:
        sys.exit(f"Expected {wanted!r} in:\n{output}")


def served_page(folder: Path, *words: object) -> str:
    command = [*map(str, words), "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes) as server:
        try:
            found = next(filter(None, (re.search(r"http://\S+/", x) for x in server.stdout)))
            with urllib.request.urlopen(found[0], timeout=60) as page:
                return page.read().decode()
        finally:
            server.terminate()


def try_out(python: str, source: str, folder: Path) -> None:
    run(python, "-m", "venv", "env", cwd=folder)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip, rulesdsl = (scripts / "python", "-m", "pip", "install", "-q"), scripts / "rulesdsl"
    run(*pip, source, cwd=folder)
    run(rulesdsl, "check", "amazons", "--strict", cwd=folder)
    expect("1)", run(rulesdsl, "play", "hearts", "--save", "a.save", cwd=folder, typed="quit\n"))
    expect('"wasm"', run(rulesdsl, "simulate", "hearts", "--games", 100, "--json", cwd=folder))
    run(rulesdsl, "new", "amazons", "villain", "Hydra", cwd=folder)
    run(rulesdsl, "check", "hydra", "--strict", cwd=folder)
    expect("<html", served_page(folder, rulesdsl, "serve", "--tables", "tables"))
    expect("codemirror", served_page(folder, rulesdsl, "studio", "hydra"))
    run(rulesdsl, "studio", "--out", "site", cwd=folder)
    expect("@codemirror/view", (folder / "site" / "licences.txt").read_text("utf-8"))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["RULESDSL_CACHE"] = str(scratch / "cache")
        run("git", "clone", "-q", ROOT, "clone", cwd=scratch)
        run(sys.executable, "-m", "build", "--outdir", "dist", "clone", cwd=scratch)
        sources = {path.name: path.as_uri() for path in sorted((scratch / "dist").iterdir())}
        sources["git"] = f"git+{(scratch / 'clone').as_uri()}"
        for python in sys.argv[1:] or [sys.executable]:
            for label, source in sources.items():
                try_out(python, source, Path(tempfile.mkdtemp(dir=scratch)))
                print(f"{run(python, '--version', cwd=scratch).strip()}, {label}: fine", flush=True)


if __name__ == "__main__":
    main()
