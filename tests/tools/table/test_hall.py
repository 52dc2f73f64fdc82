"""The table's logic, with no server: as the studio runs it, and over a folder."""

import json
import subprocess
import sys

import pytest
from table_kit import RULES, write_pack

import rulesdsl
from rulesdsl.apps.server.packs import DiskPacks
from rulesdsl.apps.server.store import FolderStore
from rulesdsl.bots import make_bot
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.tools.table import table
from rulesdsl.tools.table.calls import answer
from rulesdsl.tools.table.hall import Hall
from rulesdsl.tools.table.library import Library
from rulesdsl.tools.table.store import MemoryStore

COUNTING = """\
game "Counting":
  players: 1 to 2
setting start: number = 0
var total: number
on play:
  total = start
  repeat 60 times:
    for each player:
      player chooses amount from 1 to 2
      total += amount
  everyone wins because "counted"
"""


class Host:
    """A hall, and a page that sits at one of its tables."""

    def __init__(self, pack, store=None, ticket=None, settings=None, bots=make_bot, **options):
        self.pack, self.ticket = pack, ticket
        library = Library(DiskPacks([str(pack)]), settings)
        self.hall = Hall(library, store or MemoryStore(), bots, seed=1, **options)
        (self.name,) = library.packs.names()

    def call(self, name, status=200, /, **body):
        got, answered = answer(self.hall, name, {"pass": self.ticket} | body)
        assert got == status, answered
        return json.loads(json.dumps(answered))

    def start(self, *seats, **settings):
        self.ticket = self.call("start", pack=self.name, seats=[*seats], settings=settings)["pass"]
        return self

    def play(self, *moves):
        for move in moves:
            now = self.call("move", version=self.call("look")["version"], move=move)
            while self.hall.move_a_bot():
                pass
        return now

    def edit(self, rules):
        write_pack(self.pack.parent, rules)
        self.hall.library.edited(self.name)
        return self.call("look")


@pytest.fixture
def counting(tmp_path):
    return write_pack(tmp_path, COUNTING)


def moves_in(file):
    return len(json.loads(file.read_text())["moves"])


def test_the_tables_logic_needs_no_server_thread_or_disk():
    code = "import sys, rulesdsl.tools.table.calls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "rulesdsl.tools.table.hall" in loaded
    assert not [name for name in loaded if name.startswith(("starlette", "asyncio", "uvicorn"))]


def test_a_second_server_on_the_folder_overwrites_nothing(counting, tmp_path):
    first = Host(counting, FolderStore(tmp_path / "t")).start("here")
    second = Host(counting, FolderStore(tmp_path / "t"), first.ticket)
    stale = second.call("look")["version"]
    first.play(*"1" * 10)
    assert "moved on" in second.call("move", 409, version=stale, move="2")["error"]
    assert second.play("2")["made"] == 11 and first.play("1")["made"] == 12
    (file,) = (tmp_path / "t").iterdir()
    assert rulesdsl.restore(file.read_text()).history == [*"1" * 10, "2", "1"]


def test_a_write_that_races_another_servers_is_refused(counting, tmp_path, monkeypatch):
    first = Host(counting, FolderStore(tmp_path / "t")).start("here")
    second = Host(counting, FolderStore(tmp_path / "t"), first.ticket)
    second.call("look")
    first.play("1", "1")
    with monkeypatch.context() as patch:
        patch.setattr(second.hall.store, "is_stale", lambda name: False)
        second.call("move", 409, version=0, move="2")
    assert second.call("look")["made"] == 2


