"""Feeds rulesdsl damaged files and random programs, in search of errors of its own.

python tools/fuzz.py [TARGET…] [--inputs N] [--first N] [--seconds S] [--keep FOLDER]

An input depends only on its target and number: `fuzz.py rules --first 7 --inputs 1` repeats one.
"""

from __future__ import annotations

import argparse
import gc
import json
import os
import random
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner
from fuzzing import properties, samples
from fuzzing.mutations import mutated, mutated_data
from fuzzing.programs import Writer, untidy
from fuzzing.samples import Files

import rulesdsl
from rulesdsl.apps.cli.main import main as rulesdsl_command
from rulesdsl.host.loading import game_of
from rulesdsl.language.check.load import Analysis, analyse_sources
from rulesdsl.language.model.footprints import Footprints
from rulesdsl.language.syntax.format import format_source
from rulesdsl.runtime import saves
from rulesdsl.runtime.simulation.batches import Plan, Simulator

Make = Callable[[random.Random], Files]
Try = Callable[[Files, random.Random], str]


def _analysis(files: Files) -> Analysis:
    return analyse_sources([("sample", files)])


def _damaged(files: Files, endings: tuple[str, ...], chance: random.Random) -> Files:
    path = chance.choice([path for path in files if path.endswith(endings)])
    return files | {path: mutated(files[path], chance)}


def make_rules(chance: random.Random) -> Files:
    return _damaged(chance.choice(samples.rule_packs()), (".rules",), chance)


def make_large(chance: random.Random) -> Files:
    files = chance.choice([*samples.large_packs(), make_program(chance)])
    return _damaged(files, (".rules",), chance)


def make_sound(chance: random.Random) -> Files:
    """A damaged pack that still passes `check`."""
    sample = chance.choice([*samples.rule_packs(), samples.SHEETS, samples.large_packs()[0]])
    _analysis(sample).checked()
    while not _analysis(files := _damaged(sample, (".rules",), chance)).ok:
        pass
    return files


def make_looks(chance: random.Random) -> Files:
    return _damaged(samples.large_packs()[1], ("looks.yaml",), chance)


def make_manifest(chance: random.Random) -> Files:
    return _damaged(samples.SHEETS, ("pack.yaml",), chance)


def make_sheet(chance: random.Random) -> Files:
    return _damaged(samples.SHEETS, (".csv", "rare.yaml"), chance)


def make_tidy_program(chance: random.Random) -> Files:
    return samples.VERSION_2 | {"game.rules": Writer(chance).game()}


def make_program(chance: random.Random) -> Files:
    return samples.VERSION_2 | {"game.rules": untidy(Writer(chance).game(), chance)}


@cache
def _sound_save() -> str:
    game = game_of(_analysis(samples.SECRETS))
    state = game.new(2, 1, {"rounds": 4, "favourites": ["High"]}, script={"roll": [1, None]})
    state.apply("1")
    state.script({"deck": [["Low", None]], "random": ["High"]})
    state.identify("deck", 1, "Low")
    state = state.resample(0, 5)
    state.apply("3")
    return state.save()


def make_save(chance: random.Random) -> Files:
    """Most get a fitting checksum, so that what lies behind that check is tried too."""
    if chance.random() < 0.2:
        return {"save.json": mutated(_sound_save(), chance)}
    content = json.loads(_sound_save())
    del content["checksum"]
    key = chance.choice([*content, "moves", "moves", "moves", "script", "settings"])
    content[key] = mutated_data(content[key], chance)
    return {"save.json": json.dumps(content | {"checksum": saves.checksum(content)})}


def runner(share: float) -> Try:
    """Compiling costs far more than checking, so only a `share` of the sound packs are played."""

    def try_pack(files: Files, chance: random.Random) -> str:
        analysis = _analysis(files)
        properties.is_told_safely(analysis.diagnostics, analysis.sources)
        if not analysis.ok:
            return "refused"
        if chance.random() >= share:
            return "passed check"
        game, seed = properties.compiled(analysis), chance.getrandbits(32)
        properties.runs_alike(game, [], seed, games=2)
        properties.plays(game, seed)
        return "played"

    return try_pack


def try_versions(files: Files, chance: random.Random) -> str:
    """Only some reactions are compiled with version 2's care. Doing so for all changes nothing."""
    games = [properties.compiled(_analysis(files))]
    with patch.object(Footprints, "does", return_value=-1):
        games.append(properties.compiled(_analysis(files)))
    plan = Plan(2, chance.getrandbits(32), limit=properties.DECISIONS)
    digests = {Simulator(game, plan, game.machine("python")).play(8).digest for game in games}
    assert len(digests) == 1, "a reaction that needs marking was missed"
    return "alike"


