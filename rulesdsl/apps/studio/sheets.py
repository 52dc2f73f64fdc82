"""Lists a spreadsheet in a manifest, for an author who has dropped it on the page."""

from __future__ import annotations

import io
from collections.abc import Iterator

from ruamel.yaml import YAML

from rulesdsl.apps.lsp.answers import Json
from rulesdsl.language.model.english import with_article
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.packs.layout import LOOKS, MANIFEST, SHEET_ENDINGS
from rulesdsl.language.packs.manifest import read_manifest
from rulesdsl.tools.scaffold.skeleton import can_be_defined, escaped
from rulesdsl.tools.table.refusal import Refusal


def meanings(rules: Rules, pack: str) -> list[Json]:
    """What a sheet's rows may be. First comes what the pack has most of."""
    return [meaning for _, meaning in sorted(_meanings(rules, pack), key=lambda each: -each[0])]


def _meanings(rules: Rules, pack: str) -> Iterator[tuple[int, Json]]:
    own = [definition for definition in rules.definitions if definition.pack == pack]
    for kind in (kind for kind in rules.kinds.values() if can_be_defined(kind, rules)):
        noun = with_article(kind.name.replace("_", " "))
        hosts = [d for d in own if d.parent is None and any(map(d.kind.is_a, kind.inside))]
        for host in [*hosts, *[None] * kind.stands_alone]:
            count = sum(d.kind is kind and d.parent is host for d in own)
            if host is None:
                yield count, {"label": noun, "entry": kind.name}
            else:
                name = host.name if host.name.isidentifier() else f'"{escaped(host.name)}"'
                entry = {"kind": kind.name, "inside": f"{host.kind.name} {name}"}
                yield count, {"label": f"{noun} of {host.label}", "entry": entry}


def is_unlisted(manifest: str, path: str) -> bool:
    is_sheet = path.lower().endswith(SHEET_ENDINGS) and path not in (MANIFEST, LOOKS)
    return is_sheet and all(s.path != path for s in read_manifest(manifest, MANIFEST).sheets)


def listed(manifest: str, path: str, entry: object) -> str:
    """The manifest with one more entry under `sheets`. Its comments and quotes stay."""
    if any(problem.severity == "error" for problem in read_manifest(manifest, MANIFEST).problems):
        raise Refusal(f"Mend the errors in {MANIFEST} first.")
    yaml, stream = YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, 1000
    yaml.indent(mapping=2, sequence=4, offset=2)
    tree = yaml.load(manifest)
    tree["sheets"] = tree.get("sheets") or {}
    tree["sheets"][path] = entry
    yaml.dump(tree, stream)
    return stream.getvalue()
