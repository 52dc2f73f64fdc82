import json
import shlex

import pytest
from click.testing import CliRunner
from small_games import CARDS, DICE, line_of, played
from small_packs import game_from, write_pack

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.runtime.seeds import game_seed
from rulesdsl.runtime.simulation.batches import Plan, Simulator

FAULTY = DICE.replace("var points: number", "var points: number from 0 to 12")


def simulator(rules, executor="wasm", players=2, **plan):
    game = game_from(rules)
    return Simulator(game, Plan(players, **plan), game.machine(executor))


@pytest.mark.parametrize(("rules", "players"), [(DICE, 2), (FAULTY, 2), (CARDS, 3)], ids=range(3))
def test_the_digest_depends_on_the_games_alone(rules, players):
    whole = simulator(rules, players=players).play(20)
    parts = simulator(rules, players=players).play(13, first=7)
    parts.add(simulator(rules, "python", players).play(7))
    checked = simulator(rules, players=players, checked=True).play(20)
    assert whole.digest == parts.digest == checked.digest
    assert whole.failures == parts.failures == checked.failures
    assert whole.digest != simulator(rules, players=players, seed=1).play(20).digest


def test_a_simulated_game_is_its_seed_and_its_moves():
    run = simulator(DICE, seed=4)
    for number in range(10):
        state = game_from(DICE).new(seed=game_seed(4, number))
        for index in run.choices(number, 1000):
            played(state, state.legal_moves()[index])
        tally = run.play(1, first=number)
        assert tally.wins.index(1) == state.result.winners[0]
        assert tally.decisions == len(state.history)


def test_random_moves_are_even():
    run = simulator(DICE, settings={"goal": 50})
    moves = [index for number in range(40) for index in run.choices(number, 20)]
    assert 350 < sum(moves) < 450 and len(moves) == 800


def test_a_stall_is_counted_and_placed():
    run = simulator(DICE, settings={"goal": 50}, limit=8)
    tally = run.play(30)
    assert (tally.stalls, tally.decisions, tally.wins) == (30, 240, [0, 0])
    fault = run.explain(tally.failures[0])
    assert fault.line == line_of(DICE, "you choose") and "8 decisions" in fault.cause


def test_the_command_prints_the_contracts_keys(tmp_path):
    pack = write_pack(tmp_path, DICE)
    result = CliRunner().invoke(main, ["simulate", pack, "--games", "50", "--json"])
    report = json.loads(result.stdout)
    assert result.exit_code == 0 and report["seconds"] > 0 and report["executor"] == "wasm"
    assert sum(report["wins"]) == report["games"] == report["reasons"]["enough points"] == 50
    assert report["draws"] == report["stalls"] == report["faults"] == 0 < report["decisions"]
    assert report["digest"] == simulator(DICE).play(50).digest


@pytest.mark.parametrize("executor", ["wasm", "python"])
def test_a_fault_comes_with_its_line_and_a_replay(tmp_path, executor):
    pack = write_pack(tmp_path, FAULTY)
    result = CliRunner().invoke(main, ["simulate", pack, "--games", "50", "--executor", executor])
    line = line_of(FAULTY, "+= roll")
    assert result.exit_code == 1 and f"game.rules:{line}" in result.stderr
    path = shlex.split(result.stderr.split("rulesdsl replay ")[1])[0]
    with open(path) as file, pytest.raises(rulesdsl.RuleFault) as raised:
        rulesdsl.restore(file.read())
    assert raised.value.line == line


@pytest.mark.parametrize("option", [["--players", "9"], ["--set", "lucky=Fox"], ["--set", "a=b"]])
def test_bad_settings_are_wrong_usage(tmp_path, option):
    pack = write_pack(tmp_path, DICE)
    assert CliRunner().invoke(main, ["simulate", pack, "--games", "5", *option]).exit_code == 2
