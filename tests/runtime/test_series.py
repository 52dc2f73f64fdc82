"""Matches and campaigns: what is carried, what starts afresh, and when it all ends."""

import random
import re
from pathlib import Path

import pytest
from small_games import TOUR
from small_packs import write_pack

import rulesdsl
from rulesdsl.bots import make_bot
from rulesdsl.runtime.simulation.batches import Plan, Simulator

PAGE = (Path(__file__).parents[2] / "docs/series.md").read_text("utf-8")
MATCH, CAMPAIGN = re.findall(r"```rules\n(.*?)```", PAGE, re.S)

LEGACY = """\
game "Legacy":
  players: 2
series "Two games":
  carries: games, scars, purse
  ends when: games == 2
kind card:
  var wear: number
card Cut, Burn, Bruise
zone deck of card:
  seen by: nobody
var games: number
var purse: number = count(players)
var steps: number = count(players)
event end of time
query bonus: 0
extend kind player:
  zone scars of card:
    seen by: owner
verb greet:
  once per game
  say "Hello, {bonus}."
on setup:
  put (cards without players.scars) in deck
  shuffle deck
  greet
whenever steps == 9: everyone loses because "tired"
on play:
  until end of time:
    modify bonus: result += 1
  Cut.wear += 1
  purse += 10
  player 1 chooses:
    option "Walk": steps = 9
on end of game won by (winners):
  games += 1
  player 2 chooses asking "A scar?":
    option "Yes": deal 1 from deck to (player 2).scars
    option "Give up": player 1 wins because "resigned"
"""


def load(tmp_path, rules):
    return rulesdsl.load(write_pack(tmp_path / "pack", rules))


def test_only_what_is_carried_lasts(tmp_path):
    state = load(tmp_path, LEGACY).new(seed=1)
    for move in ("Walk", "Yes", "Next game"):
        state.apply(move)
    view = state.view(0)
    assert view["variables"] == {"games": 1, "purse": 22, "steps": 2}
    assert [len(zone["things"]) for zone in view["zones"]] == [2, 0, 1]
    assert "back" in view["zones"][2]["things"][0]
    assert "id" in state.view(1)["zones"][2]["things"][0]
    assert str(state.view(None)).count("'wear': 1") == 1
    said = [line.text for line in state.log(0) if line.kind == "say"]
    assert said == ["Hello, 0.", "Game over, with no winner: tired.", "Hello, 0."]

    again = rulesdsl.restore(state.save())
    again.apply("Walk")
    again.apply("Yes")
    assert (again.result.winners, again.result.reason) == ([], "tired")
    state.apply("Walk")
    state.apply("Give up")
    assert (state.result.winners, state.result.reason) == ([0], "resigned")


def test_invariants_are_checked_in_each_game_and_not_between(tmp_path):
    rules = LEGACY + 'invariant "fresh": steps != 9 and games == 0\n'
    state = load(tmp_path, rules).new(seed=1, checked=True)
    state.apply("Walk")
    state.apply("Yes")
    with pytest.raises(rulesdsl.RuleFault, match="fresh"):
        state.apply("Next game")


def test_the_manuals_match(tmp_path):
    state = load(tmp_path, MATCH).new(script={"roll": [6, 1, 1, 6, 5, 2, 4, 3]})
    while not state.over:
        state.apply("Next game")
    assert (state.result.winners, state.result.reason) == ([0], "three games")
    assert len(state.history) == 3


@pytest.mark.parametrize("bot", ["random", "search:5"])
def test_a_simulation_plays_whole_series(tmp_path, bot):
    game = load(tmp_path, LEGACY.replace("player 1 wins because", "say"))
    tally = Simulator(game, Plan(2, bots=(bot,)), game.machine()).play(10)
    assert (tally.losses, tally.decisions) == (10, 50)


def test_the_manuals_campaign_goes_on_to_the_next_villain(tmp_path):
    cheat = "on start of round:\n  the island falls if scars == 0\n  the villain falls\n"
    pack = write_pack(tmp_path / "pack", CAMPAIGN + cheat)
    (tmp_path / "pack/pack.yaml").write_text("name: x\nlanguage: 2\nrequires:\n  amazons: '>=1'\n")
    state, chance = rulesdsl.load(pack).new(seed=2), random.Random(1)
    while not state.over:
        state.apply(chance.choice(state.legal_moves()))
    log = "\n".join(line.text for line in state.log(0))
    met = re.findall(r"(Ares|Circe|Cheetah) has \d+ Health\.", log)
    assert met == ["Ares", "Ares", "Circe", "Cheetah"] and state.result.winners == [0, 1]


def test_settings_follow_the_series_and_keep_its_secrets(tmp_path):
    game = rulesdsl.load(write_pack(tmp_path / "tour", TOUR))
    state = game.new(seed=1, settings={"stake": 4})
    state.apply("1")
    state.apply("Next game")
    now = {"foe": "Troll", "stake": 5, "beaten": ["Ogre"], "omen": None, "rounds": 3}
    assert state.view(0)["settings"] == now
    assert state.settings["omen"] in ("Sun", "Moon") and state.settings | {"omen": None} == now
    assert state.opening_settings == now | {"foe": "Ogre", "stake": 4, "beaten": [], "omen": "Sun"}
    assert rulesdsl.restore(state.save()).settings == state.settings


def test_a_match_of_hearts_adds_up():
    state, bot = rulesdsl.load("hearts-match").new(None, 1, {"limit": 30}), make_bot("random", 1)
    while not state.over:
        state.apply(bot.choose(state))
    scores, hands = state.result.scores, state.history.count("Next game") + 1
    assert hands > 1 and sum(scores) == 26 * hands and max(scores) >= 30
    assert {scores[seat] for seat in state.result.winners} == {min(scores)}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("games, scars", "gmes, scars", "`gmes` is no variable, zone or setting. Did you mean"),
        ("  ends when: games == 2\n", "", "must say when it ends"),
        ("carries", "carry", "A series has no `carry`"),
        ("games == 2", "games", "yes or no"),
        ("kind card:", 'series "More":\n  ends when: yes\nkind card:', "declared twice"),
    ],
)
def test_mistakes(tmp_path, old, new, message):
    with pytest.raises(rulesdsl.RulesError, match=message):
        load(tmp_path, LEGACY.replace(old, new))
