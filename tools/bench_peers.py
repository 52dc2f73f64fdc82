"""The parts of `bench.py` that take turns with another engine, or with a shorter game."""

from __future__ import annotations

import io
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from bench import ROOT, rate, whole_games

import rulesdsl

PEERS = ROOT / "tools" / "peers"
RELEASE = "7aeafec"
RELEASED_GAMES = [
    "amazons",
    "champions",
    "connect-four",
    "duel",
    "hearts",
    "olympus",
    "superheroes",
]
TURNS = 5
MOVES_TIMED = 120
WALK = """\
game "Walk":
  players: 1
var steps: number
on play:
  repeat:
    player 1 chooses:
      option "Step": steps += 1
      option "Stop": player 1 wins because "enough"
    say "Step {steps}."
"""


def heading(title: str, ours: str, theirs: str) -> None:
    print(f"{title}: the median of {TURNS} turns each")
    print(f"{'':<34}{ours:>13}{theirs:>13}{'ratio':>8}   spread")


def in_turns(name: str, ours: Callable[[], float], theirs: Callable[[], float]) -> None:
    turns = [(ours(), theirs()) for _ in range(TURNS)]
    a, b = (statistics.median(side) for side in zip(*turns, strict=True))
    ratios = sorted(x / y for x, y in turns)
    print(
        f"{name:<34}{a:>13,.0f}{b:>13,.0f}{statistics.median(ratios):>8.3f}"
        f"   {ratios[0]:.3f} to {ratios[-1]:.3f}"
    )


def child(*command: str | Path, **options: Any) -> tuple[str, float]:
    """Its output, and its CPU seconds."""
    before = os.times()
    output = subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout
    after = os.times()
    return output, sum(after[2:4]) - sum(before[2:4])


def loops(seconds: float) -> None:
    try:
        import pyspiel
    except ImportError:
        print("OpenSpiel is not installed, so there is no comparison. `tools/test` installs it.")
        return
    import numpy as np

    from rulesdsl.rl import BatchEnv

    chance = random.Random(1)

    def our_game(game: rulesdsl.Game, *, reading: bool = False) -> int:
        state, made = game.new(seed=chance.getrandbits(32)), 0
        while not state.over:
            move = chance.choice(state.legal_moves())
            state.apply(move.id if reading else move)
            made += 1
        return made

    def their_game(game: Any, *, observing: bool = False) -> int:
        """Its steps of chance count too."""
        state, made = game.new_initial_state(), 0
        while not state.is_terminal():
            if observing:
                state.observation_tensor()
                state.legal_actions_mask()
            state.apply_action(chance.choice(state.legal_actions()))
            made += 1
        return made

    def race(name: str, ours: Callable[[], int], theirs: Callable[[], int]) -> None:
        ours(), ours()
        in_turns(name, partial(rate, ours, seconds / 3), partial(rate, theirs, seconds / 3))

    heading("Steps a second from Python", "rulesdsl", "OpenSpiel")
    for pack in ("connect-four", "hearts"):
        game, other = rulesdsl.load(pack), pyspiel.load_game(pack.replace("-", "_"))
        race(pack, partial(our_game, game), partial(their_game, other))
        reading = partial(our_game, game, reading=True)
        race(f"{pack}, reading each id", reading, partial(their_game, other))

    env, generator = (
        BatchEnv(rulesdsl.load("connect-four"), 256, actions=7),
        np.random.default_rng(),
    )
    step = env.reset(seed=1)

    def batch() -> int:
        step.update(env.step(generator.integers(step["action_mask"].sum(axis=1))))
        return env.size

    theirs = partial(their_game, pyspiel.load_game("connect_four"), observing=True)
    race("connect-four, BatchEnv of 256", batch, theirs)


