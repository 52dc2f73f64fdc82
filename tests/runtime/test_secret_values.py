"""Secret values are hidden, drawn again with what came of them, and never leak unannounced."""

import json
import random
from collections import Counter

import pytest
from small_packs import playable, problems_of

import rulesdsl
from rulesdsl.bots import make_bot

TWO = 'game "T":\n  players: 2\n'
SECRETS = """
extend kind player:
  var pick: number from 0 to 2
    seen by: owner
  var double: number
    seen by: owner
"""
GUESS = """
  (player 2) secretly chooses b from 0 to 2
  (player 2) wins because "read it" if b == {}
  (player 1) wins because "held"
"""
CHOOSE = "on play:\n  (player 1) secretly chooses a from 0 to 2"
HIDINGS = {
    "a chosen number": (CHOOSE, "(a + 1) % 3"),
    "a name worked out from it": (f"{CHOOSE}\n  let c = (a + 1) % 3", "c"),
    "a name set in a branch": (f"{CHOOSE}\n  let c = 0\n  if a > 0: c = 3 - a", "c"),
    "a variable": (f"{SECRETS}{CHOOSE}\n  (player 1).double = 2 * a", "(player 1).double / 2"),
    "a roll": (f"{SECRETS}on play:\n  (player 1).pick = roll 3 - 1", "(player 1).pick"),
    "a roll with a name": (
        f"{SECRETS}on play:\n  let r = roll 3\n  (player 1).pick = r - 1",
        "(player 1).pick",
    ),
    "a roll that one player is told": (
        'on play:\n  let r = roll 3\n  say "{r}" to player 1',
        "r - 1",
    ),
    "a query that reads it": (
        f"{SECRETS}query mine:\n  answer 0 if (player 1).pick == 0\n  (player 1).pick\n"
        f"{CHOOSE}\n  (player 1).pick = a\n  let c = mine",
        "c",
    ),
    "a slot": (
        f"verb guess (n: number):{GUESS.format('n')}{CHOOSE}\n  guess a",
        "0",
    ),
    "a verb's answer": (
        "verb hide gives number:\n  (player 1) secretly chooses a from 0 to 2\n  answer a\n"
        "on play:\n  let c = hide",
        "c",
    ),
    "a thing": (
        "kind sign\nsign Rock, Paper, Shears\non play:\n  (player 1) secretly chooses sign",
        "position of sign in every sign - 1",
    ),
    "several": (
        "on play:\n  (player 1) secretly chooses 2 ns from 0 to 2",
        "3 - sum(ns)",
    ),
    "a menu": (
        f'{SECRETS}on play:\n  (player 1) secretly chooses:\n    option "No"\n'
        '    option "Take {n}" for each n in 1 to 2: (player 1).pick = n',
        "(player 1).pick",
    ),
    "a count in a bag": (
        "kind gem\ngem Ruby\nvar purse: bag of gem\n  seen by: player 1\n"
        f"{CHOOSE}\n  purse[Ruby] += a\n  purse[Ruby] += 1",
        "purse[Ruby] - 1",
    ),
}


def hiding(name):
    rules, answer = HIDINGS[name]
    return TWO + rules + GUESS.format(answer)


def second_to_move(game, seed):
    state, chance = game.new(seed=seed), random.Random(seed)
    while state.to_move == 0:
        state.apply(chance.choice(state.legal_moves()))
    return state


def winning_moves(state):
    found = []
    for move in state.legal_moves():
        after = state.clone()
        after.apply(move)
        found += [move.id] * (after.result.winners == [1])
    return tuple(found)


@pytest.mark.parametrize("name", HIDINGS)
def test_a_resample_draws_the_secret_again_and_forgets_the_truth(name):
    assert problems_of(hiding(name)) == []
    states = [second_to_move(playable(hiding(name)), seed) for seed in range(12)]
    assert len({winning_moves(state) for state in states}) == 3
    assert len({json.dumps([s.view(1), list(map(str, s.log(1)))]) for s in states}) == 1
    drawn = [{winning_moves(state.resample(1, seed)) for state in states[:4]} for seed in range(12)]
    assert {len(each) for each in drawn} == {1}
    assert len(set.union(*drawn)) == 3
    for state in states[:3]:
        assert winning_moves(state.resample(0, 1)) == winning_moves(state)


@pytest.mark.parametrize(("language", "bot"), [(1, "greedy"), (2, "search:30")])
def test_no_bot_does_better_than_chance(language, bot):
    game = playable((language, hiding("a chosen number")))
    states = [second_to_move(game, seed) for seed in range(150)]
    player = make_bot(bot, 1)
    assert 33 <= sum(player.choose(state).id in winning_moves(state) for state in states) <= 67


