"""`rulesdsl tune`"""

from __future__ import annotations

import re
import sys
from typing import Any

import click

from rulesdsl.apps.cli.loading import load_game
from rulesdsl.apps.cli.options import pack_argument, players_option, set_option, with_option
from rulesdsl.apps.cli.output import CONTENT_ERROR, INTERRUPTED, print_json, say, tell
from rulesdsl.apps.cli.playing import Session, as_usage, playing_options
from rulesdsl.diagnostics.record import RulesError
from rulesdsl.language.packs.bands import read_percents
from rulesdsl.runtime.bot_driver import bots_by_seat
from rulesdsl.runtime.settings import count_players
from rulesdsl.runtime.simulation.batches import Executor, Plan
from rulesdsl.tools.balance.addresses import NoSuchNumber, find_number
from rulesdsl.tools.balance.numbers import setup_for
from rulesdsl.tools.balance.scheduler import Run
from rulesdsl.tools.balance.summary import games_column, line_up, percent, setup, tight
from rulesdsl.tools.balance.tuning import FRESH, GamesFailed, Tuner


def _range(ctx: click.Context, param: click.Parameter, text: str) -> tuple[int, int]:
    ends = re.fullmatch(r"\s*(-?[0-9]{1,9})\s*(?:\.\.|to|-)\s*(-?[0-9]{1,9})\s*", text)
    if not ends or int(ends[1]) > int(ends[2]):
        raise click.BadParameter("Write two whole numbers, the lower first, as in 4..20.")
    return int(ends[1]), int(ends[2])


def _target(ctx: click.Context, param: click.Parameter, text: str) -> tuple[float, float]:
    wanted = read_percents(text)
    if wanted is None or (0 < wanted[1] < 0.01 and "%" not in text):
        raise click.BadParameter("Write a percentage, as in 55, or a band, as in 40..60.")
    return wanted


@click.command("tune")
@pack_argument
@click.argument("address", metavar="NUMBER")
@click.option(
    "--range", "ends", required=True, callback=_range, metavar="LOW..HIGH", help="Values to try."
)
@click.option(
    "--target",
    required=True,
    callback=_target,
    metavar="PERCENT",
    help="The wanted win rate, as 55, or a band, as 40..60.",
)
@with_option
@set_option
@players_option
@click.option(
    "--seat", type=click.IntRange(min=1), default=1, metavar="N", help="Whose wins count, from 1."
)
@click.option(
    "--games",
    type=click.IntRange(2, FRESH),
    default=400,
    show_default=True,
    metavar="N",
    help="How many confirm the value. A value that is tried gets up to half as many.",
)
@click.option("--write", is_flag=True, help="Make the edit in the file, if the value is confirmed.")
@playing_options("search")
def command(
    pack: str,
    address: str,
    ends: tuple[int, int],
    target: tuple[float, float],
    add_ons: tuple[str, ...],
    settings: dict[str, str],
    players: int | None,
    seat: int,
    games: int,
    write: bool,
    seed: int,
    bots: tuple[str, ...],
    jobs: int | None,
    cluster: str | None,
    executor: Executor | None,
    as_json: bool,
) -> None:
    """Search for the value of a number that gives a wanted win rate, and print the edit.

    NUMBER is Thing.field, a variable's name, or FILE:LINE[:COLUMN] for any other number. Of a
    table, it is the cell that --set and --players pick, or Thing.field[ROW,COLUMN].

    Exits with 1 if fresh games do not confirm the value, or if a game had a fault or stalled.
    """
    game = load_game(pack, *add_ons)
    with as_usage(NoSuchNumber):
        rules, given = game.program.rules, game.settle(settings)
        known = game.defaults | given | {"players": count_players(rules, players)}
        number = find_number(game, address, known)
        fitting_players, fitting_settings = setup_for(game, number)
        players = count_players(rules, players or fitting_players)
        seated = bots_by_seat(bots, players)
        plan = Plan(players, seed, fitting_settings | given, bots=bots)
    if seat > players:
        raise click.UsageError(f"There is no seat {seat} with {players} playing.")
    session = Session(executor, jobs, cluster)
    tuner = Tuner(
        session.crew, game, number, plan, seat - 1, sum(target) / 2, games, session.bar.begin
    )
    value, is_confirmed = None, False
    try:
        with session.playing():
            value = tuner.search(*ends)
            if tuner.matters():
                found = tuner.confirm(value)
                is_inside = target[0] <= found.value <= target[1]
                is_confirmed = is_inside or found.low <= tuner.target <= found.high
            else:
                value = number.value
    except GamesFailed as failed:
        session.report_failures([failed.run])
        tell(f"With the value {failed.value}, most games did not end. Mend that, or the --range.")
        sys.exit(CONTENT_ERROR)
    except RulesError:
        tell("The rules do not allow every value of the --range:")
        raise
    value = tuner.nearest() if value is None else value
    runs = [*tuner.tried.values(), *filter(None, [tuner.confirmation])]
    failures = session.report_failures(runs)
    result = {
        "file": number.span.file,
        "line": number.span.line,
        "column": number.span.column,
        "was": number.value,
        "value": value,
        "before": number.line,
        "after": None if value is None else number.line_with(value),
        "target": list(target),
        "players": players,
        "settings": game.defaults | plan.settings,
        "seat": seat - 1,
        "bots": [str(bot) for bot in seated],
        "seed": seed,
        "tried": [{"value": v} | _counts(tuner, run) for v, run in sorted(tuner.tried.items())],
        "confirmation": tuner.confirmation and _counts(tuner, tuner.confirmation),
        "confirmed": is_confirmed,
        "interrupted": session.interrupted,
        "failures": failures,
    }
    if as_json:
        print_json(result)
    else:
        _show(result)
    if write and is_confirmed and value is not None:
        if not number.write(value):
            tell("The line has changed, or is not plain UTF-8: make the edit yourself.")
            sys.exit(CONTENT_ERROR)
        tell(f"Wrote {number.span.file}.")
    if session.interrupted or failures or not is_confirmed:
        sys.exit(INTERRUPTED if session.interrupted else CONTENT_ERROR)


def _counts(tuner: Tuner, run: Run) -> dict[str, Any]:
    tally = run.tally
    counts = {"games": run.ended, "wins": tally.wins[tuner.seat]}
    counts |= {"stalls": tally.stalls, "faults": tally.faults}
    return {**counts, **tuner.estimate(run).json("rate")}


def _show(result: dict[str, Any]) -> None:
    bots = line_up(result["bots"])
    chosen = setup(result["settings"] | {"players": result["players"]})
    say(f"Wins of player {result['seat'] + 1}, by {bots}, with {chosen}")
    tried = [row for row in result["tried"] if row["games"]]
    for row in tried:
        say(f"  {row['value']:>6}  {percent(row)}  {games_column(row)}")
    value, fresh = result["value"], result["confirmation"]
    if value is None:
        return
    if fresh and fresh["games"]:
        say(f"{value} wins {tight(percent(fresh))} of {fresh['games']:,} fresh games.")
    if result["interrupted"]:
        say(f"{value} is the best so far. It has not been confirmed.")
    elif not fresh:
        say("Every value gave the same games. Does the number count in this setup, and this range?")
        return
    elif not result["confirmed"]:
        say("That misses the target. Widen the --range, play more --games, or tune another number.")
    place = f"{result['file']}:{result['line']}"
    if value == result["was"]:
        say(f"{place} has {value} already.")
    else:
        for line in (place, f"- {result['before']}", f"+ {result['after']}"):
            say(line)
