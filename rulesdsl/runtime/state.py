"""A game in progress."""

from __future__ import annotations

import copy
import os
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

from rulesdsl import locks
from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.lower.program import WHOLE_GAME
from rulesdsl.language.model.english import counted
from rulesdsl.runtime import hidden, saves
from rulesdsl.runtime.arguments import whole_number
from rulesdsl.runtime.certainty import table_lines
from rulesdsl.runtime.errors import IllegalMove, RuleFault, ScriptError
from rulesdsl.runtime.log import Entry, LogLine
from rulesdsl.runtime.questions import Move
from rulesdsl.runtime.runner import Position
from rulesdsl.runtime.saves import Opening, Step
from rulesdsl.runtime.script import find_things, find_zone, read_script
from rulesdsl.runtime.seeds import normal_seed
from rulesdsl.runtime.view import Viewer

if TYPE_CHECKING:
    from rulesdsl.runtime.game import Game

SNAPSHOTS = 64
"""How many moves can be undone without playing the game again from its start."""
MOST_RETRACED = 5_000
"""After so many steps, a game is not played again to explain its fault."""
_CATCHING_UP = locks.RLock()
"""Reading a log may change a state's records, and several threads may read one state."""


@dataclass(frozen=True)
class Result:
    """`winners` are seats: none if everyone lost, or if the game is `drawn`."""

    winners: list[int]
    scores: list[int]
    reason: str
    drawn: bool = False


