import itertools
import json
import math
import re
from pathlib import Path

import jsonschema
import pytest
from click.testing import CliRunner
from ruamel.yaml import YAML
from table_kit import RULES, write_pack

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.host.packs.find import bundled_packs
from rulesdsl.host.packs.reading import analyse
from rulesdsl.language.check.looks import schema
from rulesdsl.language.check.looks.json_schema import looks_schema
from rulesdsl.tools.table.defaults import complete
from rulesdsl.tools.table.renderer import Stage
from rulesdsl.tools.table.spacing import spots

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs" / "looks.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("looks", "line", "words"),
    [
        ("flet: red", 1, "Did you mean `felt`?"),
        ("felt: gren", 1, "Did you mean `green`?"),
        ("felt: # 123456", 1, "starts with `#` in quotes"),
        ("things:\n  Rubi: {icon: gem}", 2, "Did you mean `Ruby`?"),
        ("things:\n  Ruby:\n    icon: gme", 3, "Did you mean `gem`?"),
        ("cards:\n  card:\n    foot: '{wroth}'", 3, "Did you mean `worth`?"),
        ("cards:\n  card:\n    foot: {worth}", 3, "in quotes"),
        ("cards:\n  card:\n    foot: '{worth'", 3, "do not match"),
        ("icons:\n  x: <script>", 2, "not SVG path data"),
        ("table:\n  - show: deck\n  - shwo: deck", 3, "Did you mean `show`?"),
        ("table:\n  - show: dekc\n    where: worth", 2, "Did you mean `deck`?"),
        ("table:\n  - show: turns", 2, "needs things"),
        ("table:\n  - show: deck\n    as: pail", 3, "card, tile"),
        ("table:\n  - for each: players\n    mat:\n      - show: hnad", 4, "`hand`?"),
        ("table:\n  - map: cards\n    at: {Ruby: left}", 3, "no position"),
        ("table:\n  - map: cards\n    roads: worth", 3, "no roads"),
        ("table:\n  - grid: cards\n    holds: {things: players}", 3, "both `things` and `at`"),
        ("table: [", 1, "not valid YAML"),
        ("- felt", 1, "`key: value`"),
    ],
)
def test_a_mistake_is_one_warning_at_its_line_and_the_table_still_works(
    tmp_path, looks, line, words
):
    pack = write_pack(tmp_path, looks=looks)
    (problem,) = analyse([pack]).diagnostics
    assert (Path(problem.file).name, problem.line) == ("looks.yaml", line)
    assert problem.severity == "warning" and words in str(problem)
    game = rulesdsl.load(pack)
    assert Stage(game).draw(game.new().position, 0)["scene"]


def test_strict_check_fails_on_bad_looks(tmp_path):
    pack = write_pack(tmp_path, looks="felt: gren")
    result = CliRunner().invoke(main, ["check", "--strict", str(pack)])
    assert result.exit_code == 1 and "looks.yaml:1:7" in result.output


def test_an_add_on_adds_to_the_looks(tmp_path):
    write_pack(tmp_path, looks="felt: red\nthings:\n  Ruby: {icon: gem}")
    add_on = tmp_path / "more"
    add_on.mkdir()
    (add_on / "pack.yaml").write_text('name: more\nlanguage: 1\nrequires: {tokens: "1"}\n')
    (add_on / "more.rules").write_text("card Opal\n")
    (add_on / "looks.yaml").write_text("things:\n  Opal: {icon: moon}\n")
    looks = Stage(rulesdsl.load(add_on)).looks
    assert looks.felt == schema.COLORS["red"]
    assert {d.name: e["icon"] for d, e in looks.things.items()} == {"Ruby": "gem", "Opal": "moon"}


