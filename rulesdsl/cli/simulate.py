"""`rulesdsl simulate`"""

from __future__ import annotations

import sys
from typing import Any

import click

from rulesdsl.cli.options import pack_argument, players_option, set_option, with_option
from rulesdsl.cli.output import CONTENT_ERROR, INTERRUPTED, print_json, show_diagnostics
from rulesdsl.diagnostics.text import printable
from rulesdsl.engine.errors import SettingsError
from rulesdsl.engine.loading import load
from rulesdsl.engine.replays import keep_replay, replay_command
from rulesdsl.engine.settings import count_players
from rulesdsl.engine.simulation import Executor, Plan, Simulator, best_executor, new_machine
from rulesdsl.engine.tally import Tally
from rulesdsl.engine.thinking import BotName


@click.command("simulate")
@pack_argument
@with_option
@set_option
@players_option
@click.option("--games", type=click.IntRange(1, 2**32), default=1000, metavar="N", help="How many.")
@click.option("--seed", type=int, default=0, metavar="S", help="The same seed, the same games.")
@click.option(
    "--bot",
    "bots",
    default="random",
    metavar="BOT[,BOT…]",
    help="random, greedy, search, or search:2000 for more effort. One for all, or one a seat.",
)
@click.option("--executor", type=click.Choice(["wasm", "python"]), help="[default: wasm]")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    pack: str,
    add_ons: tuple[str, ...],
    settings: dict[str, str],
    players: int | None,
    games: int,
    seed: int,
    bots: str,
    executor: Executor | None,
    as_json: bool,
) -> None:
    """Play many games with bots. Exits with 1 if a game had a rule fault or stalled."""
    game = load(pack, *add_ons)
    executor = _usable(executor)
    interrupted = False
    try:
        players = count_players(game.program.rules, players)
        plan = Plan(players, seed, game.settle(settings), bots=tuple(bots.split(",")))
        simulator = Simulator(game, plan, new_machine(game, executor))
        tally = Tally([0] * plan.players)
        try:
            for batch in simulator.batches(games):
                tally.add(batch)
                _show_progress(f"{tally.games:,} of {games:,} games")
        except KeyboardInterrupt:
            interrupted = True
        _show_progress("")
    except SettingsError as error:
        raise click.UsageError(printable(str(error))) from None
    result = tally.counts() | {
        "players": plan.players,
        "settings": plan.settings,
        "seed": seed,
        "bots": [str(bot) for bot in simulator.bots],
        "executor": executor,
        "seconds": round(tally.seconds, 6),
        "digest": tally.digest,
        "failures": _report_failures(simulator, tally),
    }
    if as_json:
        print_json(result)
    else:
        _show(tally, simulator.bots, executor)
    if interrupted or tally.failures:
        sys.exit(INTERRUPTED if interrupted else CONTENT_ERROR)


def _usable(executor: Executor | None) -> Executor:
    if executor != "python" and best_executor() == "python":
        if executor:
            raise click.UsageError("--executor wasm needs wasmtime, which is not installed.")
        click.echo("wasmtime is not installed: using the interpreter, which is slower.", err=True)
    return executor or best_executor()


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r{text:40}\r", err=True, nl=False)


def _report_failures(simulator: Simulator, tally: Tally) -> list[dict[str, Any]]:
    reports = []
    for failure in tally.shortest_failures():
        fault = simulator.explain(failure)
        assert fault.save is not None
        path = keep_replay(fault.save)
        show_diagnostics(fault.diagnostics, fault.sources)
        click.echo(printable(f"To see game {failure.number}: {replay_command(path)}"), err=True)
        where = {"game": failure.number, "file": fault.file, "line": fault.line}
        reports.append(where | {"cause": fault.cause, "replay": str(path)})
    return reports


def _show(tally: Tally, bots: list[BotName], executor: Executor) -> None:
    def row(label: str, count: int) -> None:
        click.echo(f"  {count:>10,}  {count / max(tally.games, 1):6.1%}  {printable(label)}")

    click.echo(f"{tally.games:,} games")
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
    rate = tally.decisions / max(tally.seconds, 1e-9)
    click.echo(
        f"{tally.decisions:,} decisions in {tally.seconds:.2f} s on {executor}: "
        f"{rate:,.0f} a second. Digest {tally.digest}"
    )
