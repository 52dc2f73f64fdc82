"""`rulesdsl edit`"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from rulesdsl.apps.cli.output import tell
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.packs.editing import edit_file
from rulesdsl.host.replays import shell_command
from rulesdsl.tools.balance.edits import Edit


@click.command("edit")
@click.argument("place", metavar="FILE:LINE")
@click.option("--was", required=True, metavar="TEXT", help="What the line says now.")
@click.option(
    "--to", multiple=True, metavar="TEXT", help="What it is to say. Repeat it for more lines."
)
@click.option("--remove", is_flag=True, help="Take the line out.")
def command(place: str, was: str, to: tuple[str, ...], remove: bool) -> None:
    """Make an edit that `balance` has proposed, if the line is still as it was.

    The line's indentation is kept, and goes before each new line.
    """
    found = re.fullmatch(r"(.+):([1-9][0-9]{0,8})", place)
    if not found or not Path(found[1]).is_file():
        raise click.UsageError(printable(f"{place} is not a file and a line, as in game.rules:12."))
    if bool(to) == remove:
        raise click.UsageError("Give --to, or --remove.")
    edit_file(Path(found[1]), partial(_made, Edit(found[1], int(found[2]), was, to)))
    tell(f"Wrote {found[1]}.")


def edit_command(file: str, line: int, before: str, after: str) -> str:
    """What a user types to make this edit."""
    indent = _indent(before)
    lines = [word for new in after.split("\n") for word in ("--to", new.removeprefix(indent))]
    change = lines if after else ["--remove"]
    return shell_command("rulesdsl", "edit", f"{file}:{line}", "--was", before.strip(), *change)


def write_edits(edits: Sequence[Edit]) -> None:
    """They must keep the number of lines."""
    for file in dict.fromkeys(edit.file for edit in edits):
        edit_file(Path(file), partial(_all_made, [edit for edit in edits if edit.file == file]))
        tell(f"Wrote {file}.")


def _indent(line: str) -> str:
    return line.removesuffix(line.lstrip())


def _made(edit: Edit, text: str) -> str:
    line = "".join(text.split("\n")[edit.line - 1 : edit.line])
    before = line if line.strip() == edit.before.strip() else edit.before
    after = tuple(_indent(line) + new for new in edit.after)
    return _all_made([replace(edit, before=before, after=after)], text)


def _all_made(edits: Sequence[Edit], text: str) -> str:
    for edit in edits:
        if not edit.fits(text):
            message = f"{edit.file}:{edit.line} no longer says `{edit.before.strip()}`."
            raise click.ClickException(printable(f"{message} The file is left as it is."))
        text = edit.made_in(text)
    return text
