import json
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.apps.terminal.screen import Screen

GAME = """\
game "Duet":
  players: 2
kind card:
  back: "a card"
## Flies [bold]high.
card Owl "Owl \u202e"
card Fox, Elk, Yak
zone deck of card:
  seen by: nobody
  ordered: yes
var luck: number
extend kind player:
  var steps: number
  zone hand of card:
    seen by: owner
on setup:
  put cards in deck
  shuffle deck
on play:
  repeat:
    for each player:
      player chooses asking "What now?":
        option "Walk on":
          player.steps += 1
          player wins because "far enough" if player.steps == 3
        option "Walk back": player.steps -= 1
        option "Draw": deal 1 from deck to player.hand
        option "Roll": luck = roll 1
        option "Feel": say "{top of deck == Yak}"
        option "Trip": luck = 1 / luck
"""


@pytest.fixture(autouse=True)
def pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RULESDSL_SAVES", str(tmp_path / "saves"))
    (tmp_path / "duet").mkdir()
    (tmp_path / "duet/pack.yaml").write_text("name: duet\n")
    (tmp_path / "duet/game.rules").write_text(GAME, "utf-8")


def run(*words, keys=""):
    return CliRunner().invoke(main, list(words), input=keys.replace(";", "\n") + "\n")


def play(keys, *options):
    return run("play", "duet", "--seed", "1", "--save", "game.json", *options, keys=keys)


def saved(file="game.json"):
    with open(file, "rb") as stream:
        return rulesdsl.restore(stream.read())


def test_a_whole_game_by_numbers_and_words():
    result = play("1;BACK;walk  ON;2;1")
    assert result.exit_code == 0
    assert saved().history == ["Walk on", "Walk back"] * 2 + ["Walk on"]
    assert "Player 1: steps 2" in result.output and "deck: a card x4" in result.output
    assert "Game over. Player 1 wins: far enough." in result.output
    assert "Pass the keyboard" not in result.output


@pytest.mark.parametrize(
    "answer", ["0", "7", "-1", "walk", "dra", "9" * 5000, "²", "\x1b[2J", "1 2"]
)
def test_a_mistyped_answer_changes_nothing(answer):
    result = play(answer)
    assert (result.exit_code, saved().history) == (0, [])
    assert re.search("is not a move here|fits several", result.output)
    assert "\x1b" not in result.output


def test_the_end_of_input_keeps_the_game_and_its_bots():
    result = run("play", "connect-four", "--bot", "2=random", keys="4")
    file = re.search(r"--resume '?([^'\n]+)", result.output)[1]
    assert len(saved(file).history) == 2
    assert run("play", "--resume", file, keys="4").exit_code == 0
    assert len(saved(file).history) == 4


def test_ctrl_c_keeps_the_game(monkeypatch):
    answers = ["1", "2"]

    def ask(self, prompt):
        if not answers:
            raise KeyboardInterrupt
        return answers.pop(0)

    monkeypatch.setattr(Screen, "ask", ask)
    result = play("")
    assert (result.exit_code, saved().history) == (130, ["Walk on", "Walk back"])
    assert "\n\nThe game is saved. To go on: rulesdsl play --resume game.json" in result.output


