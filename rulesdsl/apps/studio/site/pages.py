"""The pages, scripts and styles. They lie in a site as they do in this package."""

from __future__ import annotations

import html
import json
import re
from pathlib import Path

from rulesdsl.apps.studio import starting
from rulesdsl.language.syntax.keywords import KEYWORDS, RESERVED

Site = dict[str, bytes]
"""Files by their paths."""

PACKAGE = Path(__file__).parents[3]
STUDIO, TABLE = "apps/studio/page", "tools/table/page"
POLICY = (
    "default-src 'self'; script-src 'self' blob: 'wasm-unsafe-eval'; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; font-src 'self' data:; base-uri 'none'; form-action 'none'"
)
"""No script but our own runs, and no other host is asked for anything."""


def studio_pages(folder: str = "") -> Site:
    """`folder` is the one that a server has behind them."""
    opening = [k.text for k in KEYWORDS if k.role not in ("type", "name", "joining")]
    facts = {
        "folder": folder,
        "templates": list(starting.templates()),
        "starter": starting.first_pack(),
        "words": {"opening": opening, "reserved": sorted(RESERVED)},
    }
    return _files(STUDIO) | {
        **_files(TABLE),
        "index.html": _at_the_top(STUDIO).encode(),
        "table.html": _table_with("framed.js").encode(),
        "site.json": json.dumps(facts).encode(),
    }


def game_pages(title: str) -> Site:
    """The table alone, with the scripts that `exported.js` needs."""
    page = re.sub("(?<=<title>)[^<]*", lambda _: html.escape(title), _table_with("exported.js"))
    studio, needed, wanted = _files(STUDIO), {}, ["exported.js", "worker.js"]
    while wanted:
        if (path := f"{STUDIO}/{wanted.pop()}") not in needed:
            needed[path] = studio[path]
            wanted += re.findall(r'from "\./(.+?)";', studio[path].decode())
    return _files(TABLE) | needed | {"index.html": page.encode()}


def _files(folder: str) -> Site:
    return {
        file.relative_to(PACKAGE).as_posix(): file.read_bytes()
        for file in sorted((PACKAGE / folder).rglob("*"))
        if file.is_file() and file.suffix not in (".html", ".ts")
    }


def _at_the_top(folder: str) -> str:
    """A folder's index.html, for the top of the site."""
    page = (PACKAGE / folder / "index.html").read_text("utf-8")
    policy = f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    page = re.sub(r'\b((?:href|src)=")(?!#)', rf"\1{folder}/", page)
    return page.replace("<title>", f"{policy}\n  <title>")


def _table_with(script: str) -> str:
    return _at_the_top(TABLE).replace(f"{TABLE}/main.js", f"{STUDIO}/{script}")
