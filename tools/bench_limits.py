"""Measures how quickly oversized packs are refused, and how time and memory grow below the limits.

python tools/bench_limits.py refusals [WORD…]
python tools/bench_limits.py growth [WORD…]

Each figure is the CPU time and peak memory of a whole command, with an empty cache. Needs POSIX.
"""

from __future__ import annotations

import argparse
import itertools
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from oversized import CASES, Case, game, lines

from rulesdsl.host.packs.find import bundled_packs
from rulesdsl.host.packs.reading import analyse

MOST_SECONDS = 5
MOST_MEGABYTES = 1000
ROUNDS = 9  # The ratio divides by a small difference, so one slow run would sway it.
SECONDS = attrgetter("seconds")
COMMANDS = {
    "check": ["check"],
    "test": ["test"],
    "play": ["play", "--seed", "1", "--bot", "1=random", "--bot", "2=random"],
    "simulate": ["simulate", "--games", "20"],
    "interpret": ["simulate", "--games", "1", "--executor", "python"],
}


@dataclass(frozen=True)
class Run:
    code: int
    output: str
    seconds: float
    megabytes: float


def _confine() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS + 2, MOST_SECONDS + 2))
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))


def measure(arguments: list[str], *, confined: bool = False) -> Run:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        child = subprocess.Popen(
            [sys.executable, "-m", "rulesdsl", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=os.environ | {"RULESDSL_CACHE": home, "RULESDSL_SAVES": home},
            preexec_fn=_confine if confined else None,
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode(errors="replace")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(child.returncode, text, usage.ru_utime + usage.ru_stime, megabytes)


def refusals(words: list[str]) -> bool:
    runs, misses = [], 0
    for name, case in CASES.items():
        if words and not any(word in name for word in words):
            continue
        with tempfile.TemporaryDirectory() as folder:
            pack = case.write(Path(folder))
            for command in case.commands:
                run = measure([*COMMANDS[command], str(pack)], confined=True)
                named = run.code == bool(case.refusal) and case.refusal in " ".join(
                    run.output.split()
                )
                fine = named and run.seconds <= MOST_SECONDS and run.megabytes <= MOST_MEGABYTES
                verdict = "" if fine else f"MISS: exit {run.code}, {run.output[-250:]!r}"
                figures = f"{run.seconds:5.1f} s {run.megabytes:5.0f} MB"
                print(f"{name:36} {command:9} {figures} {verdict}", flush=True)
                runs.append(run)
                misses += not fine
    seconds, megabytes = max(r.seconds for r in runs), max(r.megabytes for r in runs)
    print(f"{len(runs)} runs, {misses} missed; at most {seconds:.1f} s and {megabytes:.0f} MB")
    return not misses


def more_cards(parent: Path, times: int) -> Path:
    """Amazons with each hero's card, villain's card and relic so many times, under new titles."""

    def block(found: re.Match[str]) -> str:
        return found[0] + "".join(
            f'{found[1]} "Card {next(numbers)}":{found[3]}' for _ in range(times - 1)
        )

    def table(found: re.Match[str]) -> str:
        rows = [re.sub(r"^ *\|[^|]*", "", row) for row in found[2].splitlines()] * (times - 1)
        return found[0] + "".join(f'  | "Card {next(numbers)}" {row}\n' for row in rows)

    numbers, pack = itertools.count(), parent / f"cards-{times}"
    shutil.copytree(bundled_packs()["amazons"], pack, ignore=shutil.ignore_patterns("scenarios"))
    for file in pack.rglob("*.rules"):
        text = file.read_text("utf-8")
        text = re.sub(r"(?m)^(( *)(?:hero_card|card|relic)) [^.=\n]*:(\n(?:\2 .*\n)+)", block, text)
        text = re.sub(r"(?m)^(table of hero_card:\n.*\n)((?: +\|.*\n)+)", table, text)
        file.write_text(text, "utf-8")
    return pack


def all_cards(parent: Path, times: int) -> Path:
    """A pack that is nearly all cards, so that no fixed part hides its growth."""
    card = "card C@:\n  rank: @\n  n += rank if n < @\n  on tick: n -= 1 if n > @"
    rules = "kind card:\n  rank: number\nevent tick\n" + lines(200 * times, card)
    return Case(lambda: game(rules, "do card for each card\ntick")).write(parent / f"all-{times}")


def long_game(parent: Path, times: int) -> Path:
    play = f"repeat {1500 * times} times:\n  player 1 chooses x from 1 to 2\n  n += x"
    return Case(lambda: game(play=play)).write(parent / f"long-{times}")


def count_things(pack: Path) -> int:
    return len(analyse([pack]).checked().things)


def growth(words: list[str]) -> bool:
    """Start-up is measured on an empty game, and taken off before dividing."""
    rows = [(more_cards, "check"), (more_cards, "simulate"), (all_cards, "check")]
    rows += [(all_cards, "simulate"), (long_game, "play")]
    rows = [row for row in rows if all(word in (row[0].__name__, row[1]) for word in words)]
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for number, (make, command) in enumerate(rows):
            parent = Path(folder, str(number))
            packs = [Case(game).write(parent), make(parent, 1), make(parent, 10)]
            rounds = [
                [measure([*COMMANDS[command], str(pack)]) for pack in packs] for _ in range(ROUNDS)
            ]
            empty, small, large = (min(runs, key=SECONDS) for runs in zip(*rounds, strict=True))
            assert small.code == large.code == 0, large.output
            # In a process of its own: a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                things = list(pool.map(count_things, packs[1:]))
            ratios.append((large.seconds - empty.seconds) / (small.seconds - empty.seconds))
            print(
                f"{make.__name__:10} {command:8} things {things}: {small.seconds:.2f} s to "
                f"{large.seconds:.2f} s ({ratios[-1]:.1f} times, less start-up), "
                f"{small.megabytes:.0f} MB to {large.megabytes:.0f} MB",
                flush=True,
            )
    return max(ratios) <= 12


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["refusals", "growth"])
    parser.add_argument("words", nargs="*", help="to run only some of the cases, by name")
    options = parser.parse_args()
    return not (growth if options.what == "growth" else refusals)(options.words)


if __name__ == "__main__":
    sys.exit(main())
