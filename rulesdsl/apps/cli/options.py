"""Arguments and options that several commands take. Each is a decorator."""

from __future__ import annotations

import click

from rulesdsl.diagnostics.text import printable


def _settings(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    settings = {}
    for entry in given:
        name, equals, value = entry.partition("=")
        if not equals or not name.strip():
            raise click.BadParameter(f"Write NAME=VALUE, not `{printable(entry)}`.")
        settings[name.strip()] = value.strip()
    return settings


pack_argument = click.argument("pack")
paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, required=True)
with_option = click.option(
    "--with",
    "add_ons",
    metavar="PACK",
    multiple=True,
    help="Load this add-on too. May be repeated.",
)
set_option = click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_settings,
    help="Choose a setting of the game. May be repeated; `rulesdsl list` shows them.",
)
players_option = click.option(
    "--players", type=click.IntRange(min=1), metavar="N", help="How many play."
)
seed_option = click.option(
    "--seed", type=int, metavar="S", help="The same seed gives the same shuffles and rolls."
)
