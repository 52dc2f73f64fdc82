import json
import pickle
import re
from pathlib import Path

import pytest
from bot_games import GUESS, NIM, SIEGE, TRAPS, simulator
from click.testing import CliRunner
from small_packs import MANIFEST, game_from

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.bots import make_bot
from rulesdsl.compiler.kernel import memory
from rulesdsl.runtime import bot_driver

MANUAL = (Path(__file__).parents[2] / "docs" / "bots.md").read_text("utf-8")


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", MANUAL, re.S))
def test_the_manuals_examples_run(code):
    exec(code, {})


def test_the_manuals_outlook_is_valid():
    (outlook,) = re.findall(r"```rules\n(.*?)```", MANUAL, re.S)
    rules = re.sub("modify outlook.*\n", lambda _: outlook, GUESS)
    assert simulator(rules, "greedy").play(5).faults == 0


def test_search_solves_a_game_that_has_no_outlook():
    assert simulator(NIM, "search:3000").play(10).wins == [10, 0]
    assert simulator(NIM, "greedy", "search").play(50).wins[1] >= 38


def test_greedy_takes_a_win_and_breaks_ties_at_random():
    state = game_from(NIM).new()
    assert len({make_bot("greedy", seed).choose(state) for seed in range(20)}) == 3
    for move in "332":
        state.apply(move)
    assert {make_bot("greedy", seed).choose(state).id for seed in range(20)} == {"2"}


@pytest.mark.parametrize("worth", [1, 100, 100_000])
def test_search_plans_for_a_team_whatever_the_outlooks_scale(worth):
    assert simulator(SIEGE, "search", settings={"worth": worth}).play(20).wins[0] >= 17


@pytest.mark.parametrize("bot", ["random", "greedy"])
def test_that_game_needs_a_plan(bot):
    assert simulator(SIEGE, bot).play(50).wins == [0, 0]


@pytest.mark.parametrize(
    "rules", [NIM, SIEGE, GUESS, TRAPS], ids=["nim", "siege", "guess", "traps"]
)
@pytest.mark.parametrize("bots", [("search:12", "greedy:1"), ("random", "search:20")], ids="-".join)
def test_the_digest_depends_on_the_games_alone(rules, bots, monkeypatch):
    whole = simulator(rules, *bots).play(4)
    monkeypatch.setattr(bot_driver, "PATIENCE", 7)
    parts = simulator(rules, *bots, checked=True).play(3, first=1)
    parts.add(simulator(rules, *bots, executor="python").play(1))
    assert whole.digest == parts.digest
    assert whole.digest != simulator(rules, *bots, seed=1).play(4).digest


def test_a_bot_moves_alike_on_both_executors_and_leaves_the_state_alone():
    state = game_from(SIEGE).new(seed=1)
    fast, slow = (make_bot("search:16", 5, executor=name) for name in ("wasm", "python"))
    for _ in range(6):
        before = state.position.image.tobytes()
        move = fast.choose(state)
        assert move == slow.choose(state)
        assert state.position.image.tobytes() == before
        state.apply(move)


def test_a_games_moves_replay_to_the_same_end():
    run = simulator(SIEGE, "search:20")
    for number in range(3):
        tally = run.play_batch(number, 1)
        state = run.replay(number, run.last_choices())
        assert (state.result.reason, len(state.history)) == (*tally.reasons, tally.decisions)


def test_only_a_fault_in_the_real_game_counts():
    run = simulator(TRAPS, "search", "greedy")
    tally = run.play(60)
    assert 0 < tally.faults < 30 and tally.wins[0] == 60 - tally.faults
    lines = TRAPS.split("\n")
    assert {lines[run.explain(failure).line - 1] for failure in tally.failures} == {
        "  points += 1 + roll 6"
    }


def test_bots_that_never_end_a_game_stall():
    endless = NIM.replace("stones -= amount", "stones = 10")
    tally = simulator(endless, "greedy:1").play(2)
    assert (tally.stalls, tally.decisions) == (2, 2 * memory.LONGEST_GAME)


