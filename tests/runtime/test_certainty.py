"""What a player does not know is never shown as a made-up value."""

import pytest
from small_packs import write_pack

import rulesdsl
from rulesdsl.tools.table.renderer import Stage

RULES = """
game "Lair":
  players: 1
kind card:
  back: "a card"
  room: number
card Bat: room: 1
card Owl: room: 2
card Rat: room: 3
var at: number = 1
zone deck of card:
  seen by: nobody
zone lair of card:
  seen by: players where at in lair.room
query distance: sum(lair.room) - at
query pile: count(deck)
on setup:
  put cards in deck
  shuffle deck
  deal 1 from deck to lair
on show the table to (player):
  say "Room {(top of lair).room}, {distance} away, {pile} left."
  say "It is the Owl." if Owl in lair
  say "It is not the Owl." if Owl in deck
on play:
  repeat:
    player 1 chooses:
      option "Walk": at += 1
""".replace(": room", ":\n  room")
LOOKS = "table:\n  - text: '{distance} away, {pile} left'\n  - show: lair\n"


@pytest.fixture
def game(tmp_path):
    pack = write_pack(tmp_path / "pack", RULES)
    (tmp_path / "pack/looks.yaml").write_text(LOOKS)
    return rulesdsl.load(pack)


def test_the_terminal_shows_what_is_certain_and_no_more(game):
    state = game.new(script={"deck": [["Owl"]]})
    assert state.table(0) == ["Room ?, ? away, 2 left."]
    state.apply("Walk")
    assert state.table(0)[0] == "Room 2, 0 away, 2 left." and "It is the Owl." in state.table(0)


def test_nor_does_the_browser_table_show_more(game):
    stage = Stage(game)
    assert not stage.warnings
    for seed in range(8):
        state = game.new(seed=seed, script={"deck": [["Owl"]]})
        drawn = repr(stage.draw(state.position, 0)["scene"])
        assert "'?', ' away, ', '2'" in drawn and not any(n in drawn for n in ("Bat", "Owl", "Rat"))
    state.apply("Walk")
    drawn = repr(stage.draw(state.position, 0)["scene"])
    assert "'0', ' away, '" in drawn and "Owl" in drawn
