"""Measures the table. Run it with the Python of `.venv`. docs/performance.md has the figures.

With `--long`, it compares a late move with an early one, in CPU time. Otherwise it needs chromium,
and its times are wall-clock: run it on an idle machine.
"""

from __future__ import annotations

import argparse
import http.client
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from rulesdsl.apps.server.packs import DiskPacks
from rulesdsl.apps.server.store import FolderStore
from rulesdsl.bots import make_bot
from rulesdsl.host.packs.find import bundled_packs
from rulesdsl.tools.table.calls import answer
from rulesdsl.tools.table.hall import Hall
from rulesdsl.tools.table.library import Library

EARLY, LATE, SAMPLE = 100, 15_000, 300
LONG_GAME = """\
game "Long":
  players: 2
extend kind player:
  var points: number
on play:
  repeat 8000 times:
    for each player:
      player chooses amount from 1 to 3 asking "How many?"
      player.points += amount
      say "{player} takes {amount}."
  everyone wins because "done"
"""

CLICK_TO_FRAME = """async (chance) => {
  const pause = () => new Promise((done) => setTimeout(done, 5));
  const all = (selector) => [...document.querySelectorAll(selector)];
  const page = document.querySelector(".play");
  all("dialog .onward")[0]?.click();
  while (!all(".result, .round").length || page.ariaBusy) await pause();
  if (all(".result").length) return null;
  if (!all(".move").length) all(".round")[0].click();
  await new Promise((done) => setTimeout(done, 50));
  const moves = all(".move");
  const start = performance.now();
  await new Promise((done) => {
    new MutationObserver(done).observe(page, { attributeFilter: ["data-made"] });
    moves[Math.floor(chance * moves.length)].click();
  });
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


@contextmanager
def server() -> Iterator[int]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "rulesdsl", "serve", "--port", "0", "--tables", folder]
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*command, "--seed", "1"], **pipes) as process:
            try:
                yield int(process.stdout.readline().strip("/\n").rpartition(":")[2])
            finally:
                process.terminate()


class Player:
    """Takes the first seat of a new table, with `random` bots in the others."""

    def __init__(self, port: int, pack: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.known: dict[str, Any] = {}
        seats = ["here"] + ["random"] * (self.call("pack", pack=pack)["players"][1] - 1)
        self.known = self.call("start", pack=pack, seats=seats, settings={})

    def call(self, name: str, **body: Any) -> Any:
        headers = {"Content-Type": "application/json"}
        self.connection.request("POST", f"/api/{name}", json.dumps(self.known | body), headers)
        answer = json.load(self.connection.getresponse())
        if "error" in answer:
            raise RuntimeError(answer["error"])
        if "log" in answer:
            lines = answer["log"]["from"] + len(answer["log"]["lines"])
            self.known |= {"story": answer["story"], "lines": lines}
        return answer

    def close(self) -> None:
        self.connection.close()


def in_browser(page: Page, port: int, pack: str, moves: int) -> list[float]:
    with closing(Player(port, pack)) as player:
        page.goto("about:blank")
        page.goto(f"http://127.0.0.1:{port}/#play/{player.known['pass']}")
    page.wait_for_selector(".play")
    chance, times = random.Random(1), []
    while len(times) < moves and (took := page.evaluate(CLICK_TO_FRAME, chance.random())):
        times.append(took)
    return times


def among_many(player: Player, number: int, pause: float, seconds: float) -> list[float]:
    chance, times, end = random.Random(number), [], time.monotonic() + seconds
    with closing(player):
        now = player.call("look")
        while time.monotonic() < end and not now["result"]:
            if not now["moves"]:
                now = player.call("look", stamp=now["stamp"]) or now
                continue
            time.sleep(chance.uniform(0, 2 * pause))
            start = time.perf_counter()
            now = player.call(
                "move", version=now["version"], move=chance.choice(now["moves"])["id"]
            )
            times.append(1000 * (time.perf_counter() - start))
    return times


def long_game() -> None:
    """A move with its update, and a bot's answer, stored in a folder. The two tables take turns."""
    with tempfile.TemporaryDirectory() as temporary:
        (pack := Path(temporary, "long")).mkdir()
        (pack / "pack.yaml").write_text("name: long\nversion: 1.0.0\nlanguage: 2\n")
        (pack / "game.rules").write_text(LONG_GAME)
        library = Library(DiskPacks([str(pack)]))
        hall = Hall(library, FolderStore(Path(temporary, "tables")), make_bot, seed=1)
        pages: dict[int, dict[str, Any]] = {}
        for made in (EARLY, LATE):
            state = library.stage("long").game.new(seed=1)
            for _ in range(made):
                state.apply("1")
            pages[made] = {"pass": hall.resume(state.save(), ["here", "random"])}

        def send(page: dict[str, Any], call: str) -> None:
            status, now = answer(hall, call, page | {"move": "2"})
            assert status == 200, now
            json.dumps(now)
            lines = now["log"]["from"] + len(now["log"]["lines"])
            page |= {"version": now["version"], "story": now["story"], "lines": lines}

        spent = dict.fromkeys(pages, 0.0)
        for page in pages.values():
            send(page, "look")
        for _ in range(SAMPLE // 2):
            for made, page in pages.items():
                start = time.process_time()
                send(page, "move")
                hall.move_a_bot()
                send(page, "look")
                spent[made] += time.process_time() - start
    for made, seconds in spent.items():
        print(f"From move {made:>6,}: {1000 * seconds / SAMPLE:.2f} ms a move")
    print(f"Ratio: {spent[LATE] / spent[EARLY]:.2f}")


def report(name: str, times: list[float]) -> None:
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{name:<14}{len(times):>6}{statistics.median(times):>11.0f}{slow:>11.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=25, help="clicks in each pack")
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--pause", type=float, default=2, help="mean seconds before each move")
    parser.add_argument("--seconds", type=float, default=30, help="how long the tables play")
    parser.add_argument("--long", action="store_true", help="only compare a late move's cost")
    given, packs = parser.parse_args(), list(bundled_packs())
    if given.long:
        return long_game()
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        sys.exit("There is no chromium on the PATH.")
    print(f"{'':<14}{'moves':>6}{'median ms':>11}{'95% ms':>11}")
    with server() as port:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.add_init_script("if (location.host) localStorage.pace = 0")
            for pack in packs:
                report(pack, in_browser(page, port, pack, given.moves))
        players = [Player(port, packs[number % len(packs)]) for number in range(given.tables)]
        with ThreadPoolExecutor(given.tables) as pool:
            runs = [
                pool.submit(among_many, player, number, given.pause, given.seconds)
                for number, player in enumerate(players)
            ]
        report(f"{given.tables} tables", [took for run in runs for took in run.result()])
    if hasattr(os, "getloadavg"):
        print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
