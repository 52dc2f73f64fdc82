"""`rulesdsl fmt`"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from rulesdsl.apps.cli.output import CONTENT_ERROR, show_diagnostics
from rulesdsl.diagnostics.record import RulesError
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.packs.editing import decode_for_editing, edit_file
from rulesdsl.host.packs.find import find_pack, rule_files_under, shown
from rulesdsl.language.packs.layout import is_rules
from rulesdsl.language.syntax.format import format_source


@click.command("fmt")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--check", is_flag=True, help="Change nothing; fail if a file would change.")
def command(paths: tuple[str, ...], check: bool) -> None:
    """Lay out rule files in the standard way.

    PATH is a file or a folder (this one, if none is given), or - for standard input.
    A file that has syntax errors, or is not Unicode, is left as it is.
    """
    if paths == ("-",):
        text = decode_for_editing(sys.stdin.buffer.read(), "<stdin>").text
        tidy = format_source(text, "<stdin>")
        if not check:
            click.echo(tidy.encode(), nl=False)
        sys.exit(CONTENT_ERROR if check and tidy != text else 0)
    files = list(dict.fromkeys(file for path in paths or (".",) for file in _files(path)))
    if not files:
        raise click.ClickException("There are no .rules files there.")
    failed, changed = False, 0
    for file in files:
        try:
            changed += _format(file, check)
        except RulesError as error:
            show_diagnostics(error.diagnostics, error.sources)
            failed = True
    click.echo(f"{changed} of {len(files)} {'would change' if check else 'changed'}.", err=True)
    if failed or (check and changed):
        sys.exit(CONTENT_ERROR)


def _files(given: str) -> Iterator[Path]:
    path = Path(given) if os.path.lexists(given) else find_pack(given)
    if path.is_dir():
        yield from rule_files_under(path)
    elif path.is_symlink() or not is_rules(path.name):
        raise click.UsageError(f"`{printable(given)}` is not a plain .rules file.")
    else:
        yield path


def _format(file: Path, check: bool) -> bool:
    name = shown(file)
    if changed := edit_file(file, lambda text: format_source(text, name), dry_run=check):
        click.echo(f"{'Would format' if check else 'Formatted'} {printable(name)}")
    return changed
