"""Puts a static site together."""

from __future__ import annotations

import gzip
import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from rulesdsl.apps.studio.playing import own_settings
from rulesdsl.apps.studio.site import download
from rulesdsl.apps.studio.site.pages import STUDIO, Site, game_pages, studio_pages
from rulesdsl.apps.studio.site.python import exactly, licences, python_files
from rulesdsl.runtime.game import Game

Tell = Callable[[str], None]
_HERE = Path(__file__).parent


def studio_site(tell: Tell) -> Site:
    """Raises `CannotFetch`, as `game_site` does."""
    return _whole(_engine(tell, with_packs=True) | studio_pages())


def game_site(game: Game, named: Sequence[str], tell: Tell) -> Site:
    """It has only the files that the game is made of. `named` are the packs that were asked for."""
    files = {
        f"{pack.name}/{path}": exactly(Path(pack.root, path).read_bytes())
        for pack in game.sources
        for path in pack.files
    }
    settings = {k: v for name in reversed(named) for k, v in own_settings(game, name).items()}
    facts = json.dumps({"game": named[0], "files": files, "settings": settings}).encode()
    return _whole(_engine(tell, with_packs=False) | game_pages(game.title) | {"site.json": facts})


def _engine(tell: Tell, *, with_packs: bool) -> Site:
    files = {f"pyodide/{name}": data for name, data in download.pyodide_files(tell).items()}
    files["python.json"] = json.dumps(python_files(with_packs=with_packs)).encode()
    # With `.gz`, some hosts would have the browser unpack it, and others not.
    return dict(
        (path, data) if path.endswith(".zip") else (f"{path}.gzip", gzip.compress(data, 6, mtime=0))
        for path, data in files.items()
    )


def _whole(site: Site) -> Site:
    """With its licences, and the service worker that keeps all of it."""
    parts = [f"=== {name} ===\n\n{text.strip()}\n" for name, text in licences()]
    parts += [(_HERE / "pyodide.txt").read_text("utf-8").replace("VERSION", download.VERSION)]
    parts += [site.get(f"{STUDIO}/vendor/licences.txt", b"").decode()]
    site = site | {"licences.txt": "\n".join(parts).encode()}
    engine = {path: data for path, data in site.items() if path.startswith(("pyodide/", "python."))}
    facts = {"engine": _hash(engine)}
    site["site.json"] = json.dumps(json.loads(site["site.json"]) | facts).encode()
    kept = json.dumps({"edition": _hash(site), "files": sorted(site)})
    worker = (_HERE / "offline.js").read_text("utf-8").replace('JSON.parse("{}")', kept)
    return site | {"offline.js": worker.encode()}


def _hash(files: Site) -> str:
    digest = hashlib.sha256()
    for path, data in sorted(files.items()):
        digest.update(path.encode() + hashlib.sha256(data).digest())
    return digest.hexdigest()[:16]
