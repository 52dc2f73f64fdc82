"""`each player chooses`, `at the same time`, and answers out of turn."""

import pytest
from small_packs import playable, problems_of

from rulesdsl.runtime.together import asked_early

GAME = """game "T":
  players: 3
extend kind player:
  var coins: number = 1 + seat
on play:
  repeat 2 times:
    LINES
  everyone wins because "done"
"""
BID = "each player secretly chooses bid from 0 to player.coins"


def rules(*lines):
    return GAME.replace("LINES", "\n    ".join(lines))


def after(text, *moves):
    state = playable(text).new(seed=1)
    for move in moves:
        state.apply(move)
    return state


def coins(state):
    return [thing["variables"]["coins"] for thing in state.view(None)["things"]]


def ids(state):
    return [move.id for move in state.legal_moves()]


def test_the_block_runs_for_each_once_all_have_answered():
    text = rules(f"{BID}:", "  require bid != 1", "  reveal bid", "  player.coins -= bid")
    assert problems_of(text) == []
    assert ids(after(text, "2")) == ["0", "2", "3"]
    assert coins(after(text, "2", "3")) == [2, 3, 4]
    assert coins(after(text, "2", "3", "0")) == [0, 0, 4]


def test_without_a_block_the_answers_are_fields_of_the_players():
    lines = (
        BID,
        "reveal players.bid",
        "player.coins += 10 for each player in players with most it.bid",
    )
    assert problems_of(rules(*lines)) == []
    assert coins(after(rules(*lines), "2", "1", "2")) == [12, 3, 14]
    (problem,) = problems_of(rules(lines[0], lines[2]))
    assert "`reveal players.bid`" in problem.help


def test_an_open_choice_is_told_when_all_have_answered():
    text = rules("each rival in (players without player 2) chooses coins from 5 to 6")
    assert problems_of(text) == []
    assert [line.text for line in after(text, "6").log(2)] == ["(a secret choice)"]
    state = after(text, "6", "5")
    assert [line.text for line in state.log(1)][2:] == ["Player 1 chose 6.", "Player 3 chose 5."]
    assert coins(state) == [6, 3, 5]


def test_an_earlier_answer_changes_no_resample():
    text = rules(f"{BID}:", "  reveal bid", "  player.coins -= bid")

    def outcome(bid, seed):
        guess = after(text, bid).resample(1, seed)
        guess.apply("0")
        guess.apply("0")
        return coins(guess)[0]

    drawn = [{outcome(bid, seed) for bid in "012"} for seed in range(12)]
    assert {len(each) for each in drawn} == {1} and set.union(*drawn) == {0, 1, 2}


@pytest.mark.parametrize(
    "line",
    ["each player may secretly choose n from 1 to 2", 'each player chooses:\n      option "A"'],
)
def test_what_does_not_fit_in_one_line_points_to_the_block(line):
    (problem,) = problems_of(rules(line))
    assert "at the same time" in problem.help


def test_a_later_seat_is_asked_early_but_never_in_the_next_round():
    state = after(rules("each player secretly chooses 2 bids from 0 to player.coins"))
    assert ids(asked_early(state, 2)) == ["0", "1", "2", "3", "4"]
    assert ids(asked_early(state, 2, ["3"])) == ["0", "1", "2", "4"]
    assert asked_early(state, 2, ["3", "0"]) is None
    state.apply("0")
    state.apply("1")
    assert asked_early(state, 0) is None


@pytest.mark.parametrize(
    "lines",
    [
        ["for each player: player secretly chooses n from 0 to 1"],
        ["at the same time: for each player: player chooses n from 0 to 1"],
        [
            "at the same time: for each player:",
            "  player secretly chooses n from 0 to 1",
            "  player.coins = n",
        ],
        [
            "repeat: at the same time: stop repeating",
            "for each player: player secretly chooses n from 0 to 1",
        ],
    ],
)
def test_nobody_is_asked_early_where_the_order_matters(lines):
    assert asked_early(after(rules(*lines)), 1) is None
