"""Uses the static studio in Chromium as a newcomer would, and measures it.

    python tools/try_studio.py [journey] [figures] [export] [--pictures FOLDER]

`journey` makes an add-on, mends a typo, plays a round, gets a verdict, and opens the link in a
fresh profile. `figures` times a warm start and an error, and compares simulations with native ones.
`export` plays an exported game. Beside each wait stands the CPU time of the page and its workers.
"""

from __future__ import annotations

import argparse
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

import studio_kit as kit
from playwright.sync_api import Browser, Page, expect, sync_playwright

from rulesdsl.apps.cli.main import main as command

PATIENCE = 600_000
SIMULATIONS = [("amazons", "random", 20_000), ("amazons", "search", 6), ("duel", "random", 5_000)]
SIMULATOR = """
import rulesdsl
from rulesdsl.runtime.simulation.batches import Plan, Simulator

def prepare(pack, bot):
    global simulator
    game = rulesdsl.load(pack)
    simulator = Simulator(game, Plan(game.default_players, bots=(bot,)), game.machine())

def play(games):
    return simulator.play(games).digest
"""
SHOWN = """async (selector) => {
  while (!document.querySelector(selector)) await new Promise((done) => setTimeout(done, 20));
}"""


class Trial:
    def __init__(self, browser: Browser, address: str, pictures: Path | None) -> None:
        self.browser, self.address, self.pictures = browser, address, pictures
        self._system = browser.new_browser_cdp_session()

    def profile(self) -> Page:
        context = self.browser.new_context(viewport={"width": 1440, "height": 860})
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda failure: sys.exit(failure.error.stack))
        return context.new_page()

    def cpu(self) -> float:
        processes = self._system.send("SystemInfo.getProcessInfo")["processInfo"]
        return sum(each["cpuTime"] for each in processes if each["type"] == "renderer")

    @contextmanager
    def timed(self, what: str) -> Iterator[None]:
        start, cpu = time.perf_counter(), self.cpu()
        yield
        wall = time.perf_counter() - start
        print(f"{what}: {wall:.2f} s (CPU {self.cpu() - cpu:.2f} s)", flush=True)

    def picture(self, page: Page, name: str) -> None:
        if self.pictures:
            page.screenshot(path=self.pictures / f"{name}.png")

    def journey(self, page: Page) -> None:
        with self.timed("A new villain"):
            kit.press(page, "New villain")
            page.keyboard.type("The Hydra\n")
            expect(page.locator(".cm-content")).to_contain_text("The Hydra")
            kit.status_is(page, "No problems")
        with self.timed("A typo, and its fix"):
            kit.retype(page, "deploy 2 minions", "deploy 2 minoins")
            page.locator("#problems .fix").wait_for()
            self.picture(page, "typo")
            page.locator("#problems .fix").click()
            kit.status_is(page, "No problems")
        with self.timed("A round"):
            self.play(page, "Round 2")
        self.picture(page, "studio")
        kit.retype(page, "lose 1 defense", "lose 6 defense")
        kit.tab(page, "Balance")
        with self.timed("A verdict"):
            kit.press(page, "Check the balance")
            expect(page.locator(".verdict")).to_have_text("too hard")
            print(page.locator(".gauge + p").inner_text())
        with self.timed("Then its advice"):
            page.locator(".proposal").first.wait_for()
        self.picture(page, "balance")
        print(page.locator(".proposal").first.inner_text())
        page.get_by_role("button", name="Apply").first.click()
        expect(page.locator(".proposal").first).to_contain_text("Applied.")
        link, friend = kit.link_of(page), self.profile()
        with self.timed(f"Its link of {len(link)} characters, in a fresh profile"):
            friend.goto(link)
            expect(kit.table_of(friend).locator("#app")).to_contain_text("The Hydra")
        assert kit.text_of(friend) == kit.text_of(page)
        friend.context.close()

    def play(self, page: Page, until: str) -> None:
        table = kit.table_of(page)
        while until not in table.locator("#app").text_content():
            table.locator(".play:not([aria-busy]) .dock .move, dialog[open]").first.wait_for()
            if table.locator("dialog[open]").count():
                kit.begin(table)
            else:
                table.locator(".dock .move").last.click()
                page.wait_for_timeout(450)

    def figures(self, page: Page) -> None:
        page.goto("about:blank")
        with self.timed("Warm: first check"):
            with self.timed("Warm: text on screen"):
                page.goto(self.address)
                page.evaluate(SHOWN, ".cm-line + .cm-line")
            page.evaluate(SHOWN, "#status.good")
        kit.table_of(page).locator(".play").wait_for()
        for typo in ("lose 1 defnse", "lose 1 defence", "lsoe 1 defense"):
            page.wait_for_timeout(3000)
            kit.put_cursor(page, "lose 1 defense", select=True)
            with self.timed("An error, from typing it"):
                page.keyboard.insert_text(typo)
                page.evaluate(SHOWN, ".cm-lintRange-error")
            kit.retype(page, typo, "lose 1 defense")
            kit.status_is(page, "No problems")
        page.goto(f"{self.address}licences.txt")
        native: dict[str, object] = {}
        exec(SIMULATOR, native)
        kit.in_pyodide(page, SIMULATOR)
        for pack, bot, games in SIMULATIONS:
            for code in (f"prepare({pack!r}, {bot!r})", f"play({games})"):
                eval(code, native)
                kit.in_pyodide(page, code)
            ratios = []
            for _ in range(3):
                start = time.process_time()
                digest = eval(f"play({games})", native)
                seconds, start = time.process_time() - start, self.cpu()
                assert kit.in_pyodide(page, f"play({games})") == digest, "another digest"
                ratios.append(seconds / (self.cpu() - start))
            share = statistics.median(ratios)
            print(f"{pack}, {bot}: the same digest, at {share:.2f} of native speed", flush=True)
        page.goto(self.address)
        kit.status_is(page, "No problems")

    def export(self, folder: Path) -> None:
        arguments = ["export", "connect-four", "--to", "web", "--out", str(folder / "game")]
        command(arguments, standalone_mode=False)
        page = self.profile()
        with self.timed("An exported game, on a first visit"):
            page.goto(re.sub("studio/$", "game/", self.address))
            page.get_by_role("button", name="Start the game").click()
            kit.begin(page)
        self.picture(page, "export")
        page.locator(".dock .move").first.click()
        page.get_by_role("button", name="Undo", disabled=False).wait_for()
        page.context.set_offline(True)
        with self.timed("Its game in progress, offline"):
            page.reload()
            page.get_by_role("button", name="Undo", disabled=False).wait_for()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", default=["figures", "journey", "export"])
    parser.add_argument("--pictures", type=Path)
    given = parser.parse_args()
    expect.set_options(timeout=PATIENCE)
    kit.PATIENCE = PATIENCE
    with (
        tempfile.TemporaryDirectory() as name,
        kit.file_host(name) as (host, sent),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=kit.CHROMIUM, args=kit.FLAGS)
        trial = Trial(browser, f"{host}studio/", given.pictures)
        if {"figures", "journey"} & set(given.parts):
            command(["studio", "--out", f"{name}/studio"], standalone_mode=False)
            page = trial.profile()
            with trial.timed("First visit: first check"):
                page.goto(trial.address)
                kit.status_is(page, "No problems")
            print(f"First visit: {sum(file.stat().st_size for file in sent) / 1e6:.2f} MB")
            for part in (trial.figures, trial.journey):
                if part.__name__ in given.parts:
                    part(page)
            page.context.close()
        if "export" in given.parts:
            trial.export(Path(name))


if __name__ == "__main__":
    main()
