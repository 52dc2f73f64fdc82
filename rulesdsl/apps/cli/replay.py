"""`rulesdsl replay`"""

from __future__ import annotations

import sys
from pathlib import Path

import click

from rulesdsl.apps.cli.output import wants_color
from rulesdsl.apps.terminal.replaying import Replay
from rulesdsl.apps.terminal.screen import Screen
from rulesdsl.host.loading import load_sources, replay
from rulesdsl.runtime.saves import decode


@click.command("replay")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--seat", type=click.IntRange(min=1), metavar="N", help="Only what player N knew.")
@click.option("--trace", is_flag=True, help="Show each change, with the rule that made it.")
@click.option("--table", "tables", is_flag=True, help="Draw the table after every move.")
def command(file: Path, seat: int | None, trace: bool, tables: bool) -> None:
    """Show a saved game, move by move. Without --seat, that includes every secret."""
    text = file.read_bytes()
    save = decode(text, str(file))
    game = load_sources(save.packs)
    if seat and seat > save.opening.players:
        message = f"This game has {save.opening.players} players."
        raise click.BadParameter(message, param_hint="--seat")
    screen, reader = Screen(color=wants_color(sys.stdout)), None if seat is None else seat - 1
    states = replay(text, file=str(file), game=game, trace=trace)
    Replay(game, screen, reader, trace=trace, tables=tables).show(states)
