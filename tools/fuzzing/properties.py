"""What must hold of any input. Each check raises if it does not, and says how far the input got."""

from __future__ import annotations

import json
import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar
from unittest.mock import patch

import rulesdsl
from rulesdsl.compiler.ir.link import link
from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.lower import compiler
from rulesdsl.diagnostics.formats import FORMATS, render
from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.diagnostics.text import printable
from rulesdsl.language.check.load import Analysis
from rulesdsl.runtime.building import sources_of
from rulesdsl.runtime.machines.interpreter import Interpreter
from rulesdsl.runtime.machines.machine import Machine, Trap
from rulesdsl.runtime.machines.wasmtime import WasmMachine
from rulesdsl.runtime.seeds import seed_words
from rulesdsl.runtime.simulation.batches import Plan, Simulator

T = TypeVar("T")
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


def keeps_secrets(plain: rulesdsl.Game, secret: rulesdsl.Game, seed: int) -> None:
    """Both go the same way. In `secret`, a resample keeps a seat's view and forgets the truth."""
    chance = random.Random(seed)
    with suppress(rulesdsl.RuleFault, rulesdsl.SettingsError):
        model = plain.new(None, seed)
        state = _without_fault(partial(secret.new, None, seed))
        for _ in range(DECISIONS):
            assert _position(state) == _position(model), "secrecy changes the game"
            if (seat := state.to_move) is None:
                break
            with suppress(rulesdsl.RuleFault):
                guess = state.resample(seat, seed)
                assert guess.view(seat) == state.view(seat), "a view differs"
                again = [_position(each.resample(seat, 0)) for each in (guess, state)]
                assert again[0] == again[1], "a resample remembers the truth"
            index = chance.randrange(len(model.legal_moves()))
            model.apply(model.legal_moves()[index])
            _without_fault(partial(state.apply, state.legal_moves()[index]))


def _position(state: rulesdsl.State) -> object:
    view = state.view(None)
    return [view[key] for key in ("to_move", "result", "variables", "things", "zones")]


def _without_fault(step: Callable[[], T]) -> T:
    try:
        return step()
    except rulesdsl.RuleFault as fault:
        raise AssertionError("secrecy causes a rule fault") from fault
