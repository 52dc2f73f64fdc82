import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import jsonschema
import pytest
from click.testing import CliRunner
from ruamel.yaml import YAML
from small_packs import make_pack

from rulesdsl.apps.cli.main import COMMANDS, main
from rulesdsl.apps.cli.output import needs_extra
from rulesdsl.host.packs.reading import analyse

ROOT = Path(__file__).parents[3]
GAME = """\
game "Tiny":
  players: 1 to 3

kind level
level easy, hard
setting difficulty: level = hard
setting rounds: number from 1 to 9 = 2

on play:
  say "{difficulty} {rounds}"
  everyone wins because "done"
"""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def run(*arguments, **options):
    return CliRunner().invoke(main, arguments, **options)


def game(text=GAME, **files):
    return make_pack(Path("tiny"), files={"game.rules": text, **files})


def documented_packs():
    text = (ROOT / "docs/packs.md").read_text(encoding="utf-8")
    for path, content in re.findall(r"(?m)^`(\S+)`\n```\w+\n((?s:.*?))```", text):
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text(content, encoding="utf-8")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help(name):
    assert name in run("--help").stdout
    assert run(name, "--help").stdout.startswith(f"Usage: main {name}")


def test_a_sound_pack():
    game()
    result = run("check", "--strict", "tiny", "tiny/game.rules", ".")
    assert (result.exit_code, result.stdout) == (0, "Checked 1 pack: no problems.\n")


def test_a_games_error_is_told_once_however_many_add_ons():
    game(GAME.replace("= hard", "= hrad"))
    make_pack(Path("extra"), "requires: tiny")
    result = run("check", ".", "--format", "json")
    (problem,) = json.loads(result.stdout)["diagnostics"]
    assert (result.exit_code, problem["file"], problem["line"]) == (1, "tiny/game.rules", 6)


def test_a_missing_pack_brings_no_follow_on_errors():
    make_pack(Path("extra"), "requires: absent", {"a.rules": "level brutal"})
    assert [problem.code for problem in analyse(["extra"]).diagnostics] == ["missing-pack"]


def test_an_add_on_that_requires_nothing_is_told_so():
    make_pack(Path("extra"), "", {"a.rules": "level brutal:\n  rank: 3"})
    (problem,) = analyse(["extra"]).diagnostics
    assert problem.code == "no-game" and "requires" in problem.help


def test_a_column_of_prose_is_one_warning():
    sheet = "name,Flavour\nbrutal,Draw one or two.\ngentle,It is good.\n"
    game()
    make_pack(Path("extra"), "requires: tiny\nsheets: {a.csv: level}", {"a.csv": sheet})
    (problem,) = analyse(["extra"]).diagnostics
    assert problem.message.startswith("Cell B1") and "`doc`" in problem.help


def test_two_games_are_one_error():
    (problem,) = analyse(["hearts", "duel"]).diagnostics
    assert problem.message == "A game is declared twice."


def test_a_closed_output_is_no_bug(monkeypatch):
    game()
    monkeypatch.setattr("sys.stdout", None)
    assert main(["check", "."], standalone_mode=False) is None
    sys.stdout.close()


def test_warnings_fail_only_when_strict():
    game(**{"more.rules.txt": ""})
    assert [run("check", ".").exit_code, run("check", "--strict", ".").exit_code] == [0, 1]


def test_color():
    game("x = (")
    assert "\x1b[" in run("check", ".", env={"FORCE_COLOR": "1", "NO_COLOR": ""}).stdout
    assert "\x1b[" not in run("check", ".", env={"FORCE_COLOR": "1", "NO_COLOR": "1"}).stdout


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["check", "."], 1, "no pack"),
        (["check", "nowhere"], 2, "no pack, folder or file called `nowhere`"),
        (["chekc"], 2, "Did you mean `check`?"),
        (["fmt"], 1, "no .rules files"),
    ],
)
def test_nothing_to_work_on(arguments, code, words):
    result = run(*arguments)
    assert (result.exit_code, words in result.output) == (code, True)


