"""The duel pack agrees with recorded games, and the replay notices every kind of difference."""

import json
from pathlib import Path

import pytest
import replay_duel

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared" / "games" / "duel"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/games/duel is absent")


def recorded(victory):
    lines = (SHARED / "games.jsonl").read_text("utf-8").splitlines()
    return [game for game in map(json.loads, lines) if game["result"]["victory"] == victory]


@needs_shared
@pytest.mark.parametrize("victory", ["civilian", "military", "science"])
def test_recorded_games_replay(tmp_path, capsys, victory):
    games = recorded(victory)[:3]
    file = tmp_path / "games.jsonl"
    file.write_text("\r\n\r\n".join(map(json.dumps, games)), "utf-8-sig")
    assert replay_duel.main([str(file)]) == 0
    decisions = sum(len(game["steps"]) for game in games)
    assert capsys.readouterr().out == f"3 games, {decisions} decisions, 0 mismatches\n"


CHANGES = {
    "decision 9: player": lambda game: game["steps"][8].update(player=1),
    "decision 9: coins": lambda game: game["steps"][8].update(coins=[7, 8]),
    "decision 9: pawn": lambda game: game["steps"][8].update(pawn=1),
    "decision 9: moves": lambda game: game["steps"][8]["legal"].pop(),
    "decision 1: moves": lambda game: game["steps"][0]["legal"].append("token Law"),
    "is not legal": lambda game: game["steps"][8].update(move="build Palace"),
    "the record stops": lambda game: game["steps"].pop(),
    "the record goes on": lambda game: game["steps"].append(game["steps"][-1]),
    "result: winners": lambda game: game["result"].update(winner=None),
    "result: victory": lambda game: game["result"].update(victory="science"),
    "result: scores": lambda game: game["result"].update(scores=[1, 2]),
    '"Moon"': lambda game: game["deal"].update(tokens=["Moon"] * 5),
    "$.steps[0].coins": lambda game: game["steps"][0].update(coins="7"),
}


@needs_shared
@pytest.mark.parametrize("noticed", CHANGES)
def test_a_changed_record_is_a_mismatch(noticed):
    game = next(game for game in recorded("civilian") if game["result"]["winner"] is not None)
    CHANGES[noticed](game)
    (mismatch,) = replay_duel.replay([json.dumps(game)]).mismatches
    assert noticed in mismatch


def test_a_line_that_is_no_game_fails_the_run(tmp_path, capsys):
    file = tmp_path / "games.jsonl"
    file.write_text("{oops\n[]\n", "utf-8")
    assert replay_duel.main([str(file)]) == 1
    first, second, last = capsys.readouterr().out.splitlines()
    assert first.startswith("line 1: this line is not JSON")
    assert second.startswith("line 2: this is not a game record")
    assert last == "2 games, 0 decisions, 2 mismatches"


def test_an_empty_file_does_not_pass(tmp_path, capsys):
    (tmp_path / "games.jsonl").touch()
    with pytest.raises(SystemExit, match="2"):
        replay_duel.main([str(tmp_path / "games.jsonl")])
    assert "has no games" in capsys.readouterr().err
