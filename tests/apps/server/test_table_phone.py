"""The table under a finger, at a phone's size, in Chromium and in Firefox."""

import time

import pytest
from browser_kit import address
from phones import chromium_phone, firefox_phone
from proxy_kit import NAME, proxying
from table_kit import serving

import rulesdsl


@pytest.fixture(scope="module", params=[chromium_phone, firefox_phone])
def phone(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("phone")
    with request.param(folder) as phone:
        phone.downloads = folder
        yield phone


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("tables"), proxied=[NAME]) as client:
        yield client


def made(phone, count):
    phone.until(f"document.querySelector('.play')?.dataset.made === '{count}'")


def test_reading_moving_and_saving(phone, client):
    seat = client.start("here", "random", pack="duel", first_game=True)
    phone.goto(address(seat))
    assert "six different science symbols" in phone.text("dialog .goals")
    assert phone.faults() == []
    phone.tap("dialog .onward")
    phone.evaluate("addEventListener('contextmenu', (e) => e.stopPropagation(), true)")

    phone.tap(".cell .legal", times=2)
    card = phone.text(".reader h2").removesuffix(" card")
    assert f"Discard {card}" in phone.text(".reader .moves") and phone.faults() == []
    phone.tap(".reader .head button")
    phone.tap(".track", hold_ms=900)
    assert "At 9 you win" in phone.text(".reader")
    phone.tap(".reader .head button")
    assert seat.call("look")["made"] == 0

    phone.tap(".cell .legal", card)
    phone.tap(".reader .move", "Discard")
    made(phone, 2)
    phone.tap("nav button", "Menu")
    phone.tap("dialog button", "Save")
    name = phone.text("#toast").removeprefix("Saved as ").removesuffix(".")
    assert name == f"7-wonders-duel-first-game-{seat.ticket[:4]}-move-2.json"
    file, end = phone.downloads / name, time.monotonic() + 30
    while not (file.exists() and file.stat().st_size) and time.monotonic() < end:
        phone.evaluate("true")  # Chromium hands a download over only while it is spoken to.
    assert rulesdsl.restore(file.read_text()).history[0] == f"Discard {card}"


def test_a_guest_plays_through_a_proxy_with_tls(phone, client, tmp_path):
    host = client.start("here", "link", pack="connect-four")
    with proxying(tmp_path, client.url) as proxy:
        phone.goto(f"{proxy}/#join/{host.invitation()}.")
        phone.tap("button", "Take my seat", times=2)
        phone.tap("dialog .onward")
        host.move("4")
        made(phone, 1)
        phone.tap(".dock .move", "5")
        assert "beyond taking back" in phone.text(".reader") and host.call("look")["made"] == 1
        phone.tap(".reader .move")
        made(phone, 2)
        phone.goto("about:blank")
    assert host.call("look")["log"]["lines"][-1]["text"] == "Player 2 drops a disc in column 5."
