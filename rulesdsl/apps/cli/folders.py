"""Writes what a command has made into a folder, over nothing but its own earlier work."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping
from pathlib import Path

import click

from rulesdsl.apps.cli.output import say
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.files import write_atomically

_RECORD = ".rulesdsl-export"
"""Lists the files that we wrote in a folder, and so may write again."""


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes nothing if one of the files is there already, and is not ours."""
    record = folder / _RECORD
    # A pack could bring a link of one of these names, to have us write elsewhere.
    ways = {folder / step for name in files for step in (Path(name), *Path(name).parents[:-1])}
    for path in (record, *sorted(ways)):
        if path.is_symlink():
            raise click.ClickException(printable(f"`{path}` is a link. Give another --out."))
    ours = set(record.read_text("utf-8", "replace").splitlines() if record.is_file() else ())
    for name in files:
        if (folder / name).exists() and name not in ours:
            message = (
                f"`{folder / name}` was not written by rulesdsl. Move it, or give another --out."
            )
            raise click.ClickException(printable(message))
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(record, "".join(f"{name}\n" for name in sorted({*ours, *files})).encode())
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content)


def write_site(folder: Path, build: Callable[[], Mapping[str, bytes]]) -> None:
    from rulesdsl.apps.studio.site.download import CannotFetch

    try:
        write_folder(folder, build())
    except CannotFetch as error:
        raise click.ClickException(printable(str(error), lines=True)) from None
    say(f"Wrote {folder}. Put that folder on any web host.")
    say(f"To try it here: python -m http.server 8200 -b 127.0.0.1 -d {shlex.quote(str(folder))}")
