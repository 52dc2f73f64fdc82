"""`rulesdsl replay`"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from rulesdsl.cli.output import wants_color
from rulesdsl.engine.errors import RuleFault
from rulesdsl.engine.game import Game
from rulesdsl.engine.loading import load_sources, replay
from rulesdsl.engine.log import LogLine
from rulesdsl.engine.saves import decode
from rulesdsl.engine.state import State
from rulesdsl.terminal.drawing import draw_view, outcome, player, traced
from rulesdsl.terminal.screen import Screen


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
    show = _Show(game, None if seat is None else seat - 1, trace)
    state: State | None = None
    try:
        for state in replay(text, file=str(file), game=game, trace=trace):
            if tables:
                show.catch_up(state)
                show.table(state)
    except RuleFault as fault:
        show.catch_up(state)
        state = None
        if seat:
            raise
        show.lines(fault.log)
        raise fault.revealed() from None
    finally:
        show.catch_up(state)
    assert state is not None
    if not tables:
        show.table(state)
    waiting = [] if state.to_move is None else [f"{player(state.to_move)} is to move."]
    for line in outcome(state.result) if state.result else waiting:
        show.screen.say(line, "strong")


class _Show:
    def __init__(self, game: Game, reader: int | None, trace: bool) -> None:
        self.game, self.reader, self.trace = game, reader, trace
        self.screen = Screen(color=wants_color(sys.stdout))
        self.shown = 0
        self.screen.say(game.title, "strong")

    def catch_up(self, state: State | None) -> None:
        if state:
            log = state.log(self.reader, trace=self.trace)
            self.lines(log[self.shown :])
            self.shown = len(log)

    def lines(self, lines: Sequence[LogLine]) -> None:
        if self.trace:
            for text, is_source in traced(lines, self.game):
                self.screen.say(text, "faint" if is_source else "plain")
            return
        for line in lines:
            if line.kind == "move":
                self.screen.say(f"{line.moves}. {line}", "strong")
            elif line.kind == "say":
                self.screen.say(f"   {line}")

    def table(self, state: State) -> None:
        seat = (state.to_move or 0) if self.reader is None else self.reader
        for line in ("", *(state.table(seat) or draw_view(state.view(self.reader))), ""):
            self.screen.say(line)
