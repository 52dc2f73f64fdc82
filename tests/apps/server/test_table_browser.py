import itertools
import json
import random
import time
from contextlib import ExitStack

import pytest
from browser_kit import (
    AUDIT,
    DESK,
    DOUBLE_CLICK_MS,
    PHONE,
    Visitor,
    address,
    expect_moves,
    from_menu,
    kept_game,
    launch,
    make,
    press,
    serious_faults,
)
from playwright.sync_api import expect, sync_playwright
from proxy_kit import NAME, proxying
from table_kit import CARDS, RULES, serving, serving_apart, write_pack

import rulesdsl
from rulesdsl.host.packs.find import bundled_packs


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser):
    visit = Visitor(browser)
    yield visit
    visit.close()


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("bundled")) as client:
        yield client


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    with serving(folder, write_pack(folder), proxied=[NAME]) as client:
        yield client


def turns(seat):
    """Plays on at random behind the page's back. Yields the first seat's turns, and the end."""
    state = seat.client.hall.tables[seat.ticket.split(".")[0]].course.state.clone()
    chance = random.Random(49)
    while not state.over:
        if state.to_move == 0:
            yield state.clone()
        state.apply(chance.choice(state.legal_moves()))
    yield state


def among_bots(client, state):
    return client.resume(state, "here", *["random"] * (state.players - 1))


def play_on(seat, moves):
    found = (state for state in turns(seat) if state.over or len(state.history) >= moves)
    return among_bots(seat.client, next(found))


def seated(client, pack):
    return client.start(*["here"] * client.call("pack", pack=pack)["players"][1], pack=pack)


@pytest.mark.parametrize("pack", [pack for pack in bundled_packs() if pack != "amazons-fan"])
@pytest.mark.long_for("champions", "superheroes", "olympus", "hearts-match", "goofspiel")
def test_a_phone_has_every_move_in_reach_and_reading_makes_none(visit, bundled, pack):
    early = itertools.islice(turns(seated(bundled, pack)), 50)
    seat = among_bots(bundled, max(early, key=lambda state: len(state.legal_moves())))
    page, now = visit(address(seat), PHONE), seat.call("look")
    expect_moves(page, now["made"])
    assert now["goals"] and now["phases"] and (now["help"] or now["asker"])
    assert page.evaluate(AUDIT) == []
    page.locator(".board .legal").or_(page.locator(".board .readable")).last.tap()
    expect(page.locator(".reader")).to_be_visible()
    assert page.evaluate(AUDIT) == [] and seat.call("look")["made"] == now["made"]


def test_a_move_shows_only_the_price_that_it_pays(visit, tmp_path):
    rules = """\
game "Prices":
  players: 1
kind good
good wood, clay
kind deed:
  cost: list of bag of good
deed Build: cost: 3 wood or 2 clay or (1 wood, 1 clay)
on play:
  player 1 chooses:
    option "{deed} with {types in cost}" for each deed for each cost in deed.cost
    option "Study {deed}" for each deed
  everyone wins because "built"
"""
    looks = """\
things: {wood: {icon: tree}, clay: {icon: drop}}
cards: {deed: {corner: "{cost}"}}
table: [{show: every deed, as: line}]
"""
    with serving(tmp_path, write_pack(tmp_path, rules, looks)) as client:
        page = visit(address(client.start("here")))
        expect(page.locator(".dock .move")).to_have_count(4)
        prices = page.locator(".dock .move").evaluate_all(
            "all => all.map((move) => [...move.querySelectorAll('.run')].map((run) => run.title))"
        )
        page.close()
    ways = [["3 × wood"], ["2 × clay"], ["wood", "clay"]]
    assert prices == [*ways, sum(ways, [])]


@pytest.mark.parametrize(("pack", "size"), [("amazons", DESK), ("hearts", PHONE)])
def test_axe_finds_nothing_serious(visit, bundled, pack, size):
    seat = play_on(seated(bundled, pack), 14)
    page = visit(address(seat), size, taught=False)
    expect(page.locator("dialog .goals")).to_be_visible()
    assert serious_faults(page) == []
    press(page, "Play")
    page.locator(".board .face.readable").last.click()
    assert serious_faults(page) == []
    page.evaluate(f"location.hash = 'new/{pack}'")
    expect(page.locator(".sheet")).to_be_visible()
    assert serious_faults(page) == []


