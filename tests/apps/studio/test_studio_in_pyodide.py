"""The static site, with Python in the browser. tools/try_studio.py does more."""

import gzip
import json
from pathlib import Path

import machine_trial
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect
from studio_kit import (
    PATIENCE,
    RULES,
    WOODS,
    begin,
    download,
    file_host,
    hash_of,
    in_pyodide,
    make_a_move,
    press,
    retype,
    status_is,
    tab,
    table_of,
    write_woods,
)

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.apps.studio.site import download as pyodide

LOCKED = Path(__file__).parents[3] / "node_modules" / "pyodide"
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"


@pytest.fixture(autouse=True)
def from_npm(monkeypatch):
    if not LOCKED.is_dir():
        pytest.skip("`npm install` has not been run")
    files = {name: (LOCKED / name).read_bytes() for name in pyodide.FILES}
    monkeypatch.setattr(pyodide, "pyodide_files", lambda tell: files)


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


def saved_game(page):
    table = table_of(page)
    table.get_by_role("button", name="Menu").click()
    return download(page, table.get_by_role("button", name="Save", exact=True).click)


def test_the_browser_plays_as_the_terminal_does_with_no_network(tmp_path, visit, small_starter):
    run("studio", "--out", tmp_path / "www" / "some" / "path")
    woods = write_woods(tmp_path / "woods")
    shared = WOODS | {"game.rules": RULES.replace("# A cheap one.", f"## {MARKUP}")}
    with file_host(tmp_path / "www") as (address, sent):
        page, asked = visit("about:blank"), []
        page.context.on("request", lambda request: asked.append(request.url))
        page.goto(f"{address}some/path/{hash_of(shared)}")
        status_is(page, "No problems")
        assert sum(file.stat().st_size for file in sent) <= 10_000_000
    assert {url for url in asked if not url.removeprefix("blob:").startswith(address)} == set()

    page.reload()  # The host is gone.
    status_is(page, "No problems")
    table = table_of(page)
    begin(table)
    expect(page.frame_locator("#preview iframe").locator("body")).to_contain_text(MARKUP)

    make_a_move(table, "Hunt")
    make_a_move(table, "Pick berries")
    assert "Hunt" in run("replay", saved_game(page))

    native = rulesdsl.load(woods).new(seed=5)
    while len(native.history) < 4:
        native.apply(native.legal_moves()[-1])
    native.write_save(tmp_path / "native.json")
    table.get_by_role("button", name="Menu").click()
    table.get_by_role("link", name="All games").click()
    table.locator("input[type=file]").set_input_files(tmp_path / "native.json")
    table.get_by_role("button", name="Go on").click()
    assert rulesdsl.restore(saved_game(page).read_bytes()).view(0) == native.view(0)

    tab(page, "Balance")
    press(page, "Play at random")
    digest = json.loads(run("simulate", woods, "--games", 400, "--jobs", 1, "--json"))["digest"]
    expect(page.locator(".digest")).to_have_text(digest, timeout=PATIENCE)

    tab(page, "Table")
    retype(page, "on play:", "on play:\n  while Bear.bite > 0: (player 1).food = 1")
    status_is(page, "No problems")
    press(page, "Deal again")
    expect(page.locator(".table .waiting")).to_contain_text("game.rules:")

    # Here, since a first start of Python takes long.
    files = WOODS | {"pack.yaml": f"{WOODS['pack.yaml']}balance:\n  - wins: 80 to 90%\n"}
    script = Path(machine_trial.__file__).read_text("utf-8")
    found = json.loads(native := machine_trial.trial(files))
    assert (found["many"], bool(found["study"]["causes"])) == ([[10, 0, 0, 1]], True)
    assert in_pyodide(page, f"{script}\ntrial({files!r})") == native


def test_an_exported_game_has_its_own_files_and_no_others(tmp_path):
    woods = write_woods(tmp_path / "woods")
    (woods / "notes.txt").write_text("private")
    run("export", woods, "--to", "web", "--out", tmp_path / "site")
    assert json.loads((tmp_path / "site/site.json").read_text())["files"] == {
        f"woods/{path}": text for path, text in WOODS.items()
    }
    python = json.loads(gzip.decompress((tmp_path / "site/python.json.gzip").read_bytes()))
    assert [path for path in python if "/content/" in path] == []
    assert "<title>Woods</title>" in (tmp_path / "site/index.html").read_text()
