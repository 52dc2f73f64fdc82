"""Shows a game that is played again, move by move."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rulesdsl.apps.terminal.drawing import outcome, player, traced
from rulesdsl.apps.terminal.screen import Screen
from rulesdsl.runtime.errors import RuleFault
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.log import LogLine
from rulesdsl.runtime.state import State
from rulesdsl.tools.table.plain import draw_table


class Replay:
    """`reader` is a seat, or None to keep no secret. With `tables`, each position is drawn."""

    def __init__(
        self, game: Game, screen: Screen, reader: int | None, *, trace: bool, tables: bool
    ) -> None:
        self.game, self.screen, self.reader = game, screen, reader
        self.trace, self.tables = trace, tables
        self._shown = 0

    def show(self, states: Iterable[State]) -> None:
        """If a step fails, all that came before it is shown, and then its error is raised."""
        self.screen.say(self.game.title, "strong")
        state: State | None = None
        try:
            try:
                for state in states:
                    if self.tables:
                        self._catch_up(state)
                        self._draw(state)
            finally:
                if state:
                    self._catch_up(state)
        except RuleFault as fault:
            if self.reader is not None:
                raise
            self._tell(fault.log)
            raise fault.revealed() from None
        assert state is not None
        if not self.tables:
            self._draw(state)
        if state.result:
            self.screen.show(outcome(state.result))
        elif state.to_move is not None:
            self.screen.say(f"{player(state.to_move)} is to move.", "strong")

    def _catch_up(self, state: State) -> None:
        log = state.log(self.reader, trace=self.trace)
        self._tell(log[self._shown :])
        self._shown = len(log)

    def _tell(self, lines: Sequence[LogLine]) -> None:
        if self.trace:
            self.screen.show(traced(lines, self.game))
            return
        for line in lines:
            if line.kind == "move":
                self.screen.say(f"{line.moves}. {line}", "strong")
            elif line.kind == "say":
                self.screen.say(f"   {line}")

    def _draw(self, state: State) -> None:
        for line in ("", *draw_table(state, self.reader), ""):
            self.screen.say(line)
