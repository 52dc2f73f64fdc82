"""What must hold of every pack under content/. tools/soak.py runs this with larger counts."""

import functools
import os
import random
from dataclasses import replace

import pytest

import rulesdsl
from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.lower.compiler import compile_rules
from rulesdsl.host.loading import game_of
from rulesdsl.host.packs.find import bundled_packs, shown
from rulesdsl.host.packs.reading import analyse
from rulesdsl.runtime.building import sources_of
from rulesdsl.runtime.names import title_of
from rulesdsl.runtime.seeds import game_seed, seed_words
from rulesdsl.runtime.simulation.batches import Plan, Simulator
from rulesdsl.tools.testing.coverage import Coverage
from rulesdsl.tools.testing.random_games import display, random_games
from rulesdsl.tools.testing.setups import setups
from rulesdsl.tools.testing.suite import Options, Suite

FAST_GAMES = int(os.environ.get("SOAK_FAST_GAMES", 30))
"""On WebAssembly, for each player count and setting."""
SLOW_GAMES = int(os.environ.get("SOAK_SLOW_GAMES", 1))
"""On the interpreter, in all."""
IS_SOAK = "SOAK_SLOW_GAMES" in os.environ
DECISIONS = layout.MOST_DECISIONS if IS_SOAK else 60
"""How far a game is played on the interpreter."""
EVERY = 1 if IS_SOAK else 14
"""Resampling is checked at one decision in so many."""

pytestmark = pytest.mark.parametrize("pack", sorted(bundled_packs()), scope="module")


@functools.lru_cache(1)
def suite_of(pack):
    return Suite(analyse([pack]), shown(bundled_packs()[pack]), Options(games=0))


@functools.lru_cache(1)
def load(pack):
    return game_of(suite_of(pack).analysis)


@functools.lru_cache(1)
def accepted_setups(game):
    def is_accepted(players, settings):
        try:
            Simulator(game, Plan(players, 0, settings), machine).play(1)
        except rulesdsl.SettingsError:
            return False
        return True

    machine = game.machine("wasm")
    return [setup for setup in setups(game) if is_accepted(*setup)]


def slow_games(game):
    """New states, going through the set-ups in a mixed order."""
    found = accepted_setups(game)
    found = random.Random(0).sample(found, len(found))
    for seed in range(SLOW_GAMES):
        players, settings = found[seed % len(found)]
        yield game.new(players, seed, settings)


def moves_at_random(state):
    """Yields each move just before it is made."""
    chooser = random.Random(state.seed)
    while not state.over and state.position.moves < DECISIONS:
        move = chooser.choice(state.legal_moves())
        yield move
        state.apply(move)


def failures(cases):
    return [f"{c.name}: {p.diagnostic}" for c in cases for p in c.problems]


def test_scenarios_pass_with_no_warning(pack):
    suite = suite_of(pack)
    cases = list(suite.cases())
    assert cases and failures(cases) == []
    assert suite.analysis.diagnostics + suite.warnings == []


def test_random_games_end_soundly(pack):
    game = load(pack)
    cases = list(random_games(game, game.machine("wasm"), FAST_GAMES, seed=1))
    cases.append(display(game, seed=1, share=1 if IS_SOAK else 0.3))
    assert failures(cases) == [] and not game.runner.unfilled
    assert sum(case.games for case in cases) == FAST_GAMES * len(accepted_setups(game))


@pytest.mark.long_for("amazons-fan")
def test_the_executors_give_one_digest(pack):
    game = load(pack)
    plan = Plan(game.default_players, seed=2, limit=DECISIONS)
    fast, slow = (Simulator(game, plan, game.machine(name)) for name in ("wasm", "python"))
    checked = Simulator(game, replace(plan, checked=True), fast.machine)
    assert len({run.play(SLOW_GAMES).digest for run in (fast, slow, checked)}) == 1


@pytest.mark.long_for("amazons-fan")
def test_the_executors_agree_after_every_move(pack):
    game = load(pack)
    tracked, untracked = game.machine("wasm"), game.machine("wasm")
    untracked.set(layout.UNTRACKED, 1)
    for state in slow_games(game):
        for machine in (tracked, untracked):
            machine.write(layout.STATE, game.blank_image(state.players, state.settings))
            machine.call("seed_generator", *seed_words(state.seed))
            machine.call("begin", 0)
        for move in moves_at_random(state):
            assert tracked.read(layout.STATE, len(state.position.image)) == state.position.image
            for machine in (tracked, untracked):
                machine.call("answer", move.index)
        assert tracked.read(layout.STATE, len(state.position.image)) == state.position.image
        header = layout.HEADER_END - layout.STATE
        assert untracked.read(layout.STATE, header) == state.position.image[:header]


