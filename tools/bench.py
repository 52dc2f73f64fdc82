"""Measures speed and memory on one core. Run it with the Python of `.venv`.

Times are CPU time, so that other work on the machine matters little. docs/performance.md has the
method and the latest figures.
"""

from __future__ import annotations

import argparse
import dataclasses
import itertools
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import rulesdsl
from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, binary, const, store
from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.kernel.playout import (
    RECORD_DECISIONS,
    RECORD_STALLED,
    RECORD_WINNERS,
    RECORD_WORDS,
)
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.machines.interpreter import Interpreter
from rulesdsl.runtime.machines.machine import Machine, Trap
from rulesdsl.runtime.machines.wasmtime import WasmMachine
from rulesdsl.runtime.state import State

ROOT = Path(__file__).resolve().parent.parent
LONGEST_GAME = 100_000
PLAYOUTS_A_CALL = 500
DEALS = 20
PARTS = ["commands", "executors", "openspiel", "python", "rlc", "release", "table"]

RANKS = "Two Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace".split()  # noqa: SIM905
SUITS = ["clubs", "diamonds", "hearts", "spades"]
DIRECTIONS = ["nowhere", "left", "across", "right"]


def rate(work: Callable[[], int], seconds: float) -> float:
    """Repeats the work, which says how much it did, and gives the amount a second."""
    done, start = 0, time.process_time()
    while (elapsed := time.process_time() - start) < seconds or not done:
        done += work()
    return done / elapsed


def whole_games(game: Game, machine: Machine, batch: int) -> Callable[[], int]:
    """Work that sets up and plays random games, and counts their decisions."""
    image, arena = game.blank_image(game.default_players, {}), game.program.links.arena
    machine.write(arena, image)
    seeds = itertools.count(0, batch)

    def work() -> int:
        machine.set(layout.GAMES_DONE, 0)
        machine.call("play_games", arena, next(seeds), 0, batch, LONGEST_GAME, 0)
        records = machine.read(arena + len(image), batch * RECORD_WORDS)
        if RECORD_STALLED in records[RECORD_WINNERS::RECORD_WORDS]:
            raise SystemExit(f"A game of {game.title} did not end.")
        return sum(records[RECORD_DECISIONS::RECORD_WORDS])

    return work


def executors(packs: Sequence[str], seconds: float) -> None:
    print("Random decisions a second, in whole games with the default settings")
    print(f"{'pack':<14}{'WebAssembly':>13}{'interpreter':>13}{'ratio':>7}{'compiling':>11}")
    for pack in packs:
        game = rulesdsl.load(pack)
        start = time.process_time()
        native = WasmMachine(game.program.module)
        compiling = time.process_time() - start
        fast = rate(whole_games(game, native, 200), seconds)
        reference = whole_games(game, Interpreter(game.program.module), 1)
        reference()
        slow = rate(reference, seconds)
        print(f"{pack:<14}{fast:>13,.0f}{slow:>13,.0f}{fast / slow:>7.0f}{compiling:>9.2f} s")


def with_rollouts(module: ir.Module) -> ir.Module:
    """Adds `rollouts(image, words, count)`, which plays on from one position, again and again."""
    image, words, count = map(ir.Local, range(3))
    one_playout: list[ir.Stmt] = [
        ir.If(binary("<", count, ONE), [ir.Break(1)]),
        ir.Copy(const(layout.STATE), image, words),
        ir.Call(None, "play_out", [const(LONGEST_GAME)]),
        ir.Set(count.index, binary("-", count, ONE)),
    ]
    body = [store(const(layout.UNTRACKED), 0, ONE), ir.Loop(1, one_playout)]
    functions = {**module.functions, "rollouts": ir.Function("rollouts", 3, 3, body)}
    return dataclasses.replace(module, functions=functions, exports=[*module.exports, "rollouts"])


def connect_four_starts(game: Game, theirs: Any) -> list[tuple[State, Any]]:
    return [(game.new(seed=0), theirs.new_initial_state())]


def hearts_starts(game: Game, theirs: Any) -> list[tuple[State, Any]]:
    """The same hands and the same direction of passing in both engines, each direction in turn."""
    titles = [f"{rank} of {suit}" for rank in RANKS for suit in SUITS]  # in OpenSpiel's order
    starts = []
    for deal in range(DEALS):
        cards = random.Random(deal).sample(range(52), 52)
        other = theirs.new_initial_state()
        for action in (deal % 4, *cards):
            other.apply_action(action)
        # OpenSpiel deals a card to each seat in turn, and our pack 13 to each.
        deck = [titles[card] for seat in range(4) for card in cards[seat::4]]
        state = game.new(seed=deal, script={"random": [DIRECTIONS[deal % 4]], "deck": [deck]})
        offered = {move.label for move in state.legal_moves()}
        if offered != {titles[card] for card in other.legal_actions()}:
            raise SystemExit(f"The engines differ on the first moves of deal {deal}.")
        # OpenSpiel's search stops at once where only one move is legal.
        while len(other.legal_actions()) == 1:
            card = other.legal_actions()[0]
            state.apply(next(move for move in state.legal_moves() if move.label == titles[card]))
            other.apply_action(card)
        starts.append((state, other))
    return starts


