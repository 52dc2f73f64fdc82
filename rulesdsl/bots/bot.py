"""A bot that is asked for one move at a time."""

from __future__ import annotations

from rulesdsl import locks
from rulesdsl.compiler.kernel import layout, memory
from rulesdsl.compiler.kernel.bots import UNDECIDED
from rulesdsl.runtime.bot_driver import BotName, call_until, seat_bots
from rulesdsl.runtime.errors import IllegalMove
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.machines.choice import Executor
from rulesdsl.runtime.machines.machine import Machine
from rulesdsl.runtime.practice import course_for, lessons_of
from rulesdsl.runtime.questions import Move
from rulesdsl.runtime.seeds import game_seed, normal_seed, seed_words
from rulesdsl.runtime.state import State


class Bot:
    """Made by `make_bot`. It can play any seat, or several: it keeps their thoughts apart.

    Its moves depend only on its seed, and on what the seat knew at each call so far. `search`
    learns from one decision for the next, so give each game a new bot.
    """

    def __init__(self, name: BotName, seed: int, executor: Executor | None) -> None:
        self._name = name
        self._seed = seed
        self._executor = executor
        self._calls = 0
        self._table: tuple[Game, Machine] | None = None
        self._lock = locks.Lock()

    @property
    def name(self) -> str:
        """With the effort, as in `search:2000`."""
        return str(self._name)

    def choose(self, state: State) -> Move:
        """A legal move for the seat to move. The state is left as it is."""
        moves = state.legal_moves()
        if not moves:
            raise IllegalMove("The game is over.")
        with self._lock:
            self._calls += 1
            seed = game_seed(self._seed, self._calls)
            low, high = seed_words(normal_seed(-1 - seed))
            if len(moves) == 1 or self._name.kind == "random":
                return moves[low % len(moves)]
            machine = self._machine(state)
            seat_bots(machine, state.game.program, [self._name] * state.players)
            machine.write(layout.STATE, state.position.image)
            machine.set(layout.BOT_GENERATOR, high)
            return moves[call_until(machine, UNDECIDED, "think")]

    def _machine(self, state: State) -> Machine:
        game = state.game
        if self._table is None or self._table[0] is not game:
            machine = game.machine(self._executor)
            course = course_for(game, state.players, state.settings, [self._name])
            habits = lessons_of(game, course) * state.players
            machine.write(game.program.links.arena_end - memory.HABITS, habits)
            self._table = game, machine
        return self._table[1]

    def __repr__(self) -> str:
        return f"<Bot {self.name}>"


def make_bot(name: str, seed: int | None = None, *, executor: Executor | None = None) -> Bot:
    """`name` is `random`, `greedy` or `search`, perhaps with an effort: `search:2000`.

    Without a seed, each bot plays differently. Raises `SettingsError` for a wrong name.
    """
    return Bot(BotName.read(name), normal_seed(seed), executor)
