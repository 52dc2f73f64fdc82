import json
import random
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright
from table_kit import CARDS, RULES, serving, serving_apart, write_pack

import rulesdsl
from rulesdsl.host.packs.find import bundled_packs

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on the PATH")

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PHONE = {"width": 390, "height": 844}
READY = ".play:not([aria-busy]) :is(.result, .curtain, .legal, .move)"
WHAT_TO_CLICK = """async ([ready, chance]) => {
  while (!document.querySelector(ready)) await new Promise((done) => setTimeout(done, 2));
  if (document.querySelector(".result")) return null;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const things = document.querySelector(".picked") ? [] : all(".legal");
  const nodes = [...things, ...all(".move, .curtain button")];
  const node = nodes[Math.floor(chance * nodes.length)];
  node.scrollIntoView({ block: "center", inline: "center" });
  const box = node.getBoundingClientRect();
  for (const [across, down] of [[0.5, 0.5], [0.1, 0.3], [0.5, 0.9], [0.9, 0.5], [0.02, 0.5]]) {
    const [x, y] = [box.x + across * box.width, box.y + down * box.height];
    const hit = document.elementFromPoint(x, y);
    if (hit?.closest(".legal, button") === node) return { x, y, isThing: things.includes(node) };
    if (node.contains(hit?.closest(".legal"))) return { x, y, isThing: true };
  }
  throw new Error(`Nothing can click ${node.outerHTML.slice(0, 300)}`);
}"""

SETTLED_SIZE = """async () => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  await Promise.allSettled(document.getAnimations().map((motion) => motion.finished));
  return parseFloat(getComputedStyle(document.querySelector(".board")).fontSize);
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens an address in a new browser of its own. An error in its console fails the test."""
    errors, contexts = [], []

    def visit(url, size=None, pace=0, expected="no error is expected"):
        contexts.append(browser.new_context(viewport=size or {"width": 1280, "height": 800}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: expected in line.text or errors.append(line.text))
        page.on("dialog", lambda dialog: errors.append(f"a script ran: {dialog.message}"))
        page.add_init_script(f"localStorage.pace = {pace}")
        if url:
            page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("bundled")) as client:
        yield client


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    with serving(folder, write_pack(folder)) as client:
        yield client


def address(seat):
    return f"{seat.client.url}/#play/{seat.ticket}"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_moves(page, count):
    expect(page.locator(".play")).to_have_attribute("data-made", str(count))


def kept_game(client, page):
    table = page.url.split("/")[-1].split(".")[0]
    return rulesdsl.restore((client.folder / f"{table}.json").read_text())


@pytest.mark.parametrize("pack", bundled_packs())
def test_a_whole_game_by_clicking(visit, bundled, pack):
    is_phone = list(bundled_packs()).index(pack) % 2
    page = visit(bundled.url, PHONE if is_phone else None)
    page.click(f'a[href="#new/{pack}"]', timeout=60_000)
    page.wait_for_selector(".seats select", timeout=60_000)
    for select in page.locator(".seats select").all()[1:]:
        select.select_option("random")
    press(page, "Start the game")
    chance, on_things = random.Random(1), 0
    for _ in range(3000):
        if not (spot := page.evaluate(WHAT_TO_CLICK, [READY, chance.random()])):
            break
        page.mouse.click(spot["x"], spot["y"])
        on_things += spot["isThing"]
    expect(page.locator(".result")).to_contain_text(kept_game(bundled, page).result.reason)
    assert on_things > 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_two_browsers_are_sent_none_of_each_others_secrets(visit, small):
    pages, responses = [visit(None), visit(None, PHONE, pace=20)], [[], []]
    for page, received in zip(pages, responses, strict=True):
        page.on("requestfinished", lambda request, to=received: to.append(request))
    host, guest = pages
    host.goto(small.url)
    host.get_by_label("Player 2").select_option("link")
    press(host, "Start the game")
    guest.goto(host.locator(".invitation input").input_value())
    press(host, "Close")
    press(guest, "Take my seat")
    for number, move in enumerate(["Draw", "Draw", "Work", "Work", "Draw"]):
        press(pages[number % 2], move)
        for page in pages:
            expect_moves(page, number + 1)
    guest.get_by_label("Replay").fill("1")
    expect(guest.locator(".prompt")).to_contain_text("Move 1 of 5")
    zones = {zone["id"]: zone["things"] for zone in kept_game(small, host).view(None)["zones"]}
    for seat, received in enumerate(responses):
        answers = [r.response().text() for r in list(received) if "/api/" in r.url]
        sent = "\n".join(answers)
        own = {card["title"] for card in zones[f"Player {seat + 1}.hand"]}
        assert {card for card in CARDS if card in sent} == own
        assert "seed" not in sent and pages[1 - seat].url.split(".")[-1] not in sent
    press(guest, "Back to the game")
    press(guest, "Work")
    for page in pages:
        expect(page.locator(".result")).to_contain_text("Player 2 wins")


