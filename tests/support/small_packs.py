"""Makes packs for tests, on disk or in memory."""

import functools

from rulesdsl.host.loading import load_sources
from rulesdsl.language.check.load import analyse_sources
from rulesdsl.runtime.building import game_of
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


GAME = 'game "T":\n  players: 1\n'


def analysed(*packs):
    """Each pack is its rules, or a pair of its language and its rules. Each requires the last."""
    sources = []
    for number, pack in enumerate(packs):
        language, rules = (2, pack) if isinstance(pack, str) else pack
        manifest = f"name: p{number}\nlanguage: {language}\n"
        manifest += f"requires: p{number - 1}\n" if number else ""
        sources.append((f"p{number}", {"pack.yaml": manifest, "game.rules": rules}))
    return analyse_sources(sources)


@functools.cache
def playable(*packs):
    return game_of(analysed(*packs))


def problems_of(*packs):
    """But for those that come of a pack being so small."""
    return [p for p in analysed(*packs).diagnostics if p.code not in ("unused", "unlinked")]


def playing(declarations, *lines):
    """A game for one, whose play is these lines."""
    play = "".join(f"  {line}\n" for line in (*lines, 'everyone wins because "done"'))
    return f"{GAME}{declarations}on play:\n{play}"


def said_in(*packs):
    state = game_of(analysed(*packs)).new(seed=1)
    return [line.text for line in state.log(0) if line.kind == "say"]


def said(declarations, *lines, language=2):
    return said_in((language, playing(declarations, *lines)))
