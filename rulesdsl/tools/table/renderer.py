"""Draws the positions of one game for one seat at a time."""

from __future__ import annotations

from array import array
from functools import cached_property

from rulesdsl.compiler.kernel import layout
from rulesdsl.language.check.looks.reader import read_looks
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.log import Entry
from rulesdsl.runtime.runner import Position, Runner
from rulesdsl.runtime.view import Viewer
from rulesdsl.tools.table.defaults import complete
from rulesdsl.tools.table.faces import Faces, Json, key_of
from rulesdsl.tools.table.scene import Scene
from rulesdsl.tools.table.values import seen_by
from rulesdsl.tools.wording.wording import Wording

MOST_OFFERED = 40


class _Recorder(Runner):
    """Keeps the position at which a move says its line number `wanted` to `seat`."""

    seat = wanted = 0
    kept: array[int] | None = None

    def _on_say(self, site: int, arguments: tuple[int, ...]) -> None:
        super()._on_say(site, arguments)
        if self._log[-1].texts[self.seat] is not None:
            self.wanted -= 1
            if self.wanted == 0:
                self.kept = self.image()


class Stage:
    """`warnings` are the mistakes in the looks."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.looks, self.warnings = read_looks(game.program.rules, game.files)
        complete(self.looks, game.program.rules)
        self._wording = Wording(game.program.rules)

    def draw(self, position: Position, seat: int, *, asking: bool = False) -> Json:
        """With `asking`, also the seat's moves, and the things in them that the table lacks."""
        runner, question = self.game.runner, position.question
        asked = question if asking and question and question.seat == seat else None
        with runner.at(position):
            moves = Viewer(runner, seat).moves(asked) if asked else []
        with seen_by(runner, position, seat) as values:
            scene = Scene(Faces(self.looks, values, self._wording))
            parts = scene.parts(self.looks.table)
            about = [t for option in asked.options for t in option.things] if asked else []
            offered = [
                thing
                for thing in dict.fromkeys(filter(values.viewer.knows, about))
                if key_of(values.viewer.mention(thing)) not in scene.faces.shown
                and thing.index <= self.game.program.links.movable
            ]
            faces = [scene.faces.face(thing) for thing in offered[:MOST_OFFERED]]
        return {
            "scene": parts,
            "offered": faces,
            "prompt": asked.prompt_text if asked else "",
            "moves": [
                {"id": move["id"], "label": move["label"], "keys": [*map(key_of, move["things"])]}
                for move in moves
            ],
        }

    def midway(self, before: Position, move: str, seat: int, line: int) -> Position | None:
        """The game in the middle of a move, as the seat is told the move's n-th line."""
        assert before.question is not None
        recorder, said = self._recorder, list[Entry]()
        with recorder.at(before):
            recorder.seat, recorder.wanted, recorder.kept = seat, line, None
            recorder.play(before, before.question.find(move), said)
            return Position(recorder.kept, before.script) if recorder.kept else None

    def has_private_parts(self, position: Position) -> bool:
        """Whether some seats see what others must not."""
        if self._has_secret_choices:
            return True
        everyone = (1 << position.word(layout.PLAYERS)) - 1
        with self.game.runner.at(position) as machine:
            return any(
                machine.call("viewers", zone.number) & everyone not in (0, everyone)
                for zone in self.game.program.rules.zones
            )

    @cached_property
    def _has_secret_choices(self) -> bool:
        return any(site.secret for site in self.game.program.sites)

    @cached_property
    def _recorder(self) -> _Recorder:
        return _Recorder(self.game.program, self.game.names, self.game.files)