DICE = (
    TWO
    + """
extend kind player:
  var dice: list of number
    seen by: owner
  var total: number
    seen by: owner
var round: number
on play:
  repeat:
    round += 1
    for each player:
      player.dice = roll 6, roll 6
      player.total = sum(player.dice)
    let ahead = (player 1).total > (player 2).total
    (player 1) chooses:
      option "Wait"
      option "Compare": reveal ahead
      option "Show": show (player 1).total to player 2
    (player 2) chooses:
      option "Lift": reveal players.dice
      option "Leave"
    (player 2) chooses n from 1 to 1
"""
)


def values(state, seat=None):
    return [thing["variables"] for thing in state.view(seat)["things"]]


def dice_after(*moves):
    state = playable(DICE).new(seed=1, script={"roll": [4, 5, 3, 4]})
    for move in moves:
        state.apply(move)
    return state


def test_a_view_has_only_the_values_that_the_seat_knows():
    hidden = {"back": "?"}
    assert values(dice_after(), 1) == [
        {"dice": hidden, "total": hidden},
        {"dice": [3, 4], "total": 7},
    ]
    assert values(dice_after("Show"), 1)[0] == {"dice": hidden, "total": 9}
    assert values(dice_after("Wait", "Lift"), 1)[0]["dice"] == [4, 5]
    assert values(dice_after("Wait", "Lift", "1"), 1)[0]["dice"] == hidden
    assert "9" not in "".join(line.text for line in dice_after().log(1, trace=True))


@pytest.mark.parametrize(
    ("move", "totals"), [("Wait", range(2, 13)), ("Compare", range(8, 13)), ("Show", [9])]
)
def test_a_resample_agrees_with_what_was_revealed_and_keeps_the_odds(move, totals):
    state, seen = dice_after(move), Counter()
    for seed in range(200):
        first, second = values(state.resample(1, seed))
        assert first["total"] == sum(first["dice"]) and second["dice"] == [3, 4]
        seen[first["total"]] += 1
    assert set(seen) == set(totals)
    ways = {total: 6 - abs(total - 7) for total in totals}
    for total, count in seen.items():
        assert abs(count / 200 - ways[total] / sum(ways.values())) < 0.08


def test_a_long_game_keeps_its_secrets_and_its_save():
    state, chance = playable(DICE).new(seed=2), random.Random(2)
    for turn in range(45):
        state.apply(chance.choice(state.legal_moves()))
        if turn % 3 == 2:
            guesses = [state.resample(1, seed) for seed in range(5)]
            assert all(guess.view(1) == state.view(1) for guess in guesses)
            firsts = [values(guess)[0] for guess in guesses]
            assert all(first["total"] == sum(first["dice"]) for first in firsts)
            assert len({tuple(first["dice"]) for first in firsts}) > 1
    assert values(rulesdsl.restore(guesses[0].save())) == values(guesses[0])


LURKER = (
    TWO
    + """
var lair: number from 1 to 9
  seen by: players where it.seat == lair
on play:
  lair = roll 9
  repeat:
    let near = lair % 2 == 1
    reveal near
    (player 1) chooses n from 1 to 1
"""
)


def test_a_value_is_not_drawn_to_where_the_seat_would_see_it():
    state = playable(LURKER).new(seed=1, script={"roll": [5]})
    for _ in range(120):
        state.apply("1")
    lairs = {state.resample(0, seed).view(None)["variables"]["lair"] for seed in range(40)}
    assert lairs == {3, 5, 7, 9}


def test_many_players_long_lists_and_wide_ranges_all_stay_secret():
    rules = """game "T":
  players: 12
extend kind player:
  var dice: list of number
    seen by: owner
  var total: number
    seen by: owner
on play:
  repeat:
    (player 2) secretly chooses wager from 1 to 3000
    for each player:
      player.dice = roll 1000, 0
      player.dice = roll 1000, wager if player.seat > 1
      player.total = sum(player.dice)
    (player 1) chooses n from 1 to 1
"""
    state = playable(rules).new(seed=1)
    for move in ["7", "1"] * 5 + ["7"]:
        state.apply(move)
    for real, drawn in zip(values(state)[1:], values(state.resample(0, 1))[1:], strict=True):
        assert drawn["dice"][0] != real["dice"][0] and drawn["dice"][1] != 7
        assert drawn["total"] == sum(drawn["dice"])
    assert values(state.resample(0, 1), 0) == values(state, 0)


