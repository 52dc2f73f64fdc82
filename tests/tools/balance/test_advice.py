"""The advice is checked against games whose true rates can be worked out by hand."""

import contextlib
import pickle
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from tower import QUICK, RACE, reported, run, write

import rulesdsl
from rulesdsl.host.crew import Crew
from rulesdsl.runtime.simulation.batches import Plan, Simulator
from rulesdsl.tools.balance.addresses import find_numbers
from rulesdsl.tools.balance.dials import Dials
from rulesdsl.tools.balance.jobs import Player
from rulesdsl.tools.balance.levers import suspects_in
from rulesdsl.tools.balance.observations import Notes
from rulesdsl.tools.balance.page import page
from rulesdsl.tools.balance.scheduler import Schedule
from rulesdsl.tools.balance.study import Request, Study

# A foe's three cards are played. The town stands if a roll of 20 is at most what is left of 20.
TOWN = """\
game "Town":
  players: 1
kind foe:
  active: this == foe
setting foe: foe = Wolf
kind card:
  inside: foe
zone deck of card
var walls: track from 0 to 20 = 1
var round: number
verb lose (amount: number) walls: walls -= amount

foe Wolf:
  card Howl:
    lose 3 walls
  card Bite:
    lose 2 walls
  card Claw:
    lose 3 walls

on setup:
  walls = 20
  put foe.cards in deck
on play:
  player 1 chooses:
    option "Wait"
    option "Watch"
  for each card in deck:
    round += 1
    do card
  everyone wins because "it stood" if (roll 20) <= walls
  everyone loses because "it fell"
"""
BAND = "balance:\n  - {wins: 45 to 75%, bot: random, set: {foe: each}}"
OGRE = """\
foe Ogre "The Ogre":
  card Stamp:
    lose 2 walls
  card Roar:
    lose 2 walls
    lose 12 walls
  card Shove:
    lose 3 walls
"""


@pytest.fixture(scope="module")
def packs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    town, ogre = write(folder / "town", TOWN, BAND), folder / "ogre"
    write(ogre, OGRE, **{"pack.yaml": "name: ogre\nrequires: small\n"})
    return str(ogre), "--with", town


@pytest.fixture(scope="module")
def ogre(packs):
    return reported("balance", packs[2], "--with", packs[0], *QUICK)


def test_an_add_on_is_judged_alone_against_its_games_band(ogre):
    assert (ogre["verdict"], ogre["band"]["ends"]) == ("too hard", [0.45, 0.75])
    assert (ogre["title"], ogre["fixed"]["foe"]) == ("The Ogre, for Town", "Ogre")
    assert ogre["overall"]["rate"] == pytest.approx(0.05, abs=0.03)


def test_the_verdict_says_whose_wins_it_counts(tmp_path):
    team = write(tmp_path / "team", TOWN.replace("players: 1", "players: 2"), BAND)
    rivals = write(
        tmp_path / "rivals", RACE, "balance:\n  - {wins: 45 to 55%, bot: random, seat: 2}"
    )
    for pack, words in ((team, ": the team wins "), (rivals, ": player 2 wins ")):
        assert words in run("balance", pack, "--no-advice", *QUICK).stdout.splitlines()[1]


def test_each_change_is_credited_to_its_line_and_round(ogre):
    (walls,) = ogre["causes"]
    lines = [(row["subject"], row["line"], row["course"]) for row in walls["lines"]]
    assert lines[:2] == [("Roar", 6, [[2, -12]]), ("Shove", 8, [[3, -3]])]
    assert sum(row["amount"] for row in walls["lines"]) == -19, "the set-up's rise is left out"


def test_the_cruel_line_is_named_first_with_its_true_effect(ogre):
    first = ogre["advice"][0]
    assert (first["subject"], first["line"], Path(first["file"]).parent.name) == ("Roar", 6, "ogre")
    left = int(first["after"].split()[1]) if first["after"] else 0
    assert first["low"] < (12 - left) / 20 < first["high"] and first["low"] > 0
    assert {Path(row["file"]).parent.name for row in ogre["advice"]} == {"ogre"}


def test_an_edits_command_and_its_diff_both_bring_it_into_the_band(ogre, packs):
    edit = ogre["edits"][0]
    path = Path(edit["file"])
    try:
        if shutil.which("patch"):
            subprocess.run(["patch", "-s", path], input=edit["diff"], text=True, check=True)
            patched, _ = path.read_text(), path.write_text(OGRE)
        command = shlex.split(edit["command"])[1:]
        assert run(*command).exit_code == 0
        assert not shutil.which("patch") or path.read_text() == patched
        again = run(*command)
        assert again.exit_code == 1 and "no longer says `lose 12 walls`" in again.stderr
        after = reported("balance", packs[2], "--with", packs[0], *QUICK)
        assert (after["verdict"], after["edits"]) == ("in band", [])
        assert 0.45 <= edit["rate"] <= 0.75
    finally:
        path.write_text(OGRE)