def beside_rlc(seconds: float) -> None:
    compiler, linker = shutil.which("rlc"), shutil.which("cc")
    if not (compiler and linker):
        print("There is no comparison with rlc: it needs `rlc` and `cc` on the PATH.")
        return
    game = rulesdsl.load("connect-four")
    ours = partial(rate, whole_games(game, game.machine(), 2000), seconds / 3)
    source = (PEERS / "connect_four.rl").read_text("utf-8")
    heading("Random decisions a second at Connect Four", "rulesdsl", "rlc")
    with tempfile.TemporaryDirectory() as folder:
        text, program = Path(folder, "game.rl"), Path(folder, "game")

        def theirs() -> float:
            output, cpu = child(program)
            return int(output.split()[1]) / cpu

        for name, test in (("the whole board", "wins_anywhere"), ("the new disc's lines", "wins")):
            text.write_text(source.replace("board.wins(", f"board.{test}("), "utf-8")
            child(compiler, text, "-o", program, "--O2", f"--clang={linker}")
            in_turns(f"rlc looks at {name}", ours, theirs)


def beside_release(seconds: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        caches = str(Path(folder, "caches"))

        def run(root: str | Path, *arguments: str | Path) -> tuple[str, float]:
            names = {"PYTHONPATH": str(root), "RULESDSL_CACHE": caches}
            environment = os.environ | names | {"PYTHONPYCACHEPREFIX": caches}
            environment.pop("PYTHONDONTWRITEBYTECODE", None)
            return child(sys.executable, *arguments, env=environment, cwd=root)

        def steps(root: str | Path) -> float:
            return float(run(root, PEERS / "probe.py", "steps", "amazons", str(seconds / 3))[0])

        def check(root: str | Path, pack: str | Path) -> float:
            return 1000 * run(root, "-m", "rulesdsl", "check", pack)[1]

        def told(root: str | Path, pack: Path) -> tuple[str, str]:
            options = "--games=300", "--seed=1", "--jobs=1", "--json"
            report = json.loads(run(root, "-m", "rulesdsl", "simulate", pack, *options)[0])
            return report["digest"], run(root, PEERS / "probe.py", "told", pack)[0]

        packs = Path(folder, "content")
        for root in (ROOT, folder):
            check(root, packs / "amazons")
        heading("Beside the first release", "now", RELEASE)
        in_turns("amazons, steps a second", partial(steps, ROOT), partial(steps, folder))
        then = partial(check, folder, "amazons")
        in_turns("check its amazons, ms", partial(check, ROOT, packs / "amazons"), then)
        in_turns("check each one's amazons, ms", partial(check, ROOT, "amazons"), then)
        for name in RELEASED_GAMES:
            pairs = zip(told(ROOT, packs / name), told(folder, packs / name), strict=True)
            digest, views = ("same" if now == was else "DIFFERENT" for now, was in pairs)
            print(f"its {name}: {digest} digest, {views} views and logs")


def long_table() -> None:
    """Each move goes through the server's own calls, and is stored on the disk."""
    from rulesdsl.apps.server.packs import DiskPacks
    from rulesdsl.apps.server.store import FolderStore
    from rulesdsl.bots import make_bot
    from rulesdsl.tools.table.calls import answer
    from rulesdsl.tools.table.hall import Hall
    from rulesdsl.tools.table.library import Library

    with tempfile.TemporaryDirectory() as folder:
        pack = Path(folder, "walk")
        pack.mkdir()
        (pack / "pack.yaml").write_text("name: walk\n")
        (pack / "game.rules").write_text(WALK)
        hall = Hall(Library(DiskPacks([str(pack)])), FolderStore(Path(folder, "tables")), make_bot)

        def from_move(number: int) -> float:
            state = rulesdsl.load(pack).new(seed=1)
            for _ in range(number):
                state.apply(state.legal_moves()[0])
            seat = {"pass": hall.resume(state.save(), ["here"])}
            seen, start = answer(hall, "look", seat)[1], time.process_time()
            for _ in range(MOVES_TIMED):
                lines = seen["log"]["from"] + len(seen["log"]["lines"])
                known = {"version": seen["version"], "story": seen["story"], "lines": lines}
                seen = answer(hall, "move", seat | known | {"move": "Step"})[1]
            return 1e6 * (time.process_time() - start) / MOVES_TIMED

        from_move(100)
        heading(f"Microseconds a move at the table, over {MOVES_TIMED}", "from 15,000", "from 100")
        in_turns("a game of one question", partial(from_move, 15_000), partial(from_move, 100))
