"""A stranger's pack or save reaches nothing outside itself, whichever command opens it."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.diagnostics.text import printable
from rulesdsl.host import cache
from rulesdsl.runtime import saves

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, odd file names or signals")
NOISE = "\x1b]0;x\x07\x9b2J\u202e"
RULES = """\
## A game@.
game "Noisy@":
  players: 2
kind card:
  motto: text = "motto@"
  back: "back@"
## A card@.
card Ace "Ace@"
setting pick: card
zone deck of card:
  seen by: nobody
var n: number
invariant "small@": n < 5
on play:
  put cards in deck
  say "said@ {Ace.motto} {Ace}"
  player 1 chooses asking "asked@":
    option "win@": player 1 wins because "reason@"
    option "fault@": n = 1 / n
scenario "scenario@":
  when: play
  then: legal "none@"
"""
BOTS = ["--bot", "1=random", "--bot", "2=random"]


def write(folder, rules=None, manifest=""):
    folder.mkdir()
    (folder / "pack.yaml").write_text(f"name: noisy\n{manifest}", "utf-8")
    (folder / "game.rules").write_text(rules or RULES.replace("@", ""), "utf-8")
    return folder


def invoke(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), input="", color=True)
    assert result.exit_code != 3, result.output
    return result


def resealed(save, change):
    content = json.loads(save)
    del content["checksum"]
    change(content)
    return json.dumps(content | {"checksum": saves.checksum(content)})


@posix
@pytest.mark.parametrize("inside", ["", NOISE], ids=["in its path", "in its rules too"])
@pytest.mark.parametrize(
    "command",
    [
        ["check"],
        ["check", "--format", "github"],
        ["test", "--games", "4", "--coverage"],
        ["play", *BOTS],
        ["play"],
        ["simulate", "--games", "9"],
        ["balance", "--games", "9"],
        ["list"],
        ["schema"],
        ["compile"],
        ["docs"],
        ["fmt"],
    ],
    ids=" ".join,
)
def test_no_control_character_reaches_the_terminal(command, inside, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_COLOR", "1")
    rules = RULES.replace("@", inside) + "var  unused: number\n"
    pack = write(tmp_path / f"a{NOISE}\n::stop", rules, f"description: {json.dumps(NOISE)}")
    result = invoke(*command, pack)
    assert result.exit_code != 2 and result.output, result.output
    assert result.output == printable(result.output, lines=True)
    assert not any(line.startswith("::stop") for line in result.output.splitlines())


@pytest.mark.parametrize("command", [["replay", "--trace", "--table"], ["play", "--resume"]])
def test_a_save_is_confined_like_a_pack(command, tmp_path, monkeypatch):
    def change(content):
        (pack,) = content["packs"]
        pack["name"] = pack["root"] = f"../../{NOISE}"
        pack["files"]["../outside.rules"] = "var outside: number"
        content["notes"] = {"bots": NOISE}

    monkeypatch.setenv("NO_COLOR", "1")
    save = resealed(rulesdsl.load(write(tmp_path / "pack")).new().save(), change)
    shutil.rmtree(tmp_path / "pack")
    (tmp_path / "in").mkdir()
    monkeypatch.chdir(tmp_path / "in")
    (tmp_path / "in/game.json").write_text(save)
    output = invoke(*command, "game.json").output
    assert "Noisy" in output and output == printable(output, lines=True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["game.json", "in"]


def test_a_save_cannot_have_a_pack_read_from_the_disk(tmp_path):
    def change(content):
        content["packs"][0]["files"]["pack.yaml"] += "requires: {hearts: any}\n"

    save = resealed(rulesdsl.load(write(tmp_path / "pack")).new().save(), change)
    with pytest.raises(rulesdsl.RulesError, match="`hearts` cannot be found"):
        rulesdsl.restore(save)


@pytest.mark.parametrize("depth", [100, 600, 980])
def test_a_save_that_is_nested_too_deeply(depth, tmp_path):
    save = rulesdsl.load(write(tmp_path / "pack")).new().save()
    deep = save.replace('"notes": {}', '"notes": {"a": ' + "[" * depth + "]" * depth + "}")
    with pytest.raises(rulesdsl.RulesError, match="nested more than|not a saved game"):
        rulesdsl.restore(deep)


@pytest.mark.parametrize("path", ["../secret.csv", "a/../../secret.csv", "{}/secret.csv"])
def test_a_sheet_lies_inside_its_pack(path, tmp_path):
    (tmp_path / "secret.csv").write_text("name\nPassword\n")
    sheet = json.dumps(path.format(tmp_path.as_posix()))
    result = invoke("compile", write(tmp_path / "pack", manifest=f"sheets:\n  {sheet}: card\n"))
    assert result.exit_code == 1 and "Password" not in result.output


@posix
@pytest.mark.parametrize(
    ("link", "target"), [("noisy-docs", ""), ("noisy-docs/cards.html", "planted")]
)
def test_docs_writes_through_no_link_of_the_packs(link, target, tmp_path, monkeypatch):
    pack, outside = write(tmp_path / "pack"), tmp_path / "outside"
    outside.mkdir()
    (pack / link).parent.mkdir(exist_ok=True)
    (pack / link).symlink_to(outside / target)
    monkeypatch.chdir(pack)
    assert "is a link" in invoke("docs", ".").output and not list(outside.iterdir())


def test_helper_processes_import_nothing_from_the_packs_folder(tmp_path, monkeypatch):
    pack = write(tmp_path / "pack")
    (pack / "pickle.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(pack)
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    invoke("check", ".")
    # Where there is no fork, multiprocessing starts each helper like this.
    subprocess.run([sys.executable, "-c", "import pickle"], check=True)
    assert not (pack / "ran").exists()


def test_a_pack_cannot_bring_its_own_cache(tmp_path, monkeypatch):
    pack, other = write(tmp_path / "pack"), write(tmp_path / "other", RULES.replace("@", "!"))
    monkeypatch.chdir(pack)
    sources, forged = rulesdsl.load(".").sources, rulesdsl.load(other).program
    for place in (".", ".cache", ".cache/rulesdsl", ".rulesdsl", "cache"):
        monkeypatch.setenv("RULESDSL_CACHE", place)
        cache.DISK.keep_program(sources, forged)
    assert rulesdsl.load(".").title == "Noisy!"
    monkeypatch.delenv("RULESDSL_CACHE")
    monkeypatch.setattr("platformdirs.user_cache_dir", lambda *_: str(tmp_path / "own"))
    assert rulesdsl.load(".").title == "Noisy"


@pytest.mark.parametrize("command", [["play", *BOTS], ["test", "--games", "4"]], ids=" ".join)
def test_a_home_that_cannot_be_written(command, tmp_path, monkeypatch):
    (tmp_path / "home").write_text("Not even the administrator can make a folder here.")
    for name in ("RULESDSL_CACHE", "RULESDSL_SAVES"):
        monkeypatch.setenv(name, str(tmp_path / "home/folder"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    pack = write(tmp_path / "pack")
    result = invoke(*command, "--seed", "1", pack)
    assert "wins" in result.output or "divides by zero" in result.output


def test_runs_in_parallel_share_one_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESDSL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "MOST_ENTRIES", 1)
    games = [rulesdsl.load(write(tmp_path / mark, RULES.replace("@", mark))) for mark in "ab"]

    def use(game):
        cache.DISK.keep_program(game.sources, game.program)
        found = cache.DISK.fetch_program(game.sources)
        return found is None or found.rules.title == game.title

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(use, games * 4))
    assert not list(tmp_path.rglob("*.tmp"))


@posix
def test_a_kill_while_saving_leaves_the_older_save(tmp_path):
    path = tmp_path / "game.json"
    rulesdsl.load(write(tmp_path / "pack")).new(seed=5).write_save(path)
    script = (
        "import os, sys; from rulesdsl.host.files import write_atomically;"
        "os.fsync = lambda _: os.kill(os.getpid(), 9); write_atomically(sys.argv[1], b'{')"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -9
    assert rulesdsl.restore(path.read_bytes()).seed == 5
