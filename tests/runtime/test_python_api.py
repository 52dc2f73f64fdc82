import copy
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest
from small_games import DICE, TOP, dealt, line_of, played, positions, zone
from small_packs import game_from, write_pack

import rulesdsl
from rulesdsl.runtime.names import numbered
from rulesdsl.runtime.saves import DEEPEST
from rulesdsl.runtime.state import SNAPSHOTS

DOCS = Path(__file__).parents[2] / "docs" / "python.md"


def dice(**options):
    return game_from(DICE).new(**{"seed": 1} | options)


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", DOCS.read_text("utf-8"), re.S))
def test_the_manuals_examples_run(code):
    exec(code, {})


def test_importing_the_package_imports_nothing_heavy():
    code = "import rulesdsl, sys; print([m for m in sys.modules if m.startswith('rulesdsl.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
    assert all(getattr(rulesdsl, name) for name in rulesdsl.__all__)


def test_without_the_rl_extra_it_says_what_to_install():
    code = "import sys; sys.modules['numpy'] = None; import rulesdsl.rl"
    failed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert failed.stderr.endswith('run: pip install ".[rl]"\n')


def test_a_scripted_game_to_its_result():
    state = dice(script={"roll": [6, 1, 4]})
    assert (state.to_move, state.prompt, state.result) == (0, "Roll, Player 1?", None)
    assert [(m.id, m.label) for m in state.legal_moves()] == [
        ("Roll", "Roll (you have 0)"),
        ("Pass", "Pass"),
    ]
    played(state, "Roll", state.legal_moves()[0], "Roll (you have 6)")
    assert state.over and state.to_move is None and state.legal_moves() == []
    assert state.result == rulesdsl.Result([0], [10, 1], "enough points")
    assert [str(line) for line in state.log(1)][:2] == [
        "Player 1: Roll (you have 0)",
        "Player 1 has 6.",
    ]
    assert state.log(1)[1].span.line == line_of(DICE, 'say "{you} has')
    with pytest.raises(rulesdsl.IllegalMove, match="over"):
        state.apply("Roll")


@pytest.mark.parametrize("move", ["Rol", "", 0, None])
def test_an_illegal_move_changes_nothing(move):
    state = dice()
    before = state.save()
    with pytest.raises(rulesdsl.IllegalMove):
        state.apply(move)
    assert state.save() == before


def test_ids_are_made_unique():
    assert numbered(["a", "a #2", "a", "a #2"]) == ["a", "a #2", "a #3", "a #2 #2"]


def test_settings_are_read_as_typed():
    typed = {"Difficulty": "very HARD", "goal": " 7", "loud": "Yes", "lucky": "owl, E\u0301LAN,"}
    wanted = {"difficulty": "hard", "goal": 7, "loud": True, "lucky": ["Owl", "Élan"]}
    assert dice(settings=typed).settings == wanted == dice(settings=wanted).settings
    assert played(dice(settings={"goal": 5}, script={"roll": [5]}), "Roll").over
    assert game_from(DICE).settings["goal"] == rulesdsl.Setting("goal", "number", 10, (), 5, 50)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 4}, "Dice is for 2 to 3 players, not 4."),
        ({"players": "2"}, "The player count is a whole number, not '2'."),
        ({"settings": {"lucky": {"Owl"}}}, "lucky is a list, or text with commas; not set."),
        ({"seed": "x"}, "A seed is a whole number"),
        ({"settings": {"gaol": 7}}, 'Did you mean "goal"?'),
        ({"settings": {"goal": 51}}, "goal is from 5 to 50, not 51."),
        ({"settings": {"goal": "7.5"}}, "goal is a whole number"),
        ({"settings": {"loud": "maybe"}}, "loud is yes or no"),
        ({"settings": {"difficulty": "brutal"}}, "Choose from: easy, hard."),
        ({"settings": {"lucky": "Owl,owl"}}, 'lucky names "Owl" too often.'),
        ({"settings": {"lucky": "Fox"}}, "The Fox needs three players."),
    ],
)
def test_a_bad_opening_is_explained(options, message):
    with pytest.raises(rulesdsl.SettingsError, match=re.escape(message)):
        dice(**options)


