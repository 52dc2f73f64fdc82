import base64
import re
import shlex
from pathlib import Path

import pytest
from tower import RACE, TOWER, reported, run, write

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.tools.balance.addresses import find_numbers
from rulesdsl.tools.balance.bands import cases_of

QUICK = ("--bot", "random", "--jobs", "1", "--no-advice")
EASY_TROLL = ("--set", "foe=Troll", "--set", "difficulty=easy", "--set", "friends=Owl")


def holds(row, truth):
    """With room to spare, so that a change to the generator cannot fail a test by chance."""
    slack = (row["high"] - row["low"]) / 2
    return row["low"] - slack <= truth <= row["high"] + slack and slack < 0.09


@pytest.fixture(scope="module")
def tower(tmp_path_factory):
    return write(tmp_path_factory.mktemp("tower"), TOWER)


@pytest.fixture(scope="module")
def troll(tower):
    return reported("balance", tower, *EASY_TROLL, "--players", 1, "--games", 1000, *QUICK)


def test_one_setup_is_the_games_of_simulate(tower, troll):
    plain = reported("simulate", tower, *EASY_TROLL, "--players", 1, "--games", 1000)
    assert troll["overall"]["wins"] == plain["wins"][0] and holds(troll["overall"], 0.5)
    assert {row["reason"]: row["games"] for row in troll["endings"]} == plain["reasons"]
    assert troll["cooperative"] and troll["seats"] == [] and troll["bots"] == ["random"]
    assert troll["length"]["decisions"]["counts"] == [[4, 1000]]
    assert troll["length"]["round"]["median"] == 2


def test_effects_are_the_true_ones(troll):
    effects = {row["name"]: row for row in troll["effects"]}
    truths = {"Rope": 0.2, "Spoon": -0.2, "Omen": 0.3, "Cloud": -0.3}
    assert effects.keys() == truths.keys()
    assert all(holds(effects[name], truth) for name, truth in truths.items())
    assert all(row["clear"] for row in effects.values())
    assert (effects["Rope"]["measure"], effects["Omen"]["measure"]) == ("chosen", "early")


def test_what_the_set_up_puts_away_has_not_turned_up(tmp_path):
    away = "  shuffle sky\n  player 1 chooses tool from tools\n  put top of sky in seen\n"
    rules = TOWER.replace("Omen, Cloud", "Omen, Cloud, Mist").replace("  shuffle sky\n", away)
    rules = rules.replace("  put Cloud in sky\n", "  put (Cloud, Mist) in sky\n")
    found = reported("balance", write(tmp_path, rules), *EASY_TROLL, "--games", 200, *QUICK)
    early = [row for row in found["effects"] if row["measure"] == "early"]
    assert len(early) == 3
    assert sum(row["with"] for row in early) == sum(row["without"] for row in early) == 200


def test_a_tracks_course(troll):
    (track,) = troll["tracks"]
    means = {side: {time: mean for time, mean, _ in track[side]} for side in ("won", "lost")}
    assert (track["name"], troll["clock"]) == ("help", "round")
    assert means["won"][2] == pytest.approx(6.3, abs=0.5)
    assert means["lost"][2] == pytest.approx(3.7, abs=0.5)


def test_the_unused_are_of_the_games_played(troll):
    assert {row["name"] for row in troll["unused"]} == {"Anvil", "Fly"}


def test_what_is_left_open_is_varied(tower):
    found = reported("balance", tower, "--games", 1200, *QUICK)
    assert list(found["by"]) == ["foe", "difficulty", "players", "friends"]
    assert found["refused"] == {"Nobody climbs a hard Imp alone.": 3}
    troll, imp = found["by"]["foe"]
    assert holds(troll, 0.4) and holds(imp, 0.8) and (troll["games"], imp["games"]) == (600, 450)
    assert holds(found["crossed"][0]["cells"][0][1], 0.3)
    assert all(holds(row, 4 / 7) for row in found["by"]["friends"])
    assert {"Bribe", "Beg"} < {row["name"] for row in found["unused"]}


def test_a_thinking_bot_is_watched_alike_by_any_number_of_jobs(tower):
    def found(jobs):
        options = ("--games", 30, "--bot", "search:60", "--jobs", jobs, "--no-advice")
        return reported("balance", tower, *options) | {"seconds": 0}

    alone = found(1)
    assert alone == found(2) and alone["bots"] == ["search:60"]
    for row in alone["replays"]:
        assert rulesdsl.restore(Path(row["replay"]).read_text()).result.reason == row["reason"]
    assert {row["reason"] for row in alone["replays"]} == {"the top", "a fall"}


def test_the_seats_edge_and_a_change_on_the_same_seeds(tmp_path):
    old = write(tmp_path / "old", RACE.replace("= 15", "= 14"))
    found = reported("balance", write(tmp_path / "new", RACE), "--against", old, *QUICK)
    first, second = found["seats"][0]["seats"]
    assert holds(first, 0.75) and holds(second, 0.25) and not found["cooperative"]
    change = found["overall"]["against"]
    assert holds(change, 0.05) and change["low"] > 0 and change["high"] - change["low"] < 0.06
    assert "No clear change" in run("balance", old, "--against", old, "--games", 50, *QUICK).stdout