class State:
    """Made by `Game.new` and `restore`. Seats count from 0.

    A method that raises leaves the state as it was. Where a method takes a seat, None stands for a
    referee who knows everything. `notes` is JSON of the caller's own, which a save keeps.
    """

    position: Position
    """For this package's own tools."""

    def __init__(self, game: Game, opening: Opening, trace: bool) -> None:
        self.game = game
        self.notes: dict[str, Any] = {}
        self._opening = opening
        self._is_traced = trace
        self._runner = runner = game.tracer if trace else game.runner
        self._steps: list[Step] = []
        self._log: list[Entry] = []
        self._told: Position | None = None
        """Where the steps and the log have come to. None until the start has been told."""
        self._untold: list[int] = []
        """The index of each move since then. They are played again when their text is wanted."""
        self._snapshots: deque[Position] = deque(maxlen=SNAPSHOTS)
        script, _ = read_script(opening.script, game.names)
        self._blank = Position(game.blank_image(opening.players, opening.settings), script)
        if position := runner.start_quietly(self._blank, opening.seed, opening.checked):
            self.position = position
        else:
            self._advance(None, self._start)

    @property
    def players(self) -> int:
        return self._opening.players

    @property
    def seed(self) -> int:
        """With the settings and the moves it decides all chance: keep it from the players."""
        return self._opening.seed

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting's value now, in the form that `Game.new` takes."""
        return self._settings_for(None)

    @property
    def opening_settings(self) -> dict[str, Any]:
        """As they were at the start. Only a series can change them."""
        return copy.deepcopy(self.game.defaults | self._opening.settings)

    @property
    def over(self) -> bool:
        return self.position.question is None

    @property
    def to_move(self) -> int | None:
        """The seat that must answer; None once the game is over."""
        question = self.position.question
        return question.seat if question else None

    @property
    def prompt(self) -> str:
        """The open question, as the seat to move may read it. The rules may give none."""
        question = self.position.question
        return question.prompt_text if question else ""

    @property
    def history(self) -> list[str]:
        """The ids of the moves so far, secret ones too."""
        self._catch_up()
        return [step for step in self._steps if isinstance(step, str)]

    @property
    def result(self) -> Result | None:
        """None until the game is over."""
        if not self.over:
            return None
        word, seats = self.position.word, range(self.players)
        return Result(
            [seat for seat in seats if word(layout.WINNERS) >> seat & 1],
            [word(layout.SCORES + seat) for seat in seats],
            self.game.program.texts[word(layout.REASON)],
            bool(word(layout.DRAWN)),
        )

    def legal_moves(self) -> list[Move]:
        """In the order of the rules. There is at least one until the game is over."""
        question = self.position.question
        return question.unread_moves(self.position.word(layout.ASK_COUNT)) if question else []

    def apply(self, move: Move | str) -> None:
        """Makes a move, given as itself or by its id, and runs on to the next decision.

        Raises `IllegalMove`, or `RuleFault` if a rule goes wrong.
        """
        before, question = self.position, self.position.question
        if question is None:
            raise IllegalMove("The game is over.")
        is_unread = question.is_unread(move)
        index = (cast(Move, move) if is_unread else question.find(move)).index
        # Whoever read this question will read the next, and gets its text with the move.
        if (is_unread or len(self._untold) > 1) and (
            after := self._runner.answer_quietly(before, index, self._opening.checked)
        ):
            self.position = after
            self._untold.append(index)
        else:
            self._catch_up()
            told, found = self.position, question.moves[index]
            self._advance(found.id, lambda log: self._runner.play(told, found, log))
        self._snapshots.append(before)

    @property
    def can_undo(self) -> bool:
        """Whether a move has been made since the start, or since `resample`."""
        return bool(self._untold) or self._last_move() is not None

    def undo(self) -> None:
        """Takes back the last move. Chance then runs as it did, so players may learn by it."""
        if self._untold and self._snapshots:
            self.position = self._snapshots.pop()
            self._untold.pop()
            return
        self._catch_up()
        steps = self._last_move()
        if steps is None:
            raise IllegalMove("There is no move to take back.")
        if self._snapshots:
            self.position = self._told = self._snapshots.pop()
            del self._steps[steps:], self._log[_first_from(self._log, self.position.moves + 1) :]
        else:
            earlier = _replayed(self.game, self._opening, self._steps[:steps], self._is_traced)
            vars(self).update(vars(earlier), notes=self.notes)

    def clone(self) -> State:
        twin = object.__new__(type(self))
        with _CATCHING_UP:
            vars(twin).update(vars(self))
            twin._steps, twin._log = list(self._steps), list(self._log)
            twin._untold = list(self._untold)
        twin.notes = copy.deepcopy(self.notes) if self.notes else {}
        twin._snapshots = self._snapshots.copy()
        return twin

    def __copy__(self) -> State:
        return self.clone()

    def __deepcopy__(self, memo: object) -> State:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        self._catch_up()
        course = self.game, self._opening, self._steps, self._is_traced
        return _replayed, course, {"notes": self.notes}

    def __repr__(self) -> str:
        now = "over" if self.over else f"seat {self.to_move} to move"
        return f"<State of {self.game.title} after {counted(self.position.moves, 'move')}: {now}>"

    def view(self, seat: int | None) -> dict[str, Any]:
        """All that a seat knows of the position, and no more, ready for JSON."""
        seat = None if seat is None else self._seat(seat)
        question, result = self.position.question, self.result
        asked = question if question and seat in (None, question.seat) else None
        settings = self._settings_for(seat)
        with self._runner.at(self.position):
            viewer = Viewer(self._runner, seat)
            return {
                "seat": seat,
                "players": self.players,
                "settings": settings,
                "to_move": self.to_move,
                "prompt": asked.prompt_text if asked else None,
                "moves": viewer.moves(asked) if asked else [],
                "result": dict(vars(result)) if result else None,
                "variables": viewer.variables(),
                "things": viewer.things(),
                "zones": viewer.zones(),
            }

    def table(self, seat: int) -> list[str]:
        """The lines of the game's `show the table to` for a seat; none if it has no such rule."""
        return table_lines(self._runner, self.position, self._seat(seat))

    def log(self, seat: int | None, *, trace: bool = False, since: int = 0) -> list[LogLine]:
        """What the seat has been told, and the moves made, from the move numbered `since` on.

        With `trace`, also each change and the rule that made it. That is for authors: hidden things
        stay unnamed, but which rules ran may give one away. It plays the game again, unless the
        state was made with `trace`.
        """
        seat = None if seat is None else self._seat(seat)
        self._catch_up()
        entries = self._log
        if trace and not self._is_traced:
            again = _replayed(self.game, self._opening, self._steps, trace=True)
            return again.log(seat, trace=True, since=since)
        entries = entries[_first_from(entries, since) :]
        lines = (entry.line(seat) for entry in entries if trace or entry.kind != "trace")
        return [line for line in lines if line]

    def resample(self, seat: int, seed: int | None = None) -> State:
        """A new state that the seat cannot tell from this one, with all else dealt again.

        It depends only on the seed and on what the seat knows. Its log is the seat's.
        """
        self._catch_up()
        twin = self.clone()
        has_values = bool(self.game.program.links.has_secret_values)
        twin._resample(self._seat(seat), normal_seed(seed), values=has_values)
        return twin

    def script(self, script: Mapping[str, Any]) -> None:
        """Dictates more of the chance to come, after what is already scripted. See `Game.new`."""
        more, plain = read_script(script, self.game.names)
        self._catch_up()
        self.position = self._told = replace(self.position, script=self.position.script.then(more))
        self._steps.append({"script": plain})

    def identify(self, zone: str, depth: int, title: str) -> None:
        """Says what really lies `depth` things below the top of a zone, as seen on a real table.

        The thing that was thought to be there changes places with it. Raises `ScriptError`.
        """
        self._catch_up()
        names, before = self.game.names, self.position
        below = whole_number(depth)
        if below is None:
            raise ScriptError(f"A depth is a whole number, not {depth!r}.")
        place = find_zone(zone, names), below, find_things(title, names)
        step = {"identify": [zone, below, title]}
        self._advance(step, lambda log: hidden.identify(self._runner, before, *place, log))

    def save(self) -> str:
        """JSON text for `restore`. It holds the packs, and every secret of the game."""
        self._catch_up()
        return self._save(self._steps)

    def write_save(self, path: str | os.PathLike[str]) -> None:
        """Saves to a file. If that fails, with `OSError`, an older file there is unharmed."""
        self.game.host.write(path, self.save().encode())

    def redo(self, step: Step) -> None:
        """Takes a step as a save holds it."""
        match step:
            case str():
                self.apply(step)
            case {"script": script}:
                self.script(script)
            case {"resample": [int(seat), str(seed)]} if (
                seat in range(self.players) and seed.isdecimal() and len(seed) <= 20
            ):
                self._resample(seat, normal_seed(int(seed)), values=step.get("values") is True)
            case {"identify": [zone, depth, title]}:
                self.identify(zone, depth, title)
            case _:
                raise ScriptError("This is not a step of a game.")

    def _settings_for(self, seat: int | None) -> dict[str, Any]:
        settings = self.opening_settings
        if carried := [each for each in self.game.program.rules.settings if each.changeable]:
            with self._runner.at(self.position):
                viewer = Viewer(self._runner, seat)
                settings |= {each.name: self.game.spelled(viewer.setting(each)) for each in carried}
        return settings

    def _start(self, log: list[Entry]) -> Position:
        return self._runner.start(self._blank, self._opening.seed, WHOLE_GAME, log)

    def _catch_up(self) -> None:
        """Works out the ids and the log of the moves that were made quietly."""
        if self._told and not self._untold:
            return
        with _CATCHING_UP:
            said: list[Entry] = []
            position, ids = self._told or self._start(said), []
            for index in self._untold:
                assert position.question is not None
                move = position.question.moves[index]
                position = self._runner.play(position, move, said)
                ids.append(move.id)
            self._steps += ids
            self._log += said
            self.position = self._told = position
            self._untold = []

    def _advance(self, step: Step | None, run: Callable[[list[Entry]], Position]) -> None:
        said: list[Entry] = []
        steps = [] if step is None else [step]
        try:
            position = run(said)
            if question := position.question:
                if position.moves >= layout.MOST_DECISIONS:
                    cause = f"The game has not ended after {position.moves:,} decisions."
                    site = question.site
                    raise RuleFault(site.span, site.rule, cause, sources=self.game.files)
                if self._opening.checked:
                    self._runner.check_invariants(position)
        except RuleFault as found:
            fault = self._traced_fault(self._steps + steps) or found
            fault.save = self._save(self._steps + steps)
            fault.log = [line for entry in said if (line := entry.line(None))]
            raise fault from None
        self.position = self._told = position
        self._steps += steps
        self._log += said

    def _traced_fault(self, steps: list[Step]) -> RuleFault | None:
        """Only a traced game knows which lines led to a fault."""
        if not self._is_traced and len(steps) <= MOST_RETRACED:
            try:
                _replayed(self.game, self._opening, steps, trace=True)
            except RuleFault as fault:
                return fault
        return None

    def _resample(self, seat: int, seed: int, *, values: bool) -> None:
        self._catch_up()
        self.position = self._told = hidden.resample(
            self._runner, self.position, seat, seed, values=values
        )
        self._steps.append({"resample": [seat, str(seed)], **({"values": True} if values else {})})
        self._log = [known for entry in self._log if (known := entry.as_known_to(seat))]
        self._snapshots.clear()

    def _last_move(self) -> int | None:
        for index in range(len(self._steps) - 1, -1, -1):
            step = self._steps[index]
            if isinstance(step, str):
                return index
            if "resample" in step:
                break
        return None

    def _save(self, steps: list[Step]) -> str:
        return saves.encode(saves.Save(self.game.sources, self._opening, steps, self.notes))

    def _seat(self, given: object) -> int:
        seat = whole_number(given)
        if seat is None or not 0 <= seat < self.players:
            raise ValueError(f"There is no seat {given!r}: they are 0 to {self.players - 1}.")
        return seat


def _first_from(entries: list[Entry], moves: int) -> int:
    return bisect_left(entries, moves, key=lambda entry: entry.moves)


def _replayed(game: Game, opening: Opening, steps: list[Step], trace: bool) -> State:
    state = State(game, opening, trace)
    for step in steps:
        state.redo(step)
    return state
