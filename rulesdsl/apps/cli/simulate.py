"""`rulesdsl simulate`"""

from __future__ import annotations

import sys
from typing import Any

import click

from rulesdsl.apps.cli.loading import load_game
from rulesdsl.apps.cli.options import pack_argument
from rulesdsl.apps.cli.output import CONTENT_ERROR, INTERRUPTED, print_json, say
from rulesdsl.apps.cli.playing import Asked, Session, as_usage, playing_options
from rulesdsl.language.model.english import counted
from rulesdsl.runtime.bot_driver import BotName, bots_by_seat
from rulesdsl.runtime.machines.choice import Executor
from rulesdsl.runtime.settings import count_players
from rulesdsl.runtime.simulation.batches import Plan
from rulesdsl.runtime.simulation.tally import Tally
from rulesdsl.tools.balance.scheduler import Run


@click.command("simulate")
@pack_argument
@playing_options("random", 1000, "How many.")
def command(
    pack: str,
    **options: Any,
) -> None:
    """Play many games with bots. Exits with 1 if a game had a rule fault or stalled."""
    asked = Asked(**options)
    game = load_game(pack, *asked.add_ons)
    with as_usage():
        players = count_players(game.program.rules, asked.players)
        seated = bots_by_seat(asked.bots, players)
        run = Run(
            game,
            Plan(players, asked.seed, game.settle(asked.settings), bots=asked.bots),
            asked.games,
        )
    session = Session(asked)
    with session.playing() as crew:
        crew.play([run])
        run.raise_refusal()
    tally = run.tally
    result = tally.counts() | {
        "players": players,
        "settings": run.plan.settings,
        "seed": asked.seed,
        "bots": [str(bot) for bot in seated],
        "executor": crew.executor,
        "seconds": round(crew.seconds, 6),
        "digest": tally.digest,
        "interrupted": session.interrupted,
        "failures": session.report_failures([run]),
    }
    if asked.as_json:
        print_json(result)
    else:
        _show(tally, seated, crew.executor, crew.seconds)
    if session.interrupted or tally.failures:
        sys.exit(INTERRUPTED if session.interrupted else CONTENT_ERROR)


def _show(tally: Tally, bots: list[BotName], executor: Executor, seconds: float) -> None:
    def row(label: str, count: int) -> None:
        say(f"  {count:>10,}  {count / max(tally.games, 1):6.1%}  {label}")

    click.echo(counted(tally.games, "game"))
    for seat, (wins, bot) in enumerate(zip(tally.wins, bots, strict=True), 1):
        row(f"won by player {seat} ({bot})", wins)
    others = {
        "drawn": tally.draws,
        "lost by everyone": tally.losses,
        "stalled": tally.stalls,
        "had a rule fault": tally.faults,
    }
    for label, count in others.items():
        if count:
            row(label, count)
    click.echo("Endings")
    for reason, count in tally.counts()["reasons"].items():
        row(reason, count)
    rate = tally.decisions / max(seconds, 1e-9)
    click.echo(
        f"{tally.decisions:,} decisions in {seconds:.2f} s on {executor}: "
        f"{rate:,.0f} a second. Digest {tally.digest}"
    )
