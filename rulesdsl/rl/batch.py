"""Many games that take a step in one call."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulesdsl.compiler.kernel import batch as kernel
from rulesdsl.compiler.kernel import layout
from rulesdsl.rl.encoding import Encoder
from rulesdsl.rl.options import check_options, too_many_moves
from rulesdsl.runtime.errors import IllegalMove
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.machines.machine import MachineError, Trap
from rulesdsl.runtime.messages import render
from rulesdsl.runtime.runner import Position, Runner
from rulesdsl.runtime.script import Script
from rulesdsl.runtime.seeds import game_seed, normal_seed, seed_words
from rulesdsl.runtime.settings import count_players

Words = NDArray[np.int32]
Step = dict[str, NDArray[Any]]


class BatchEnv:
    """`size` games at once. Actions and observations are those of `GameEnv`: see docs/python.md.

    The games that begin after `reset(seed)` are those of a simulation with that seed, in order.
    """

    def __init__(
        self,
        game: Game,
        size: int,
        *,
        players: int | None = None,
        settings: Mapping[str, Any] | None = None,
        actions: int = 256,
        max_decisions: int = 10_000,
    ) -> None:
        check_options(type(self), game, size=size, actions=actions, max_decisions=max_decisions)
        self.game, self.size, self.actions = game, int(size), int(actions)
        self.players = count_players(game.program.rules, players)
        self._settings = game.settle(settings)
        self._limit = min(int(max_decisions), layout.MOST_DECISIONS)
        self._encoder = Encoder(game, self.players, self._settings)
        self.features = self._encoder.features.names
        self._shelves: list[_Shelf] = []
        blank, left = game.blank_image(self.players, self._settings), self.size
        while left:
            self._shelves.append(_Shelf(self._encoder, blank, left, self._limit))
            left -= self._shelves[-1].count
        self._seed: int | None = None
        self._options: Words | None = None
        self._prompter = _Prompter(game.program, game.names, game.files, builds=game.builds)

    def reset(self, seed: int | None = None) -> Step:
        """Without a seed, the games follow on from the last one given, if any."""
        if seed is not None or self._seed is None:
            self._seed = game_seed(normal_seed(seed), 0)
        return self._advance(np.full(self.size, kernel.RESTART, np.int32))

    def step(self, actions: ArrayLike) -> Step:
        """A game that ends starts again: its row has `done`, its `rewards`, and the new game.

        After `IllegalMove` nothing has changed. After any other error, `reset`.
        """
        if self._options is None:
            raise ValueError("Call `reset` first.")
        chosen = np.asarray(actions)
        if chosen.shape != (self.size,) or chosen.dtype.kind not in "iu":
            raise IllegalMove(f"Give {self.size} whole numbers: an action for each game.")
        if (wrong := (chosen < 0) | (chosen >= self._options)).any():
            game = int(wrong.argmax())
            raise IllegalMove(
                f"The legal actions of game {game} are 0 to {self._options[game] - 1}, "
                f"not {chosen[game]}."
            )
        return self._advance(chosen.astype(np.int32))

    def _advance(self, moves: Words) -> Step:
        assert self._seed is not None
        self._options, first = None, 0
        records = np.empty((self.size, kernel.RECORD_WORDS), np.int32)
        observation = np.empty((self.size, len(self.features)), np.float32)
        for shelf in self._shelves:
            part, first = slice(first, first + shelf.count), first + shelf.count
            try:
                self._seed = shelf.step(moves[part], self._seed)
            except Trap:
                self._explain(shelf, moves[part])
            records[part], observation[part] = shelf.records(), shelf.rows()
            if records[part, kernel.SEAT].min() < 0:
                raise ValueError(f"A game of {self.game.title} ended before any decision.")
            self._add_prompts(shelf, records[part, kernel.SITE], observation[part])
        options, ended = records[:, kernel.OPTIONS], records[:, kernel.ENDED]
        if (most := int(options.max())) > self.actions:
            raise too_many_moves(most)
        self._options = options
        has_won = records[:, kernel.WON, None] >> np.arange(self.players) & 1
        rewards = (2 * has_won - 1) * (ended == kernel.DECIDED)[:, None]
        return {
            "observation": observation,
            "action_mask": (np.arange(self.actions) < options[:, None]).view(np.int8),
            "to_move": records[:, kernel.SEAT].copy(),
            "rewards": rewards.astype(np.float32),
            "done": ended != 0,
        }

    def _add_prompts(self, shelf: _Shelf, sites: Words, rows: NDArray[np.float32]) -> None:
        places = self._encoder.features.prompt_places
        for site in (distinct := set(sites.tolist())):
            template, games = self.game.program.sites[site].template, np.flatnonzero(sites == site)
            fixed = [part for part in template if isinstance(part, str)]
            if len(fixed) == len(template):
                for place in places("".join(fixed)):
                    rows[games if len(distinct) > 1 else slice(None), place] += 1
                continue
            for game in games.tolist():
                for place in places(self._prompter.prompt(shelf.position(game))):
                    rows[game, place] += 1

    def _explain(self, shelf: _Shelf, moves: Words) -> NoReturn:
        """Raises a game's fault in words, by making its move or its start again."""
        game, runner = shelf.machine.get(layout.GAMES_DONE), self.game.runner
        if moves[game] != kernel.RESTART and not shelf.records()[game, kernel.ENDED]:
            before = runner.ask_again(shelf.position(game), [])
            if before.question and moves[game] < len(before.question.moves):
                runner.play(before, before.question.moves[moves[game]], [])
        self.game.new(self.players, shelf.next_seed(), self._settings).view(None)
        raise MachineError("a game did not fail again when it was replayed")


