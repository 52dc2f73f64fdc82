"""A real server in a thread or a process, a client for it, and a small game with secrets."""

import base64
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import httpx

from rulesdsl.apps.server.packs import DiskPacks
from rulesdsl.apps.server.server import Server, listen
from rulesdsl.apps.server.sessions import Sessions
from rulesdsl.apps.server.store import FolderStore
from rulesdsl.bots import make_bot
from rulesdsl.tools.table.hall import Hall
from rulesdsl.tools.table.library import Library

RULES = """\
game "Tokens":
  players: 2

kind card:
  back: "a card"
  worth: number = 1
card Amber, Beryl, Coral, Flint, Garnet, Ivory, Jasper, Onyx, Pearl, Quartz, Ruby, Topaz

zone deck of card:
  seen by: nobody
  ordered: yes
zone middle of card
var turns: number from 0 to 20

extend kind player:
  var points: number
  zone hand of card:
    seen by: owner

on setup:
  put cards in deck
  shuffle deck
  deal 2 from deck to player.hand for each player

verb (you: player) takes a turn:
  turns += 1
  you choose asking "What now?":
    option "Play {card}" for each card in you.hand:
      put card in middle
      you.points += card.worth
      say "{you} plays {card}."
    option "Draw":
      deal 1 from deck to you.hand
      say "{you} draws {you.hand}."
    option "Roll":
      you.points += roll 6
    option "Ask":
      say "In the deck: {Ruby in deck}, {Onyx in deck}, {Flint in deck}, {Pearl in deck}."
    option "Work":
      repeat 3 times:
        you.points += 1
        say "{you} has {you.points}."

on play:
  repeat 3 times: player takes a turn for each player
  (players with most it.points) win because "most points"
"""
CARDS = RULES.split("\ncard ")[1].split("\n")[0].split(", ")


def write_pack(folder, rules=RULES, looks=None):
    folder = folder / "tokens"
    folder.mkdir(exist_ok=True)
    (folder / "pack.yaml").write_text("name: tokens\nversion: 1.0.0\nlanguage: 1\n")
    (folder / "game.rules").write_text(rules, encoding="utf-8")
    if looks is not None:
        (folder / "looks.yaml").write_text(looks, encoding="utf-8")
    return folder


class Client(httpx.Client):
    def __init__(self, url):
        super().__init__(base_url=url, timeout=60, trust_env=False, verify=False)
        self.url = url

    def call(self, name, status=200, /, **body):
        response = self.post(f"/api/{name}", json=body)
        assert response.status_code == status, response.text
        return response.json()

    def start(self, *seats, pack="tokens", **settings):
        return Seat(self, self.call("start", pack=pack, seats=seats, settings=settings)["pass"])

    def resume(self, state, *seats):
        save = base64.b64encode(state.save().encode()).decode()
        return Seat(self, self.call("resume", save=save, seats=seats)["pass"])


class Seat:
    def __init__(self, client, ticket):
        self.client, self.ticket = client, ticket

    def call(self, name, status=200, /, **body):
        return self.client.call(name, status, **{"pass": self.ticket}, **body)

    def act(self, name, status=200, /, **body):
        return self.call(name, status, version=self.call("look")["version"], **body)

    def move(self, move, status=200):
        return self.act("move", status, move=move)

    def until(self, is_there):
        now = self.call("look", seat=0)
        while not is_there(now):
            now = self.call("look", seat=0, stamp=now["stamp"])
            assert now, "nothing new came"
        return now

    def invitation(self):
        return f"{self.ticket.split('.')[0]}.{next(iter(self.call('look')['invitations']))}"

    def guest(self):
        return Seat(self.client, self.client.call("join", **{"pass": self.invitation()})["pass"])


@contextmanager
def serving(folder, *packs, author=False, seed=1, proxied=()):
    on_disk, store = DiskPacks([str(pack) for pack in packs]), FolderStore(folder / "tables")
    hall = Hall(Library(on_disk), store, make_bot, author=author, seed=seed)
    sessions = Sessions(hall, on_disk)
    server, listener = Server(sessions, proxied=proxied), listen("127.0.0.1", 0)
    thread = threading.Thread(target=server.run, args=([listener],))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    thread.start()
    try:
        while not server.started and thread.is_alive():
            time.sleep(0.01)
        with Client(url) as client:
            client.hall, client.folder = hall, store.folder
            yield client
    finally:
        sessions.closing = server.should_exit = True
        thread.join()


@contextmanager
def serving_apart(folder, pack, port=0):
    """`rulesdsl serve` itself. It ends by being killed."""
    command = ["serve", str(pack), "--port", str(port), "--tables", str(folder / "tables")]
    with subprocess.Popen(
        [sys.executable, "-m", "rulesdsl", *command], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            with Client(process.stdout.readline().split()[-1].rstrip("/")) as client:
                yield client
        finally:
            process.kill()
