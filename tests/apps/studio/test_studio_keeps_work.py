"""Nothing is lost in a browser's store. Python is not needed for that, and is not there."""

import json
import random
from pathlib import Path

import pytest
from playwright.sync_api import expect
from studio_kit import (
    MANIFEST,
    RULES,
    WOODS,
    file_host,
    hash_of,
    link_of,
    press,
    put_cursor,
    retype,
    text_of,
)

from rulesdsl.apps.cli.folders import write_folder
from rulesdsl.apps.studio.site.pages import studio_pages

WORKER = b"""
let isWanted = false;
onmessage = ({ data }) => {
  isWanted ||= data.engine === "stand-in";
  while (data.name === "loop");
  if (isWanted) postMessage(data.name ? { status: 200, body: data.name } : { isUp: true });
};"""
LOOP = """async (isAnotherPack) => {
  const { WorkerLane } = await import("./apps/studio/page/lanes.js");
  const lane = new WorkerLane("stand-in", undefined, isAnotherPack ? 600 : 1);
  const [a, b] = ["a", "b"].map((id) => ({ id, files: new Map() }));
  const calls = [lane.call("loop", {}, a), lane.call("check", {}, isAnotherPack ? b : a)];
  return Promise.all(calls.map((call) => call.catch((error) => error.message)));
}"""
PASTE = """(text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory, small_starter):
    folder = tmp_path_factory.mktemp("host")
    write_folder(folder / "studio", studio_pages() | {"apps/studio/page/worker.js": WORKER})
    with file_host(folder) as (address, _):
        yield f"{address}studio/"


@pytest.fixture
def page(address, visit):
    return saved(visit(address))


def saved(page):
    expect(page.locator("#saved")).to_contain_text("Saved in this browser")
    return page


def shows(page, text):
    expect(page.locator(".cm-content")).to_contain_text(text)


def packs(page):
    return page.get_by_label("Pack").locator("option")


def test_an_edit_is_there_after_a_reload_and_a_deletion_can_be_taken_back(page):
    retype(page, "always hungry", "never full")
    saved(page).keyboard.press("Control+a")
    page.keyboard.press("Delete")
    saved(page).reload()
    assert text_of(saved(page)) == ""
    press(page, "Earlier versions")
    press(page, "Bring this version back")
    assert text_of(page) == RULES.replace("always hungry", "never full")


def test_two_tabs_follow_each_other_and_a_clash_keeps_both_texts(page, address):
    other = page.context.new_page()
    other.goto(address)
    retype(saved(other), "always hungry", "never full")
    shows(page, "never full")

    # A tab that is out of sight does not look for changes.
    other.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    other.wait_for_timeout(200)
    retype(page, "never full", "from the first tab")
    saved(page)
    retype(other, "never full", "from the second tab")
    expect(other.locator(".banner")).to_contain_text("another tab")
    page.reload()
    shows(page, "from the first tab")
    press(other, "Take the other")
    shows(other, "from the first tab")
    press(other, "Earlier versions")
    expect(other.locator(".versions mark")).to_contain_text("from the second tab")


def test_a_full_store_says_so_keeps_the_old_text_and_saves_when_there_is_room(address, visit):
    page = visit("about:blank")
    browser = page.context.new_cdp_session(page)
    origin = {"origin": address.removesuffix("/studio/")}
    browser.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 200_000})
    page.goto(address)
    noise = random.Random(1).randbytes(200_000).hex("\n", 40)
    put_cursor(saved(page), "always hungry", select=True)
    page.evaluate(PASTE, f"never full\n{noise}")
    expect(page.locator(".banner")).to_contain_text("storage is full")
    other = page.context.new_page()
    other.goto(address)
    shows(other, "always hungry")
    browser.send("Storage.overrideQuotaForOrigin", origin)
    shows(other, "never full")
    expect(page.locator(".banner")).to_have_count(0)


def test_a_link_opens_beside_the_pack_of_its_name_and_only_once(page, address, visit):
    retype(page, "always hungry", "a friend's «Bär»")
    link = link_of(page)
    friend = saved(visit(address))
    for _ in range(2):
        friend.goto("about:blank")
        friend.goto(link)
        shows(saved(friend), "a friend's «Bär»")
        expect(packs(friend)).to_have_text(["woods", "woods-2"])
    friend.get_by_label("Pack").select_option("woods")
    shows(friend, "always hungry")


def test_a_bad_link_is_refused_and_adds_nothing(page, address):
    damaged, large = "cut short or damaged", "too large"
    for fragment, words in [
        (hash_of(WOODS)[:-40], damaged),
        (hash_of({"game.rules": RULES}), damaged),
        (hash_of(WOODS | {"../up.rules": ""}), damaged),
        (hash_of(WOODS | {"a.png": {"base64": '"><'}}), damaged),
        (hash_of(WOODS, name="../up"), damaged),
        (hash_of({"pack.yaml": MANIFEST, "a.rules": " " * 30_000_000}), large),
    ]:
        page.goto(address + fragment)
        expect(page.get_by_role("dialog")).to_contain_text(words)
        press(page, "Close")
    page.goto(address)
    expect(packs(saved(page))).to_have_text(["woods"])


def test_a_worker_that_loops_is_ended_and_what_waited_behind_it_is_answered(page):
    for is_another_pack in (False, True):
        stopped, answered = page.evaluate(LOOP, is_another_pack)
        ending = "were stopped. A rule may never end. If the computer was only busy, try again."
        assert (stopped.endswith(ending), answered) == (True, "check")


def test_a_link_of_version_1_still_opens(page, address):
    frozen = Path(__file__).parents[2] / "version2" / "studio-link.json"
    link = json.loads(frozen.read_text("utf-8"))
    press(page, "Files…")
    page.goto(address + link["fragment"])
    shows(page, "frozen")
    expect(page.get_by_role("dialog"), "it was about the other pack").to_have_count(0)
    assert text_of(page) == link["text"]