def test_the_third_age_is_whole_on_a_laptop_and_the_end_shows_the_score_by_parts(visit, bundled):
    states = turns(seated(bundled, "duel"))
    seat = among_bots(bundled, next(s for s in states if "Age III begins." in map(str, s.log(0))))
    page = visit(address(seat))
    expect(page.locator(".phases b")).to_have_text("Age III")
    last = page.locator(".cell").evaluate_all(
        "all => all.map((c) => c.getBoundingClientRect().bottom)"
    )
    assert len(last) >= 18 and max(last) <= DESK["height"]
    assert not [fault for fault in page.evaluate(AUDIT) if "target" not in fault]
    page.goto(address(play_on(seat, 100)))
    expect(page.locator(".ending .mat").first).to_contain_text("Wonders: ")


def test_a_whole_game_by_keyboard_marks_its_line_and_another_keeps_the_seats(visit, bundled):
    page = visit(address(bundled.start("here", "here", pack="connect-four")))
    for number, column in enumerate("121212"):
        expect_moves(page, number)
        page.keyboard.press(column)
        page.keyboard.press("Enter")
    expect_moves(page, 6)
    for key in ["ArrowRight", "Enter", "Escape", "Enter", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".result")).to_have_text("Player 1 wins: four in a row.")
    expect(page.locator(".log li").last).to_have_text("Player 1 wins: four in a row.")
    marked = page.locator(".cell.marked").evaluate_all("all => all.map((c) => c.dataset.key)")
    assert marked == ["a1", "a2", "a3", "a4"]
    page.keyboard.press("Enter")
    expect(page.locator(".seats select").last).to_have_value("here")


def test_tab_hint_and_undo_by_keyboard_and_no_undo_in_a_replay(visit, small):
    page = visit(address(small.start("here", "random")))
    expect_moves(page, 0)
    while not page.locator(".card.legal:focus").count():
        page.keyboard.press("Tab")
    for key, moves in [("Enter", 0), ("Enter", 2), ("u", 0), ("3", 2)]:
        page.keyboard.press(key)
        expect_moves(page, moves)
    assert kept_game(small, page).history[0] == "Draw"
    page.keyboard.press("h")
    expect(page.locator(".move.hinted")).to_be_focused()
    page.keyboard.press("Enter")
    expect_moves(page, 4)
    page.get_by_label("Replay").fill("1")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_two_browsers_and_an_onlooker_behind_a_proxy_get_no_secrets(visit, small, tmp_path):
    pages = host, guest, onlooker = visit(None), visit(None, PHONE, pace=20), visit(None)
    responses = [[], [], []]
    for page, received in zip(pages, responses, strict=True):
        page.on("requestfinished", lambda request, to=received: to.append(request))
    with proxying(tmp_path, small.url) as proxy:
        host.goto(f"{proxy}/")
        host.locator(".seats select").last.select_option("link")
        press(host, "Start the game")
        guest.goto(host.locator(".invitation input").input_value())
        onlooker.goto(host.locator(".watching input").input_value())
        press(host, "Close")
        # The news of the guest redraws the host's question, and would close a proposed move.
        with host.expect_request_finished(lambda request: "/api/" in request.url):
            press(guest, "Take my seat")
        expect_moves(guest, 0)
        for number, move in enumerate(["Draw", "Draw", "Work", "Work", "Draw"]):
            make(pages[number % 2], move, confirm=True)
            for page in pages:
                expect_moves(page, number + 1)
        guest.locator(".replay input").evaluate(
            "slider => { slider.value = 1; slider.dispatchEvent(new Event('input')) }"
        )
        expect(guest.locator(".prompt")).to_contain_text("Move 1 of 5")
        zones = {zone["id"]: zone["things"] for zone in kept_game(small, host).view(None)["zones"]}
        for seat, received in enumerate(responses):
            sent = "\n".join(r.response().text() for r in list(received) if "/api/" in r.url)
            own = {card["title"] for card in zones.get(f"Player {seat + 1}.hand", [])}
            assert {card for card in CARDS if card in sent} == own
            assert "seed" not in sent and pages[seat != 1].url.split(".")[-1] not in sent
        expect(guest.locator(".mat.mine .title")).to_have_text("Player 2")
        for page in pages:
            page.goto("about:blank")