def try_secrets(files: Files, chance: random.Random) -> str:
    """Most variables and choices are made secret, which must not change the course of the game."""

    def hide(found: re.Match[str]) -> str:
        who = chance.choice(["nobody", "player 1", "everyone"])
        return f"{found[0]}\n{found[1]}  seen by: {who}"

    rules = files["game.rules"]
    hidden = re.sub(r"(?m)^( *)var (?!coins).*$", hide, rules)
    hidden = re.sub(r"(?<!secretly) (chooses?)\b", r" secretly \1", hidden)
    games = [
        properties.compiled(_analysis(files | {"game.rules": text})) for text in (rules, hidden)
    ]
    for _ in range(3):
        properties.keeps_secrets(games[0], games[1], chance.getrandbits(32))
    return "alike"


def try_program(files: Files, chance: random.Random) -> str:
    analysis, seed = _analysis(files), chance.getrandbits(32)
    tidy = format_source(files["game.rules"])
    assert format_source(tidy) == tidy, "fmt is not idempotent"
    game = properties.compiled(analysis)
    formatted = properties.compiled(_analysis(files | {"game.rules": tidy}), optimised=False)
    properties.runs_alike(game, [formatted], seed, games=6)
    ended = [properties.plays(game, seed + number) for number in range(3)]
    return "played" if any(ended) else "had rule faults"


def try_commands(files: Files, chance: random.Random) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for path, text in files.items():
            Path(folder, path).write_text(text, "utf-8")
        for command in (["test", "--games", "3"], ["docs", "--out", folder], ["compile"], ["fmt"]):
            result = CliRunner().invoke(rulesdsl_command, [*command, folder])
            assert result.exit_code in (0, 1), result.output
    return "ran"


def try_save(files: Files, chance: random.Random) -> str:
    try:
        state = rulesdsl.restore(files["save.json"])
    except rulesdsl.RulesError as error:
        properties.is_told_safely(error.diagnostics, dict(error.sources))
        return "refused"
    assert rulesdsl.restore(state.save()).view(None) == state.view(None)
    return "restored"


TARGETS: dict[str, tuple[Make, Try]] = {
    "rules": (make_rules, runner(0.05)),
    "large": (make_large, runner(1)),
    "commands": (make_sound, try_commands),
    "looks": (make_looks, runner(0)),
    "manifests": (make_manifest, runner(0.005)),
    "sheets": (make_sheet, runner(0.01)),
    "saves": (make_save, try_save),
    "programs": (make_program, try_program),
    "versions": (make_program, try_versions),
    "secrets": (make_tidy_program, try_secrets),
}


def fuzz(target: str, number: int) -> str:
    """What became of one input. Raises if rulesdsl went wrong."""
    (make, attempt), chance = TARGETS[target], random.Random(f"{target} {number}")
    return attempt(make(chance), chance)


def _report(target: str, number: int, error: Exception, keep: Path | None) -> None:
    print(f"{target} {number}:", *traceback.format_exception(error, limit=-3), flush=True)
    for path, text in TARGETS[target][0](random.Random(f"{target} {number}")).items():
        if keep:
            file = keep / f"{target}-{number}" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8", "replace")


def run(target: str, numbers: range, seconds: float, keep: Path | None) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    places, end = set(), time.monotonic() + seconds
    for number in numbers:
        try:
            outcomes[fuzz(target, number)] += 1
        except Exception as error:
            outcomes["FAILED"] += 1
            place = traceback.extract_tb(error.__traceback__)[-1][:2], str(error)[-90:-50]
            if place not in places:
                places.add(place)
                _report(target, number, error, keep)
        if time.monotonic() > end:
            break
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--inputs", type=int, default=1000, help="for each target (1000)")
    parser.add_argument("--first", type=int, default=0, help="the first input's number (0)")
    parser.add_argument("--seconds", type=float, default=1e9, help="at most, for each target")
    parser.add_argument("--keep", type=Path, help="a folder for the inputs that fail")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"not a target: {', '.join(sorted(unknown))}")
    numbers, failed = range(options.first, options.first + options.inputs), 0
    gc.set_threshold(50_000)
    with tempfile.TemporaryDirectory() as os.environ["RULESDSL_CACHE"]:
        for target in options.targets or TARGETS:
            started = time.process_time()
            outcomes = run(target, numbers, options.seconds, options.keep)
            counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common())
            spent = time.process_time() - started
            print(f"{target}: {outcomes.total():,} inputs in {spent:.0f} s: {counts}", flush=True)
            failed += outcomes["FAILED"]
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
