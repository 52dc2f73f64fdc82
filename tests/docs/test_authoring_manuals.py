"""Runs the commands that the manuals show, and holds each to what its page says of it."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.host.packs.reading import analyse

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def commands_of(tmp_path, monkeypatch):
    """Yields what each command of a page prints, with `1` typed at its first question."""
    monkeypatch.chdir(tmp_path)

    def run(page):
        for command in re.findall(r"(?m)^rulesdsl (.*)", (DOCS / page).read_text("utf-8")):
            result = CliRunner().invoke(main, shlex.split(command), input="1\n")
            assert result.exit_code == 0, (command, result.output)
            yield result.output

    return run


def saved_by(output):
    return rulesdsl.restore(Path(re.search(r"--resume (.*)", output)[1].strip("'\"")).read_bytes())


def test_playing(commands_of):
    outputs = commands_of("playing.md")
    solo = saved_by(next(outputs))
    assert (solo.players, solo.settings["villain"]) == (1, "Circe")
    assert set(re.findall(r"(?m)^(Player \d)> ", next(outputs))) == {"Player 1"}
    first, resumed = saved_by(next(outputs)).history, saved_by(next(outputs)).history
    assert (len(first), first[0], resumed[:3], len(resumed)) == (2, "1", [*first, "1"], 4)
    (replay,) = outputs
    assert re.findall(r"drops a disc in column (\d)", replay) == resumed


def test_authoring(commands_of):
    printed = "".join(commands_of("authoring.md"))
    written = {Path(path) for path in re.findall(r"(?m)^Wrote (.*)", printed)}
    assert written == {path for path in Path().rglob("*") if path.is_file()}
    settings = rulesdsl.load("gorgon-queen").settings
    assert "GorgonQueen" in settings["villain"].choices and "Phoebe" in settings["heroes"].choices
    assert rulesdsl.load("tide-pool").title == "Tide Pool"
    assert analyse(["my-box"]).diagnostics == []
    assert "Palace" in Path("my-box/locations.csv").read_text("utf-8-sig")
    assert "Purify" in Path("print/cards.html").read_text("utf-8")
    examples, _, reference = Path("print/reference.html").read_text("utf-8").partition('"Settings"')
    assert "move villain by card" in reference
    assert re.search(r"<dt>lose \d defense", examples) and re.search(r"<dt>deploy \d", examples)