def test_a_foe_that_is_too_easy_gets_a_higher_number(tmp_path):
    rules = TOWN.replace("lose 3", "lose 1").replace("lose 2", "lose 1")
    found = reported("balance", write(tmp_path, rules.replace("s = 20", "s = 23"), BAND), *QUICK)
    assert found["verdict"] == "too easy" and found["edits"]
    assert all(0.45 <= edit["rate"] <= 0.75 for edit in found["edits"])


def with_ogre(packs, folder, rules, *options):
    pack = write(folder, rules, **{"pack.yaml": "name: ogre\nrequires: small\n"})
    return reported("balance", packs[2], "--with", pack, *QUICK, *options)


def test_in_the_band_a_number_beyond_all_its_peers_comes_first_and_gets_no_edit(packs, tmp_path):
    cards = "".join(f"  card Paw{n}:\n    lose 2 walls\n" for n in range(4))
    rules = f"foe Ogre:\n{cards}  card Yawn:\n    lose 9 walls if round > 99\n"
    found = with_ogre(packs, tmp_path, rules)
    first, second = found["advice"][:2]
    assert (found["verdict"], found["edits"]) == ("in band", [])
    assert (first["subject"], first["change"]) == ("Yawn", 0)
    assert first["tried"].endswith("(similar lines have 2 to 3)") and "(" not in second["tried"]


def test_after_a_miss_such_a_number_gives_way_to_the_true_cause(packs, tmp_path):
    cards = "".join(f"  card Paw{n}:\n    lose 2 walls\n" for n in range(4))
    cards += "  card Roar:\n    lose 2 walls for each 5\n"
    rules = f"foe Ogre:\n{cards}  card Yawn:\n    lose 9 walls if round > 99\n"
    found = with_ogre(packs, tmp_path, rules)
    assert (found["verdict"], found["advice"][0]["subject"]) == ("too hard", "Roar")


def test_a_line_that_no_usual_number_would_cure_is_named_and_left_out(packs, tmp_path):
    cards = "".join(f"  card Paw{n}:\n    lose 2 walls\n" for n in range(4))
    found = with_ogre(
        packs, tmp_path, f"foe Ogre:\n{cards}  card Roar:\n    lose 9 walls for each 3\n"
    )
    assert (found["advice"][0]["subject"], found["advice"][0]["after"]) == ("Roar", "")
    assert found["advice"][0]["games"] > 50 and found["edits"][0]["subject"] == "Roar"


def test_the_same_number_in_two_alternatives_changes_as_one(tmp_path):
    toll = "kind coin\ncoin gold, wood\nkind gate:\n  toll: list of bag of coin\n"
    toll += "gate East:\n  toll: 1 gold or 1 wood\n"
    toll += "on setup: lose (lowest(count(way) for each way in East.toll)) walls\n"
    rules = TOWN.replace("lose 3", "lose 1").replace("lose 2", "lose 1") + toll
    game = rulesdsl.load(write(tmp_path, rules.replace("s = 20", "s = 23")))
    (lever,) = (
        s.lever for s in suspects_in(game, ["small"], Plan(1), Notes()) if "or 1" in s.lever.line
    )
    assert lever.line_with(12).endswith(": 12 gold or 12 wood")
    turned, plan = Dials(game, [lever]).turned(Plan(1), {lever: 12})
    wins = Simulator(turned, plan, turned.machine()).play(400).wins[0]
    assert wins / 400 == pytest.approx((20 - 12 - 3) / 20, abs=0.06)


def test_a_first_verdict_comes_early_and_does_not_end_the_games(packs):
    study = Study(rulesdsl.load(packs[2], packs[0]), Request(bots=("random",), advise=False))
    told = []
    study.announce = lambda report: told.append((report["verdict"], report["band"]["games"]))
    with contextlib.closing(Crew("wasm", 1)) as crew:
        crew.follow(study.steps())
    assert told == [("too hard", 16), ("too hard", 50)]


TEAM = """\
game "Doors":
  players: 4
var gold: number = 100
var best: number
modify outlook of (player): result = gold
on play:
  best = 2
  repeat 4 times:
    for each player:
      player chooses door from 1 to 8
      gold += roll 20
      gold += 3 if door == best
  everyone wins because "rich" if gold > 300
  everyone loses because "poor"
"""


def test_a_team_practises_with_the_dial_turned_as_it_would_after_the_edit(tmp_path):
    game, plan = rulesdsl.load(write(tmp_path / "old", TEAM)), Plan(4, bots=("search:48",))
    edited = rulesdsl.load(write(tmp_path / "new", TEAM.replace("best = 2", "best = 7")))
    (number,) = find_numbers(game, "game.rules:7", {})
    dialled, turned = Dials(game, [number]).turned(plan, {number: 7})

    def lessons(game, plan):
        simulator = Simulator(game, plan, game.machine())
        simulator.play(1)
        return simulator.lessons

    assert lessons(dialled, turned) == lessons(edited, plan) != lessons(game, plan)