def test_a_packs_text_stays_text(visit, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    rules = RULES.replace('"Tokens"', json.dumps(name)).replace("card Amber, ", "card ")
    rules = rules.replace("  shuffle deck\n", "  shuffle deck\n  put Amber in (player 1).hand\n")
    pack = write_pack(tmp_path, f'{rules}\n## {name}\ncard Amber "{name}"\n')
    with serving(tmp_path, pack) as client:
        page = visit(client.url)
        expect(page.locator("h1")).to_have_text(name)
        press(page, "Start the game")
        page.locator(".legal .name", has_text=name).click()
        page.locator(".log button", has_text=f"Player 1 plays {name}.").click()
        expect(page.locator(".source .this")).to_contain_text('say "{you} plays {card}."')
        expect(page.locator(".source")).to_contain_text(name)
        press(page, "Close")
        page.locator(".face .name", has_text=name).click()
        expect(page.locator("dialog h2")).to_have_text(name)
        assert page.locator("img").count() == 0
        page.close()


def test_a_double_click_makes_one_move(visit, bundled):
    page = visit(address(bundled.start("here", "here", pack="connect-four")))
    page.locator(".cell").first.dblclick(delay=120)
    page.locator(".move").last.dblclick(delay=120)
    expect_moves(page, 2)
    assert kept_game(bundled, page).history == ["1", "7"]


def test_by_keyboard_alone(visit, small):
    page = visit(address(small.start("here", "random")))
    expect_moves(page, 0)
    while not page.locator(".card.legal:focus").count():
        page.keyboard.press("Tab")
    for key, moves in [("Enter", 2), ("u", 0), ("3", 2)]:
        page.keyboard.press(key)
        expect_moves(page, moves)
    assert kept_game(small, page).history[0] == "Draw"
    page.keyboard.press("h")
    expect(page.locator(".move.hinted")).to_be_focused()
    page.keyboard.press("Enter")
    expect_moves(page, 4)


def test_a_digit_makes_the_move_of_that_name_and_arrows_go_to_what_is_legal(visit, bundled):
    seat = bundled.start("here", "here", pack="connect-four")
    for _ in range(6):
        seat.move("1")
    page = visit(address(seat))
    expect_moves(page, 6)
    for key in ["1", "2"]:
        page.keyboard.press(key)
    expect_moves(page, 7)
    for key in ["ArrowRight", "ArrowLeft", "Enter"]:
        page.keyboard.press(key)
    expect_moves(page, 8)
    assert kept_game(bundled, page).history[6:] == ["2", "7"]


def test_the_log_tells_each_event_once_and_an_answer_with_its_question(visit, small):
    host = small.start("here", "link")
    guest = host.guest()
    page = visit(address(host))
    expect_moves(page, 0)
    card = host.call("look")["moves"][0]["id"]
    for seat, move in [(host, card), (guest, "Ask"), (host, "Roll"), (guest, "Roll")]:
        seat.move(move)
    told = [f"1Player 1 plays {card.split()[1]}.", "2What now? Ask", "In the", "12What now? Roll"]
    for _ in ("as it comes", "all at once"):
        expect_moves(page, 4)
        expect(page.locator(".log li")).to_have_count(len(told))
        expect(page.locator(".log li")).to_contain_text(told)
        page.reload()


def test_another_seats_move_is_told_even_if_the_rules_say_nothing(visit, small):
    host = small.start("here", "link")
    page = visit(address(host), pace=1)
    press(page, "Close")
    press(page, "Roll")
    expect(page.locator(".prompt")).to_contain_text("Waiting for Player 2 to open their link")
    host.guest().move("Roll")
    expect(page.locator(".prompt small")).to_have_text("What now? Player 2: Roll")


@pytest.mark.parametrize("pack", ["amazons", "olympus"])
def test_the_table_fills_a_wide_window_without_scrolling(visit, bundled, pack):
    page = visit(address(bundled.start("here", "here", pack=pack)), pace=1)
    expect_moves(page, 0)
    sizes = []
    for width, height in [(1920, 1080), (1440, 800), (1920, 1080)]:
        page.set_viewport_size({"width": width, "height": height})
        sizes.append(page.evaluate(SETTLED_SIZE))
        assert page.locator(".board").evaluate("b => b.scrollHeight <= b.clientHeight + 2")
    assert sizes[0] == sizes[2] > sizes[1]


def test_a_move_is_shown_step_by_step_and_a_shared_screen_is_covered(visit, small):
    page = visit(address(small.start("here", "here")), pace=60_000)
    press(page, "Work")
    expect(page.locator(".told")).to_have_text("Player 1 has 1.")
    expect(page.locator(".value").last).to_have_text("Points: 1")
    press(page, "Skip")
    expect(page.locator(".curtain")).to_contain_text("Pass the screen to Player 2")
    assert page.locator(".card").count() == 0
    expect(page.locator(".log")).to_be_hidden()
    press(page, "Undo")
    expect(page.locator(".curtain")).to_contain_text("Pass the screen to Player 1")
    press(page, "I am Player 1")
    press(page, "Roll")
    press(page, "I am Player 2")
    expect(page.locator(".card.legal")).to_have_count(2)


def test_a_finished_game_is_saved_and_loaded(visit, small, tmp_path):
    seat = small.start("here", "here")
    for _ in range(6):
        seat.move("Work")
    page = visit(address(seat))
    with page.expect_download() as download:
        press(page, "Save")
    download.value.save_as(tmp_path / "game.json")
    page.get_by_role("link", name="All games").click()
    page.set_input_files("input[type=file]", tmp_path / "game.json")
    press(page, "Go on")
    expect(page.locator(".result")).to_contain_text("most points")
    assert seat.ticket not in page.url


def test_the_page_outlives_a_reload_a_killed_server_and_an_edit(visit, tmp_path):
    pack = write_pack(tmp_path)
    with ExitStack() as running:
        client = running.enter_context(serving_apart(tmp_path, pack))
        page = visit(address(client.start("here", "random")), expected="net::ERR_")
        press(page, "Work")
        page.reload()
        expect_moves(page, 2)
        running.close()
        expect(page.locator(".banner")).to_contain_text("does not answer")
        running.enter_context(serving_apart(tmp_path, pack, client.url.split(":")[-1]))
        expect(page.locator(".banner")).to_be_empty(timeout=30_000)
        write_pack(tmp_path, RULES.replace("turns += 1", "trns += 1"))
        expect(page.locator(".problem")).to_contain_text("Did you mean `turns`?", timeout=30_000)
        write_pack(tmp_path, RULES.replace("What now?", "What next?"))
        expect(page.locator(".prompt")).to_contain_text("What next?", timeout=30_000)
        press(page, "Save as scenario")
        page.get_by_label("The scenario's name").fill("Two moves")
        press(page, "Write it")
        expect(page.locator("#toast")).to_contain_text("two-moves.rules")
        assert 'choose "Work"' in (pack / "scenarios" / "two-moves.rules").read_text()
