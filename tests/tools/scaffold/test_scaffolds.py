import os
import shlex

import pytest
from click.testing import CliRunner
from ruamel.yaml import YAML

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.host.packs.find import bundled_packs
from rulesdsl.host.packs.reading import analyse
from rulesdsl.tools.scaffold.skeleton import can_be_defined

THOROUGH = bool(os.environ.get("RULESDSL_THOROUGH"))
GAMES = [name for name in bundled_packs() if name != "amazons-fan"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words, code=0):
    result = CliRunner().invoke(main, list(words), input="")
    assert result.exit_code == code, result.output
    return result.output


def passes(folder):
    run("fmt", "--check", folder)
    return run("test", "--strict", "--games", "3", folder)


def plays(output):
    assert "1)" in run(*shlex.split(output.splitlines()[-1])[1:])


def test_a_new_game(tmp_path):
    plays(run("new", "game", "Tide", "Pool"))
    assert "2 of 2 scenarios passed" in passes("tide-pool")
    workflow = YAML().load(tmp_path / "tide-pool/.github/workflows/rules.yml")
    steps = [step.get("run") for step in workflow["jobs"]["rules"]["steps"]]
    assert steps[-2:] == ["rulesdsl check --strict --format github .", "rulesdsl test ."]


def test_a_new_villain_is_the_one_that_is_played():
    output = run("new", "amazons", "villain", 'Médusa\'s "Gaze"')
    assert 'Médusa\'s "Gaze"' in run(*shlex.split(output.splitlines()[-1])[1:])


@pytest.mark.parametrize(
    "title",
    ["メドゥーサ", "3 {a} \\ #b: $name", "../..", "if", "CON", "e\u0301t\u00e9", "null", "deck"],
)
def test_any_title(tmp_path, title):
    run("new", "game", title, "--into", "mine")
    run("new", "mine", "card", title)
    (add_on,) = (folder for folder in tmp_path.iterdir() if folder.name != "mine")
    analysis, title = analyse([add_on]), title.replace("e\u0301", "é")
    assert analysis.diagnostics == [] and analysis.rules.title == title
    assert analysis.rules.kinds["card"].definitions[-1].title == title


@pytest.mark.parametrize("game", GAMES)
def test_every_template_of_a_bundled_game(game):
    """All go into one pack, which is then tested once."""
    templates = sorted((bundled_packs()[game] / "templates").glob("*.rules.template"))
    if not templates:
        pytest.skip("It has no templates.")
    for template in templates:
        kind = template.name.partition(".")[0]
        run("new", game, kind, f"Zoë's {kind}", "--into", "mine")
    assert int(passes("mine").partition(" of ")[0].split()[-1]) >= len(templates)


@pytest.mark.parametrize("game", GAMES)
def test_every_kind_of_a_bundled_game(game):
    if not THOROUGH and game != "connect-four":
        pytest.skip("It takes minutes: set RULESDSL_THOROUGH=1.")
    rules = rulesdsl.load(game).program.rules
    for kind in rules.kinds.values():
        if can_be_defined(kind, rules):
            plays(run("new", game, kind.name, "Zoë the Bold", "--into", f"{kind.name}-pack"))
            passes(f"{kind.name}-pack")


def test_a_kind_without_a_template_gets_one_from_its_fields(tmp_path, monkeypatch):
    run("new", "game", "Mine")
    with (tmp_path / "mine/game.rules").open("a") as file:
        file.write("kind tide:\n  ## In feet.\n  height: number from 2 to 9\n")
    monkeypatch.chdir("mine")
    run("new", ".", "Card", "Crab")
    assert 'card Crab "Crab"\n' in (tmp_path / "mine/crab.rules").read_text()
    assert "in comments: No rule uses" in run("new", ".", "tide", "Neap")
    assert "#   # In feet.\n#   height: 2\n" in (tmp_path / "mine/neap.rules").read_text()


def test_nothing_is_written_over(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/game.rules").write_text("precious")
    assert "exists already" in run("new", "game", "Mine", code=2)
    assert [(f.name, f.read_text()) for f in tmp_path.glob("mine/*")] == [
        ("game.rules", "precious")
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["hearts", "crad", "X"], "Did you mean `card`?"),
        (["hearts", "suit", "clubs"], "already a suit"),
        (["hearts", "suit", "CLUBS"], "already a suit"),
        (["suit", "Stars"], "Write `rulesdsl new PACK KIND"),
        (["duel"], "Its kinds are: card, guild, wonder, token, good"),
        (["hearts", "player", "X"], "Its kinds are"),
        (["hearts"], "Its kinds are"),
        (["game", " "], "A title has"),
        (["game", "a\x1bb"], "A title has"),
        ([], "Write `rulesdsl new"),
    ],
)
def test_wrong_usage_writes_nothing(tmp_path, words, message):
    assert message in run("new", *words, code=2)
    assert not list(tmp_path.iterdir())
