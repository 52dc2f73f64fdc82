"""A game as a PettingZoo environment, in which the agents take turns."""

from __future__ import annotations

import os
import random
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from rulesdsl.diagnostics.text import printable
from rulesdsl.host.loading import load
from rulesdsl.rl.encoding import MOVE_WIDTH, Encoder
from rulesdsl.rl.options import check_options, too_many_moves
from rulesdsl.runtime.arguments import whole_number
from rulesdsl.runtime.errors import IllegalMove
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.settings import count_players
from rulesdsl.runtime.state import State
from rulesdsl.tools.table.plain import draw_table

_LARGEST = float(2**48)
"""Copies add up their variables, so a number can pass 32 bits."""


def env(pack: str | os.PathLike[str], *add_ons: str | os.PathLike[str], **options: Any) -> Any:
    """A `GameEnv` with these options, wrapped so that it must be reset before use."""
    return wrappers.OrderEnforcingWrapper(GameEnv(load(pack, *add_ons), **options))


class GameEnv(AECEnv):  # type: ignore[misc]
    """Action `i` is the agent's legal move `i`. docs/python.md describes the observations.

    A question with over `actions` moves raises `ValueError`: no legal move is silently left out.
    A game is truncated after `max_decisions`.
    """

    metadata = {
        "name": "rulesdsl_v1",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    game_state: State
    """Since the last `reset`. It holds every secret."""

    def __init__(
        self,
        game: Game,
        *,
        players: int | None = None,
        settings: Mapping[str, Any] | None = None,
        actions: int = 256,
        max_decisions: int = 10_000,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        check_options(GameEnv, game, actions=actions, max_decisions=max_decisions)
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f'`render_mode` is "ansi", "human" or None, not {render_mode!r}.')
        self.game = game
        self.render_mode = render_mode
        self._settings = game.settle(settings)
        self._actions = actions
        self._max_decisions = max_decisions
        seats = range(count_players(game.program.rules, players))
        self._encoder = Encoder(game, len(seats), self._settings)
        game.runner.compile()
        self._seeds = random.Random()
        self.features = self._encoder.features.names
        self.possible_agents = [f"player_{seat}" for seat in seats]
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._new_space() for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """A seed gives the game that it gives in `Game.new`. Later resets follow from it."""
        if seed is None:
            seed = self._seeds.getrandbits(64)
        self.game_state = self.game.new(len(self.possible_agents), seed, self._settings)
        self._seeds = random.Random(self.game_state.seed)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._arrive()

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self._seat(agent)
        moves = self._encoder.moves(self.game_state, seat, self._actions)
        return {
            "observation": self._encoder.position(self.game_state, seat),
            "moves": moves,
            "action_mask": moves[:, 0].astype(np.int8),
        }

    def step(self, action: Any) -> None:
        """Raises `IllegalMove` for an action that is masked out, and nothing has changed."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        moves = self.game_state.legal_moves()
        index = whole_number(action)
        if index is None or not 0 <= index < len(moves):
            raise IllegalMove(f"The legal actions are 0 to {len(moves) - 1}, not {action!r}.")
        self.game_state.apply(moves[index])
        self._cumulative_rewards[agent] = 0.0
        self._arrive()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The table, as the selected agent sees it."""
        if self.render_mode is None:
            return None
        state, seat = self.game_state, self._seat(self.agent_selection)
        lines = [*draw_table(state, seat), state.result.reason if state.result else state.prompt]
        text = printable("\n".join(lines), lines=True)
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _seat(self, agent: str) -> int:
        if agent not in self.possible_agents:
            raise ValueError(
                f"There is no agent {agent!r}: {', '.join(self.possible_agents)} play."
            )
        return self.possible_agents.index(agent)

    def _new_space(self) -> spaces.Dict:
        table, largest = (self._actions, MOVE_WIDTH), self._encoder.largest_in_moves
        return spaces.Dict(
            {
                "observation": spaces.Box(-_LARGEST, _LARGEST, (len(self.features),), np.float32),
                "moves": spaces.Box(0, largest, table, np.int32),
                "action_mask": spaces.Box(0, 1, (self._actions,), np.int8),
            }
        )

    def _arrive(self) -> None:
        """Hands the turn to the seat that is asked, or ends the game for everyone."""
        state = self.game_state
        if result := state.result:
            for seat, agent in enumerate(self.possible_agents):
                reward = 1.0 if seat in result.winners else -1.0
                self.rewards[agent] = 0.0 if result.drawn else reward
                self.terminations[agent] = True
                self.infos[agent] = {"score": result.scores[seat], "reason": result.reason}
            self._accumulate_rewards()
            return
        self.agent_selection = self.possible_agents[state.to_move or 0]
        if state.position.moves >= self._max_decisions:
            self.truncations = dict.fromkeys(self.agents, True)
        elif (count := len(state.legal_moves())) > self._actions:
            raise too_many_moves(count)
