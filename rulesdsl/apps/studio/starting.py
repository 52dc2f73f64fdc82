"""What can be started from a template, and the files that it starts as."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.apps.lsp.answers import Json
from rulesdsl.host.packs.find import bundled_packs
from rulesdsl.host.packs.folder import manifest_in
from rulesdsl.host.packs.reading import gather
from rulesdsl.language.check.load import Analysis, analyse_gathered
from rulesdsl.language.packs.layout import MANIFEST, TEMPLATES
from rulesdsl.language.packs.loader import parse_again
from rulesdsl.language.packs.manifest import read_manifest
from rulesdsl.language.packs.pack import Pack
from rulesdsl.tools.scaffold import starters
from rulesdsl.tools.table.refusal import Refusal

_ENDING = ".rules.template"


def templates() -> Iterator[Json]:
    """Those of the bundled packs. One that a manifest lists under `starters` has a button."""
    for game, folder in bundled_packs().items():
        listed = manifest_in(folder, {}).starters
        kinds = sorted(f.name.removesuffix(_ENDING) for f in folder.glob(f"{TEMPLATES}*{_ENDING}"))
        for kind in dict.fromkeys([*listed, *kinds]):
            yield {"game": game, "kind": kind, "isStarter": kind in listed}


def first_pack() -> Json:
    """What the studio opens on."""
    starter = next((template for template in templates() if template["isStarter"]), None)
    if starter is None:
        return new_game("My game")
    kind = starter["kind"]
    return new_add_on(starter["game"], kind, f"My {kind.replace('_', ' ').title()}")


def new_game(title: str) -> Json:
    return _told(starters.new_game(starters.tidy_title(title), bundled_packs()))


def new_add_on(game: str, kind: str, title: str) -> Json:
    if game not in bundled_packs():
        raise Refusal("No such game comes with the studio.", 404)
    base = analyse_gathered(gather([bundled_packs()[game]]), parse_again)
    return new_thing(base, kind, title, None)


def new_thing(base: Analysis, kind: str, title: str, into: Pack | None) -> Json:
    found, title = starters.find_kind(base, kind), starters.tidy_title(title)
    return _told(starters.new_thing(base, found, title, into, bundled_packs()))


def _told(draft: starters.Draft) -> Json:
    files = {path: text for path, text in draft.files.items() if path != starters.WORKFLOW}
    return {"name": read_manifest(files.get(MANIFEST, ""), MANIFEST).name, "files": files}
