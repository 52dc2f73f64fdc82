"""`rulesdsl tune`"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click

from rulesdsl.apps.cli.edit import write_edits
from rulesdsl.apps.cli.loading import load_game
from rulesdsl.apps.cli.options import pack_argument
from rulesdsl.apps.cli.output import CONTENT_ERROR, INTERRUPTED, print_json, say, tell
from rulesdsl.apps.cli.playing import Asked, Session, as_usage, playing_options
from rulesdsl.diagnostics.record import RulesError
from rulesdsl.diagnostics.text import printable
from rulesdsl.language.packs.bands import read_percents
from rulesdsl.runtime.bot_driver import bots_by_seat
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.names import folded
from rulesdsl.runtime.settings import count_players
from rulesdsl.runtime.simulation.batches import Plan
from rulesdsl.tools.balance.addresses import NoSuchNumber, find_numbers
from rulesdsl.tools.balance.edits import analysed, sources_with
from rulesdsl.tools.balance.numbers import Lever, Number, edits_of, setup_for
from rulesdsl.tools.balance.summary import games_column, line_up, percent, setup, tight
from rulesdsl.tools.balance.tuning import FRESH, GamesFailed, Search, tune

Targets = Mapping[str, tuple[float, float]]
"""By a table's heading; "" is for all the rest."""


