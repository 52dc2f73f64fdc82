"""Turns what a seat knows into arrays whose shapes depend only on the game."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulesdsl.compiler.kernel import layout
from rulesdsl.rl.features import Features, Plan, hashed_words
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.machines.machine import Machine, Trap
from rulesdsl.runtime.state import State

MOVE_THINGS = 4
MOVE_WORDS = 8
MOVE_WIDTH = 1 + MOVE_THINGS + MOVE_WORDS
LARGEST_WORD = 2**15


class Encoder:
    """For games with these players and settings. The arena is free from `free` on."""

    def __init__(self, game: Game, players: int, settings: Mapping[str, Any]) -> None:
        self._given = game, players, settings
        self.features = Features(game)
        self._plan = Plan(self.features, players, game.defaults | dict(settings)).words
        self.free = game.program.links.arena + len(self._plan)
        if self.free + 2 * len(self.features.names) > game.program.links.arena_end:
            raise ValueError(f"An observation of {game.title} is too large.")
        self.largest_in_moves = max(LARGEST_WORD, len(self.features.numbers))
        self._machine = self.new_machine()

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, self._given

    def new_machine(self) -> Machine:
        """With the plan in it."""
        game = self.features.game
        machine = game.builds.learning()
        machine.write(game.program.links.arena, self._plan)
        return machine

    def position(self, state: State, seat: int) -> NDArray[np.float32]:
        machine = self._machine
        machine.write(layout.STATE, state.position.image)
        try:
            machine.call("write_features", seat, self.free)
        except Trap:
            state.view(seat)  # It raises the fault, in words.
            raise
        words = machine.read(self.free, len(self.features.names))
        numbers = np.frombuffer(words, np.int32).astype(np.float32)
        for place in self.features.prompt_places(state.prompt) if seat == state.to_move else ():
            numbers[place] += 1
        return numbers

    def moves(self, state: State, seat: int, rows: int) -> NDArray[np.int32]:
        """A row for each legal move: 1, its things' numbers, and a hash of each word of its id."""
        table, question = np.zeros((rows, MOVE_WIDTH), np.int32), state.position.question
        if question is None or question.seat != seat:
            return table
        runner, ids, filled = state.game.runner, self.features.ids, []
        with runner.at(state.position):
            seen = runner.observe(seat)
        for move, option in zip(question.moves[:rows], question.options, strict=False):
            things = [
                self.features.numbers[ids[t]] if t.index >= len(seen) or seen[t.index] else 0
                for t in option.things[:MOVE_THINGS]
            ]
            words = [1 + word % LARGEST_WORD for word in hashed_words(move.id)[:MOVE_WORDS]]
            things += [0] * (MOVE_THINGS - len(things))
            filled.append([1, *things, *words, *[0] * (MOVE_WORDS - len(words))])
        table[: len(filled)] = filled
        return table