@pytest.mark.parametrize("pack", bundled_packs())
@pytest.mark.long_for("amazons-fan", "champions", "superheroes")
def test_without_looks_every_zone_in_use_is_on_the_table(pack):
    game = rulesdsl.load(pack)
    stage, state = Stage(game), game.new(seed=2)
    stage.looks.table, stage.looks.cards = [], {}
    complete(stage.looks, game.program.rules)
    while not state.over and len(state.history) < 5:
        state.apply(state.legal_moves()[0])
    drawn = repr(stage.draw(state.position, 0)["scene"])
    assert "Player 1" in drawn
    for zone in state.view(0)["zones"]:
        assert not zone["things"] or f"{zone['id']}:{len(zone['things']) - 1}" in drawn


def test_the_villains_mat_has_its_own_actions_all_game_long():
    game = rulesdsl.load("amazons")
    stage, state = Stage(game), game.new(seed=3, settings={"villain": "Ares"})
    while not state.over:
        drawn = repr(stage.draw(state.position, 0)["scene"])
        assert "'Rout'" in drawn and "'Attack'" in drawn and "'Dispel'" not in drawn
        state.apply(state.legal_moves()[-1])


def parts_in(parts):
    for part in parts:
        yield part
        yield from parts_in(part.get("parts", ()))


def timed_rules(stage, state):
    parts = parts_in(stage.draw(state.position, 0)["scene"])
    return dict(rule for part in parts if part["part"] == "own" for rule in part["rules"])


def test_every_villains_mat_says_what_the_start_and_the_end_of_a_round_bring():
    game = rulesdsl.load("amazons-fan")
    stage = Stage(game)
    mats = {
        villain: timed_rules(stage, game.new(settings={"villain": villain}))
        for villain in game.settings["villain"].choices
    }
    ((start, end),) = {tuple(mat) for mat in mats.values()}
    assert "start of" in start and "end of" in end
    penalties = mats["Ares"][end]
    assert [line[:6] for line in penalties] == ["Lose 1", "Lose 2", "Lose 3"]
    assert "Corrupted Amazon" in penalties[1] and "Boulder" in mats["Talos"][end][0]


def test_a_things_timed_rules_come_in_the_games_order(tmp_path):
    rules = """
event dawn
event dusk
kind clock
clock Sundial:
  on setup: turns = 1
  on dusk if turns > 2: turns = 2
  before dusk: turns = 3
  on dawn:
    turns = 4
    shuffle deck
"""
    game = rulesdsl.load(write_pack(tmp_path, RULES + rules, "table:\n  - own: Sundial"))
    shown = timed_rules(Stage(game), game.new())
    assert [(when, len(steps)) for when, steps in shown.items()] == [
        ("At dawn", 2),
        ("At dusk", 2),
    ]
    assert [line.partition(":")[0] for line in shown["At dusk"]] == [
        "Before dusk",
        "At dusk, if the turns are more than 2",
    ]


def test_a_card_names_a_hidden_card_that_is_printed_on_it_but_none_that_it_works_out(tmp_path):
    rules = """
kind sign:
  twin: card = Ruby
  omen: card = top of deck
  var mark: card
sign Post
late on setup:
  put cards in deck
  shuffle deck
  Post.mark = top of deck
"""
    looks = 'table:\n  - text: ["{Post.twin}", "{Post.omen}", "{Post.mark}", "{Ruby}"]'
    game = rulesdsl.load(write_pack(tmp_path, RULES + rules, looks))
    (text,) = Stage(game).draw(game.new(seed=1).position, 0)["scene"]
    assert text["lines"] == [["Ruby"], ["a card"], ["a card"], ["a card"]]


@pytest.mark.parametrize(
    ("count", "roads"),
    [
        (0, ()),
        (1, ()),
        (2, ((0, 1),)),
        (5, ((0, 3), (3, 1), (2, 2))),
        (6, ((0, 3), (3, 1), (1, 4), (4, 2), (2, 5), (5, 0))),
    ],
)
def test_a_map_without_positions_keeps_its_places_apart(count, roads):
    found = spots((None,) * count, roads)
    assert len(found) == count and all(0 < x < 100 and 0 < y < 60 for x, y in found)
    assert all(math.dist(a, b) > 10 for a, b in itertools.combinations(found, 2))


