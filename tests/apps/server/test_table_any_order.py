"""At the table, people answer simultaneous choices in any order, and see no secret value."""

import json

import pytest
from table_kit import Seat, serving, write_pack

RULES = """game "Bids":
  players: 3
extend kind player:
  var points: number
  var luck: number
    seen by: owner
on play:
  player.luck = 7000 + roll 999 for each player
  repeat 2 times:
    each player chooses 2 bids from 1 to 3:
      player.points += sum(bids)
  (players with most it.points) win because "most"
"""


@pytest.fixture
def seats(tmp_path):
    with serving(tmp_path, write_pack(tmp_path, RULES)) as client:
        host = client.start("here", "link", "link")
        yield host, host.guest(), host.guest()


def offered(seat):
    return [move["id"] for move in seat.call("look")["moves"]]


def history(seat):
    (table,) = seat.client.hall.tables.values()
    return table.course.state.history


def test_the_last_seat_answers_first_and_nobody_learns_of_it(seats):
    first, second, third = seats
    before = first.call("look")
    third.move("3")
    assert offered(third) == ["1", "2"] and offered(second) == ["1", "2", "3"]
    third.move("2")
    assert offered(third) == []
    third.move("1", 409)
    second.move("1")
    after = first.call("look")
    assert [key for key in before if before[key] != after[key]] == ["stamp", "version"]
    first.call("move", version=before["version"], move="2")
    first.call("move", 409, version=before["version"], move="1")
    first.move("1")
    assert history(first) == ["2", "1", "1"] and offered(first) == []
    second.move("3")
    assert history(first) == ["2", "1", "1", "3", "3", "2"]
    assert all(offered(seat) == ["1", "2", "3"] for seat in seats)
    third.call("move", 409, version=after["version"], move="1")


def test_an_early_answer_can_be_taken_back_and_outlives_the_server(seats):
    first, second, _ = seats
    second.move("4", 409)
    second.move("3")
    second.move("1")
    second.act("undo")
    first.client.hall.tables.clear()
    assert offered(second) == ["1", "2"]


def test_a_seat_sees_only_its_own_secret_and_an_onlooker_none(seats):
    first = seats[0]
    (table,) = first.client.hall.tables.values()
    lucks = [str(thing["variables"]["luck"]) for thing in table.course.state.view(None)["things"]]
    onlooker = Seat(first.client, f"{table.name}.{table.seating.onlooker}")
    for number, seat in enumerate([*seats, onlooker]):
        scene = json.dumps(seat.call("look")["scene"])
        assert [luck in scene for luck in lucks] == [n == number for n in range(3)]
        assert "?" in scene
