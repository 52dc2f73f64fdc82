"""A save in format 2, frozen: a companion's game opens for ever, and plays as it did."""

import json
from pathlib import Path

import rulesdsl

SAVES = Path(__file__).parent / "saves"


def test_a_companions_game():
    text = (SAVES / "companion.save").read_text("utf-8")
    state, was = rulesdsl.restore(text), json.loads((SAVES / "companion.json").read_text("utf-8"))
    assert [str(line) for line in state.log(None)] == was["log"]
    assert state.view(0) == was["view"]
    assert json.loads(state.save()) == json.loads(text) and json.loads(text)["version"] == 2