def test_a_map_without_positions_follows_its_roads():
    way = [0, 3, 1, 4, 2]
    found = spots((None,) * 5, tuple(itertools.pairwise(way)))
    assert sorted(way, key=lambda place: found[place][0]) in (way, way[::-1])


def test_the_manuals_example_is_right(tmp_path):
    (example,) = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)
    game = rulesdsl.load(write_pack(tmp_path, looks=example))
    stage = Stage(game)
    assert stage.warnings == []
    assert [part["part"] for part in stage.draw(game.new().position, 0)["scene"]] == ["row"] * 2


def test_the_manual_has_every_key_and_icon():
    entries = [schema.TOP, schema.THING, schema.CARD, schema.HELD, schema.EVERY_PART]
    names = [name for keys in (*entries, *schema.PARTS.values(), schema.ICONS) for name in keys]
    assert [name for name in names if not re.search(f"`{name}[`:]", MANUAL)] == []


def places_of(*packs):
    game = rulesdsl.load(*packs)
    stage = Stage(game)
    parts = stage.draw(game.new(seed=1).position, 0)["scene"]
    while parts[0]["part"] != "map":
        parts = [*parts[0].get("parts", ()), *parts[1:]]
    assert stage.warnings == []
    return {place["title"]: place for place in parts[0]["places"]}


def test_a_new_place_lies_beside_its_neighbour_until_an_add_on_places_it(tmp_path):
    (tmp_path / "pack.yaml").write_text(
        "name: light\nversion: 1.0.0\nlanguage: 2\nrequires:\n  amazons: '>=1'\n"
    )
    (tmp_path / "light.rules").write_text(
        'location Lighthouse\nroad "Cliff path": ends: Beach, Lighthouse\n'
    )
    at = {title: place["at"] for title, place in places_of(tmp_path).items()}
    new = at.pop("Lighthouse")
    assert at["Beach"] == [11, 45] and math.dist(new, at["Beach"]) < 16
    assert min(math.dist(new, other) for other in at.values()) > 9
    (tmp_path / "looks.yaml").write_text("things: {Lighthouse: {at: 5 56}, Beach: {at: 12 44}}")
    places = places_of(tmp_path)
    assert places["Lighthouse"]["at"] == [5, 56]
    assert (places["Beach"]["at"], places["Beach"]["icon"]) == ([12, 44], "sun")


def test_a_map_that_replaces_the_games_is_arranged_anew():
    spots = [place["at"] for place in places_of(ROOT / "tests/content/isles").values()]
    assert len(spots) == 20
    assert min(itertools.starmap(math.dist, itertools.combinations(spots, 2))) > 9


def test_the_editors_schema_is_current_and_accepts_every_bundled_file():
    schema = json.loads((ROOT / "editors/vscode/looks.schema.json").read_text())
    assert schema == looks_schema()
    files = list(ROOT.glob("content/*/looks.yaml"))
    assert len(files) > 7
    for file in files:
        jsonschema.validate(YAML(typ="safe").load(file), schema)


@pytest.mark.parametrize(
    "looks",
    [
        "flet: red",
        "felt: reddish",
        "table: [{show: deck, as: heap}]",
        "table: [{shw: deck}]",
        "table: [{track: turns, grow: much}]",
        "things: {Ruby: {at: left}}",
        "icons: {blob: circle}",
    ],
)
def test_the_schema_and_check_refuse_the_same_forms(tmp_path, looks):
    assert Stage(rulesdsl.load(write_pack(tmp_path, looks=looks))).warnings
    assert not jsonschema.Draft7Validator(looks_schema()).is_valid(YAML(typ="safe").load(looks))
