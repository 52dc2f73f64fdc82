"""The optimiser changes the course of no bundled game."""

import functools

import pytest

import rulesdsl
from rulesdsl.compiler.ir.link import link
from rulesdsl.compiler.lower import compiler
from rulesdsl.runtime.machines.wasmtime import WasmMachine
from rulesdsl.runtime.simulation.batches import Plan, Simulator

PACKS = ["amazons", "champions", "connect-four", "duel", "hearts", "olympus", "superheroes"]


def outcome(game, module, checked):
    plan = Plan(game.default_players, checked=checked)
    tally = Simulator(game, plan, WasmMachine(module)).play(100)
    return tally.course, tally.decisions, tally.wins, tally.faults


@pytest.mark.parametrize("pack", PACKS)
@pytest.mark.long_for("champions", "olympus", "superheroes")
def test_games_go_the_same_with_and_without_the_optimiser(pack, monkeypatch):
    game = rulesdsl.load(pack)
    monkeypatch.setattr(compiler, "link", functools.partial(link, optimised=False))
    plain = compiler.compile_rules(game.program.rules).module
    assert plain.constants_from is None
    # Checked games pause at every decision, and the others at none.
    assert outcome(game, game.program.module, True) == outcome(game, plain, False)