def test_a_bot_survives_a_question_with_very_many_moves():
    wide = NIM.replace("1 to lowest(3, stones)", "1 to 5000").replace("== 0", "<= 0")
    for bot in ("search:50", "greedy:1"):
        assert simulator(wide, bot).play(2).wins == [2, 0]


def test_a_full_tree_goes_on_searching():
    tally = simulator(SIEGE, "search:450000", "random", limit=1).play(1)
    assert (tally.stalls, tally.faults) == (1, 0)


def test_a_finished_game_has_no_move():
    state = game_from(NIM).new()
    for move in "3331":
        state.apply(move)
    with pytest.raises(rulesdsl.IllegalMove, match="over"):
        make_bot("search").choose(state)


def test_names():
    assert [make_bot(name).name for name in ("Random", " search : 30", "greedy")] == [
        "random",
        "search:30",
        "greedy:4",
    ]
    plan = simulator(NIM, "search:9", "greedy").plan
    assert pickle.loads(pickle.dumps(plan)) == plan


@pytest.fixture
def nim(tmp_path):
    (tmp_path / "pack.yaml").write_text(MANIFEST, "utf-8")
    (tmp_path / "game.rules").write_text(NIM, "utf-8")
    return ["simulate", str(tmp_path), "--games", "10"]


def test_simulate_names_its_bots(nim):
    result = CliRunner().invoke(main, [*nim, "--bot", "search:50,random", "--json"])
    report = json.loads(result.stdout)
    assert report["bots"] == ["search:50", "random"]
    assert report["digest"] == simulator(NIM, "search:50", "random").play(10).digest


@pytest.mark.parametrize(
    ("bots", "message"),
    [
        ("serch", "search"),
        ("", "no bot"),
        ("search:0", "from 1 to"),
        ("search:", "from 1 to"),
        ("search:1e3", "from 1 to"),
        ("search:" + "9" * 5000, "from 1 to"),
        ("greedy:1001", "from 1 to 1000"),
        ("random:5", "no number"),
        ("search,search,search", "3 bots for 2 players"),
    ],
    ids=range(9),
)
def test_simulate_refuses_wrong_bots(nim, bots, message):
    result = CliRunner().invoke(main, [*nim, "--bot", bots])
    assert result.exit_code == 2 and message in result.stderr


TEAM = re.sub(r"players: .*", "players: 4", SIEGE, count=1).replace("= 8", "= 18")


def test_a_large_team_races_and_its_practice_is_no_part_of_a_game():
    first = simulator(TEAM, "search")
    tally = first.play(8)
    assert first.machine.get(memory.HAS_RACED) and any(first.lessons)
    assert tally.wins[0] >= 6 and simulator(TEAM, "greedy").play(8).wins[0] == 0
    parts = simulator(TEAM + "# Compiled afresh.\n", "search").play(5, first=3)
    parts.add(simulator(TEAM, "search").play(3))
    assert parts.digest == tally.digest


def test_a_race_goes_alike_on_both_executors_and_survives_a_fault():
    game = game_from(TEAM.replace("1 to 4", "1 to 4: wall += 1 / (hours - 4) * 0"))
    state = game.new(seed=1)
    fast, slow = (make_bot("search:16", 5, executor=name) for name in ("wasm", "python"))
    assert fast.choose(state) == slow.choose(state)


DOORS = """\
game "Doors":
  players: 4
var gold: number = 100
modify outlook of (player): result = gold
on play:
  player 1 chooses door from 1 to 8
  everyone loses because "a pit" if door <= 4
  gold += 30 if door == 7
  everyone wins because "a way out" if door == WAY_OUT
  repeat 3 times:
    for each player:
      player chooses step from 1 to 2
      gold += roll 20
  everyone loses because "night fell"
"""


@pytest.mark.parametrize("way_out, best", [(6, "6"), (9, "7")])
def test_a_race_tells_good_moves_apart_though_most_are_far_worse(way_out, best):
    rules = DOORS.replace("WAY_OUT", str(way_out))
    state = game_from(rules).new(seed=1)
    assert {make_bot("search", seed).choose(state).id for seed in range(6)} == {best}
    played = simulator(rules, "search")
    played.play(5)
    assert played.machine.get(memory.HAS_RACED)