def test_no_file_is_saved_over(tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert run("play", "duet", "--save", "notes").exit_code == 2
    output = play("1;save notes;save no/folder;save my game.json;2").output
    assert output.count("Cannot save") == 2 and (tmp_path / "notes").read_text() == "mine"
    assert (len(saved().history), len(saved("my game.json").history)) == (1, 2)


def test_a_game_is_kept_even_if_the_saves_folder_cannot_be_made(tmp_path, monkeypatch):
    (tmp_path / "saves").write_text("")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    output = run("play", "duet", keys="1").output
    assert saved(re.search(r"--resume '?([^'\n]+)", output)[1]).history == ["Walk on"]


def test_each_screen_holds_one_players_secrets(monkeypatch):
    monkeypatch.setattr(Screen, "erase", lambda self: self.say("<erased>"))
    output = play("draw;draw;why;log;1;1").output
    zones = {zone["id"]: zone["things"] for zone in saved().view(None)["zones"]}
    cards = {seat: zones[f"Player {seat}.hand"][0]["title"][:3] for seat in "12"}
    *screens, last = output[output.index("Pass the keyboard") :].split("<erased>")
    assert len(screens) == 4 and not any(card in last for card in cards.values())
    for screen in screens:
        (seat,) = set(re.findall(r"Player (\d)>", screen))
        assert f"Pass the keyboard to Player {seat}" in screen
        assert cards["1" if seat == "2" else "2"] not in screen
    assert cards["1"] in screens[1] and cards["2"] in screens[2]


@pytest.mark.parametrize(("move", "stands"), [("1", 0), ("draw", 1), ("roll", 1), ("feel", 1)])
def test_among_people_undo_is_no_way_to_peek(move, stands):
    play(f"{move};undo")
    assert len(saved().history) == stands


def test_undo_at_the_hand_over_shows_nothing_until_the_keyboard_is_back(monkeypatch):
    monkeypatch.setattr(Screen, "erase", lambda self: self.say("<erased>"))
    monkeypatch.setattr(Screen, "has_keyboard", property(lambda s: True, lambda s, v: 0), False)
    last = play("draw;;back;undo;quit").output.split("<erased>")[-1]
    assert saved().history == ["Draw"]
    assert (
        re.findall(r"Pass the keyboard to Player (\d)", last) == ["1", "2"] and "hand" not in last
    )


def test_alone_undo_goes_back_past_the_bots():
    result = run("play", "connect-four", "--bot", "2=random", "--save", "g", keys="1;2;undo;u;undo")
    assert saved("g").history == [] and result.output.count("no move to take back") == 1


def test_why_gives_the_rule_and_its_line():
    output = play("1;why steps").output
    assert "Player 1.steps = 1\n      duet/game.rules:24, in on play:  player.steps += 1" in output


def test_look_shows_a_packs_text_as_text():
    output = play("look owl").output
    assert "Flies [bold]high." in output and "\u202e" not in output


def rewrite(*changes):
    text = GAME
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    with open("duet/game.rules", "w", encoding="utf-8") as file:
        file.write(text)


def test_a_move_that_is_a_number_has_that_number():
    bid = 'player may choose bid from -1 to 2 asking "Bid?"\n      player chooses asking'
    rewrite(("player chooses asking", bid))
    output = play("2;1;4;0;2;-1;2;3").output
    assert saved().history == ["2", "Walk on", "0", "Walk back", "-1", "Walk back", "Skip"]
    assert "  -1) -1\n   0) 0\n   1) 1\n   2) 2\n   3) Skip" in output
    assert "Type a number from -1 to 3" in output


def test_a_number_that_has_left_the_list_plays_no_other():
    output = run("play", "connect-four", "--save", "g", keys="3;3;3;3;3;3;3;4").output
    assert saved("g").history == ["3"] * 6 + ["4"]
    assert '"3" is not a move here. Type a number of the list' in output


def test_a_commands_name_may_begin_the_words_of_a_move():
    rewrite(('"Roll"', '"Roll the log over"'))
    play("log over")
    assert saved().history == ["Roll the log over"]


@pytest.mark.parametrize(
    ("asking", "own", "others"),
    [
        ('chooses asking "What now?"', "What now? Walk on", "What now? Walk on"),
        ('chooses asking "Act"', "Act: Walk on", "Act: Walk on"),
        ('chooses asking "With {luck}?"', "With 0? Walk on", "Walk on"),
        ('secretly chooses asking "What now?"', "What now? Walk on", "(a secret choice)"),
    ],
)
def test_a_move_is_told_with_its_question_unless_that_could_hold_a_secret(asking, own, others):
    rewrite(('chooses asking "What now?"', asking))
    play("1")
    for seat, told in (("1", own), ("2", others)):
        assert f"1. Player 1: {told}\n" in run("replay", "game.json", "--seat", seat).output
    assert str(saved().resample(1, seed=1).log(None)[0]) == f"Player 1: {others}"


@pytest.mark.parametrize("asked", ["look 4", "rules roll", "look gambles", "look chancy"])
def test_look_explains_a_move_or_a_verb(asked):
    verb = (
        "## A chancy thing.\nverb (player) gambles (sides: number):\n  luck = roll sides\non setup:"
    )
    rewrite(("luck = roll 1", "player gambles 1"), ("on setup:", verb))
    assert re.search(r"\(player\) gambles \(sides\)\n +A chancy thing.", play(asked).output)


def test_look_at_a_move_shows_only_the_things_that_the_player_knows():
    pick = "player chooses card from {}\n      player chooses asking"
    looks = "look 1;look 2;look 3;look 4"
    rewrite(("player chooses asking", pick.format("deck")))
    assert "Flies" not in play(looks).output
    rewrite(("player chooses asking", pick.format("deck")), ("  seen by: nobody\n", ""))
    assert run("play", "duet", keys=looks).output.count("Flies") == 1


def test_look_suggests_a_name():
    assert 'Nothing is called "Foxx". Did you mean "Fox"?' in play("look Foxx").output


def test_play_starts_without_the_modules_that_look_needs():
    code = "import rulesdsl.apps.cli.play, sys; print('rulesdsl.language.wording' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_save_is_not_taken_for_another_game_or_for_a_pack():
    play("1")
    assert run("play", "duet", "--resume", "game.json").exit_code == 0
    assert "game of Duet, not of hearts" in run("play", "hearts", "--resume", "game.json").output
    assert "rulesdsl play --resume game.json" in run("play", "game.json").output


def test_a_hint_sees_a_winning_move_and_makes_none():
    output = run("play", "connect-four", "--save", "g", keys="1;2;1;2;1;2;hint").output
    assert "A bot would choose 1)" in output and len(saved("g").history) == 6


def test_a_fault_names_its_line_and_can_be_replayed():
    result = play("1;trip")
    assert (result.exit_code, saved().history) == (1, ["Walk on"])
    assert "duet/game.rules:30" in result.output
    again = run("replay", re.search(r"rulesdsl replay '?([^'\n]+)", result.output)[1])
    assert again.exit_code == 1
    assert "1. Player 1: What now? Walk on" in again.output and "duet/game.rules:30" in again.output


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["duet", "--bot", "3=random"],
        ["duet", "--bot", "random"],
        ["duet", "--bot", "1=clever"],
        ["duet", "--players", "9"],
        ["duet", "--set", "a=b"],
        ["--resume", "nothing.json"],
    ],
)
def test_wrong_usage(words):
    assert run("play", *words).exit_code == 2


