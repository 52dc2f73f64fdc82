"""The `rulesdsl` command: finds each subcommand, and turns what it raises into an exit code."""

from __future__ import annotations

import atexit
import gc
import importlib
import io
import os
import sys
import traceback
from typing import Any

import click

from rulesdsl.apps.cli.output import (
    CONTENT_ERROR,
    INTERRUPTED,
    OUR_BUG,
    drop_stdout,
    show_diagnostics,
)
from rulesdsl.diagnostics.record import RulesError
from rulesdsl.diagnostics.suggest import closest
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.packs.find import UnknownPack

# Each is `command` in the module of its name, which is imported only when it is run.
COMMANDS = {
    "studio": "Write, check, play and balance in one browser window.",
    "play": "Play a game in the terminal.",
    "serve": "Play in the browser.",
    "replay": "Show a saved game, move by move.",
    "list": "List the packs, with their settings.",
    "new": "Start a new game or add-on.",
    "check": "Find the mistakes in packs.",
    "test": "Run packs' scenarios, and random games under their invariants.",
    "fmt": "Lay out rule files in the standard way.",
    "docs": "Write a pack's reference and card sheets.",
    "export": "Write a pack to print and play, for Tabletop Simulator or for the web.",
    "simulate": "Play many games with bots.",
    "balance": "Say whether a pack is too easy or too hard, and what to change.",
    "tune": "Search for the number that gives a wanted win rate.",
    "edit": "Make an edit that balance has proposed.",
    "schema": "Print the JSON Schema of a game's kinds.",
    "compile": "Print a pack's validated definitions as JSON.",
    "lsp": "Run the language server, for an editor.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            command: click.Command = importlib.import_module(
                f"rulesdsl.apps.cli.{cmd_name}"
            ).command
            return command
        if meant := closest(cmd_name, COMMANDS):
            ctx.fail(f"There is no command `{printable(cmd_name)}`. Did you mean `{meant}`?")
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        # Compiling makes many objects and little garbage, so frequent collections only cost time.
        gc.set_threshold(400_000)
        atexit.register(gc.freeze)  # Nor is it worth taking them apart at the end.
        # Helper processes would import from the current folder, which may be a stranger's pack.
        os.environ["PYTHONSAFEPATH"] = "1"
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if getattr(sys, name) is None:  # closed by the caller
                setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding=_encoding(stream), errors="backslashreplace")
        try:
            super().invoke(ctx)
            if not sys.stdout.closed:  # The language server closes it.
                sys.stdout.flush()
        except (click.ClickException, click.exceptions.Exit):
            raise
        except UnknownPack as error:
            raise click.UsageError(printable(str(error))) from None
        except RulesError as error:
            show_diagnostics(error.diagnostics, error.sources)
            ctx.exit(CONTENT_ERROR)
        except (KeyboardInterrupt, click.Abort):
            click.echo(err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            drop_stdout()
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{where}{error.strerror or error}")) from None
        except Exception:
            click.echo(printable(traceback.format_exc(), lines=True), err=True)
            click.echo("This is a bug in rulesdsl, not in your pack. Please report it.", err=True)
            ctx.exit(OUR_BUG)


def _encoding(stream: io.TextIOWrapper) -> str:
    """Windows would write its code page into a pipe or a file, whose readers expect UTF-8."""
    return stream.encoding if stream.isatty() else "utf-8"


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rulesdsl")
def main() -> None:
    """Write, check, play and balance tabletop games.

    PACK is the name of a bundled pack, or a folder with a pack.yaml in it.
    """
