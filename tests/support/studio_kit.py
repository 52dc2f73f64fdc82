"""The studio as its users have it: on a file host or on a folder, in a real browser."""

import base64
import functools
import json
import re
import shutil
import threading
import zlib
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import uvicorn
from playwright.sync_api import expect

from rulesdsl.apps.server.server import listen
from rulesdsl.apps.studio.server import make_app

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PATIENCE = 100_000
"""In milliseconds: Python's first start is slow on a busy machine."""

_VIEW = """(await import("./apps/studio/page/vendor/codemirror.js"))
  .EditorView.findFromDOM(document.querySelector(".cm-editor"))"""
_IN_A_WORKER = """async (code) => {
  if (!globalThis.python) {
    const { engine } = await (await fetch("site.json")).json();
    const module = new URL("apps/studio/page/python.js", location);
    const script = `import { startPython } from "${module}";
      const started = startPython("${engine}");
      onmessage = ({ data }) =>
        started.then((python) => python.runPython(data)).catch(String).then(postMessage);`;
    const file = new Blob([script], { type: "text/javascript" });
    globalThis.python = new Worker(URL.createObjectURL(file), { type: "module" });
  }
  python.postMessage(code);
  return new Promise((done) => { python.onmessage = ({ data }) => done(data); });
}"""

MANIFEST = "# Kept by hand.\nname: woods\nlanguage: 2\n"
RULES = """\
game "Woods":
  players: 2

teaching:
  goal: "Gather the most food."

kind beast:
  bite: number = 1

kind card:
  inside: beast
  price: number = 1

## It is always hungry.
beast Bear:
  bite: 2

  # A cheap one.
  card Forage:
    price: 0
    say "It costs {price}."

zone deck of card
on setup: put cards in deck

extend kind player:
  var food: number

verb (you: player) gathers:
  you choose asking "What now?":
    option "Pick berries":
      you.food += Bear.bite
    option "Hunt":
      you.food += roll 6

on play:
  do card for each card in Bear.cards
  repeat 3 times: player gathers for each player
  (players with most it.food) win because "most food"

scenario "berries feed":
  when:
    (player 1) gathers
    choose "Pick berries"
  then:
    (player 1).food == 2
"""
PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
WOODS = {"pack.yaml": MANIFEST, "game.rules": RULES}


def write_woods(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for path, text in WOODS.items():
        (folder / path).write_text(text, "utf-8")
    return folder


@contextmanager
def file_host(folder):
    """The plainest host: it compresses nothing. Yields its address, and the paths it has sent."""
    sent = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, code="-", size="-"):
            if code == 200:
                file = Path(self.translate_path(self.path))
                sent.append(file / "index.html" if file.is_dir() else file)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/", sent
    finally:
        server.shutdown()
        server.server_close()


@contextmanager
def on_folder(folder):
    listener = listen("127.0.0.1", 0)
    server = uvicorn.Server(uvicorn.Config(make_app(folder), log_level="warning", ws="none"))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
    finally:
        server.should_exit = True
        thread.join()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def status_is(page, words):
    expect(page.locator("#status")).to_have_text(re.compile(r"^(?!Starting)\w"), timeout=PATIENCE)
    expect(page.locator("#status")).to_have_text(words)


def put_cursor(page, text, *, select=False):
    """After the first place that has the text, or over it."""
    page.locator(".cm-content").focus()
    page.evaluate(
        f"async ([text, select]) => {{ const view = {_VIEW};"
        """
          const from = view.state.doc.toString().indexOf(text);
          if (from < 0) throw new Error(`The editor has no ${text}`);
          const head = from + text.length;
          const selection = { anchor: select ? from : head, head };
          view.dispatch({ selection, scrollIntoView: true });
        }""",
        [text, select],
    )


def retype(page, old, new):
    put_cursor(page, old, select=True)
    page.keyboard.insert_text(new)


def table_of(page):
    return page.frame_locator(".table iframe")


def make_a_move(table, move):
    table.locator(f'.play:not([aria-busy]) .dock .move[data-id="{move}"]').click()


def begin(table):
    """A game's first page says how it is played."""
    table.get_by_role("dialog").get_by_role("button", name="Play", exact=True).click(
        timeout=PATIENCE
    )


def link_of(page):
    press(page, "Share")
    link = page.get_by_label("Link", exact=True).input_value()
    press(page, "Close")
    assert re.fullmatch(r"http://[\w.:/-]+#pack=[\w-]+", link)
    return link


def hash_of(files, name="woods"):
    """The end of a link, made without the page's code."""
    packed = zlib.compress(json.dumps({"version": 1, "name": name, "files": files}).encode())
    return f"#pack={base64.urlsafe_b64encode(packed).decode().rstrip('=')}Z"


def text_of(page):
    return page.evaluate(f"async () => ({_VIEW}).state.doc.toString()")


def in_pyodide(page, code):
    """The value of Python code, in a worker of the site's that lasts as long as the page."""
    return page.evaluate(_IN_A_WORKER, code)


def download(page, start):
    with page.expect_download() as started:
        start()
    return Path(started.value.path())
