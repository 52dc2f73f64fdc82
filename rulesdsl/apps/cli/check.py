"""`rulesdsl check`"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from rulesdsl.apps.cli.options import paths_argument, with_option
from rulesdsl.apps.cli.output import CONTENT_ERROR, drop_stdout, wants_color
from rulesdsl.diagnostics.formats import FORMATS, render
from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.host.packs.find import NoPackHere, discover
from rulesdsl.host.packs.reading import analyse
from rulesdsl.language.model.english import counted
from rulesdsl.language.packs.layout import start_of


@click.command("check")
@paths_argument
@with_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--format", "format_", type=click.Choice(FORMATS), default="text", show_default=True)
def command(paths: tuple[str, ...], add_ons: tuple[str, ...], strict: bool, format_: str) -> None:
    """Find the mistakes in packs.

    PATH is a pack, a file in a pack, or a folder with packs under it.
    """
    folders, problems = _find(paths)
    sources: dict[str, str] = {}
    for folder in folders:
        analysis = analyse([folder, *add_ons])
        problems += analysis.diagnostics
        sources |= analysis.sources
    # A game's problems come up again with each of its add-ons.
    problems = list(dict.fromkeys(problems))
    errors = sum(problem.severity == "error" for problem in problems)
    warnings = len(problems) - errors
    color = wants_color(sys.stdout)
    report = render(problems, format_, sources, color)
    if format_ == "text":
        counts = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
        found = counts if problems else "no problems"
        report += "\n" * bool(problems) + f"Checked {counted(len(folders), 'pack')}: {found}.\n"
    try:
        click.echo(report, nl=False, color=color)
    except BrokenPipeError:
        drop_stdout()
    if errors or (strict and warnings):
        sys.exit(CONTENT_ERROR)


def _find(paths: Sequence[str]) -> tuple[list[Path], list[Diagnostic]]:
    folders: dict[Path, Path] = {}
    problems = []
    for path in paths:
        try:
            for folder in discover(path):
                folders.setdefault(folder.resolve(), folder)
        except NoPackHere as error:
            problems.append(Diagnostic("no-pack", str(error), start_of(error.path.as_posix())))
    return list(folders.values()), problems
