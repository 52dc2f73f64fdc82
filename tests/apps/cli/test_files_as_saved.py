"""Files in other encodings and normal forms, and output that other programs read."""

import json
import os
import re
import subprocess
import sys
import unicodedata
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from small_packs import make_pack

from rulesdsl.apps.cli.main import main

GAME = """\
game "Tiny":
  players: 1
kind card
on play:
  say "{card}" for each card
  everyone wins because "done"
"""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, **options):
    return CliRunner().invoke(main, arguments, **options)


def game(files, manifest=""):
    return make_pack(Path("tiny"), manifest, {"game.rules": GAME, **files})


def apart(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Café – 5 €", "cp1252"),
        ("Hero’s Blade", "mac-roman"),
        ("Łucznik żelazny", "cp1250"),
        ("Kılıç", "cp1254"),
        ("Größe", "cp850"),
        ("Медуза", "cp1251"),
    ],
)
def test_a_file_that_is_not_unicode_is_named_and_never_rewritten(title, encoding):
    data = f'# One card.\ncard   "{title}"\n'.encode(encoding)
    file = game({"a.rules": data}) / "a.rules"
    (warning,) = json.loads(run("check", "--format=json", "tiny").stdout)["diagnostics"]
    assert (warning["severity"], warning["code"], warning["line"]) == ("warning", "not-unicode", 2)
    assert "Windows-1252" in warning["message"] and "UTF-8" in warning["help"]
    assert (title in run("play", "tiny").stdout) == (encoding == "cp1252")
    for result in (run("fmt", str(file)), run("fmt", "-", input=data)):
        assert (result.exit_code, result.stdout) == (1, "")
        assert "Windows-1252" in result.stderr
    assert file.read_bytes() == data


@pytest.mark.parametrize("text", ["", "#\x1b\x07\x01é", "# coding: latin-1\n# é", "#é", "# Ã©"])
def test_utf8_is_never_taken_for_something_else(text):
    game({"a.rules": text})
    assert run("check", "--strict", "tiny").exit_code == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("é.rules", 'on setup: say "éé 한글 {crads}"'),
        ("é.rules", "on setup:\n  let é = 1\n  let ü = (é +\n    é + é + count(crads))"),
        ("ü.csv", 'name,effect\néé,"say ""é {crads}"""'),
        ("ü.yaml", '- name: éé\n  effect: say "é {crads}"'),
    ],
)
def test_places_count_in_the_file_as_it_is(name, text):
    game({apart(name): apart(text)}, "" if name.endswith("rules") else f"sheets: {{{name}: card}}")
    (result,) = json.loads(run("check", "--format=sarif", "tiny").stdout)["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    lines = Path(unquote(place["artifactLocation"]["uri"])).read_text("utf-8").split("\n")
    region = place["region"]
    line = lines[region["startLine"] - 1]
    assert line[region["startColumn"] - 1 : region["endColumn"] - 1] == "crads"


@pytest.mark.parametrize("command", ["simulate --games 1", "compile", "schema", "docs", "play"])
def test_every_command_tells_of_warnings_also_from_the_cache(command):
    files = {"cards.csv": "name,copies\nWolf,7\nTotal,7", "a.rules": "# é".encode("cp1252")}
    game(files, "sheets: {cards.csv: card}")
    for _ in range(2):
        result = run(*command.split(), "tiny")
        assert result.exit_code == 0
        assert re.findall(r"warning: .*\[(.*)\]", result.stderr) == ["not-unicode", "stray-row"]


COMMANDS = """\
card Wolf "::error::title"
zone deck of card
on setup:
  say "::stop-commands::said ##[error]said ##vso[task.complete]"
  put Wolf in deck
scenario "::notice::name ##[error]name":
  when: put Wolf in deck
  then: count(deck) == 2
"""


@pytest.mark.parametrize(
    "command", ["test --coverage", "play", "compile", "list", "check", "simulate --games 1"]
)
def test_no_text_of_a_pack_is_a_workflow_command(command):
    game({"a.rules": COMMANDS}, 'description: "::error::about ##[error]about"')
    result = run(*command.split(), "tiny")
    assert result.exit_code == command.startswith("test")
    assert re.findall(r"(?m)^\s*::.*|##(?:vso)?\[.*", result.output) == []


def test_json_keeps_such_text_as_its_value():
    game({"a.rules": 'card "##[x]"'})
    assert "##[x]" in str(json.loads(run("compile", "tiny").stdout))


def test_junit_names_do_not_repeat():
    scenario = 'scenario "{}":\n  then: count(cards) == 1\n'.format
    files = {"a.rules": scenario("same"), "b.rules": scenario("same"), "c.rules": "card Wolf"}
    game(files | {"d.rules": scenario("same (2)")})
    run("test", "tiny", "--games=0", "--junit=out.xml")
    names = [case.get("name") for case in ElementTree.parse("out.xml").iter("testcase")]
    assert len(set(names)) == len(names) == 3


def command_line(*arguments, **options):
    command = [sys.executable, "-P", "-m", "rulesdsl", *arguments]
    return subprocess.run(command, capture_output=True, **options)


def test_a_pipe_gets_utf8_whatever_the_code_page():
    game({"żé.rules": "crad X"})
    result = command_line("check", "tiny", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "tiny/żé.rules:1:1" in result.stdout.decode()


def test_the_language_server_ends_quietly():
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages]
    typed = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
    result = command_line("lsp", input=typed)
    assert (result.returncode, result.stderr) == (0, b"")