def test_a_long_chain_of_steps_forgets_only_its_oldest():
    rules = "var sum_so_far: number\n  seen by: nobody\non play:\n  repeat:\n"
    rules += "    sum_so_far += roll 1000\n    (player 1) chooses n from 1 to 1\n"
    one, other = (playable(TWO + rules).new(seed=seed) for seed in (1, 2))
    for step in range(1, 200):
        one.apply("1")
        other.apply("1")
        if step in (60, 199):
            drawn = [
                s.resample(0, n).view(None)["variables"]
                for s, n in ((one, 1), (other, 1), (one, 2))
            ]
            assert (drawn[0] == drawn[1]) == (step == 60) and drawn[0] != drawn[2]


def test_a_secret_worked_out_from_hidden_cards_follows_them():
    rules = """
kind card:
  worth: number
card Card: copy for each worth: 1, 2, 4, 8
zone deck of card: seen by: nobody
zone hand of card: seen by: player 1
var held: number
  seen by: player 1
query real: sum(hand.worth)
on play:
  put cards in deck
  shuffle deck
  deal 2 from deck to hand
  held = sum(hand.worth)
  (player 2) chooses n from 1 to 1
  everyone wins because "same" if held == real
  everyone loses because "stale"
"""
    guesses = [playable(TWO + rules).new(seed=1).resample(1, seed) for seed in range(20)]
    assert len({guess.view(None)["variables"]["held"] for guess in guesses}) > 3
    for guess in guesses:
        guess.apply("1")
        assert guess.result.reason == "same"


PUBLIC = f"{TWO}{SECRETS}var pot: number\nverb pay (n: number): pot += n\n{CHOOSE}\n"
ON = '\n  (player 2) chooses b from 0 to 2\n  everyone wins because "done"\n'


@pytest.mark.parametrize(
    "line",
    [
        "pot = a",
        "let c = a + 1\n  pot += c",
        'say "It is {a}."',
        "pot += 1 if a == 0",
        "pot += 1 for each a",
        "pay a",
        "(player 2) chooses c from 0 to a",
        '(player 2) chooses: option "Pay {a}"',
        "while a > pot: pot += 1",
    ],
)
def test_a_flow_into_the_open_is_reported_unless_the_secret_is_revealed(line):
    (problem,) = problems_of(f"{PUBLIC}  {line}{ON}")
    assert problem.code == "open-secret" and "reveal" in problem.help
    assert problems_of(f"{PUBLIC}  reveal a\n  {line}{ON}") == []


@pytest.mark.parametrize(
    "line",
    [
        'say "It is {a}." to player 1',
        "(player 1).pick = 1 if a == 0",
        "require a > 0",
        "(player 1) chooses c from 0 to a",
    ],
)
def test_what_stays_private_is_not_reported(line):
    assert problems_of(f"{PUBLIC}  {line}{ON}") == []


def test_a_variable_is_secret_again_once_it_changes():
    lines = "(player 1).pick = a\n  reveal players.pick\n  pot = (player 1).pick"
    assert problems_of(f"{PUBLIC}  {lines}{ON}") == []
    again = f"{lines}\n  (player 1).pick = roll 2\n  pot = (player 1).pick"
    (problem,) = problems_of(f"{PUBLIC}  {again}{ON}")
    assert "`reveal players.pick`" in problem.help


def test_a_secret_option_with_a_public_effect_is_reported():
    menu = '(player 1) secretly chooses:\n    option "A": pot = 1\n    option "B"'
    assert [problem.code for problem in problems_of(f"{PUBLIC}  {menu}{ON}")] == ["open-secret"]


@pytest.mark.parametrize(
    ("declarations", "lines"),
    [
        ("whenever (player 1).pick > pot: pot += 1\n", "(player 1).pick = a"),
        (
            "kind sign\nsign Rock, Paper\nzone fist of sign: seen by: player 1\n",
            "(player 1) secretly chooses sign from (Rock, Paper)\n  put sign in fist",
        ),
    ],
)
def test_what_all_can_see_happen_is_reported(declarations, lines):
    problems = problems_of(f"{PUBLIC}  {lines}{ON}{declarations}")
    assert [problem.code for problem in problems] == ["open-secret"]


def test_an_open_choice_among_secret_options_bounds_the_secret():
    lines = "(player 1).pick = a\n  (player 1) chooses c from 0 to (player 1).pick"
    state = playable(f"{PUBLIC}  {lines}{ON}").new()
    state.apply("2")
    state.apply("1")
    assert {values(state.resample(1, seed))[0]["pick"] for seed in range(20)} == {1, 2}


def test_a_resample_in_a_save_of_the_first_release_leaves_values_alone():
    state = second_to_move(playable((1, hiding("a chosen number"))), 1)
    truth = winning_moves(state)
    for seed in range(8):
        state.redo({"resample": [1, str(seed)]})
        assert winning_moves(state) == truth
