"""What must hold of any input. Each check raises if it does not, and says how far the input got."""

from __future__ import annotations

import json
import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from unittest.mock import patch

import rulesdsl
from rulesdsl.compiler.ir.link import link
from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.lower import compiler
from rulesdsl.diagnostics.formats import FORMATS, render
from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.loading import sources_of
from rulesdsl.language.check.load import Analysis
from rulesdsl.runtime.machines.interpreter import Interpreter
from rulesdsl.runtime.machines.machine import Machine, Trap
from rulesdsl.runtime.machines.wasmtime import WasmMachine
from rulesdsl.runtime.seeds import seed_words
from rulesdsl.runtime.simulation.batches import Plan, Simulator

DECISIONS = 40


def is_told_safely(diagnostics: list[Diagnostic], sources: dict[str, str]) -> None:
    for form in FORMATS:
        text = render(diagnostics, form, sources)
        assert text == printable(text, lines=True), f"a control character in {form}"
    assert render(diagnostics, "github").count("\n") == len(diagnostics)
    assert all(p.message and p.line >= 1 and p.column >= 1 for p in diagnostics)


def compiled(analysis: Analysis, *, optimised: bool = True) -> rulesdsl.Game:
    with patch.object(compiler, "link", partial(link, optimised=optimised)):
        return rulesdsl.Game(compiler.compile_rules(analysis.checked()), sources_of(analysis))


def _outcome(machine: Machine, step: Callable[[], object]) -> object:
    try:
        step()
    except Trap as trap:
        return trap.site, trap.value
    return machine.read(layout.STATE, machine.get(layout.SP) - layout.STATE)


def runs_alike(game: rulesdsl.Game, others: list[rulesdsl.Game], seed: int, games: int) -> None:
    """Both executors have one state after each move. The `others` give the same digest."""
    module, chance = game.program.module, random.Random(seed)
    machines: list[Machine] = [Interpreter(module), WasmMachine(module)]
    for number in range(games):
        players = chance.randint(game.min_players, game.max_players)
        for machine in machines:
            machine.write(layout.STATE, game.blank_image(players, {}))
            machine.call("seed_generator", *seed_words(seed + number))
        call = "begin", 0
        for _ in range(DECISIONS):
            slow, fast = (_outcome(m, partial(m.call, *call)) for m in machines)
            assert slow == fast, "the executors differ"
            if isinstance(slow, tuple) or machines[0].get(layout.ASK_SEAT) < 0:
                break
            call = "answer", chance.randrange(machines[0].get(layout.ASK_COUNT))
    plan = Plan(game.default_players, seed, limit=DECISIONS)
    runs = [(game, machines[1]), *((g, Interpreter(g.program.module)) for g in (game, *others))]
    with suppress(rulesdsl.SettingsError):
        digests = [Simulator(g, plan, machine).play(games).digest for g, machine in runs]
        assert len(set(digests)) == 1, f"the digests differ: {digests}"


def plays(game: rulesdsl.Game, seed: int) -> bool:
    """Whether a game went without a rule fault. No seat can tell a resampled state from it."""
    chance = random.Random(seed)
    try:
        state = game.new(None, seed, trace=True)
        for _ in range(DECISIONS):
            seat = chance.randrange(state.players)
            view = json.dumps(state.view(seat))
            assert json.dumps(state.resample(seat, seed).view(seat)) == view, "a view differs"
            state.table(seat)
            if state.over:
                break
            state.apply(chance.choice(state.legal_moves()))
    except (rulesdsl.RuleFault, rulesdsl.SettingsError):
        return False
    *_, again = rulesdsl.replay(state.save(), game=game)
    assert again.position.image == state.position.image, "the save differs"
    assert again.log(0) == state.log(0)
    return True