def test_errors_in_a_pack_are_diagnostics(tmp_path):
    with pytest.raises(rulesdsl.RulesError) as raised:
        rulesdsl.load(write_pack(tmp_path, DICE.replace(">= goal", ">= gaol")))
    assert [d.line for d in raised.value.diagnostics if d.severity == "error"] == [
        line_of(DICE, ">= goal")
    ]


def test_clones_are_independent():
    state = dice()
    for twin in (state.clone(), copy.copy(state), copy.deepcopy(state)):
        assert played(twin, "Roll").history == ["Roll"]
        assert state.history == [] and state.log(0) == [] and not state.can_undo


def test_games_and_states_can_be_sent_to_another_process():
    state = played(dealt(), "Return Ant").resample(1, seed=2)
    state.notes["mine"] = [1]
    twin, game = pickle.loads(pickle.dumps((state, state.game)))
    assert twin.game is game and copy.deepcopy(game) is game
    assert (twin.save(), twin.view(None), twin.log(1)) == (
        state.save(),
        state.view(None),
        state.log(1),
    )


class Foreign:
    """An integer of another library, such as NumPy."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def test_other_libraries_integers_become_plain_ones():
    def course(number):
        rolled = dice(players=number(2), seed=number(1), script={"roll": [number(3)]}, checked=1)
        state = dealt()
        state.identify("Player 1.hand", number(0), "Wolf")
        saves = played(rolled, "Roll").save(), state.resample(number(1), number(2)).save()
        assert [rulesdsl.restore(save).save() for save in saves] == list(saves)
        return saves, json.dumps(state.view(number(1))), state.log(number(1))

    assert course(Foreign) == course(int)


@pytest.mark.parametrize("seat", ["0", 1.0, True, -1, 2])
@pytest.mark.parametrize("method", ["view", "table", "log", "resample"])
def test_a_wrong_seat_is_explained(method, seat):
    with pytest.raises(ValueError, match="There is no seat"):
        getattr(dice(), method)(seat)


@pytest.mark.parametrize("given", [None, {}, Path("game.json")])
def test_restore_says_that_it_takes_text(given):
    with pytest.raises(TypeError, match="the text of a saved game"):
        rulesdsl.restore(given)


def test_replay_says_that_it_takes_a_loaded_game():
    with pytest.raises(TypeError, match="`rulesdsl.load`"):
        next(rulesdsl.replay(dice().save(), game="hearts"))


def test_no_save_is_made_that_could_not_be_restored():
    state = dice()
    for _ in range(DEEPEST - 2):
        state.notes = {"inner": state.notes}
    assert rulesdsl.restore(state.save()).notes == state.notes
    for notes in ({"inner": state.notes}, [1]):
        state.notes = notes
        with pytest.raises(ValueError, match="The notes of a save"):
            state.save()


def test_a_save_is_known_to_be_cut_off_however_early():
    save = dice().save()
    for length in (1, 10, 40, len(save) - 2):
        with pytest.raises(rulesdsl.RulesError, match="cut off"):
            rulesdsl.restore(save[:length])


def test_a_failed_write_names_the_file_and_spares_a_read_only_one(tmp_path, monkeypatch):
    with pytest.raises(FileNotFoundError) as raised:
        dice().write_save(tmp_path / "nowhere/game.json")
    assert raised.value.filename == str(tmp_path / "nowhere/game.json")
    (tmp_path / "kept").write_text("mine")
    monkeypatch.setattr("os.access", lambda *_: False)  # The superuser may write any file.
    with pytest.raises(PermissionError):
        dice().write_save(tmp_path / "kept")
    assert (tmp_path / "kept").read_text() == "mine"


def test_a_games_settings_cannot_be_changed_from_outside():
    game_from(DICE).settings["lucky"].default.append("Owl")
    assert dice().settings["lucky"] == []


def test_undo_goes_back_past_the_snapshots():
    state = played(dice(), "Roll", "Roll")
    earlier = state.save(), state.view(0), state.log(0)
    played(state, *["Pass"] * (SNAPSHOTS + 3))
    for _ in range(SNAPSHOTS + 3):
        state.undo()
    assert (state.save(), state.view(0), state.log(0)) == earlier
    state.undo()
    state.undo()
    with pytest.raises(rulesdsl.IllegalMove):
        state.undo()


def test_a_fault_names_its_line_and_can_be_replayed():
    rules = DICE.replace("var points: number", "var points: number from 0 to 5")
    state = game_from(rules).new(seed=1, script={"roll": [6]})
    before = state.view(None)
    with pytest.raises(rulesdsl.RuleFault) as raised:
        state.apply("Roll")
    fault = pickle.loads(pickle.dumps(raised.value))
    assert (fault.file, fault.line) == ("small/game.rules", line_of(rules, "+= roll"))
    assert "6" in fault.cause
    assert state.view(None) == before and played(state, "Pass").to_move == 1
    with pytest.raises(rulesdsl.RuleFault) as again:
        rulesdsl.restore(fault.save)
    assert again.value.diagnostics == fault.diagnostics


def test_invariants_are_checked_on_request():
    game = game_from(DICE + 'invariant "modest": no player where player.points > 2\n')
    assert played(game.new(script={"roll": [3]}), "Roll").to_move == 1
    with pytest.raises(rulesdsl.RuleFault, match="modest"):
        game.new(script={"roll": [3]}, checked=True).apply("Roll")


def test_the_trace_gives_each_change_with_its_line():
    state = played(dice(script={"roll": [4]}), "Roll")
    changes = [line for line in state.log(0, trace=True) if line.kind == "trace"]
    line = line_of(DICE, "+= roll")
    assert any(c.span.line == line and "points" in c.text and "4" in c.text for c in changes)
    assert all(line.kind != "trace" for line in state.log(0))
    traced = played(dice(script={"roll": [4]}, trace=True), "Roll")
    assert traced.log(0, trace=True) == state.log(0, trace=True)


def test_a_scripted_shuffle_lies_topmost_first():
    state = dealt()
    assert zone(state, "Player 2.hand") == ["Cat", "Dog"]
    assert zone(state, "deck")[-2:] == ["Hen", "Gnu"]
    state.script({"DECK": [[None, "ant", "Wolf", "Wolf"]]})
    assert zone(played(state, "Return Ant"), "deck")[-4:-1] == ["Wolf", "Wolf", "Ant"]
    assert rulesdsl.restore(state.save()).view(None) == state.view(None)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ({"dekc": []}, 'Did you mean "deck"?'),
        ({"deck": [["Wolff"]]}, 'Did you mean "Wolf"?'),
        ({"roll": [1.5]}, "a whole number or None, not 1.5"),
        ({"deck": TOP}, "must be a list"),
        ({"deck": [["Ant", "Ant"]]}, 'no more of "Ant"'),
        ({"deck": [["Cat"]]}, 'it has no "Cat"'),
    ],
)
def test_a_bad_script_is_explained(script, message):
    state = dealt()
    with pytest.raises(rulesdsl.ScriptError, match=re.escape(message)):
        state.script(script)
        state.apply("Return Ant")
    assert state.history == []


def test_a_die_cannot_be_scripted_past_its_sides():
    with pytest.raises(rulesdsl.ScriptError, match="from 1 to 6"):
        dice(script={"roll": [7]}).apply("Roll")


def test_identify_follows_a_real_table():
    state = dealt()
    state.identify("Player 1.hand", 0, "Wolf")
    assert zone(state, "Player 1.hand", 0) == ["Ant", "Wolf"]
    assert zone(state, "Player 1.hand", 1) == ["a card", "a card"]
    assert "Play Wolf" in [move.id for move in state.legal_moves()]
    assert "Bee" in zone(state, "deck")
    assert rulesdsl.restore(state.save()).view(None) == state.view(None)
    with pytest.raises(rulesdsl.ScriptError, match="none is 2 from its top"):
        state.identify("Player 1.hand", 2, "Wolf")


def test_a_move_says_where_its_things_are():
    for state in positions(dealt(), seed=3):
        view = json.loads(json.dumps(state.view(state.to_move)))
        zones = {each["id"]: each["things"] for each in view["zones"]}
        for move in view["moves"]:
            assert bool(move["things"]) >= move["id"].startswith(("Play ", "Take ", "a card"))
            for thing in move["things"]:
                assert zones[thing["zone"]][thing["index"]].get("id") == thing.get("id")
