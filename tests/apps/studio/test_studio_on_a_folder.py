"""`rulesdsl studio FOLDER` in a real browser. The page is that of the static site."""

import base64
import re
import time

import pytest
from playwright.sync_api import expect
from studio_kit import (
    MANIFEST,
    PIXEL,
    RULES,
    begin,
    make_a_move,
    on_folder,
    press,
    put_cursor,
    retype,
    status_is,
    tab,
    table_of,
    write_woods,
)

from rulesdsl.host.packs.reading import analyse

EASY = """\
game "Woods":
  players: 1
kind beast:
  bite: number
beast Bear:
  bite: 1
on play:
  if roll 4 > Bear.bite: everyone wins because "fed"
  else: everyone loses because "eaten"
"""
DROP = """([name, base64]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
  const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  document.querySelector(".cm-content").dispatchEvent(event);
}"""


@pytest.fixture(scope="module")
def served(tmp_path_factory, small_starter):
    folder = write_woods(tmp_path_factory.mktemp("studio") / "woods")
    with on_folder(folder) as address:
        yield folder, address


@pytest.fixture
def woods(served):
    return write_woods(served[0])


@pytest.fixture
def page(served, woods, visit):
    page = visit(served[1])
    status_is(page, "No problems")
    begin(table_of(page))
    return page


def until_saved(file, text):
    end = time.monotonic() + 60
    while not (file.exists() and text in file.read_text("utf-8")):
        assert time.monotonic() < end, f"{file} never had {text}"
        time.sleep(0.05)


def test_writing_with_the_language_server(page, woods):
    retype(page, "Bear.bite", "Baer.bite")
    status_is(page, "1 problem")
    expect(page.locator(".cm-lintRange-error")).to_have_text("Baer")
    press(page, "Change Baer to Bear")
    status_is(page, "No problems")

    put_cursor(page, "on play:")
    page.keyboard.type('\nsay "grr" if Bea')
    # A click, as the editor ignores keys for a moment after its list has changed.
    page.get_by_role("option", name="Bear", exact=True).click()
    expect(page.locator(".cm-activeLine")).to_contain_text("if Bear")
    page.keyboard.type(".bite>1")
    until_saved(woods / "game.rules", 'on play:\n  say "grr" if Bear.bite>1\n')
    press(page, "Format")
    until_saved(woods / "game.rules", "if Bear.bite > 1\n")

    put_cursor(page, "you.food += Be")
    page.locator(".cm-activeLine").get_by_text("Bear").hover()
    expect(page.locator(".explanation")).to_contain_text("It is always hungry.")
    press(page, "Rename")
    page.get_by_label("Its new name").fill("Wolf")
    page.keyboard.press("Enter")
    until_saved(woods / "game.rules", "Wolf.bite")
    assert "Bear" not in (woods / "game.rules").read_text()


def test_the_table_follows_edits_and_its_game_becomes_a_scenario(page, woods):
    table = table_of(page)
    make_a_move(table, "Hunt")
    retype(page, '"What now?"', '"What next?"')
    expect(table.locator("body")).to_contain_text("What next?")
    page.reload()
    expect(table.locator("body")).to_contain_text("Hunt")
    assert table.get_by_role("button", name="Undo").is_enabled()

    table.get_by_role("button", name="Menu").click()
    table.get_by_role("button", name="Save as scenario").click()
    table.get_by_role("dialog").get_by_role("textbox").fill("a hunt")
    page.keyboard.press("Enter")
    until_saved(woods / "scenarios" / "a-hunt.rules", 'choose "Hunt"')
    retype(page, "food == 2", "food == 3")
    tab(page, "Scenarios")
    press(page, "Run all")
    expect(page.locator(".is-passed")).to_contain_text(["a hunt"])
    expect(page.locator(".is-failed")).to_contain_text("berries feed")


def test_the_table_does_not_take_the_focus_from_someone_who_types(served, woods, visit):
    page = visit("about:blank")
    held = []
    page.route("**/api/game/follow", lambda route: held.append(route))
    page.goto(served[1])
    status_is(page, "No problems")
    put_cursor(page, "# A cheap")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(table_of(page).get_by_role("dialog")).to_be_visible()
    expect(page.locator(".cm-content")).to_be_focused()
    page.keyboard.type(" and good")
    until_saved(woods / "game.rules", "# A cheap and good one.")


def test_a_verdict_and_its_edit_at_a_click(page, woods):
    (woods / "game.rules").write_text(EASY)
    (woods / "pack.yaml").write_text(f"{MANIFEST}balance:\n  - wins: 40 to 60%\n")
    expect(page.locator(".cm-content")).to_contain_text("roll 4")
    tab(page, "Balance")
    press(page, "Check the balance")
    expect(page.locator(".verdict")).to_have_text("too easy")
    page.get_by_role("button", name="Apply").first.click()
    until_saved(woods / "game.rules", "bite: 2\n")
    expect(page.locator(".cm-content")).to_contain_text("bite: 2")
    expect(page.get_by_role("button", name="Check the balance")).to_be_visible()
    expect(page.locator(".proposal").first).to_contain_text("Applied.")
    expect(page.get_by_role("button", name="Apply")).to_have_count(0)


def test_dropped_files_join_the_pack(page, woods):
    put_cursor(page, "card Forage")
    page.evaluate(DROP, ["berries.png", base64.b64encode(PIXEL).decode()])
    until_saved(woods / "game.rules", '    image: "images/berries.png"\n')
    face = page.frame_locator("#preview iframe")
    expect(face.locator("h2")).to_contain_text("Forage")
    expect(face.locator(".art")).to_have_css("background-image", re.compile("data:image/png"))
    page.evaluate(DROP, ["more.csv", base64.b64encode(b"name,price\nNap,3\n").decode()])
    page.get_by_label("Each row is").select_option(label="a card of Bear")
    press(page, "Add")
    until_saved(woods / "pack.yaml", "more.csv")
    status_is(page, "No problems")
    names = [definition.name for definition in analyse([woods]).checked().definitions]
    assert "Nap" in names
    assert (woods / "images" / "berries.png").read_bytes() == PIXEL


def test_another_programs_edit_is_shown_and_never_overwritten(page, woods):
    file = woods / "game.rules"
    file.write_text(f"# From elsewhere.\n{RULES}")
    expect(page.locator(".cm-line").first).to_have_text("# From elsewhere.")

    page.route("**/api/files/stamp", lambda route: route.fulfill(json={"stamp": "as ever"}))
    page.wait_for_timeout(1500)
    file.write_text(f"# Theirs.\n{RULES}")
    retype(page, "From elsewhere", "Mine")
    expect(page.locator(".banner")).to_contain_text("another tab or program")
    assert file.read_text().startswith("# Theirs.")
    press(page, "Keep this text")
    until_saved(file, "# Mine.")
    press(page, "Earlier versions")
    expect(page.locator(".versions mark")).to_have_text("# Theirs.")
