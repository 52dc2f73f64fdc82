"""A state that steps on WebAssembly, read or unread, is the one that the interpreter gives."""

import dataclasses
import pickle
import random

import pytest
from small_packs import write_pack

import rulesdsl
from rulesdsl.runtime.machines.interpreter import Interpreter
from rulesdsl.runtime.runner import Runner


def twins(pack):
    """The game compiled, and the same held to the interpreter."""
    compiled, reference = rulesdsl.load(pack), rulesdsl.load(pack)
    compiled.runner.compile()
    compiled.tracer.compile()
    parts = reference.program, reference.names, reference.files
    reference.runner, reference.tracer = Runner(*parts), Runner(*parts, trace=True)
    assert not isinstance(compiled.runner.machine, Interpreter)
    return compiled, reference


@pytest.mark.parametrize("pack", ["amazons", "hearts", "connect-four", "duel"])
@pytest.mark.long_for("duel")
def test_whatever_is_read_and_whenever_it_is_as_on_the_interpreter(pack):
    states, chance = [game.new(seed=3) for game in twins(pack)], random.Random(1)
    readings = [
        *[lambda s: s.to_move] * 12,
        lambda s: (s.prompt, s.legal_moves()),
        lambda s: s.view(s.to_move),
        lambda s: s.log(0),
        lambda s: s.can_undo and s.undo(),
        lambda s: s.clone().history,
    ]
    for _ in range(60):
        if states[0].over:
            break
        index = chance.randrange(len(states[0].legal_moves()))
        for state in states:
            state.apply(state.legal_moves()[index])
        read = chance.choice(readings)
        assert read(states[0]) == read(states[1])
        assert states[0].position.image == states[1].position.image
    assert states[0].save() == states[1].save()
    assert states[0].log(None, trace=True) == states[1].log(None, trace=True)


def test_moves_that_nobody_reads_make_no_text(monkeypatch):
    game = rulesdsl.load("connect-four")
    game.runner.compile()
    with monkeypatch.context() as patch:
        patch.setattr(Runner, "_fill", None)
        state = game.new(seed=1)
        while not state.over:
            state.apply(state.legal_moves()[0])
    assert len(state.history) == 19 and rulesdsl.restore(state.save()).result == state.result


def test_an_unread_move_is_the_record_that_it_always_was():
    state = rulesdsl.load("connect-four").new()
    plain = rulesdsl.Move(state.legal_moves()[2].id, state.legal_moves()[2].label, 2)
    for read in (vars, repr, hash, dataclasses.asdict, dataclasses.replace, pickle.dumps):
        assert read(state.legal_moves()[2]) == read(plain)
    stale = state.legal_moves()[0]
    for _ in range(6):
        state.apply(state.legal_moves()[0])
    with pytest.raises(rulesdsl.IllegalMove):
        state.apply(stale)


FAULTY = """
game "Faulty":
  players: 1
var n: number = 2
on play:
  for each turn in 1 to 5:
    say "Half: {10 / n}"
    first of players chooses:
      option "Lower to {10 / (n - 1)}": n -= 1
      option "Divide": n = 10 / n
  players wins because "done"
"""


def test_faults_in_texts_and_in_rules_are_as_on_the_interpreter(tmp_path):
    told = []
    for game in twins(write_pack(tmp_path / "pack", FAULTY)):
        state = game.new(seed=1)
        for _ in range(2):
            state.apply(state.legal_moves()[0])
        with pytest.raises(rulesdsl.RuleFault) as caught:
            state.apply(state.legal_moves()[1])
        told.append((state.log(0), caught.value.cause, caught.value.save))
    assert told[0] == told[1] and told[0][0][-1].text == "Lower to ?"


def test_an_error_of_a_listener_leaves_compiled_code_as_itself():
    game = twins("hearts")[0]
    with pytest.raises(rulesdsl.ScriptError, match="lists 53 things"):
        game.new(script={"deck": [[None] * 53]})
    assert game.new(seed=1).prompt
