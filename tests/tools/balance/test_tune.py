from pathlib import Path

import pytest
from tower import QUICK, RACE, TOWER, reported, run, write

import rulesdsl
from rulesdsl.compiler.lower import compiler
from rulesdsl.tools.balance.addresses import NoSuchNumber, find_numbers

SHEET = "name,strength\nOgre 2,7\n"
HARD = TOWER.split("\n").index("    | hard                 | 19 | 19 |") + 1


@pytest.fixture(scope="module")
def tower(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tower")
    return rulesdsl.load(write(folder, TOWER, "sheets: {more.csv: guard}", **{"more.csv": SHEET}))


@pytest.mark.parametrize(
    ("address", "edited"),
    [
        ("imp.strength", "  strength: 3  # was 12"),
        (f"game.rules:{HARD + 2}", "  strength: 3  # was 12"),
        ("Troll.strength", "    | hard                 | 19 | 3  |"),
        ("Troll.strength[easy, 1]", "    | easy                 | 3  | 15 |"),
        (f"game.rules:{HARD}:31", "    | hard                 | 3  | 19 |"),
        ("Ogre 2.strength", "Ogre 2,3"),
        ("help", "var help: track from 0 to 40 = 3"),
    ],
)
def test_any_number_has_an_address(tower, address, edited):
    [number] = find_numbers(tower, address, {"difficulty": "hard", "players": 2})
    assert number.line_with(3) == edited


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("Trol.strength", 'Did you mean "Troll"'),
        ("Troll.strenght", 'Did you mean "strength"'),
        ("Troll.strength", r"Add \[DIFFICULTY, PLAYERS\]"),
        ("Troll.strength[easy,7]", "It has: 1, 2"),
        ("Imp.strength[1]", "not a table"),
        (f"game.rules:{HARD}", rf"game.rules:{HARD}:30 \(now 19\)"),
        (f"game.rules:{HARD}:2", "no number in column 2"),
        ("game.rules:1", "No number"),
        ("game.rules:999", "no line 999"),
        ("gane.rules:1", 'Did you mean "game.rules"'),
        ("", "Thing.field"),
        ("Imp", r"Imp is a thing, not a number. Name one of: Imp.strength\."),
        ("Imp.life", r"Name one of: Imp.strength\."),
    ],
)
def test_a_wrong_address_says_what_to_write(tower, address, message):
    with pytest.raises(NoSuchNumber, match=message):
        find_numbers(tower, address, {})


@pytest.mark.parametrize(("seat", "value"), [(1, 6), (2, 14)])
def test_it_finds_the_value_whichever_way_the_rate_runs(tmp_path, seat, value):
    pack = write(tmp_path, RACE)
    search = ("--range", "0..20", "--target", "30", "--games", 8000, "--seat", seat)
    found = reported("tune", pack, "edge", *search, *QUICK)
    assert (found["value"], found["after"]) == (value, f"var edge: number = {value}")
    assert found["confirmed"] and found["confirmation"]["games"] == 8000
    assert found["tried"][0]["games"] < 100
    assert (tmp_path / "game.rules").read_text() == RACE


def test_a_numbers_place_picks_the_setup(tmp_path):
    pack, search = write(tmp_path, TOWER), ("--range", "15..15", "--target", "10..90", *QUICK)
    cell = reported("tune", pack, "Troll.strength[hard,2]", *search)
    assert (cell["players"], cell["settings"]["difficulty"]) == (2, "hard")
    assert reported("tune", pack, "Imp.strength", *search)["settings"]["foe"] == "Imp"


def test_a_whole_table_is_set_row_by_row_on_one_compilation(tmp_path, monkeypatch):
    """Help is 0, 4, 6 or 10 alike, so a strength of 13 wins 60% and one of 17 wins 40%."""
    compiled, compile_rules = [], compiler.compile_rules
    monkeypatch.setattr(compiler, "compile_rules", lambda r: compiled.append(r) or compile_rules(r))
    targets = ("--target", "easy=58..62", "--target", "Hard=38..42", "--games", 6000)
    pack = write(tmp_path, TOWER)
    found = reported("tune", pack, "Troll.strength[each,each]", *targets, "--write", *QUICK)
    assert [cell["value"] for cell in found["cells"]] == [13, 13, 17, 17] and found["confirmed"]
    assert [cell["players"] for cell in found["cells"]] == [1, 2, 1, 2]
    written = Path(pack, "game.rules").read_text()
    assert "| 13 | 13 |\n    | hard                 | 17 | 17 |" in written
    assert len(compiled) <= 4, "as written, with dials, and as edited for each confirmation"


def test_a_target_for_no_heading_is_refused(tmp_path):
    result = run("tune", write(tmp_path, TOWER), "Troll.strength[each,1]", "--target", "esy=50")
    assert result.exit_code == 2 and "It has: easy, 1, hard" in result.stderr


def test_a_number_that_must_be_constant_is_compiled_for_each_value(tmp_path):
    rules = RACE.replace("<= edge", "<= count(coins)") + "kind coin\ncoin Penny:\n  copies: 15\n"
    search = ("--range", "9..11", "--target", "48..52", "--games", 4000)
    assert reported("tune", write(tmp_path, rules), "game.rules:14", *search, *QUICK)["value"] == 10


def test_a_number_that_does_not_count_is_not_tuned(tmp_path):
    search = ("--range", "8..9", "--target", "50", "--set", "foe=Troll", "--write")
    result = run("tune", write(tmp_path, TOWER), "Imp.strength", *search, *QUICK)
    assert result.exit_code == 1 and "Every value gave the same games" in result.stdout


def test_write_changes_the_number_and_nothing_else(tmp_path):
    text = RACE.replace("\n", "\r\n")
    search = ("--range", "9..11", "--target", "48..52", "--games", 8000)
    result = run("tune", write(tmp_path, text), "edge", *search, "--write", *QUICK)
    assert "- var edge: number = 15\n+ var edge: number = 10\n" in result.stdout
    assert (tmp_path / "game.rules").read_bytes() == text.replace("= 15", "= 10").encode()


def test_a_target_out_of_reach_fails_and_writes_nothing(tmp_path):
    search = ("--range", "1..2", "--target", "90", "--write")
    result = run("tune", write(tmp_path, RACE), "edge", *search, *QUICK)
    assert result.exit_code == 1 and "misses the target" in result.stdout
    assert (tmp_path / "game.rules").read_text() == RACE


def test_a_value_that_the_rules_forbid_is_placed(tmp_path):
    search = ("--range", "41..42", "--target", "50", "--set", "foe=Imp")
    result = run("tune", write(tmp_path, TOWER), "Imp.strength", *search, *QUICK)
    assert result.exit_code == 1 and f"game.rules:{HARD + 2}" in result.stderr


@pytest.mark.parametrize(
    "wrong", [("--range", "9..1"), ("--target", "0.55"), ("--seat", "3"), ("--bot", "serch")]
)
def test_wrong_usage(tmp_path, wrong):
    search = ("--range", "1..2", "--target", "50")
    assert run("tune", write(tmp_path, RACE), "edge", *search, *wrong).exit_code == 2


def test_a_things_own_variable_is_named_as_rules_name_it():
    [number] = find_numbers(rulesdsl.load("amazons-fan"), "Talos.rivets", {})
    assert (number.value, number.line.strip()[:10]) == (3, "var rivets")
