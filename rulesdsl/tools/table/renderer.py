"""Draws the positions of one game for one seat at a time."""

from __future__ import annotations

from array import array
from functools import cached_property

from rulesdsl.compiler.kernel import layout
from rulesdsl.language.check.looks.reader import read_looks
from rulesdsl.language.model.symbols import Thing
from rulesdsl.runtime.asides import Asides
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.log import Entry
from rulesdsl.runtime.messages import mentions
from rulesdsl.runtime.questions import Question
from rulesdsl.runtime.runner import Position, Runner
from rulesdsl.runtime.view import Viewer
from rulesdsl.tools.table.defaults import complete
from rulesdsl.tools.table.faces import Faces, Json, key_of
from rulesdsl.tools.table.scene import Scene, cells_in
from rulesdsl.tools.table.story import Storyteller
from rulesdsl.tools.table.teaching import Teacher
from rulesdsl.tools.table.values import seen_by

MOST_OFFERED = 40
NO_DRAWING: Json = {
    **{name: [] for name in ("scene", "ending", "goals", "phases", "help", "offered")},
    **{"phase": None, "meanings": {}, "prompt": "", "asker": None, "moves": [], "closed": []},
}


class _Recorder(Runner):
    """Keeps the position at which a move says its line number `wanted` to `seat`."""

    seat: int | None = None
    wanted = 0
    kept: array[int] | None = None

    def _on_say(self, site: int, arguments: tuple[int, ...]) -> None:
        super()._on_say(site, arguments)
        texts = self._log[-1].texts
        is_common = len(set(texts)) == 1
        if texts[self.seat or 0] is not None and (is_common or self.seat is not None):
            self.wanted -= 1
            if self.wanted == 0:
                self.kept = self.image()


class Stage:
    """`warnings` are the mistakes in the looks."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.looks, self.warnings = read_looks(game.program.rules, game.files)
        complete(self.looks, game.program.rules)
        self.teacher = Teacher(game)

    @cached_property
    def companion(self) -> Stage:
        """For games that follow a real table."""
        return self if self.game.companion is self.game else Stage(self.game.companion)

    @cached_property
    def storyteller(self) -> Storyteller:
        return Storyteller(self.teacher, set(cells_in([self.looks.table, self.looks.cards])))

    def draw(self, position: Position, seat: int | None, *, asking: bool = False) -> Json:
        """With `asking`, also the seat's question. With no seat, it is for an onlooker."""
        runner, question = self.game.runner, position.question
        is_asked = asking and question is not None and question.seat == seat
        asides = self.teacher.asides(position) if is_asked else Asides()
        prompt = self.teacher.prompt(position, asides) if is_asked else ""
        asker = self.teacher.asker(position) if is_asked else None
        asked_at = question.site.span if question else None
        with runner.at(position):
            moves = Viewer(runner, seat).moves(question) if question and is_asked else []
        with seen_by(runner, position, seat, self.teacher.wording) as values:
            scene = Scene(faces := Faces(self.looks, values, self.teacher))
            drawn = NO_DRAWING | {
                "scene": scene.parts(self.looks.table),
                "ending": scene.parts(self.looks.ending if question is None else []),
                "goals": [line for goal in faces.guide.goals for line in goal.paragraphs],
                "phases": [phase.title for phase in faces.guide.phases],
                "phase": self.teacher.phase(faces.guide, values, asked_at),
            }
            if question and is_asked:
                drawn |= {"prompt": prompt, "asker": asker and faces.face(asker)}
                drawn |= self._question(question, moves, asides, faces)
            return drawn | {"meanings": faces.meanings}

    def guide(self, position: Position, seat: int | None) -> Json:
        with seen_by(self.game.runner, position, seat, self.teacher.wording) as values:
            guide = self.teacher.guide(values)
        parts = {"goals": guide.goals, "phases": guide.phases, "terms": guide.terms}
        return {"about": guide.about} | {
            name: [{"title": entry.title, "paragraphs": entry.paragraphs} for entry in entries]
            for name, entries in parts.items()
        }

    def _question(self, asked: Question, moves: list[Json], asides: Asides, faces: Faces) -> Json:
        """`offered` are the things in its moves that the table lacks, and those that it names."""
        teacher, viewer, movable = self.teacher, faces.viewer, self.game.program.links.movable
        known = [list(filter(viewer.knows, option.things)) for option in asked.options]
        offered = [
            thing
            for thing in dict.fromkeys(thing for things in known for thing in things)
            if key_of(viewer.mention(thing)) not in faces.shown and thing.index <= movable
        ]
        named = dict.fromkeys(mentions(asked.prompt))
        offered += [t for t in named if viewer.knows(t) and t.index <= movable and t not in offered]
        help = faces.guide.help_for(asked.site.span)
        spoken_for = {thing for things in known for thing in things}

        def alike(things: list[Thing]) -> list[str]:
            """Copies in one zone are offered once, and that move is each one's."""
            zone_of, model_of = viewer.runner.reader.zone_of, self.game.names.model_of
            return [
                key_of(viewer.mention(copy))
                for thing in things
                for copy in (thing.copies if zone_of(thing) else ())
                if copy not in spoken_for and viewer.knows(copy)
                if (zone_of(copy), model_of[copy]) == (zone_of(thing), model_of[thing])
            ]

        return {
            "help": help.paragraphs if help else [],
            "offered": [faces.face(thing) for thing in offered[:MOST_OFFERED]],
            "moves": [
                {
                    "id": move["id"],
                    "label": move["label"],
                    "keys": [*map(key_of, move["things"]), *alike(things)],
                    "note": teacher.note(move["label"], things, faces.guide),
                }
                for move, things in zip(moves, known, strict=True)
            ],
            "closed": [
                {
                    "label": closed.label,
                    "keys": [key_of(viewer.mention(thing)) for thing in closed.things],
                    "note": closed.reason,
                }
                for closed in asides.closed
            ],
        }

    def midway(self, before: Position, move: str, seat: int | None, line: int) -> Position | None:
        """The game in the middle of a move, as the seat is told the move's n-th line."""
        assert before.question is not None
        recorder, said = self._recorder, list[Entry]()
        with recorder.at(before):
            recorder.seat, recorder.wanted, recorder.kept = seat, line, None
            recorder.play(before, before.question.find(move), said)
            return Position(recorder.kept, before.script) if recorder.kept else None

    def has_private_parts(self, position: Position) -> bool:
        """Whether some seats see what others must not."""
        if self._has_secret_choices or self.game.program.links.has_secret_values:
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
