import copy
import pickle

import pytest
from tower import RACE, TOWER, write

import rulesdsl

pytest.importorskip("pettingzoo")

from pettingzoo.test import api_test, seed_test

from rulesdsl.rl import GameEnv, env


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("pack", ["connect-four", "hearts", "amazons"])
def test_pettingzoos_own_tests(pack):
    game = rulesdsl.load(pack)
    api_test(GameEnv(game, max_decisions=60), num_cycles=30)
    seed_test(lambda: GameEnv(game), num_cycles=10)


def test_an_observation_has_the_hand_and_no_secret():
    table = GameEnv(rulesdsl.load("hearts"))
    table.reset(seed=1)
    while table.agent_selection != "player_0":
        table.step(0)
    seen, other = table.observe("player_0"), table.observe("player_1")
    assert seen["action_mask"].sum() == len(table.game_state.legal_moves())
    assert not other["action_mask"].any()
    named = dict(zip(table.features, seen["observation"], strict=True))
    assert sum(n for key, n in named.items() if key[:2] == ("zone", "Player 1.hand")) == 13
    assert named["hidden", "Player 2.hand"] >= 10 and not named["hidden", "Player 1.hand"]
    table.game_state = table.game_state.resample(0, seed=5)
    assert all((table.observe("player_0")[key] == seen[key]).all() for key in seen)
    assert (table.observe("player_1")["observation"] != other["observation"]).any()


def test_rewards_and_illegal_actions(tmp_path):
    table = env(write(tmp_path, RACE.replace("= 15", "= 20")))
    table.reset(seed=1)
    for action in (2, -1, None):
        with pytest.raises(rulesdsl.IllegalMove):
            table.step(action)
    table.step(1)
    assert table.rewards == {"player_0": 1, "player_1": -1} and all(table.terminations.values())


def test_no_legal_move_is_left_out(tmp_path):
    with pytest.raises(ValueError, match="actions=2"):
        env(write(tmp_path, TOWER), actions=1).reset()


def test_an_environment_can_be_copied_and_pickled():
    table = env("hearts")
    table.reset(seed=1)
    table.step(0)
    agent = table.agent_selection
    for twin in (copy.deepcopy(table), pickle.loads(pickle.dumps(table))):
        assert (twin.observe(agent)["observation"] == table.observe(agent)["observation"]).all()
        twin.step(0)
        assert (len(twin.game_state.history), len(table.game_state.history)) == (2, 1)


def test_wrong_arguments_are_explained():
    with pytest.raises(TypeError, match="`env` takes a pack"):
        GameEnv("hearts")
    with pytest.raises(ValueError, match="whole numbers"):
        env("hearts", actions="3")
    table = env("hearts")
    table.reset(seed=1)
    with pytest.raises(ValueError, match="There is no agent 'player_4'"):
        table.observe("player_4")