def _range(ctx: click.Context, param: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    ends = re.fullmatch(r"\s*(-?[0-9]{1,9})\s*(?:\.\.|to|-)\s*(-?[0-9]{1,9})\s*", text)
    if not ends or int(ends[1]) > int(ends[2]):
        raise click.BadParameter("Write two whole numbers, the lower first, as in 4..20.")
    return int(ends[1]), int(ends[2])


def _targets(ctx: click.Context, param: click.Parameter, texts: Sequence[str]) -> Targets:
    targets = {}
    for heading, _, text in (text.rpartition("=") for text in texts):
        wanted = read_percents(text)
        if wanted is None or (0 < wanted[1] < 0.01 and "%" not in text):
            raise click.BadParameter("Write a percentage, as in 55, or a band, as in 40..60.")
        targets[folded(heading)] = wanted
    return targets


@click.command("tune")
@pack_argument
@click.argument("address", metavar="NUMBER")
@click.option(
    "--range",
    "ends",
    callback=_range,
    metavar="LOW..HIGH",
    help="Values to try.  [default: from a third to three times what is written]",
)
@click.option(
    "--target",
    "targets",
    required=True,
    multiple=True,
    callback=_targets,
    metavar="[HEADING=]PERCENT",
    help="The wanted win rate, as 55, or a band, as 40..60. For one row of a table: hard=20..30.",
)
@click.option(
    "--seat", type=click.IntRange(min=1), default=1, metavar="N", help="Whose wins count, from 1."
)
@click.option("--write", is_flag=True, help="Make the edit in the file, if the value is confirmed.")
@playing_options(
    "search", 400, "How many confirm each value. Its search gets at most as many.", (2, FRESH)
)
def command(
    pack: str,
    address: str,
    ends: tuple[int, int] | None,
    targets: Targets,
    seat: int,
    write: bool,
    **options: Any,
) -> None:
    """Search for the value of a number that gives a wanted win rate, and print the edit.

    NUMBER is Thing.field, a variable's name, or FILE:LINE[:COLUMN] for any other number. Of a
    table, it is the cell that --set and --players pick, or Thing.field[ROW,COLUMN]. Either may be
    `each`: Thing.field[each,each] is the whole table.

    Exits with 1 if fresh games do not confirm the value, or if a game had a fault or stalled.
    """
    asked = Asked(**options)
    game = load_game(pack, *asked.add_ons)
    players, searches = asked.players, []
    with as_usage(NoSuchNumber):
        rules, given = game.program.rules, game.settle(asked.settings)
        known = game.defaults | given | {"players": count_players(rules, players)}
        numbers = find_numbers(game, address, known)
        is_table = len(numbers) > 1
        for number, target in _aims(numbers, targets):
            fitting_players, fitting = setup_for(game, number)
            count = (fitting_players or players) if is_table else (players or fitting_players)
            count = count_players(rules, count)
            picked = {name: fitting[name] for name in number.picks if is_table and name in fitting}
            plan = Plan(count, asked.seed, fitting | given | picked, bots=asked.bots)
            bots_by_seat(asked.bots, count)
            if seat > count:
                raise click.UsageError(f"There is no seat {seat} with {count} playing.")
            searches.append(Search(number, plan, seat - 1, target, ends or number.nearby))
    session = Session(asked)
    try:
        for end in set(ends or ()):
            analysed(sources_with(game, edits_of({s.number: end for s in searches}))).checked()
        with session.playing() as crew:
            crew.follow(tune(game, searches, asked.games))
    except GamesFailed as failed:
        session.report_failures([failed.run])
        tell(f"With the value {failed.value}, most games did not end. Mend that, or the --range.")
        sys.exit(CONTENT_ERROR)
    except RulesError:
        tell("The rules do not allow every value of the --range:")
        raise
    failures = session.report_failures([run for s in searches for _, run in s.confirmations])
    rows = [_row(game, search) for search in searches]
    is_confirmed = all(search.is_confirmed for search in searches)
    whole = {"confirmed": is_confirmed, "interrupted": session.interrupted, "failures": failures}
    values: dict[Lever, int] = {s.number: s.value for s in searches if s.value is not None}
    if asked.as_json:
        print_json(({"cells": rows} if is_table else rows[0]) | whole)
    else:
        for line in _table_lines(rows) if is_table else _lines(rows[0] | whole):
            say(line)
        for edit in sorted(edits_of(values), key=lambda edit: edit.line):
            for line in (f"{edit.file}:{edit.line}", f"- {edit.before}", f"+ {edit.after[0]}"):
                say(line)
    if write:
        write_edits(edits_of({s.number: values[s.number] for s in searches if s.is_confirmed}))
    if session.interrupted or failures or not is_confirmed:
        sys.exit(INTERRUPTED if session.interrupted else CONTENT_ERROR)


def _aims(numbers: Sequence[Number], targets: Targets) -> list[tuple[Number, tuple[float, float]]]:
    """A cell that has no target is left as it is."""
    headings = dict.fromkeys(folded(label) for n in numbers for label in n.picks.values())
    for heading in targets.keys() - {"", *headings}:
        known = f"It has: {', '.join(headings)}." if headings else "It is not in a table."
        raise click.UsageError(printable(f'The number has no heading "{heading}". {known}'))
    aims = []
    for number in numbers:
        labels = [*map(folded, number.picks.values()), ""]
        aims += [(number, targets[label]) for label in labels if label in targets][:1]
    return aims


def _row(game: Game, search: Search) -> dict[str, Any]:
    plan = search.plan
    return search.json() | {
        "settings": game.defaults | plan.settings,
        "bots": [str(bot) for bot in bots_by_seat(plan.bots, plan.players)],
        "seed": plan.seed,
        "cell": dict(search.number.picks),
    }


def _table_lines(rows: Sequence[dict[str, Any]]) -> Iterator[str]:
    yield f"Wins of player {rows[0]['seat'] + 1} in fresh games, by {line_up(rows[0]['bots'])}"
    for row in rows:
        fresh = row["confirmation"] or {"games": 0}
        value = "?" if row["value"] is None else row["value"]
        remark = "" if row["confirmed"] else ": not confirmed"
        found = f"{percent(fresh)}  {games_column(fresh)}"
        yield f"  {row['was']:>6} to {value:<6} {found}  {setup(row['cell'])}{remark}"


def _lines(result: dict[str, Any]) -> Iterator[str]:
    chosen = setup(result["settings"] | {"players": result["players"]})
    yield f"Wins of player {result['seat'] + 1}, by {line_up(result['bots'])}, with {chosen}"
    for row in result["tried"]:
        if row["games"]:
            yield f"  {row['value']:>6}  {percent(row)}  {games_column(row)}"
    value, fresh = result["value"], result["confirmation"]
    if value is None:
        return
    if fresh and fresh["games"]:
        yield f"{value} wins {tight(percent(fresh))} of {fresh['games']:,} fresh games."
    if result["interrupted"]:
        yield f"{value} is the best so far. It has not been confirmed."
    elif not fresh:
        yield "Every value gave the same games. Does the number count in this setup and range?"
        return
    elif not result["confirmed"]:
        yield "That misses the target. Try a wider --range, more --games, or another number."
    if value == result["was"]:
        yield f"{result['file']}:{result['line']} has {value} already."
