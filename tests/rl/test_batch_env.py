"""Many games in one call are the games of `State`, seen as its views show them."""

import pytest
from tower import RACE, TOWER, write

import rulesdsl
from rulesdsl.runtime.seeds import game_seed

pytest.importorskip("pettingzoo")

import numpy as np
from view_features import FromView

from rulesdsl.rl import BatchEnv, GameEnv


@pytest.mark.parametrize(
    ("pack", "size", "steps"),
    [("connect-four", 300, 16), ("hearts", 2, 70), ("amazons", 2, 40), ("liars-dice", 2, 12)],
)
@pytest.mark.long_for("amazons")
def test_each_row_is_a_state_as_its_view_shows_it(pack, size, steps):
    game, chance = rulesdsl.load(pack), np.random.default_rng(1)
    env = BatchEnv(game, size, max_decisions=66)
    reference, watched = FromView(game, env.features), [0, size - 1]
    step, begun = env.reset(seed=5), size
    states = {row: game.new(seed=game_seed(5, row)) for row in watched}
    for _ in range(steps):
        for row, state in states.items():
            assert step["to_move"][row] == state.to_move
            assert step["action_mask"][row].sum() == len(state.legal_moves())
            expected = reference.position(state.view(state.to_move))
            differing = np.flatnonzero(step["observation"][row] != expected)
            assert not [env.features[place] for place in differing]
        actions = chance.integers(step["action_mask"].sum(axis=1))
        step = env.step(actions)
        for row, state in states.items():
            state.apply(state.legal_moves()[actions[row]])
            assert step["done"][row] == (state.over or len(state.history) == 66)
            rewards = [0] * state.players
            if state.result and not state.result.drawn:
                rewards = [1 if n in state.result.winners else -1 for n in range(state.players)]
            assert step["rewards"][row].tolist() == rewards
            if step["done"][row]:
                states[row] = game.new(seed=game_seed(5, begun + int(step["done"][:row].sum())))
        begun += int(step["done"].sum())
    assert begun > size or steps < 50


def test_pettingzoo_observes_for_every_seat_what_its_view_shows():
    table = GameEnv(rulesdsl.load("hearts"))
    reference = FromView(table.game, table.features)
    table.reset(seed=2)
    for _ in range(20):
        for seat, agent in enumerate(table.agents):
            expected = reference.position(table.game_state.view(seat))
            assert (table.observe(agent)["observation"] == expected).all()
        table.step(0)


def test_wrong_actions_change_nothing(tmp_path):
    game = rulesdsl.load(write(tmp_path, RACE))
    env, twin = BatchEnv(game, 2), BatchEnv(game, 2)
    with pytest.raises(ValueError, match="reset"):
        env.step([0, 0])
    env.reset(seed=1)
    for actions in ([0, 2], [-1, 0], [0], [0.5, 0], None, [0, 2**32]):
        with pytest.raises(rulesdsl.IllegalMove):
            env.step(actions)
    twin.reset(seed=1)
    assert (env.step([0, 0])["observation"] == twin.step([0, 0])["observation"]).all()


def test_too_many_moves_and_faults_are_explained(tmp_path):
    with pytest.raises(ValueError, match="actions=2"):
        BatchEnv(rulesdsl.load(write(tmp_path, TOWER)), 2, actions=1).reset()
    rules = 'game "F":\n  players: 1\nvar n: number\non play:\n  repeat:\n'
    rules += "    player 1 chooses k from 0 to 1\n    n = 1 / k\n"
    env = BatchEnv(rulesdsl.load(write(tmp_path, rules)), 2)
    env.reset()
    with pytest.raises(rulesdsl.RuleFault, match="zero"):
        env.step([1, 0])
