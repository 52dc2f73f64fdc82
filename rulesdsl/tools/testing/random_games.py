"""Plays seeded random games in search of faults, stalls and broken invariants."""

from __future__ import annotations

import random
import time
from collections.abc import Iterator
from typing import Any

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.runtime.errors import RuleFault, SettingsError
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.machines.machine import Machine
from rulesdsl.runtime.simulation.batches import Plan, Simulator
from rulesdsl.runtime.simulation.tally import Tally
from rulesdsl.tools.testing.cases import Case, Problem
from rulesdsl.tools.testing.coverage import Coverage
from rulesdsl.tools.testing.setups import describe, setups
from rulesdsl.tools.testing.steering import find_fault

GROUP = "random games"
USUAL_GAMES = {"wasm": 100, "python": 2}
"""For each set-up, by executor."""
MOST_EFFORT = 1000
"""Steering works harder with more random games, up to this many."""
ENOUGH_STALLS = 3
DISPLAY_DECISIONS = 150
VARIED_DECISIONS = 41
FEWEST_DECISIONS = 11
DISPLAY_EVERY = 10


def random_games(
    game: Game, machine: Machine, games: int, seed: int, coverage: Coverage | None = None
) -> Iterator[Case]:
    """One case for each set-up. A fault is explained in the first that has it.

    With `coverage`, whose machine it must be, some games are steered: in the first set-up, and
    in each that has run a new line.
    """
    explained: dict[int | None, Diagnostic] = {}
    span, is_first = game.program.rules.span, True
    for players, settings in setups(game):
        started = time.perf_counter()
        simulator = Simulator(game, Plan(players, seed, settings, checked=True), machine)
        tally, lines = Tally([0] * players), coverage.count() if coverage else 0
        try:
            for batch in simulator.batches(games):
                tally.add(batch)
                if tally.stalls >= ENOUGH_STALLS:
                    break
        except SettingsError as refusal:
            if settings:
                continue
            message = f"The rules refuse the default settings: {refusal}"
            problems = [Problem(Diagnostic("refused", message, span))]
        else:
            problems = list(_problems(simulator, tally, explained))
            if coverage and not problems and (is_first or coverage.count() > lines):
                is_first = False
                problems = list(_steered(simulator, coverage, games, explained))
        seconds = time.perf_counter() - started
        yield Case(GROUP, describe(players, settings), span, seconds, problems, tally.games)


def _problems(
    simulator: Simulator, tally: Tally, explained: dict[int | None, Diagnostic]
) -> Iterator[Problem]:
    count = f"Of {tally.games} games, {tally.faults} had a fault and {tally.stalls} stalled."
    for failure in tally.shortest_failures():
        if failure.site in explained:
            yield Problem(explained[failure.site], [count])
        else:
            fault = simulator.explain(failure)
            explained[failure.site] = fault.diagnostics[0]
            when = f"This one came to it after {failure.decisions} decisions."
            yield Problem(fault.diagnostics[0], [f"{count} {when}"], fault.save)


def _steered(
    simulator: Simulator, coverage: Coverage, games: int, explained: dict[int | None, Diagnostic]
) -> Iterator[Problem]:
    if found := find_fault(simulator, coverage, min(games, MOST_EFFORT)):
        failure, choices = found
        when = f"A steered game came to it after {failure.decisions} decisions."
        if failure.site in explained:
            yield Problem(explained[failure.site], [when])
        else:
            fault = simulator.explain(failure, choices)
            explained[failure.site] = fault.diagnostics[0]
            yield Problem(fault.diagnostics[0], [when], fault.save)


def display(game: Game, seed: int, share: float = 1) -> Case:
    """Plays with what the fast games leave out: messages, labels, the table and the outlook.

    It makes this `share` of the usual decisions.
    """
    started, chooser = time.perf_counter(), random.Random(seed)
    problems = []
    usual: list[tuple[int, dict[str, Any]]] = [
        (players, {}) for players in sorted({game.min_players, game.max_players})
    ]
    varied = [
        (n, given) for n, given in setups(game) if n == game.default_players and len(given) == 1
    ]
    for players, settings in usual + varied:
        decisions = VARIED_DECISIONS if settings else DISPLAY_DECISIONS
        try:
            state = game.new(players, seed, settings)
            for decision in range(max(FEWEST_DECISIONS, round(decisions * share))):
                if decision % DISPLAY_EVERY == 0 or state.over:
                    state.table(state.to_move or 0)
                    with game.runner.at(state.position) as machine:
                        machine.call("outlook", state.to_move or 0)
                if state.over:
                    break
                state.apply(chooser.choice(state.legal_moves()))
        except RuleFault as fault:
            problems.append(Problem(fault.revealed().diagnostics[0], save=fault.save))
            break
        except SettingsError:
            continue  # `random_games` reports it.
    seconds = time.perf_counter() - started
    return Case(GROUP, "the table and messages", game.program.rules.span, seconds, problems)