@pytest.mark.parametrize(
    ("error", "code"), [(KeyboardInterrupt(), 130), (KeyError("x"), 3), (OSError(28, "Full"), 1)]
)
def test_exit_codes(monkeypatch, error, code):
    def fail(*_):
        raise error

    game()
    monkeypatch.setattr("rulesdsl.apps.cli.check.analyse", fail)
    assert run("check", ".").exit_code == code


def test_other_commands_show_errors_with_their_lines():
    game(GAME + "x = (1\n")
    result = run("compile", "tiny")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "12 | x = (1" in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="a closed pipe is another error elsewhere")
@pytest.mark.parametrize(("command", "text", "code"), [("check", "$", 1), ("list", GAME, 0)])
def test_a_closed_pipe(command, text, code):
    game(text)
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [sys.executable, "-m", "rulesdsl", command, "tiny"]
    result = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (code, b"")


def test_a_missing_extra_says_what_to_install():
    with pytest.raises(click.UsageError, match=r'pip install "\.\[web\]"'), needs_extra("web"):
        __import__("surely_not_installed")


def test_list():
    game()
    assert run("list", "tiny").stdout.splitlines() == [
        "tiny 1.0.0",
        "  players: 1 to 3 (default 1)",
        "  difficulty: easy, hard (default hard)",
        "  rounds: 1 to 9 (default 2)",
    ]


def test_the_documented_packs_compile_to_what_their_schema_allows():
    documented_packs()
    assert run("check", ".").exit_code == 0
    definitions = run("compile", "bear-cards").stdout
    jsonschema.validate(json.loads(definitions), json.loads(run("schema", "bear-cards").stdout))
    assert all(text in definitions for text in ("Quick, now", "Long Winter", "Brook"))


def test_an_error_in_a_sheet_names_its_cell():
    documented_packs()
    sheet = Path("bear-cards/cards.csv")
    sheet.write_text(sheet.read_text().replace(",4,", ",40,"))
    (problem,) = [p for p in analyse(["bear-cards"]).diagnostics if p.severity == "error"]
    assert problem.message.startswith("Cell C3: ")


def test_fmt_changes_only_what_it_can_read():
    folder = game("a:\r\n\tb\r\n", **{"bad.rules": "a = (  1"})
    assert run("fmt", "--check", "tiny/game.rules").exit_code == 1
    assert (folder / "game.rules").read_bytes() == b"a:\r\n\tb\r\n"
    assert run("fmt").exit_code == 1
    assert (folder / "game.rules").read_bytes() == b"a:\r\n  b\r\n"
    assert (folder / "bad.rules").read_text() == "a = (  1"
    assert run("fmt", "--check", "tiny/game.rules").exit_code == 0
    assert run("fmt", "-", input="x=1").stdout == "x = 1\n"


def test_fmt_keeps_the_line_ends_of_a_file_from_notepad():
    file = game() / "game.rules"
    file.write_bytes("a:\r\n  b\r\n".encode("utf-16"))
    assert run("fmt").exit_code == 0 and file.read_bytes() == b"a:\r\n  b\r\n"


def test_a_pack_in_the_current_folder_has_plain_paths_everywhere(monkeypatch):
    monkeypatch.chdir(game('game "A":\n  players: 1\nkind card\ncard X\ncard X\n'))
    for words in (["check", "--format", "github"], ["test", "--junit", "out.xml"]):
        output = run(*words, ".").stdout
        assert "game.rules:4:6" in output and "./" not in output
    assert "./" not in Path("out.xml").read_text()


def test_the_commands_of_the_ci_page_and_the_hooks_run():
    game()
    page = (ROOT / "docs/ci.md").read_text(encoding="utf-8")
    lines = set(re.findall(r"(?m)^[ -]*(rulesdsl [^>\n]*)", page))
    hooks = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")
    lines |= {" ".join([hook["entry"], *hook.get("args", [])]) for hook in hooks}
    assert hooks[0]["always_run"], "Else a commit that only deletes files is not checked."
    assert len(lines) == 6
    assert {line: run(*shlex.split(line)[1:]).exit_code for line in lines} == dict.fromkeys(
        lines, 0
    )