def test_causes_are_ranked_before_a_close_verdict_is_in(packs, tmp_path, monkeypatch):
    monkeypatch.setattr("rulesdsl.tools.balance.study.EARLY_ADVICE", 10)
    pack = write(
        tmp_path,
        OGRE.replace("lose 12", "lose 5"),
        **{"pack.yaml": "name: ogre\nrequires: small\n"},
    )
    study = Study(rulesdsl.load(packs[2], pack), Request(games=1600, seed=1, bots=("random",)))
    told = []
    study.announce = told.append
    with contextlib.closing(Crew("wasm", 1)) as crew:
        crew.follow(study.steps())
    early, last = next(report for report in told if report["advice"]), told[-1]
    assert (early["verdict"], early["edits"]) == ("undecided", [])
    assert "more games to play" in page(early) and "more games to play" not in page(last)
    assert last["verdict"] == "too hard" and last["goals"][0]["missed"] and last["edits"]


def test_no_bundled_villain_has_a_number_that_stands_out():
    for pack in ("amazons", "amazons-fan"):
        game = rulesdsl.load(pack)
        for villain in game.program.rules.kinds["villain"].definitions:
            plan = Plan(2, settings=game.settle({"villain": villain.name}))
            found = suspects_in(game, [pack], plan, Notes())
            assert [s.lever.line for s in found if s.peers] == []


def test_a_seats_edge_needs_no_band_and_does_not_depend_on_the_jobs(tmp_path):
    options = ("balance", write(tmp_path, RACE), "--bot", "search:5", "--jobs")
    alone = reported(*options, 1)
    assert alone["verdict"] is None and alone["goals"][0]["missed"]
    assert alone["edits"][0]["after"] in {f"var edge: number = {n}" for n in (9, 10, 11)} or (
        "roll" in alone["edits"][0]["after"]
    )
    assert alone | {"seconds": 0} == reported(*options, 2) | {"seconds": 0}


# Each seat takes one card, and adds a roll of 20 to its worth. Taking the Dud is never best.
MARKET = """\
game "Market":
  players: 2
kind card:
  worth: number
  curse: number = 0
card Crown:
  worth: 16
card Cup:
  worth: 4
card Ring:
  worth: 4
card Dud:
  worth: 12
  curse: 28
zone row of card
zone taken of card
extend kind player:
  var points: number
modify score of (player): result = player.points
modify outlook of (player): result = player.points
on play:
  put cards in row
  let first = random players
  for each player in (first, players without first):
    player chooses card from row
    put card in taken
    player.points = card.worth - card.curse
  player.points += roll 20 for each player
  (first of (players with most it.points)) wins because "richer"
"""


def test_a_card_that_is_too_strong_and_one_that_is_never_taken(tmp_path):
    found = reported("balance", write(tmp_path, MARKET), "--bot", "search:100", "--jobs", 1)
    edits = {edit["goal"]: edit["after"].split() for edit in reversed(found["edits"])}
    assert int(edits["whoever takes Crown wins"][1]) <= 6, "a lead of 2 wins 61%"
    field, value = edits["Dud is taken"]
    assert int(value) <= 10 if field == "curse:" else int(value) >= 30


def test_any_workers_can_drive_a_study_and_stop_it(packs):
    game = rulesdsl.load(packs[2], packs[0])

    def studied(workers, most=10**9):
        study = Study(game, Request(games=60, bots=("random",)))
        schedule, player = Schedule(study.steps(), "wasm"), Player()
        while not schedule.done and (most := most - 1):
            jobs = list(filter(None, (schedule.take(workers) for _ in range(workers))))
            for job in reversed(jobs):
                schedule.give(pickle.loads(pickle.dumps(player.play(job))))
        return study.report()

    assert studied(1) == studied(5)
    for most in (1, 2, 6):
        stopped = studied(1, most)
        assert stopped["interrupted"] and "Balance of The Ogre" in page(stopped)


def test_a_text_that_quotes_its_rules_numbers_does_not_stop_the_experiments(packs, tmp_path):
    text = '  on setup:\n    text: "Lose {number 1} walls."\n    lose 1 walls\n'
    found = with_ogre(packs, tmp_path, OGRE + text)
    assert found["advice"][0]["line"] == 6
    assert {3, 5, 6, 8} <= {row["line"] for row in found["advice"]}


@pytest.mark.parametrize("pack, villain", [("amazons", "Circe"), ("amazons-fan", "Talos")])
def test_a_bundled_villains_numbers_are_all_tried_in_one_compilation(pack, villain):
    game = rulesdsl.load(pack)
    plan = Plan(2, settings=game.settle({"villain": villain}))
    found = [s.lever for s in suspects_in(game, [pack], plan, Notes()) if s.weight > 0.2]
    dials = Dials(game, found)
    assert len(found) > 16 and [lever.line for lever in found if lever not in dials] == []
