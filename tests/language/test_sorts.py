"""A name stands for a sort of thing, and nobody can tell alike copies apart."""

import pytest
from small_packs import playable, playing, problems_of, said

SUPPLY = """kind card:
  upgrade: card = none
  var worn: flag
card Copper: copies: 3
card Silver: copies: 2
card Mine: upgrade: Copper
zone supply of card
var wanted: card = Copper
var marked: card
query (card) is left: card in supply
query cheapest: Copper
"""
LAST = "put (last of copies of Copper) in supply"


@pytest.mark.parametrize(
    "condition",
    [
        "Copper is left",
        "cheapest in supply",
        "wanted == first of supply",
        "Mine.upgrade in supply",
        "any(card in supply for each card in (Silver, Copper))",
        "no (supply without cheapest)",
        "position of cheapest in supply == 1",
    ],
)
def test_a_name_means_the_same_wherever_it_is_passed(condition):
    lines = LAST, f'say "{{{condition}}}"'
    assert said(SUPPLY, *lines) == ["yes"]
    assert said(SUPPLY, *lines, language=1) == ["no"]
    assert "language-1" in [p.code for p in problems_of((1, playing(SUPPLY, *lines)))]


def test_one_copy_is_still_itself_in_the_same_slot():
    lines = LAST, 'say "{Copper is left} {card is left for each card in copies of Copper}"'
    assert said(SUPPLY, *lines) == ["yes no, no, yes"]


@pytest.mark.parametrize("language", [1, 2])
def test_sorts_of_a_list(language):
    lines = "put cards in supply", 'say "{(sorts of supply) without Mine}"'
    assert said(SUPPLY, *lines, language=language) == ["Copper, Silver"]


def moves(*lines, language=2):
    state = playable((language, playing(SUPPLY, "put cards in supply", *lines))).new()
    return [move.id for move in state.legal_moves()]


def test_alike_copies_are_offered_once():
    choice = "player 1 chooses card from supply"
    assert moves("wanted = none", choice) == ["Copper", "Silver", "Mine"]
    assert len(moves(choice, language=1)) == 6
    menu = 'player 1 chooses: option "Buy {card}" for each card in supply'
    assert moves(menu) == ["Buy Copper", "Buy Silver", "Buy Mine"]


@pytest.mark.parametrize("change", ["(first of supply).worn = yes", "marked = first of supply"])
def test_copies_that_differ_are_both_offered(change):
    assert moves(change, "player 1 chooses card from supply")[:3] == [
        "Copper",
        "Copper #2",
        "Silver",
    ]


def test_a_copy_that_the_rule_has_already_named_differs():
    lines = "let old = first of supply", "player 1 chooses card from supply", 'say "{card == old}"'
    assert moves(*lines) == ["Copper", "Copper #2", "Silver", "Mine"]


def test_several_alike_copies_can_be_chosen():
    lines = "player 1 chooses 3 cards from supply", 'say "{cards}"'
    state = playable(playing(SUPPLY, "put cards in supply", *lines)).new()
    for _ in range(3):
        state.apply("Copper")
    assert state.log(0)[-1].text == "Copper, Copper, Copper"


HIDDEN = """game "T":
  players: 2
kind card
card Guard: copies: 2
card Priest, Baron
zone deck of card:
  seen by: nobody
  ordered: yes
zone table of card
zone hand of card: seen by: player 2
on setup:
  put cards in deck
  shuffle deck
  deal 1 from deck to hand
on play:
  LINES
  player 1 chooses n from 1 to 1
  END
  everyone loses because "no"
"""


def hidden(lines, top, end='say "."'):
    text = HIDDEN.replace("LINES", "\n  ".join(lines)).replace("END", end)
    return playable(text).new(seed=1, script={"deck": [top]})


@pytest.mark.parametrize("source", ["(Guard, Priest, Baron)", "every card", "sorts of deck"])
def test_naming_a_card_says_nothing_of_where_it_is(source):
    lines = ["put hand in deck"] * ("deck" in source) + [f"player 1 chooses guess from {source}"]
    views = [hidden(lines, [top]).view(0) for top in ("Guard", "Baron")]
    assert views[0] == views[1]
    assert [move["label"] for move in views[0]["moves"]] == ["Guard", "Priest", "Baron"]


def test_a_resample_moves_the_card_and_not_the_guess():
    end = 'everyone wins because "yes" if guess in hand'
    state = hidden(["player 1 chooses guess from every card"], ["Priest"], end)
    state.apply("Priest")
    for seed in range(12):
        guess = state.resample(0, seed)
        held = guess.view(None)["zones"][2]["things"][0]["title"]
        guess.apply("1")
        assert (guess.result.reason == "yes") == (held == "Priest")


@pytest.mark.parametrize("how", ["put COPY in table", "reveal COPY"])
def test_a_seen_copy_is_not_told_from_an_unseen_one(how):
    def watched(copy):
        lines = [
            "reveal hand",
            "deal 1 from deck to hand",
            how.replace("COPY", f"({copy} of hand)"),
        ]
        return hidden(lines, ["Guard", "Guard"])

    seen, unseen = watched("first"), watched("last")
    assert seen.view(0) == unseen.view(0)
    hands = {str(unseen.resample(0, seed).view(None)["zones"][2]) for seed in range(20)}
    assert len(hands) == 3
