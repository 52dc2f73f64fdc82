"""Many games in one call are the games of `State`, seen as its views show them."""

import pytest
from small_games import TOUR
from small_packs import write_pack
from tower import RACE, TOWER, write

import rulesdsl
from rulesdsl.runtime.seeds import game_seed

pytest.importorskip("pettingzoo")

import numpy as np
from view_features import FromView

from rulesdsl.rl import BatchEnv, GameEnv


@pytest.mark.parametrize(
    ("pack", "size", "steps"),
    [
        ("connect-four", 300, 16),
        ("hearts", 2, 70),
        ("amazons", 2, 40),
        ("liars-dice", 2, 12),
        ("hanabi", 2, 30),
    ],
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


def test_a_hint_is_observed_at_the_place_of_each_card():
    table = GameEnv(rulesdsl.load("hanabi"))
    table.reset(seed=1)
    hand = next(z for z in table.game_state.view(0)["zones"] if z["id"] == "Player 2.hand")
    colors = [card["title"].split()[0] for card in hand["things"]]
    while table.agent_selection == "player_0":
        moves = table.game_state.legal_moves()
        table.step(next((m for m in moves if colors[0] in m.id), moves[-1]).index)
    seen = dict(zip(table.features, table.observe("player_1")["observation"], strict=True))
    for index, color in enumerate(colors):
        left = {key[4] for key in seen if key[:3] == ("could_be", hand["id"], index) and seen[key]}
        others = {"red", "yellow", "green", "white", "blue"} - {colors[0]}
        assert left == ({color} if color == colors[0] else others)


def test_the_settings_that_a_series_changes_are_observed(tmp_path):
    table = GameEnv(rulesdsl.load(write_pack(tmp_path / "tour", TOUR)))
    reference = FromView(table.game, table.features)
    table.reset(seed=1)
    while not table.game_state.over:
        observed = table.observe("player_0")["observation"]
        assert (observed == reference.position(table.game_state.view(0))).all()
        table.step(0)
    seen = {key[1:]: n for key, n in zip(table.features, observed, strict=True) if "setting" in key}
    assert (seen["foe", "Ogre"], seen["foe", "Troll"], seen["stake", None]) == (0, 1, 2)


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
