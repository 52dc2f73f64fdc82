"""What all commands share in how they print and how they end."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TextIO

import click

from rulesdsl.diagnostics.formats import render
from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.diagnostics.text import printable, printable_json, without_commands

CONTENT_ERROR = 1
OUR_BUG = 3
INTERRUPTED = 130


def wants_color(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return bool(os.environ.get("FORCE_COLOR")) or stream.isatty()


def show_diagnostics(diagnostics: Sequence[Diagnostic], sources: Mapping[str, str]) -> None:
    """Prints to standard error, for commands whose result is something else."""
    color = wants_color(sys.stderr)
    click.echo(render(diagnostics, "text", sources, color), err=True, nl=False, color=color)


def say(line: str) -> None:
    """Prints a line that may hold other people's text."""
    click.echo(without_commands(printable(line)))


def tell(line: str) -> None:
    """As `say`, to standard error."""
    click.echo(without_commands(printable(line)), err=True)


def print_json(value: object) -> None:
    click.echo(printable_json(value))


def drop_stdout() -> None:
    """After the reader has gone: keeps Python from complaining when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Goes round the imports of an optional part, to say what to install if they fail."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("rulesdsl"):
            raise
        raise click.UsageError(
            f"This needs the `{extra}` extra ({error.name} is not installed). "
            f'In a clone of rulesdsl, run: pip install ".[{extra}]"'
        ) from None
