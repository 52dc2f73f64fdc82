"""Real browsers for the table's tests, and what a player does in them."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import rulesdsl

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PHONE = {"width": 390, "height": 844}
DESK = {"width": 1280, "height": 800}
AUDIT = (Path(__file__).parent / "table_audit.js").read_text()
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
DOUBLE_CLICK_MS = 400

expect.set_options(timeout=30_000)


def launch(playwright):
    if not CHROMIUM:
        pytest.skip("there is no chromium on the PATH")
    return playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


class Visitor:
    """Opens each address in a browser profile of its own. An error in a page fails the test."""

    def __init__(self, browser):
        self.browser, self.errors, self.contexts = browser, [], []

    def __call__(self, url, size=DESK, pace=0, taught=True, expected="no error is expected"):
        context = self.browser.new_context(
            viewport=size, has_touch=size == PHONE, ignore_https_errors=True
        )
        self.contexts.append(context)
        context.add_init_script(f"if (location.host) localStorage.pace = {pace}")
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: expected in line.text or self.errors.append(line.text))
        page.on("dialog", lambda dialog: self.errors.append(f"a script ran: {dialog.message}"))
        if taught:  # Whatever the game is called, its guide has been seen.
            context.add_init_script(
                "if (location.host) Object.defineProperty(document, 'title', "
                "{set: (title) => { localStorage.taught = JSON.stringify([title]) }})"
            )
        if url:
            page.goto(url)
        return page

    def close(self):
        for context in self.contexts:
            context.close()
        assert not self.errors, self.errors


def address(seat):
    return f"{seat.client.url}/#play/{seat.ticket}"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def from_menu(page, name):
    press(page, "Menu")
    page.locator("dialog").get_by_text(name, exact=True).click()


def make(page, move, confirm=False):
    """By the keyboard, which no guard against double clicks slows down."""
    page.locator(f'.play:not([aria-busy]) .dock .move[data-id="{move}"]').press("Enter")
    if confirm:
        page.locator(".reader .move").press("Enter")


def expect_moves(page, count):
    expect(page.locator(".play")).to_have_attribute("data-made", str(count))


def kept_game(client, page):
    table = page.url.split("/")[-1].split(".")[0]
    return rulesdsl.restore((client.folder / f"{table}.json").read_text())


def serious_faults(page):
    """What axe-core finds."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `npm install`")
    page.evaluate(f"() => {{ if (!window.axe) {{ {AXE.read_text('utf-8')} }} }}")
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    serious = (fault for fault in found if fault["impact"] in ("serious", "critical"))
    return [(fault["id"], node["html"][:150]) for fault in serious for node in fault["nodes"][:3]]