@pytest.mark.long_for("amazons-fan")
def test_a_seat_cannot_tell_a_resampled_state_from_the_true_one(pack):
    game, hidden, differing = load(pack), 0, 0
    for state in slow_games(game):
        for turn, _ in enumerate(moves_at_random(state)):
            if turn % EVERY:
                continue
            for seat in {state.to_move, turn // EVERY % state.players}:
                guess, view = state.resample(seat, seed=turn), state.view(seat)
                assert guess.view(seat) == view
                assert guess.resample(seat, 0).view(None) == state.resample(seat, 0).view(None)
                if sum("back" in thing for zone in view["zones"] for thing in zone["things"]) > 9:
                    hidden += 1
                    differing += guess.view(None)["zones"] != state.view(None)["zones"]
    has_hidden_zones = any(zone.cell.zone.seen_by for zone in game.program.rules.zones)
    assert differing >= 0.9 * hidden and bool(hidden) == has_hidden_zones


@pytest.mark.long_for("amazons-fan")
def test_resampled_games_keep_their_invariants_and_play_on(pack):
    """As a search bot plays them. A trap fails the test."""
    game = load(pack)
    real, imagined = game.machine("wasm"), game.machine("wasm")
    imagined.set(layout.UNTRACKED, 1)
    found = accepted_setups(game)
    for seed in range(3 * SLOW_GAMES):
        real.write(layout.STATE, game.blank_image(*found[-seed * 5 % len(found)]))
        real.call("seed_generator", seed, 0)
        real.call("begin", 0)
        while (seat := real.get(layout.ASK_SEAT)) >= 0:
            index = real.call("bot_below", real.get(layout.ASK_COUNT))
            image = real.read(layout.STATE, real.get(layout.SP) - layout.STATE)
            imagined.write(layout.STATE, image)
            imagined.call("resample", seat, real.get(layout.BOT_GENERATOR), seed)
            imagined.call("check_invariants")
            imagined.call("play_out", layout.MOST_DECISIONS)
            assert imagined.get(layout.OVER)
            real.call("answer", index)


@pytest.mark.long_for("amazons-fan")
def test_a_game_restored_at_any_decision_goes_on_the_same(pack):
    for state in slow_games(load(pack)):
        course = [(state.position.image, state.clone()) for _ in moves_at_random(state)]
        images = [image for image, _ in course] + [state.position.image]
        # Restoring plays the steps again, so this passes through the save of each decision.
        assert [step.position.image for step in rulesdsl.replay(state.save())] == images
        middle = random.Random(state.seed).randrange(len(course))
        again = rulesdsl.restore(course[middle][1].save())
        for move in state.history[middle:]:
            again.apply(move)
        assert again.position.image == state.position.image
        assert (again.result, again.log(0)) == (state.result, state.log(0))


def test_random_games_play_every_card(pack):
    """One with rules has run them. Any other was chosen in a move, or lay open at the end."""
    analysis = suite_of(pack).analysis
    game = rulesdsl.Game(compile_rules(analysis.checked(), coverage=True), sources_of(analysis))
    coverage, links = Coverage(game, shown(bundled_packs()[pack])), game.program.links
    machine, found = coverage.machine, accepted_setups(load(pack))
    for batch in range(100):
        for players, settings in found:
            Simulator(game, Plan(players, batch, settings), machine).play(1 + 200 // len(found))
        if not coverage.gaps().unplayed:
            break
        # Random play never brings a villain to its later stages.
        for players, settings in found if batch >= 3 else ():
            Simulator(game, Plan(players, batch, settings, bots=("search:20",)), machine).play(1)
            if not coverage.gaps().unplayed:
                break
    assert [definition.name for definition in coverage.gaps().unplayed] == []

    movable = game.program.rules.things[: links.movable]
    owners = {r.owner for routine in game.program.rules.routines for r in routine.reactions}
    unseen = {
        game.names.model_of[thing]
        for thing in movable
        if thing.definition.pack == pack
        and not (thing.definition.effect or thing.definition in owners)
    }
    for number in range(3000):
        if not unseen:
            break
        players, settings = found[number % len(found)]
        machine.write(links.arena, game.blank_image(players, settings))
        machine.call("set_table", links.arena, *seed_words(game_seed(0, number)))
        machine.call("begin", 0)
        words = set()
        while machine.get(layout.ASK_SEAT) >= 0:
            options, count, stride = machine.read(layout.ASK_OPTIONS, 3)
            index = machine.call("bot_below", count)
            words.update(machine.read(options + index * stride, stride))
            machine.call("answer", index)
        everyone = (1 << players) - 1
        for thing in movable:
            zone = machine.get(links.zone_of + thing.index)
            is_open = zone and machine.call("viewers", zone) & everyone == everyone
            if is_open or layout.THING + thing.index in words:
                unseen.discard(game.names.model_of[thing])
    assert sorted(map(title_of, unseen)) == []