def test_a_card_that_is_always_played_has_an_effect_too():
    worst = reported("balance", "hearts", "--games", 300, *QUICK)["effects"][0]
    assert (worst["measure"], worst["clear"]) == ("used", True)
    assert worst["name"].endswith(("hearts", "Queen of spades")) and worst["high"] < 0


def test_faults_are_counted_apart(tmp_path):
    rules = RACE.replace("  player 2 wins", "  edge = 1 / (edge - 15)\n  player 2 wins")
    found = reported("balance", write(tmp_path, rules), "--games", 40, *QUICK, code=1)
    assert found["faults"] == 40 - found["overall"]["games"] > 0
    assert found["overall"]["rate"] == 1 and found["failures"][0]["line"] == 11


def test_the_page_stands_alone_and_keeps_text_as_text(tmp_path):
    pack = write(tmp_path / "pack", TOWER.replace("the top", "<script>x</script>"))
    path = tmp_path / "report.html"
    for _ in range(2):
        assert run("balance", pack, "--games", 100, "--html", path, *QUICK).exit_code == 0
    page = path.read_text("utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page and "<polyline" in page
    assert all(link.startswith("data:") for link in re.findall(r'(?:href|src)="(.*?)"', page))
    assert rulesdsl.restore(base64.b64decode(re.search('base64,(.*?)"', page)[1])).over
    assert run("balance", pack, "--html", tmp_path / "pack/game.rules").exit_code == 2


def check(tmp_path, rules, band, *options):
    return run("balance", write(tmp_path, rules, f"balance:\n  - {band}"), "--check", *options)


@pytest.mark.parametrize(
    ("wins", "options", "verdict", "code"),
    [
        ("60 to 90%", (), "inside", 0),
        ("under 50%", (), "outside", 1),
        ("74 to 76%", (), "undecided", 0),
        ("74 to 76%", ("--strict",), "undecided", 1),
    ],
)
def test_a_band_is_checked(tmp_path, wins, options, verdict, code):
    result = check(tmp_path, RACE, f"{{wins: {wins}, bot: random}}", *options)
    assert result.exit_code == code and f"1 {verdict}" in result.stdout


def test_a_band_covers_each_setup(tmp_path):
    band = "{wins: over 40%, bot: random, players: [2], set: {foe: each, difficulty: [easy, hard]}}"
    lines = check(tmp_path, TOWER, band).stdout.splitlines()
    assert [line.split()[0] for line in lines[1:5]] == ["inside", "outside", "inside", "inside"]
    assert lines[2].endswith("foe=Troll, difficulty=hard, players=2")


@pytest.mark.parametrize(
    ("band", "message"),
    [
        ("{wins: often}", "not a band"),
        ("{bot: random}", "how often"),
        ("{wins: over 5, set: {fo: Imp}}", "no setting"),
        ("{wins: over 5, set: {foe: Ump}}", 'Did you mean "Imp"'),
        ("{wins: over 5, players: 9}", "1 to 2 players"),
        ("{wins: over 5, seat: 9}", "no seat 9"),
        ("{wins: over 5, bot: clever}", "no bot"),
        ("{wins: over 5, players: 1, set: {foe: Imp, difficulty: hard}}", "Nobody climbs"),
    ],
)
def test_a_wrong_band_is_placed(tmp_path, band, message):
    result = check(tmp_path, TOWER, band, "--jobs", 1)
    assert result.exit_code == 1 and message in result.stderr and "pack.yaml:3" in result.stderr


def test_the_manuals_bands_and_numbers_are_real(tmp_path):
    manual = (Path(__file__).parents[3] / "docs/balance.md").read_text("utf-8")
    (tmp_path / "pack.yaml").write_text(re.search("```yaml\n(.*?)```", manual, re.S)[1])
    game = rulesdsl.load(tmp_path)
    assert len(cases_of(game, ["my-villains"], 0)) == 2 * 5 + 3
    addresses = re.findall(r"^\| `(.*?)`", manual.split("| `NUMBER`")[1].split("\n\n")[0], re.M)
    known = {"difficulty": "normal", "players": 2}
    assert [len(find_numbers(game, address, known)) for address in addresses] == [1, 1, 8, 1, 1]
    for line in re.findall(r"^rulesdsl (.*)", manual, re.M):
        name, *words = shlex.split(line)
        main.get_command(None, name).make_context(name, words)


def test_without_a_finished_game_there_is_no_win_rate(tmp_path):
    pack = write(tmp_path, RACE.replace("<= edge", "<= 1 / (edge - 15)"))
    result = run("balance", pack, "--games", 1, *QUICK)
    assert result.exit_code == 1 and "1 game by random" in result.stdout
    assert result.stdout.endswith("No game was played to its end, so there is no win rate.\n")
    assert not reported("balance", pack, "--games", 1, *QUICK, code=1)["cooperative"]


def test_no_game_is_played_for_a_page_that_cannot_be_written(tmp_path, monkeypatch):
    pack = write(tmp_path, RACE)
    monkeypatch.setattr("os.access", lambda *_: False)  # The superuser may write anywhere.
    result = run("balance", pack, "--html", tmp_path / "page.html", *QUICK)
    assert (result.exit_code, result.stdout) == (2, "") and "cannot be written" in result.stderr
