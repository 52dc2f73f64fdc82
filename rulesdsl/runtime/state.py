"""A game in progress."""

from __future__ import annotations

import copy
import os
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.lower.program import WHOLE_GAME
from rulesdsl.host.files import write_atomically
from rulesdsl.language.model.english import counted
from rulesdsl.runtime import hidden, saves
from rulesdsl.runtime.arguments import whole_number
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
        self._snapshots: deque[tuple[Position, int, int]] = deque(maxlen=SNAPSHOTS)
        script, _ = read_script(opening.script, game.names)
        blank = Position(game.blank_image(opening.players, opening.settings), script)
        self._advance(None, lambda log: runner.start(blank, opening.seed, WHOLE_GAME, log))

    @property
    def players(self) -> int:
        return self._opening.players

    @property
    def seed(self) -> int:
        """With the settings and the moves it decides all chance: keep it from the players."""
        return self._opening.seed

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting's value, in the form that `Game.new` takes."""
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
        return list(question.moves) if question else []

    def apply(self, move: Move | str) -> None:
        """Makes a move, given as itself or by its id, and runs on to the next decision.

        Raises `IllegalMove`, or `RuleFault` if a rule goes wrong.
        """
        before = self.position
        if before.question is None:
            raise IllegalMove("The game is over.")
        found = before.question.find(move)
        snapshot = before, len(self._steps), len(self._log)
        self._advance(found.id, lambda log: self._runner.play(before, found, log))
        self._snapshots.append(snapshot)

    @property
    def can_undo(self) -> bool:
        """Whether a move has been made since the start, or since `resample`."""
        return self._last_move() is not None

    def undo(self) -> None:
        """Takes back the last move. Chance then runs as it did, so players may learn by it."""
        steps = self._last_move()
        if steps is None:
            raise IllegalMove("There is no move to take back.")
        if self._snapshots:
            self.position, _, entries = self._snapshots.pop()
            del self._steps[steps:], self._log[entries:]
        else:
            earlier = _replayed(self.game, self._opening, self._steps[:steps], self._is_traced)
            vars(self).update(vars(earlier), notes=self.notes)

    def clone(self) -> State:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.notes = copy.deepcopy(self.notes)
        twin._steps, twin._log = list(self._steps), list(self._log)
        twin._snapshots = self._snapshots.copy()
        return twin

    def __copy__(self) -> State:
        return self.clone()

    def __deepcopy__(self, memo: object) -> State:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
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
        with self._runner.at(self.position):
            viewer = Viewer(self._runner, seat)
            return {
                "seat": seat,
                "players": self.players,
                "settings": self.settings,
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
        seat = self._seat(seat)
        said: list[Entry] = []
        with self._runner.as_known_to(self.position, seat, said) as machine:
            machine.call("show_table", seat)
        texts = (entry.texts[seat] for entry in said if entry.kind == "say")
        return [text for text in texts if text is not None]

    def log(self, seat: int | None, *, trace: bool = False, since: int = 0) -> list[LogLine]:
        """What the seat has been told, and the moves made, from the move numbered `since` on.

        With `trace`, also each change and the rule that made it. That is for authors: hidden things
        stay unnamed, but which rules ran may give one away. It plays the game again, unless the
        state was made with `trace`.
        """
        seat = None if seat is None else self._seat(seat)
        entries = self._log
        if trace and not self._is_traced:
            entries = _replayed(self.game, self._opening, self._steps, trace=True)._log
        entries = entries[bisect_left(entries, since, key=lambda entry: entry.moves) :]
        lines = (entry.line(seat) for entry in entries if trace or entry.kind != "trace")
        return [line for line in lines if line]

    def resample(self, seat: int, seed: int | None = None) -> State:
        """A new state that the seat cannot tell from this one, with all else dealt again.

        It depends only on the seed and on what the seat knows. Its log is the seat's.
        """
        twin = self.clone()
        twin._resample(self._seat(seat), normal_seed(seed))
        return twin

    def script(self, script: Mapping[str, Any]) -> None:
        """Dictates more of the chance to come, after what is already scripted. See `Game.new`."""
        more, plain = read_script(script, self.game.names)
        now = self.position
        self.position = Position(now.image, now.script.then(more), now.question, now.moves)
        self._steps.append({"script": plain})

    def identify(self, zone: str, depth: int, title: str) -> None:
        """Says what really lies `depth` things below the top of a zone, as seen on a real table.

        The thing that was thought to be there changes places with it. Raises `ScriptError`.
        """
        names, before = self.game.names, self.position
        below = whole_number(depth)
        if below is None:
            raise ScriptError(f"A depth is a whole number, not {depth!r}.")
        place = find_zone(zone, names), below, find_things(title, names)
        step = {"identify": [zone, below, title]}
        self._advance(step, lambda log: hidden.identify(self._runner, before, *place, log))

    def save(self) -> str:
        """JSON text for `restore`. It holds the packs, and every secret of the game."""
        return self._save(self._steps)

    def write_save(self, path: str | os.PathLike[str]) -> None:
        """Saves to a file. If that fails, with `OSError`, an older file there is unharmed."""
        write_atomically(path, self.save().encode())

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
                self._resample(seat, normal_seed(int(seed)))
            case {"identify": [zone, depth, title]}:
                self.identify(zone, depth, title)
            case _:
                raise ScriptError("This is not a step of a game.")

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
        except RuleFault as fault:
            fault.save = self._save(self._steps + steps)
            fault.log = [line for entry in said if (line := entry.line(None))]
            raise
        self.position = position
        self._steps += steps
        self._log += said

    def _resample(self, seat: int, seed: int) -> None:
        self.position = hidden.resample(self._runner, self.position, seat, seed)
        self._steps.append({"resample": [seat, str(seed)]})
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


def _replayed(game: Game, opening: Opening, steps: list[Step], trace: bool) -> State:
    state = State(game, opening, trace)
    for step in steps:
        state.redo(step)
    return state