class _Prompter(Runner):
    """Words only the prompt of a question."""

    def prompt(self, position: Position) -> str:
        seat = position.word(layout.ASK_SEAT)
        with self.at(position) as machine:
            machine.call("answer", layout.AGAIN)
            return render(self._prompt, lambda thing: self.knowers(thing) >> seat & 1)

    def _on_option(self, site: int, arguments: tuple[int, ...]) -> None:
        pass


class _Shelf:
    """A machine with as many of the `wanted` games as its arena holds."""

    def __init__(self, encoder: Encoder, blank: array[int], wanted: int, limit: int) -> None:
        links = encoder.features.game.program.links
        self.machine = encoder.new_machine()
        self._job = encoder.free
        self._row, self._slot = len(encoder.features.names) + 1, links.stack_limit - layout.STATE
        self._moves = self._job + kernel.JOB_WORDS + len(blank)
        each = 1 + kernel.RECORD_WORDS + self._row + self._slot
        self.count = min(wanted, (links.arena_end - self._moves) // each)
        if self.count < 1:
            raise ValueError("This game is too large to play in batches.")
        self._records = self._moves + self.count
        self._rows = self._records + self.count * kernel.RECORD_WORDS
        self._slots = self._rows + self.count * self._row
        job = {
            kernel.COUNT: self.count,
            kernel.MOVES: self._moves,
            kernel.RECORDS: self._records,
            kernel.ROWS: self._rows,
            kernel.SLOTS: self._slots,
            kernel.BLANK: self._job + kernel.JOB_WORDS,
            kernel.LIMIT: limit,
        }
        self.machine.write(self._job, [job.get(n, 0) for n in range(kernel.JOB_WORDS)] + [*blank])

    def step(self, moves: Words, seed: int) -> int:
        """Takes the seed of the next game to begin, and gives it as it is afterwards."""
        for offset, word in enumerate(seed_words(seed), kernel.SEED_LOW):
            self.machine.set(self._job + offset, word)
        self.machine.write(self._moves, array("i", moves.tobytes()))
        self.machine.call("step_games", self._job)
        return self.next_seed()

    def next_seed(self) -> int:
        low, high = (word % 2**32 for word in self.machine.read(self._job + kernel.SEED_LOW, 2))
        return high << 32 | low

    def records(self) -> Words:
        return self._table(self._records, kernel.RECORD_WORDS)

    def rows(self) -> Words:
        return self._table(self._rows, self._row)[:, :-1]

    def position(self, game: int) -> Position:
        slot = self._slots + game * self._slot
        words = self.machine.get(slot + layout.SP - layout.STATE) - layout.STATE
        return Position(self.machine.read(slot, words), Script())

    def _table(self, address: int, width: int) -> Words:
        words = self.machine.read(address, self.count * width)
        return np.frombuffer(words, np.int32).reshape(self.count, width)