def test_a_damaged_save_is_refused_and_left_alone(tmp_path):
    play("1")
    damaged = json.dumps(json.loads((tmp_path / "game.json").read_text("utf-8")))[:-40]
    (tmp_path / "game.json").write_text(damaged)
    assert (
        run("play", "--resume", "game.json").exit_code == run("replay", "game.json").exit_code == 1
    )
    assert (tmp_path / "game.json").read_text() == damaged


def test_replay_for_a_referee_and_for_one_seat():
    play("draw;1")
    card = saved().view(0)["zones"][1]["things"][0]["title"][:3]
    assert re.search(
        f"{card}.* goes to Player 1's hand", run("replay", "game.json", "--trace").output
    )
    other = run("replay", "game.json", "--trace", "--table", "--seat", "2").output
    assert card not in other.partition("Draw")[2]
    assert "player.steps += 1" in other and "Player 1 is to move" in other


def test_bots_alone_play_to_the_end():
    result = run("play", "hearts", "--bot", "all=random")
    assert result.exit_code == 0 and "Game over." in result.output


def test_a_stale_sitting_keeps_its_moves_apart_from_newer_ones(monkeypatch):
    play("1")
    answers = iter(["Walk back", "quit"])

    def answer_late(self, prompt):
        if len(saved().history) == 1:
            newer = saved()
            newer.apply("Roll")
            newer.apply("Roll")
            newer.write_save("game.json")
        return next(answers)

    monkeypatch.setattr(Screen, "ask", answer_late)
    output = run("play", "--resume", "game.json").output
    assert "Another program has saved other moves in game.json" in output
    assert saved().history == ["Walk on", "Roll", "Roll"]
    assert saved(output.split("--resume ")[-1].strip()).history == ["Walk on", "Walk back"]


def test_a_resumed_game_says_that_its_pack_has_changed(tmp_path):
    play("1")
    assert "has changed" not in run("play", "--resume", "game.json").output
    (tmp_path / "duet/game.rules").write_text(GAME.replace("Draw", "Take"), "utf-8")
    output = run("play", "--resume", "game.json").output
    assert "The pack duet has changed since this game began (game.rules)." in output
    assert "Draw" in output


def test_the_classic_windows_console_is_erased_without_escape_codes(monkeypatch, capsys):
    commands, screen = [], Screen()
    screen.is_terminal, screen.has_keyboard = True, False
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    monkeypatch.setattr("os.system", commands.append)
    screen.erase()
    assert commands == ["cls"] and not capsys.readouterr().out
