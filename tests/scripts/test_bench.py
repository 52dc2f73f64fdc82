"""The benchmark measures what it says it does. No test here looks at a clock."""

import runpy
from pathlib import Path

import pytest

import rulesdsl
from rulesdsl.compiler.kernel import layout
from rulesdsl.runtime.machines.wasmtime import WasmMachine

BENCH = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "bench.py"))


def test_playouts_start_from_openspiels_deals_and_differ():
    pyspiel = pytest.importorskip("pyspiel")
    game = rulesdsl.load("hearts")
    starts = BENCH["hearts_starts"](game, pyspiel.load_game("hearts"))
    assert all(
        len(state.legal_moves()) == len(other.legal_actions()) > 1 for state, other in starts
    )
    machine = WasmMachine(BENCH["with_rollouts"](game.program.module))
    image, arena = starts[1][0].position.image, game.program.links.arena
    machine.write(arena, image)
    endings = set()
    for _ in range(20):
        machine.call("rollouts", arena, len(image), 3)
        endings.add(tuple(machine.read(layout.SCORES, 4)))
    assert len(endings) > 10
    assert {sum(scores) for scores in endings} <= {26, 78}