def test_a_packs_text_stays_text(visit, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    rules = RULES.replace('"Tokens"', json.dumps(name)).replace("card Amber, ", "card ")
    rules = rules.replace("  shuffle deck\n", "  shuffle deck\n  put Amber in (player 1).hand\n")
    more = (
        f'## {name}\ncard Amber "{name}"\nteaching:\n  goal: "{name}"\n  term "{name}": "{name}"\n'
    )
    with serving(tmp_path, write_pack(tmp_path, f"{rules}\n{more}")) as client:
        page = visit(client.url, taught=False)
        expect(page.locator("h1")).to_have_text(name)
        press(page, "Start the game")
        expect(page.locator("dialog dd")).to_have_text(name)
        press(page, "Play")
        page.locator(".legal .name", has_text=name).click()
        expect(page.locator(".reader h2")).to_contain_text(name)
        page.locator(".reader .move").press("Enter")
        page.locator(".log button", has_text=f"Player 1 plays {name}.").click()
        expect(page.locator(".source .this")).to_contain_text('say "{you} plays {card}."')
        expect(page.locator(".source")).to_contain_text(name)
        assert page.locator("img").count() == 0
        page.close()


def test_a_double_click_makes_one_move_and_six_tabs_do_not_hold_it_up(visit, small):
    seat = small.start("here", "random")
    page = visit(address(seat))
    others = [page.context.new_page() for _ in range(6)]
    for other in others:
        other.goto(address(seat))
        expect_moves(other, 0)
    page.locator('.move[data-id="Work"]').dblclick(delay=100)
    for tab in (page, *others):
        # A request that waited for a free connection would take the 25 seconds of a long poll.
        expect(tab.locator(".play")).to_have_attribute("data-made", "2", timeout=15_000)
    time.sleep(DOUBLE_CLICK_MS / 1000)
    assert len(kept_game(small, page).history) == 2
    expect(page.locator(".mine .value.changed")).to_have_text("Points: 3")


def test_a_move_is_shown_step_by_step_and_a_shared_screen_is_covered(visit, small):
    page = visit(address(small.start("here", "here")), pace=60_000)
    press(page, "I am Player 1")
    make(page, "Work", confirm=True)
    expect(page.locator(".told")).to_have_text("Player 1 has 1.")
    expect(page.locator(".value").last).to_have_text("Points: 1")
    expect(page.locator(".log li").last).to_have_text("Player 1 has 1.")
    press(page, "Skip")
    for _ in ("as it comes", "after a reload"):
        expect(page.locator(".curtain")).to_contain_text("Pass the screen to Player 2")
        assert page.locator(".card").count() == 0
        expect(page.locator(".log")).to_be_hidden()
        page.reload()
    page.get_by_role("button", name="I am Player 2").press("Enter")
    expect(page.locator(".card.legal")).to_have_count(2)


def test_a_game_is_saved_and_loaded_and_a_deleted_one_says_so(visit, small, tmp_path):
    seat = small.start("here", "random")
    page = visit(address(seat), expected="status of 4")
    make(page, "Work")
    expect_moves(page, 2)
    with page.expect_download() as download:
        from_menu(page, "Save")
    download.value.save_as(file := tmp_path / "game.json")
    assert rulesdsl.restore(file.read_text()).history[0] == "Work"
    (small.folder / f"{seat.ticket[:16]}.json").unlink()
    seat.call("look", 404)
    expect(page.locator(".lobby")).to_contain_text("no longer on the server")
    page.get_by_role("link", name="All games").click()
    (tmp_path / "cut.json").write_text(file.read_text()[:300])
    page.set_input_files("input[type=file]", tmp_path / "cut.json")
    expect(page.locator("#toast")).to_contain_text("cut.json: This saved game is cut off. Use a")
    page.set_input_files("input[type=file]", file)
    press(page, "Go on")
    expect_moves(page, 2)
    assert seat.ticket not in page.url


def test_the_page_outlives_a_reload_a_killed_server_and_an_edit(visit, tmp_path):
    pack = write_pack(tmp_path)
    with ExitStack() as running:
        client = running.enter_context(serving_apart(tmp_path, pack))
        page = visit(address(client.start("here", "random")), expected="net::ERR_")
        make(page, "Work")
        expect_moves(page, 2)
        page.reload()
        expect_moves(page, 2)
        running.close()
        expect(page.locator(".banner")).to_contain_text("does not answer")
        running.enter_context(serving_apart(tmp_path, pack, client.url.split(":")[-1]))
        expect(page.locator(".banner")).to_be_empty()
        write_pack(tmp_path, RULES.replace("turns += 1", "trns += 1"))
        expect(page.locator(".problem")).to_contain_text("Did you mean `turns`?")
        write_pack(tmp_path, RULES.replace("What now?", "What next?"))
        expect(page.locator(".prompt")).to_contain_text("What next?")
        from_menu(page, "Save as scenario")
        page.get_by_label("The scenario's name").fill("Two moves")
        press(page, "Write it")
        expect(page.locator("#toast")).to_contain_text("two-moves.rules")
        assert 'choose "Work"' in (pack / "scenarios" / "two-moves.rules").read_text()
