"""Makes packs for tests, on disk or in memory."""

import functools

from rulesdsl.host.loading import load_sources
from rulesdsl.runtime.saves import PackSource

MANIFEST = "name: small\nversion: 1.0.0\nlanguage: 1\ndescription: A test.\n"


def make_pack(folder, manifest="", files=()):
    """The pack is named after its folder."""
    for path, content in {"pack.yaml": f"name: {folder.name}\n{manifest}", **dict(files)}.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_pack(folder, rules):
    return str(make_pack(folder, files=_files(rules)))


@functools.cache
def game_from(rules):
    return load_sources([PackSource("small", "small", _files(rules))])


def _files(rules):
    return {"game.rules": rules, "pack.yaml": MANIFEST}
