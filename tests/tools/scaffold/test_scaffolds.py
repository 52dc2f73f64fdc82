import re
import shlex
from string import Template

import pytest
from click.testing import CliRunner
from ruamel.yaml import YAML

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.host.packs.find import bundled_packs
from rulesdsl.host.packs.reading import analyse
from rulesdsl.language.check.load import analyse_sources
from rulesdsl.language.syntax.format import format_source
from rulesdsl.tools.scaffold.skeleton import skeleton
from rulesdsl.tools.scaffold.starters import open_kinds

GAMES = [name for name in bundled_packs() if name not in ("amazons-fan", "hearts-match")]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words, code=0):
    result = CliRunner().invoke(main, list(words), input="")
    assert result.exit_code == code, result.output
    return result.output


def passes(folder):
    run("fmt", "--check", folder)
    return run("test", "--strict", "--games", "1", folder)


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
def test_new_things_for_a_bundled_game_pass_their_tests_and_play(game, tmp_path):
    """`new` starts the add-on with the first kind, and the game's other templates join it."""
    kinds = list(open_kinds(analyse([game])))
    if not kinds:
        assert "Its kinds are: none" in run("new", game, code=2)
        return
    plays(run("new", game, kinds[0], f"Zoë's {kinds[0]}", "--into", "mine"))
    templates = list(bundled_packs()[game].glob("templates/*.rules.template"))
    for path in templates:
        if (kind := path.name.partition(".")[0]) != kinds[0]:
            template = Template(path.read_text("utf-8"))
            text = template.safe_substitute(name=f"Zoës{kind.title()}", title=f"Zoë's {kind}")
            (tmp_path / f"mine/{kind}.rules").write_text(format_source(text), "utf-8")
    scenarios = re.search(r"(\d+) of \1 scenarios passed", passes("mine"))
    assert (int(scenarios[1]) if scenarios else 0) >= len(templates)


@pytest.mark.long
@pytest.mark.parametrize("game", GAMES)
def test_a_new_thing_of_every_kind_passes_its_tests_and_plays_alone(game):
    for kind in open_kinds(analyse([game])):
        plays(run("new", game, kind, "Zoë the Bold", "--into", f"{kind}-pack"))
        passes(f"{kind}-pack")


@pytest.mark.parametrize("game", GAMES)
def test_every_kind_of_a_bundled_game_has_a_skeleton_that_checks(game):
    base = analyse([game])
    kinds = open_kinds(base)
    files = {"pack.yaml": f"name: mine\nlanguage: 2\nrequires: {game}\n"}
    for name, kind in kinds.items():
        text = Template(skeleton(kind, base.rules))
        files[f"{name}.rules"] = text.substitute(name=f"New_{name}", title=f"Zoë's {name}")
    analysis = analyse_sources([*((p.root, p.files) for p in base.packs), ("mine", files)])
    assert [problem for problem in analysis.diagnostics if problem.severity == "error"] == []
    made = [thing.kind.name for thing in analysis.rules.definitions if thing.pack == "mine"]
    assert sorted(made) == sorted(kinds)


@pytest.mark.parametrize("villains", [1, pytest.param(None, marks=pytest.mark.long)])
def test_a_box_plays_as_the_game_does_until_it_is_changed(villains):
    assert "Wrote my-box/ares-health.csv" in run("new", "amazons", "Box").replace("\\", "/")
    assert "exists already" in run("new", "amazons", "box", code=2)
    box, game = rulesdsl.load("my-box"), rulesdsl.load("amazons")
    for villain in game.settings["villain"].choices[:villains]:
        states = [g.new(3, 5, {"villain": villain, "difficulty": "hard"}) for g in (box, game)]
        for state in states:
            while not state.over:
                state.apply(state.legal_moves()[-1])
        assert states[0].log(0) and [e.text for e in states[0].log(0)] == [
            e.text for e in states[1].log(0)
        ]


def test_any_game_can_ship_sheets_of_itself(tmp_path):
    run("new", "game", "Mine")
    with (tmp_path / "mine/game.rules").open("a") as file:
        file.write('kind tide:\n  feet: number\n## =1+1, "low"\ntide Neap:\n  feet: 2\n')
    (tmp_path / "mine/templates").mkdir()
    (tmp_path / "mine/templates/tides.sheets.template").write_text(
        "sheets:\n  t.csv: {kind: tide, replace: yes, columns: {Tide: name, Ft: feet, Note: doc}}\n"
    )
    assert "`rulesdsl new mine tides` writes sheets" in run("new", "mine", code=2)
    run("new", "mine", "tides", "High", "Water")
    sheet = (tmp_path / "high-water/t.csv").read_text()
    assert sheet == 'Tide,Ft,Note\nNeap,2," =1+1, ""low"""\n'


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
