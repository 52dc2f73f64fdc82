import pytest
from table_kit import write_pack

import rulesdsl
from rulesdsl.runtime.asides import Asker

SHOP = """\
game "Shop":
  players: 1
kind card:
  price: number
card Wolf: price: 7
card Boar: price: 2
card Toad: price: 1
zone market of card
var coins: number = 3
on setup: put cards in market
on play:
  (player 1) choose asking "What now?":
    option "Buy {card} ({card.price} coins)" for each card in market:
      require coins >= card.price
      coins -= card.price
    option "Rest" if coins > 5
    # more
  (player 1) choose 2 cards from market
  everyone wins because "done"
"""


def shop(tmp_path, more=""):
    return rulesdsl.load(write_pack(tmp_path, SHOP.replace("# more", more))).new(seed=1)


def closed(state):
    return [(c.label, c.reason) for c in Asker(state.game).asides(state.position).closed]


def test_an_option_that_is_ruled_out_is_listed(tmp_path):
    assert closed(shop(tmp_path)) == [("Buy Wolf (7 coins)", ""), ("Rest", "")]


def test_a_closed_line_shows_only_where_no_such_move_is_open_and_the_first_stands(tmp_path):
    lines = [
        'closed "Buy {card}" because "It costs {card.price coins}." for each card in market',
        'closed "Buy Wolf" because "Too late."',
        'closed "Rest" because "Not tired." if coins == 0',
    ]
    state = shop(tmp_path, "\n    ".join(lines))
    assert closed(state) == [("Buy Wolf", "It costs 7 coins.")]
    assert [move.id for move in state.legal_moves()] == ["Buy Boar", "Buy Toad"]


def test_a_closed_line_that_faults_does_not_stop_the_game(tmp_path):
    state = shop(tmp_path, 'closed "Rest" because "No." if 1 / (coins - 3) == 0')
    assert closed(state) == []
    state.apply("Buy Toad")


def test_a_choice_of_several_says_how_far_it_has_got(tmp_path):
    state = shop(tmp_path)
    asker, seen = Asker(state.game), []
    while not state.over:
        seen.append(asker.asides(state.position).progress)
        state.apply(state.legal_moves()[0])
    assert seen == [None, (0, 2), (1, 2)]


def test_a_closed_line_needs_its_reason(tmp_path):
    with pytest.raises(rulesdsl.RulesError, match="a label and a reason"):
        shop(tmp_path, 'closed "Rest"')
