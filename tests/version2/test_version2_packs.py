"""What version 2 of the language promises. `packs` and `packs.json` are never edited."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import rulesdsl
from rulesdsl.apps.cli.main import main

HERE = Path(__file__).parent
RECORDED = json.loads((HERE / "packs.json").read_text("utf-8"))


def test_the_scenarios_of_version_2_pass():
    result = CliRunner().invoke(main, ["test", str(HERE / "packs"), "--games", "5"])
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("pack", RECORDED)
def test_a_game_of_version_2_offers_the_same_moves_and_ends_the_same(pack):
    state, recorded = rulesdsl.load(HERE / "packs" / pack).new(2, seed=1), RECORDED[pack]
    for offered, move in recorded["moves"]:
        assert [each.id for each in state.legal_moves()] == offered
        state.apply(move)
    assert state.view(None)["variables"] == recorded["variables"]
    assert state.result.reason == recorded["reason"]
