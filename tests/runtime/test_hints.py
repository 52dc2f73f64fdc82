"""What `tell` says of hidden things holds in views and in every resample."""

import random
import re
from collections import Counter

import pytest
from small_packs import playable, problems_of

import rulesdsl

GAME = """game "T":
  players: 2
kind color
color red, blue
kind card:
  color: color
  rank: number
  var worn: flag
  title: "{color} {rank}"
  back: "a card"
card Card:
  copy for each color: red, blue
  copy for each rank: 1, 2, 3
zone deck of card:
  seen by: nobody
  ordered: yes
zone hand of card:
  seen by: player 2
  ordered: yes
on play:
  put cards in deck
  shuffle deck
  deal 2 from deck to hand
  HINT
  (player 1) chooses card from hand
  everyone wins because "done"
"""


def told(hint):
    return playable(GAME.replace("HINT", hint)).new(script={"deck": [["red 1", "blue 2"]]})


def things(state, zone, seat=None):
    return next(each["things"] for each in state.view(seat)["zones"] if each["id"] == zone)


def titles(state, zone):
    return tuple(thing["title"] for thing in things(state, zone))


@pytest.mark.parametrize(
    ("hint", "hands", "first"),
    [
        ("tell player 1 which of hand are red", 9, "a card (red)"),
        ("tell player 1 which of hand are 2", 8, "a card (not rank 2)"),
        ("tell player 1 which of hand are (it.rank > 2)", 12, "a card (not rank 3)"),
        ('tell player 1 which of hand are "blue 2"', 5, "a card (not blue 2)"),
        ("tell player 1 which of hand are (1, 3)", 8, "a card (not rank 2)"),
        ("tell player 1 which of hand are 3\n  shuffle hand", 12, "a card (not rank 3)"),
    ],
)
def test_resamples_give_each_hand_that_fits_equally_often(hint, hands, first):
    state = told(hint)
    assert state.legal_moves()[0].label == first
    seen = Counter(titles(state.resample(0, seed), "hand") for seed in range(25 * hands))
    assert len(seen) == hands
    assert 10 < min(seen.values()) <= max(seen.values()) < 45


def test_only_those_who_are_told_know():
    assert (
        things(told("tell player 2 which of hand are red"), "hand", 0) == [{"back": "a card"}] * 2
    )


def test_a_view_says_what_a_hidden_thing_could_be():
    state = told("tell player 1 which of hand are red\n  tell player 1 which of hand are 2")
    assert [thing["could_be"] for thing in things(state, "hand", 0)] == [
        {"color": ["red"], "rank": [1, 3]},
        {"color": ["blue"], "rank": [2]},
    ]
    assert [move.id for move in state.legal_moves()] == ["a card", "a card #2"]
    assert things(state, "deck", 0)[0] == {"back": "a card"}


@pytest.mark.parametrize(
    ("hint", "words"),
    [
        ("tell player 1 which of hand are (it.worn)", "its place or state"),
        ("tell player 1 which of hand are (it in deck)", "its place or state"),
        ("tell player 1 which of hand are (player 1)", "none of its fields"),
        ("tell player 1 which of colors are red", "no zone holds"),
    ],
)
def test_a_hint_that_cannot_be_kept_is_refused(hint, words):
    (problem,) = problems_of(GAME.replace("HINT", hint))
    assert words in problem.message


@pytest.mark.parametrize("players", [2, 4])
def test_every_resample_of_hanabi_agrees_with_every_hint(players):
    """The hints are followed here from the moves' ids alone."""
    state, chance = rulesdsl.load("hanabi").new(players=players, seed=1), random.Random(1)
    heard = [[[] for _ in things(state, "Player 1.hand")] for _ in range(players)]
    checked = 0
    while not state.over:
        seat = state.to_move
        move = chance.choice([m.id for m in state.legal_moves() if not m.id.startswith("Play")])
        if hint := re.fullmatch(r"Tell Player (\d): (\w+)", move):
            hand = titles(state, f"Player {hint[1]}.hand")
            for hints, title in zip(heard[int(hint[1]) - 1], hand, strict=False):
                hints.append((hint[2], hint[2] in title.split()))
        else:
            del heard[seat][int(move[-1]) - 1]
            heard[seat].append([])
        state.apply(move)
        seat = chance.randrange(players)
        for seed in range(2):
            guess = state.resample(seat, seed)
            hand = titles(guess, f"Player {seat + 1}.hand")
            for hints, title in zip(heard[seat], hand, strict=False):
                assert all((word in title.split()) == holds for word, holds in hints)
                checked += len(hints)
    assert checked > 300


def test_in_hearts_nobody_is_dealt_a_suit_that_they_did_not_follow():
    state, chance = rulesdsl.load("hearts").new(seed=4), random.Random(4)
    void = set()
    while not state.over:
        trick, seat = titles(state, "trick"), state.to_move
        move = chance.choice(state.legal_moves())
        if trick and trick[0].split()[-1] != move.id.split()[-1]:
            void.add((seat, trick[0].split()[-1]))
        state.apply(move)
        guess = state.resample(chance.randrange(4), len(state.history))
        for seat, suit in void:
            assert suit not in " ".join(titles(guess, f"Player {seat + 1}.hand"))
    assert len(void) > 3
