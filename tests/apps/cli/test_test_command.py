import re
import textwrap
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from small_games import CARDS, DICE, line_of
from small_packs import game_from, write_pack

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.tools.testing.setups import setups


@pytest.fixture
def run(tmp_path):
    def run(rules, *options):
        return CliRunner().invoke(main, ["test", write_pack(tmp_path / "pack", rules), *options])

    return run


def scenario(name="one", **parts):
    blocks = (f"  {key}:\n{textwrap.indent(text, '    ')}\n" for key, text in parts.items())
    return f'\nscenario "{name}":\n' + "".join(blocks)


def rolling(then, name="one"):
    given = "let ann = player 1\nann.points = 2\nnext roll: 4"
    return scenario(name, given=given, when='play\nchoose "Roll"', then=then)


def test_a_sound_pack_passes(run):
    result = run(DICE + rolling('ann.points == 6\nmoves: "Pass", "Roll"\nillegal "Jump"'))
    assert result.exit_code == 0 and "1 of 1 scenarios passed" in result.stdout
    assert "random games passed" in result.stdout


def test_a_move_named_with_words_too_many_is_suggested(run):
    result = run(DICE + rolling('legal "Roll with both dice"'), "--games", "0")
    assert result.exit_code == 1 and 'Did you mean "Roll"?' in result.stdout


def test_a_failure_shows_the_values_the_question_and_the_trace(run):
    rules = DICE + rolling("ann.points == 7")
    result = run(rules, "--games", "0")
    assert result.exit_code == 1
    for part in (
        f"game.rules:{line_of(rules, '== 7')}",
        "the left side is 6, and the right side is 7",
        'Player 2 is asked "Roll, Player 2?"',
        'The moves are: "Roll", "Pass"',
        'Player 1 chooses "Roll',
        f"game.rules:{line_of(rules, '+= roll')}",
    ):
        assert part in result.stdout


def test_a_shortened_trace_names_the_option_that_shows_it_all(run):
    rules = DICE + rolling("ann.points == 7")
    short = run(rules, "--games", "0", "--trace", "1").stdout
    (events,) = re.findall(r"the last 1 of (\d+):", short)
    assert f"--trace {events} shows all" in short
    whole = run(rules, "--games", "0", "--trace", events).stdout
    assert "--trace" not in whole and "the last" not in whole and 'chooses "Roll' in whole


@pytest.mark.parametrize(
    ("then", "message"),
    [
        ('legal "Rol"', 'Did you mean "Roll"?'),
        ('illegal "Roll"', "but it is offered"),
        ('illegal "Rol"', 'but "Roll" is offered'),
        ('illegal "pass"', 'but "Pass" is offered'),
        ('moves: "Roll"', 'there is also "Pass"'),
        ("the game is over", "does not hold"),
    ],
)
def test_each_expectation_can_fail(run, then, message):
    result = run(DICE + rolling(then), "--games", "0")
    assert result.exit_code == 1 and message in result.stdout


def test_a_statement_refreshes_the_open_question(run):
    given = "next shuffle of deck: Ant, Bee\nplay\nput Ant in pile"
    then = 'legal "Take Ant"\nillegal "Play Ant"\nplayer 2 knows Ant\nnot player 2 knows Bee'
    result = run(CARDS + scenario(given=given, then=then), "--games", "0")
    assert result.exit_code == 0, result.output


def test_a_choice_that_setup_never_offers_fails(run):
    result = run(DICE + scenario(when='choose "Roll"', then="asked == none"), "--games", "0")
    assert result.exit_code == 1 and "write `play` above it" in result.stdout


def test_scenarios_are_picked_by_name(run):
    rules = DICE + rolling("ann.points == 6", "good") + rolling("ann.points == 7", "bad")
    assert run(rules, "-k", "GOOD").stdout.endswith("small: 1 of 1 scenarios passed.\n")
    assert run(rules, "-k", "ugly").exit_code == 1


def test_junit_has_each_case(run, tmp_path):
    rules = DICE + rolling("ann.points == 6", "<good>") + rolling("ann.points == 7", "bad")
    run(rules, "--games", "0", "--junit", str(tmp_path / "out" / "junit.xml"))
    root = ElementTree.parse(tmp_path / "out" / "junit.xml").getroot()
    assert (root.get("tests"), root.get("failures")) == ("2", "1")
    assert {c.get("name"): len(c) for c in root.iter("testcase")} == {"<good>": 0, "bad": 1}


def test_a_broken_invariant_is_saved_as_a_replay(run, tmp_path):
    rule = 'invariant "modest": difficulty == easy or no player where player.points > 8\n'
    result = run(DICE + rule, "--replays", str(tmp_path / "replays"))
    assert result.exit_code == 1 and "--players 3 --set difficulty=hard" in result.stdout
    (save,) = (tmp_path / "replays").iterdir()
    assert f"rulesdsl replay {save}" in result.stdout
    with pytest.raises(rulesdsl.RuleFault, match="modest"):
        rulesdsl.restore(save.read_bytes())


def test_coverage_lists_what_nothing_reached(run):
    rules = DICE + 'extend charm Owl:\n  on play:\n    say "Hoot."\n'
    result = run(rules, "--coverage")
    line = line_of(rules, "Hoot")
    assert f"game.rules: {line - 1}-{line}\n" in result.stdout
    assert "Never played: charm Owl" in result.stdout


def test_a_text_that_faults_is_a_warning(run):
    rules = DICE.replace("has {you.points}.", "has {1 / (goal - 10)}.")
    assert "could not be worked out" in run(rules).stdout
    assert (run(rules).exit_code, run(rules, "--strict").exit_code) == (0, 1)


def test_a_pack_with_errors_fails(run):
    result = run(DICE.replace(">= goal", ">= gaol"))
    assert result.exit_code == 1 and "not tested" in result.stdout


def test_every_player_count_meets_every_value():
    found = list(setups(game_from(DICE)))
    assert found[0] == (2, {})
    for settings in ({"difficulty": "hard", "loud": True}, {"goal": 5}, {"lucky": ["Fox", "Owl"]}):
        assert (2, settings) in found
    assert (3, {"goal": 50}) in found