def test_a_killed_writers_draft_is_cleared_away(tmp_path):
    (tmp_path / f".a.json.{'0' * 12}.tmp").write_text("half")
    FolderStore(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_long_game_keeps_its_latest_moves_in_a_journal(counting, tmp_path, monkeypatch):
    monkeypatch.setattr(table, "MOVES_A_JOURNAL_ENTRY", 5)
    host = Host(counting, FolderStore(tmp_path / "t")).start("here")
    file, behind = tmp_path / "t" / f"{host.ticket[:16]}.json", []
    for made in range(1, 41):
        host.play("12"[made % 2])
        behind.append(made - moves_in(file))
        if made % 7 == 0:
            host = Host(counting, FolderStore(tmp_path / "t"), host.ticket)
    assert 4 < max(behind) <= 40 // 5 and behind[-1]
    host.call("undo", version=host.call("look")["version"])
    host = Host(counting, FolderStore(tmp_path / "t"), host.ticket)
    assert host.play("1", "1")["made"] == 41
    host.hall.put_away(host.ticket[:16])
    assert rulesdsl.restore(file.read_text()).history == [*"21" * 19, "2", "1", "1"]


def test_cut_moves_outlive_a_restart_and_no_backup_is_overwritten(counting, tmp_path):
    host = Host(counting, FolderStore(tmp_path / "t"), author=True).start("here")
    host.play(*"1" * 10, *"2" * 20)
    assert host.edit(COUNTING.replace("from 1 to 2", "from 0 to 1"))["made"] == 10
    host = Host(counting, FolderStore(tmp_path / "t"), host.ticket, author=True)
    assert host.call("look")["made"] == 10 and host.edit(COUNTING)["made"] == 30
    host.play("1")
    assert host.edit(COUNTING.replace("from 1 to 2", "from 3 to 4"))["made"] == 0
    assert sorted(map(moves_in, (tmp_path / "t").glob("*before-edit*"))) == [30, 31]


def test_a_bots_move_keeps_the_cut_moves_and_a_persons_drops_them(counting):
    host = Host(counting, author=True).start("here", "random")
    host.play(*"1" * 5)
    other = COUNTING.replace("from 1 to 2", "from (3 * player.seat - 2) to (3 * player.seat)")
    assert host.edit(other)["made"] == 1 and host.hall.move_a_bot()
    assert host.edit(COUNTING)["made"] == 10
    host.edit(other)
    host.hall.move_a_bot()
    host.play("1")
    assert host.edit(COUNTING)["made"] == 1


def test_the_error_stays_while_the_file_is_broken_and_a_loaded_game_follows_edits(counting):
    host = Host(counting, author=True).start("here")
    host.play("1")
    host.ticket = host.hall.resume(host.call("save")["save"], ["here"])
    assert "totl" in host.edit(COUNTING.replace("total += ", "totl += "))["problem"]
    assert "totl" in host.play("1")["problem"]
    now = host.edit(COUNTING.replace("from 1 to 2", "from 1 to 3"))
    assert (now["problem"], now["made"], len(now["moves"])) == ("", 2, 3)
    host.ticket = host.hall.resume(rulesdsl.load("connect-four").new().save(), ["here", "here"])
    assert "does not follow edits" in host.call("look")["problem"]


def test_a_table_keeps_its_bot(counting):
    made = []
    host = Host(counting, bots=lambda *given: made.append(given) or make_bot(*given))
    host.start("here", "random").play(*"111")
    assert host.call("look")["made"] == 6 and made == [("random", 1)]


def test_settings_of_the_server_are_chosen_at_first(counting):
    host = Host(counting, settings={"Start": "7"})
    assert host.call("pack", pack="tokens")["chosen"] == {"start": 7}
    assert host.start("here").call("look")["game"]["summary"] == "Start 7"
    assert host.start("here", start=2).call("look")["game"]["settings"] == {"start": 2}
    with pytest.raises(SettingsError, match='Did you mean "start"'):
        Host(counting, settings={"strat": "7"}).hall.library.check_settings()


def test_a_reload_of_a_shared_screen_shows_nobodys_secrets(tmp_path):
    host = Host(write_pack(tmp_path)).start("here", "here")
    hand = [move["id"].removeprefix("Play ") for move in host.call("look")["moves"][:2]]
    host.play("Draw")
    for asked in ({}, {"seat": -1}):
        now = host.call("look", **asked)
        assert now["covered"] and not [card for card in hand if card in json.dumps(now)]
    assert host.call("look", seat=1)["moves"]


def test_a_guest_may_ask_twice_and_the_host_may_invite_anew(tmp_path):
    host = Host(write_pack(tmp_path, RULES)).start("here", "link")

    def link():
        return {"pass": f"{host.ticket[:17]}{next(iter(host.call('look')['invitations']))}"}

    first = link()
    assert "whole" in host.call("join", 404, **{"pass": f"{first['pass']}0"})["error"]
    guest = host.call("join", key="a" * 32, **first)
    assert host.call("join", key="a" * 32, **first) == guest
    assert "has been used" in host.call("join", 404, key="b" * 32, **first)["error"]
    host.call("invite", 403, guest=1, **guest)
    assert "new link for Player 2" in host.call("invite", guest=1)["notice"]
    assert "new link" in host.call("look", 404, **guest)["error"]
    assert host.call("look", **host.call("join", **link()))["mine"] == [1]


def test_an_onlooker_can_do_nothing(tmp_path):
    host = Host(write_pack(tmp_path)).start("here", "random")
    watch = {"pass": host.ticket[:17] + host.call("look")["game"]["watch"]}
    host.play("Work")
    for name, status in [("move", 409), ("undo", 409), ("hint", 409), ("save", 403)]:
        host.call(name, status, version=2, move="Work", **watch)
    host.call("past", 403, seat=0, moves=1, said=0, **watch)
    assert host.call("look", seat=0, **watch)["seat"] is None