def compare(pack: str, name: str, make_starts: Callable[..., Any], seconds: float) -> None:
    import pyspiel

    game, other_game = rulesdsl.load(pack), pyspiel.load_game(name)
    starts = make_starts(game, other_game)
    machine, arena = WasmMachine(with_rollouts(game.program.module)), game.program.links.arena
    seeds = itertools.count(1)

    def ours() -> int:
        for state, _ in starts:
            machine.write(arena, state.position.image)
            machine.call("rollouts", arena, len(state.position.image), PLAYOUTS_A_CALL)
            if not machine.get(layout.OVER):
                raise SystemExit(f"A playout of {pack} did not end.")
        return len(starts) * PLAYOUTS_A_CALL

    def theirs() -> int:
        for _, state in starts:
            seed = next(seeds)
            evaluator = pyspiel.RandomRolloutEvaluator(PLAYOUTS_A_CALL, seed)
            bot = pyspiel.MCTSBot(other_game, evaluator, 2.0, 1, 1000, False, seed, False)
            bot.mcts_search(state)
        return len(starts) * PLAYOUTS_A_CALL

    turns = [(rate(ours, seconds / 3), rate(theirs, seconds / 3)) for _ in range(5)]
    a, b = (statistics.median(side) for side in zip(*turns, strict=True))
    ratios = sorted(x / y for x, y in turns)
    print(f"{pack:<14}{a:>13,.0f}{b:>13,.0f}{a / b:>7.2f}   {ratios[0]:.2f} to {ratios[-1]:.2f}")


def beside_openspiel(seconds: float) -> None:
    try:
        import pyspiel  # noqa: F401
    except ImportError:
        print("OpenSpiel is not installed, so there is no comparison. `tools/test` installs it.")
        return
    print("Random playouts a second: the median of 5 turns each")
    print(f"{'pack':<14}{'rulesdsl':>13}{'OpenSpiel':>13}{'ratio':>7}   spread")
    compare("connect-four", "connect_four", connect_four_starts, seconds)
    compare("hearts", "hearts", hearts_starts, seconds)


def command_cost(arguments: Sequence[str], typed: str, caches: str) -> tuple[float, float, float]:
    """The seconds on the clock, the CPU seconds and the peak megabytes of one command.

    Where the system does not tell the last two, they are not numbers.
    """
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": caches, "RULESDSL_CACHE": caches}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start = time.perf_counter()
    command = [sys.executable, "-m", "rulesdsl", *arguments]
    with subprocess.Popen(
        command,
        cwd=ROOT,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        assert process.stdin
        assert process.stderr
        process.stdin.write(typed.encode())
        process.stdin.close()
        complaint = process.stderr.read().decode(errors="replace")
        cpu = megabytes = float("nan")
        if hasattr(os, "wait4"):
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            cpu = usage.ru_utime + usage.ru_stime
            megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    if process.returncode:
        raise SystemExit(f"rulesdsl {' '.join(arguments)} failed:\n{complaint}")
    return time.perf_counter() - start, cpu, megabytes


def commands(pack: str) -> None:
    print(f"Whole commands on {pack}: the median of 5 runs, after one that fills the caches")
    print(f"{'command':<28}{'clock':>9}{'CPU':>9}{'memory':>10}")
    with tempfile.TemporaryDirectory() as folder:
        saves = (str(Path(folder) / f"{n}.json") for n in itertools.count())
        for title, arguments, typed in (
            ("check", lambda: ["check", pack], ""),
            ("play, to the first prompt", lambda: ["play", pack, "--save", next(saves)], "quit\n"),
            ("simulate 10,000 games", lambda: ["simulate", pack, "--games=10000", "--jobs=1"], ""),
        ):
            runs = [command_cost(arguments(), typed, folder) for _ in range(6)][1:]
            clock, cpu, megabytes = map(statistics.median, zip(*runs, strict=True))
            print(f"{title:<28}{clock:>7.2f} s{cpu:>7.2f} s{megabytes:>7.0f} MB")


def main() -> None:
    import bench_peers

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packs", nargs="*", default=["amazons", "connect-four", "hearts"])
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--seconds", type=float, default=1.0, help="for each measurement")
    options = parser.parse_args()
    print(f"{platform.system()} {platform.machine()}, Python {platform.python_version()}")
    # Commands come first: a child's peak memory counts that of its parent when it starts.
    parts = {
        "commands": lambda: commands(options.packs[0]),
        "executors": lambda: executors(options.packs, options.seconds),
        "openspiel": lambda: beside_openspiel(options.seconds),
        "python": lambda: bench_peers.loops(options.seconds),
        "rlc": lambda: bench_peers.beside_rlc(options.seconds),
        "release": lambda: bench_peers.beside_release(options.seconds),
        "table": bench_peers.long_table,
    }
    for name, part in parts.items():
        if options.only in (None, name):
            print()
            part()


if __name__ == "__main__":
    try:
        main()
    except rulesdsl.RulesError as error:
        sys.exit(str(error))
    except Trap:
        sys.exit("A game had a rule fault. `rulesdsl simulate` shows where.")
