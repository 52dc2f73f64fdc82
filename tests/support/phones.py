"""A browser with a phone's screen and a finger, in Chromium and in Firefox.

Playwright cannot touch in a Firefox that is not its own, so that one speaks WebDriver BiDi itself.
"""

import itertools
import json
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from browser_kit import AUDIT, DOUBLE_CLICK_MS, PHONE, Visitor, launch
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
_MIDDLE = """(() => {
  const node = [...document.querySelectorAll(%s)].find((one) => one.textContent.includes(%s));
  if (!node || document.querySelector("[aria-busy]") || document.getAnimations()[0]) return null;
  node.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = node.getBoundingClientRect();
  return [Math.round(x + width / 2), Math.round(y + height / 2)];
})()"""


class Phone:
    def until(self, expression, seconds=60):
        end = time.monotonic() + seconds
        while not (value := self.evaluate(expression)):
            assert time.monotonic() < end, expression
            time.sleep(0.05)
        return value

    def text(self, selector):
        return self.until(f"document.querySelector({json.dumps(selector)})?.innerText")

    def tap(self, selector, words="", hold_ms=0, times=1):
        time.sleep(DOUBLE_CLICK_MS / 1000)
        x, y = self.until(_MIDDLE % (json.dumps(selector), json.dumps(words)))
        self.touch(x, y, hold_ms, times)

    def faults(self):
        return self.evaluate(AUDIT.strip().removesuffix(";"))


class _Chromium(Phone):
    def __init__(self, page, downloads):
        self.evaluate, self.goto = page.evaluate, page.goto
        self._fingers = page.context.new_cdp_session(page)
        page.on("download", lambda file: file.save_as(downloads / file.suggested_filename))

    def touch(self, x, y, hold_ms, times):
        for _ in range(times):
            for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                self._fingers.send(
                    "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points}
                )
                time.sleep(hold_ms / 1000 * len(points))


class _Firefox(Phone):
    def __init__(self, socket):
        self._socket, self._numbers = socket, itertools.count()
        self._send("session.new", capabilities={"alwaysMatch": {"acceptInsecureCerts": True}})
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        self._send("browsingContext.setViewport", context=self._tab, viewport=PHONE)

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        text, target = f"JSON.stringify((\n{expression}\n) ?? null)", {"context": self._tab}
        answer = self._send("script.evaluate", expression=text, target=target, awaitPromise=False)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def touch(self, x, y, hold_ms, times):
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [down, {"type": "pause", "duration": hold_ms}, up] * times
        finger = {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}}
        self._send("input.performActions", context=self._tab, actions=[finger | {"actions": steps}])

    def _send(self, method, **parameters):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (answer := json.loads(self._socket.recv(120))).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def chromium_phone(folder):
    with sync_playwright() as playwright:
        visit = Visitor(launch(playwright))
        yield _Chromium(visit(None, PHONE, taught=False), folder)
        visit.close()


@contextmanager
def firefox_phone(folder):
    if not FIREFOX:
        pytest.skip("there is no Firefox on the PATH")
    preferences = {
        "browser.download.dir": str(folder),
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": False,
        "dom.w3c_touch_events.enabled": 1,
        "widget.gtk.overlay-scrollbars.enabled": True,
    }
    (profile := folder / "profile").mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    log = folder / "firefox.log"
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            while "ws://" not in (told := log.read_text()):
                assert process.poll() is None, told
                time.sleep(0.1)
            address = told[told.index("ws://") :].split()[0]
            with connect(f"{address}/session", proxy=None, ping_interval=None) as socket:
                yield _Firefox(socket)
        finally:
            process.terminate()
