import base64
import json
import random
import socket

import pytest
from click.testing import CliRunner
from table_kit import CARDS, RULES, Seat, serving, serving_apart, write_pack

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.apps.server.server import listen
from rulesdsl.host.packs.find import bundled_packs
from rulesdsl.tools.table.renderer import Stage

PRYING_LOOKS = """\
table:
  - text: ["{next card}", "{next card.title}", "{deck.title}", "{others.hand.worth}"]
  - {show: cards, as: chip, where: worth}
  - {show: deck}
  - {for each: others.hand, text: "{title}"}
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with serving(folder, write_pack(folder)) as client:
        yield client


def on_disk(seat):
    return rulesdsl.restore((seat.client.folder / f"{seat.ticket[:16]}.json").read_text())


def values_in(parts):
    return [
        text
        for part in parts
        for text in (*map("".join, part.get("lines", ())), *values_in(part.get("parts", ())))
    ]


def test_a_move_is_on_disk_when_it_is_confirmed(client):
    seat = client.start("here", "here")
    assert seat.move("Work")["made"] == 1
    assert on_disk(seat).history == ["Work"]


def test_a_move_that_cannot_be_saved_is_not_made(client, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    seat = client.start("here", "here")
    monkeypatch.setattr("rulesdsl.host.files._replace", full_disk)
    assert "No space left" in seat.move("Work", 507)["error"]
    assert seat.call("look")["made"] == 0


def test_stale_illegal_and_foreign_moves_are_refused(client):
    seat = client.start("here", "here")
    seat.call("move", version=0, move="Work")
    assert "moved on" in seat.call("move", 409, version=0, move="Work")["error"]
    assert "not a legal move" in seat.move("Fly", 409)["error"]
    assert on_disk(seat).history == ["Work"]
    guest = client.start("here", "link").guest()
    assert "not your turn" in guest.move("Work", 409)["error"]
    guest.call("hint", 409)
    guest.call("past", 403, seat=0, moves=0, said=0)
    assert guest.call("look", seat=0)["seat"] == 1


def test_a_move_from_before_an_undo_is_stale(client):
    seat = client.start("here", "here")
    seat.move("Work")
    seat.act("undo")
    seat.call("move", 409, version=0, move="Work")


def test_a_killed_server_goes_on(tmp_path):
    pack = write_pack(tmp_path)
    with serving_apart(tmp_path, pack) as first:
        host = first.start("here", "link")
        guest = host.guest()
        before = host.move("Draw")
    with serving(tmp_path, pack) as second:
        host, guest = Seat(second, host.ticket), Seat(second, guest.ticket)
        after = host.call("look")
        assert (after["scene"], after["version"]) == (before["scene"], before["version"])
        assert guest.move("Work")["made"] == 2


def test_an_invitation_works_once_and_shows_the_host_nothing(client):
    host = client.start("here", "link")
    invitation = Seat(client, host.invitation())
    invitation.call("look", 404)
    guest = host.guest()
    invitation.call("join", 404)
    assert guest.ticket[17:] not in json.dumps(host.call("look"))
    assert guest.call("look")["invitations"] == {}


@pytest.mark.parametrize("pack", bundled_packs())
@pytest.mark.long_for("amazons-fan", "hearts-match")
def test_a_seat_is_sent_the_same_whatever_the_hidden_things_are(pack):
    game = rulesdsl.load(pack)
    stage, state, chance = Stage(game), game.new(seed=4), random.Random(4)
    assert stage.warnings == []
    while not state.over and len(state.history) < 90:
        if len(state.history) % 15 == 0:
            seat = chance.randrange(state.players)
            other = state.resample(seat, 9).position
            drawn = stage.draw(state.position, seat, asking=True)
            assert drawn["scene"] and drawn == stage.draw(other, seat, asking=True)
        state.apply(chance.choice(state.legal_moves()))


def test_looks_cannot_pry(tmp_path):
    game = rulesdsl.load(
        write_pack(tmp_path, f"{RULES}query next card: top of deck\n", PRYING_LOOKS)
    )
    stage, state = Stage(game), game.new(seed=1)
    mine = {move.id.removeprefix("Play ") for move in state.legal_moves()} & set(CARDS)
    sent = json.dumps(stage.draw(state.position, 0))
    assert stage.warnings == [] and "a card" in sent
    assert {card for card in CARDS if card in sent} == mine


@pytest.mark.parametrize("seats", [("here", "here"), ("here", "link")])
@pytest.mark.parametrize("move", ["Draw", "Roll", "Ask"])
def test_undo_cannot_peek_among_people(client, seats, move):
    seat = client.start(*seats)
    seat.move(move)
    assert "showed something new" in seat.act("undo", 409)["error"]


def test_among_people_only_the_last_mover_takes_back(client):
    host = client.start("here", "link")
    guest = host.guest()
    host.move("Work")
    guest.act("undo", 409)
    guest.move("Work")
    host.act("undo", 409)
    assert guest.act("undo")["made"] == 1
    assert host.call("look")["notice"] == "Player 2 took a move back."


def test_alone_with_a_bot_undo_goes_back_to_ones_own_move(client):
    seat = client.start("here", "random")
    seat.move("Draw")
    seat.until(lambda now: now["made"] == 2)
    assert seat.act("undo")["made"] == 0
    assert on_disk(seat).history == []


@pytest.mark.parametrize(
    ("asking", "overheard"),
    [("What now?", "What now?"), ("Keep {you.hand}?", "Keep …?"), ("You hold {you.hand}.", "")],
)
def test_others_hear_a_question_without_its_values(tmp_path, asking, overheard):
    with serving(tmp_path, write_pack(tmp_path, RULES.replace("What now?", asking))) as client:
        host = client.start("here", "link")
        guest, asked = host.guest(), host.call("look")["prompt"]
        assert host.move("Roll")["log"]["lines"][1]["prompt"] == asked
        assert guest.call("look")["log"]["lines"][1]["prompt"] == overheard


def test_a_hint_is_a_legal_move(client):
    seat = client.start("here", "here")
    assert seat.call("hint")["move"] in [move["id"] for move in seat.call("look")["moves"]]


def test_a_shared_screen_waits_for_the_next_player(client):
    now = client.start("here", "here").move("Work")
    assert (now["guarded"], now["seat"], now["to_move"], now["moves"]) == (True, 0, 1, [])


def test_a_move_can_be_seen_line_by_line(client):
    seat = client.start("here", "here")
    seat.move("Work")
    for moves, said, points in [(0, 0, 0), (1, 1, 1), (1, 2, 2), (1, 0, 3)]:
        scene = seat.call("past", seat=0, moves=moves, said=said)["scene"]
        assert values_in(scene) == ["Points: 0", f"Points: {points}"]
    seat.call("past", 409, seat=0, moves=2, said=0)


def test_in_the_middle_of_a_move_other_hands_stay_hidden():
    game = rulesdsl.load("hearts")
    stage, state, frames = Stage(game), game.new(seed=1, script={"random": ["left"]}), 0
    goals = [line for goal in stage.teacher.wording.guide.goals for line in goal.paragraphs]
    for _ in range(20):
        before = state.position
        state.apply(state.legal_moves()[0])
        zones = state.view(None)["zones"]
        unknown = {card["title"] for zone in zones for card in zone["things"]}
        unknown -= {card.get("title") for zone in state.view(0)["zones"] for card in zone["things"]}
        for line in range(1, 6):
            if position := stage.midway(before, state.history[-1], 0, line):
                drawn = stage.draw(position, 0)
                # The rulebook's goal names the Queen of spades, whoever holds her.
                assert drawn.pop("goals") == goals
                sent, frames = json.dumps(drawn), frames + 1
                assert unknown and not [title for title in unknown if title in sent]
    assert frames >= 12


def test_only_a_finished_game_is_sent_as_a_save_and_it_loads(client):
    host = client.start("here", "link")
    guest = host.guest()
    host.move("Work")
    guest.call("save", 403)
    answer = host.call("save")
    assert list(answer) == ["file"]
    with open(answer["file"], "rb") as file:
        running = base64.b64encode(file.read()).decode()
    again = Seat(client, client.call("resume", save=running, seats=["here", "here"])["pass"])
    assert again.call("look")["made"] == 1
    for seat in (guest, host, guest, host, guest):
        seat.move("Work")
    save = guest.call("save")["save"]
    assert rulesdsl.restore(save).over and host.ticket[17:] not in save


def test_other_sites_and_names_are_refused(client):
    assert client.get("/", headers={"Host": "localhost:1"}).status_code == 200
    assert client.get("/", headers={"Host": "rebound.example"}).status_code == 403
    for origin, status in [("http://other.example", 403), ("null", 403), (client.url, 200)]:
        assert client.post("/api/packs", json={}, headers={"Origin": origin}).status_code == status
    assert client.post("/api/packs", content="{}").status_code == 415
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


@pytest.mark.parametrize(
    ("name", "body", "status", "words"),
    [
        ("start", {"pack": "../tokens", "seats": [], "settings": {}}, 404, "no such pack"),
        ("start", {"pack": "tokens", "seats": ["here"], "settings": {}}, 400, "for 2 players"),
        ("start", {"pack": "tokens", "seats": [[], 1], "settings": {}}, 400, "A seat is one of"),
        ("start", {"pack": "tokens", "seats": ["link"] * 2, "settings": {}}, 400, "Take a seat"),
        ("start", {"pack": 3}, 400, "`pack`"),
        ("look", {"pass": "../x.y"}, 404, "does not lead"),
        ("look", {"pass": "0123456789abcdef.é"}, 404, "no longer"),
        ("examine", {"save": "e30="}, 422, "not a saved game"),
        ("examine", {"save": "é"}, 400, "did not arrive"),
    ],
)
def test_a_bad_request_is_explained(client, name, body, status, words):
    assert words in client.call(name, status, **body)["error"]


def test_only_the_games_own_files_are_shown(client):
    seat = client.start("here", "here")
    said = [row for row in seat.move("Work")["log"]["lines"] if row["kind"] == "say"]
    file, line = said[-1]["source"]
    assert "has {you.points}" in seat.call("source", file=file)["text"].split("\n")[line - 1]
    seat.call("source", 404, file=__file__)


def test_author_mode_replays_as_far_as_the_game_fits(tmp_path):
    with serving(tmp_path, write_pack(tmp_path), author=True) as client:
        seat = client.start("here", "here")
        for move in ("Work", "Roll", "Work"):
            seat.move(move)
        write_pack(tmp_path, RULES.replace("you.points += 1", "you.pionts += 1"))
        broken = seat.until(lambda now: now["problem"])
        assert "game.rules:41" in broken["problem"] and broken["made"] == 3
        write_pack(tmp_path, RULES.replace('"Roll"', '"Gamble"'))
        cut = seat.until(lambda now: now["made"] == 1)
        assert cut["problem"] == "" and "fits up to move 1" in cut["notice"]
        write_pack(tmp_path, RULES.replace("you.points += 1", "you.points += 10"))
        assert "Points: 60" in values_in(seat.until(lambda now: now["made"] == 3)["scene"])


@pytest.mark.parametrize("moves", [2, 6])
def test_a_game_saved_as_a_scenario_passes_until_the_rules_change(tmp_path, moves):
    asking = 'on setup:\n  (player 1) may "Bow":\n    turns = 5\n'
    rules = RULES.replace("on setup:\n", asking)
    pack = write_pack(tmp_path, rules)
    with serving(tmp_path, pack, author=True, seed=None) as client:
        seat = client.start("here", "here")
        for move in ["Bow", "Draw", *["Roll"] * (moves - 1)]:
            seat.move(move)
        seat.call("scenario", name='../A "fine" {game}')
        seat.call("scenario", 409, name="a fine game")
        client.start("here", "link").call("scenario", 403, name="secrets")
    assert [file.name for file in (pack / "scenarios").iterdir()] == ["a-fine-game.rules"]
    passed = CliRunner().invoke(main, ["test", str(pack), "--games", "0"])
    assert passed.exit_code == 0, passed.output
    write_pack(tmp_path, rules.replace("turns += 1", "turns += 2"))
    assert CliRunner().invoke(main, ["test", str(pack), "--games", "0"]).exit_code == 1


def test_a_rule_fault_names_its_line_and_changes_nothing(tmp_path):
    pack = write_pack(tmp_path, RULES.replace("roll 6", "6 / you.points"))
    with serving(tmp_path, pack) as client:
        seat = client.start("here", "here")
        assert "game.rules:36" in seat.move("Roll", 422)["error"]
        assert seat.move("Work")["made"] == 1


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(main, ["serve", "--port", port, "--tables", str(tmp_path)])
    assert result.exit_code == 1 and f"port {port}" in result.output


def test_a_proxy_may_hide_the_name_only_if_it_is_allowed(tmp_path):
    with serving(tmp_path, write_pack(tmp_path), proxied=["https://Games.example:8443/"]) as client:
        for name, status in [("games.example", 200), ("other.example", 403), ("localhost:3", 403)]:
            origin = {"Origin": f"https://{name}"}
            assert client.post("/api/packs", json={}, headers=origin).status_code == status


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
def test_every_ipv6_address_lets_ipv4_in_too():
    with listen("::", 0) as listener:
        socket.create_connection(("127.0.0.1", listener.getsockname()[1]), 5).close()


def test_a_setting_that_the_game_lacks_is_refused_at_the_start(tmp_path):
    arguments = ["serve", "duel", "--set", "frist_game=yes", "--tables", str(tmp_path)]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2 and 'Did you mean "first_game"' in result.output
