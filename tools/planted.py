"""Plants faults in the bundled villains, one at a time, and sees whether `balance` names each.

python tools/planted.py                 20 faults, drawn by seed
python tools/planted.py --only 1..5     some of the same 20
python tools/planted.py --unchanged     each villain as it is: no edit may be proposed

A fault is a cruel line added to a card, an action that costs 1, or a penalty doubled. Every draw
counts, even one that leaves the villain's rate in its band; a second count leaves those out. The
advice is that of `rulesdsl balance` with the villain and the players given, without its survey.
"""

from __future__ import annotations

import contextlib
import random
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

import click

import rulesdsl
from rulesdsl.host.crew import Crew
from rulesdsl.host.workers import cores
from rulesdsl.language.model.symbols import Definition
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.machines.choice import best_executor
from rulesdsl.tools.balance.edits import Edit, game_with
from rulesdsl.tools.balance.report import Json
from rulesdsl.tools.balance.study import SURVEY, Request, Study

PACKS = ("amazons", "amazons-fan")
KINDS = ("cruel card", "cheap action", "doubled penalty")


@dataclass(frozen=True)
class Fault:
    pack: str
    villain: str
    kind: str
    edit: Edit

    @property
    def place(self) -> tuple[str, int]:
        """Of the planted line, which is the edit's last."""
        return self.edit.file, self.edit.line + len(self.edit.after) - 1


def villains_of(game: Game, pack: str) -> list[Definition]:
    return [d for d in game.program.rules.kinds["villain"].definitions if d.pack == pack]


def faults_in(game: Game, villain: Definition, chance: random.Random) -> Iterator[Fault]:
    file = villain.span.file
    lines = game.files[file].split("\n")[villain.span.line :]
    block = takewhile(lambda line: line[:1] in (" ", ""), lines)
    for number, line in enumerate(block, villain.span.line + 1):
        indent = line.removesuffix(line.lstrip())
        after: tuple[str, ...] = ()
        if re.match(r" +(copy for each )?location: ", line):
            kind, after = KINDS[0], (line, f"{indent}lose {chance.randint(5, 9)} defense")
        elif re.match(r" +cost: [2-9] \w+( or [2-9] \w+)*$", line):
            kind, after = KINDS[1], (re.sub("[2-9]", "1", line),)
        elif found := re.match(r" +lose ([0-9]+) defense", line):
            kind, after = KINDS[2], (line.replace(found[1], str(2 * int(found[1])), 1),)
        if after:
            yield Fault(villain.pack, villain.name, kind, Edit(file, number, line, after))


def draw(games: dict[str, Game], count: int, seed: int) -> list[Fault]:
    """The kinds take turns."""
    chance = random.Random(seed)
    faults = [
        fault
        for pack, game in games.items()
        for villain in villains_of(game, pack)
        for fault in faults_in(game, villain, chance)
    ]
    chance.shuffle(faults)
    by_kind = [iter([fault for fault in faults if fault.kind == kind]) for kind in KINDS]
    return [next(by_kind[number % len(KINDS)]) for number in range(count)]


def advise(game: Game, request: Request, jobs: int, last: str) -> tuple[Json, float]:
    """Stops before the step titled `last`, or the survey. Also gives the wait for the ranking."""
    study, started, waits = Study(game, request), time.perf_counter(), []

    def note(report: Json) -> None:
        if report["advice"]:
            waits.append(time.perf_counter() - started)

    study.announce = note
    with contextlib.closing(Crew(best_executor(), jobs)) as crew:
        crew.follow(takewhile(lambda step: step.title not in (last, SURVEY), study.steps()))
    return study.report(), min(waits)


@click.command(help=__doc__)
@click.option("--faults", "count", default=20, show_default=True)
@click.option("--only", default="1..999", metavar="FIRST..LAST")
@click.option("--unchanged", is_flag=True)
@click.option("--players", default=2, show_default=True)
@click.option("--games", default=400, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--jobs", type=int, default=cores)
def main(
    count: int, only: str, unchanged: bool, players: int, games: int, seed: int, jobs: int
) -> None:
    loaded = {pack: rulesdsl.load(pack) for pack in PACKS}
    first, last = map(int, only.split(".."))

    def request(villain: str) -> Request:
        return Request(players, {"villain": villain}, games, seed)

    if unchanged:
        villains = [v for pack, game in loaded.items() for v in villains_of(game, pack)]
        for villain in villains[first - 1 : last]:
            found, wait = advise(loaded[villain.pack], request(villain.name), jobs, "")
            judged = f"{found['verdict']} at {found['band']['rate']:.0%}"
            edits = f"{len(found['edits'])} edits"
            click.echo(f"{villain.name}: {judged}, {edits}; ranked in {wait:.0f} s")
        return
    faults, named = list(enumerate(draw(loaded, count, seed), 1))[first - 1 : last], 0
    outside: list[bool] = []
    for number, fault in faults:
        game = game_with(loaded[fault.pack], [fault.edit])
        found, wait = advise(game, request(fault.villain), jobs, "Sizing the edits")
        places = [(row["file"], row["line"]) for row in found["advice"]]
        rank = places.index(fault.place) + 1 if fault.place in places else None
        named += rank == 1
        low, high = found["band"]["ends"]
        if not low <= found["band"]["rate"] <= high:
            outside.append(rank == 1)
        rival = "" if rank == 1 else f", after `{found['advice'][0]['before'].strip()}`"
        click.echo(
            f"{number:2} {fault.villain}, {fault.kind}, `{fault.edit.after[-1].strip()}`: "
            f"{found['verdict']} at {found['band']['rate']:.0%}; place {rank}{rival}; "
            f"ranked in {wait:.0f} s"
        )
    click.echo(f"Named first: {named} of {len(faults)}")
    click.echo(f"Of those whose rate left the band: {sum(outside)} of {len(outside)}")


if __name__ == "__main__":
    main()
