"""Checks the bands that packs declare, playing no more games than each verdict needs."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from rulesdsl.diagnostics.record import Diagnostic, RulesError, Span
from rulesdsl.language.packs.bands import EACH, Band
from rulesdsl.language.packs.cells import Cell
from rulesdsl.language.packs.layout import MANIFEST
from rulesdsl.language.packs.manifest import read_manifest
from rulesdsl.runtime.bot_driver import bots_by_seat
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.names import folded
from rulesdsl.runtime.saves import PackSource
from rulesdsl.runtime.settings import count_players
from rulesdsl.runtime.simulation.batches import Plan
from rulesdsl.tools.balance import statistics
from rulesdsl.tools.balance.scheduler import Run, Step, Steps
from rulesdsl.tools.balance.setups import MOST_SETUPS, values_of

FALSE_ALARMS = 0.05
"""If every band holds, the chance that a whole check fails is at most this."""
FIRST_LOOK = 50

Verdict = Literal["inside", "outside", "undecided"]


@dataclass
class Case:
    """A band in one of the setups that it covers."""

    band: Band
    seat: int
    run: Run
    verdict: Verdict = "undecided"

    def json(self) -> dict[str, Any]:
        band, run, plan = self.band, self.run, self.run.plan
        wins = run.tally.wins[self.seat]
        return {
            "file": band.span.file,
            "line": band.span.line,
            "band": [band.low, band.high],
            "bots": [str(bot) for bot in bots_by_seat(plan.bots, plan.players)],
            "players": plan.players,
            "settings": plan.settings,
            "seat": self.seat,
            "games": run.ended,
            "wins": wins,
            **statistics.rate(wins, run.ended).json("rate"),
            "stalls": run.tally.stalls,
            "faults": run.tally.faults,
            "verdict": self.verdict,
        }


def cases_of(game: Game, packs: Sequence[str], seed: int) -> list[Case]:
    """Those of the packs with these names. Raises `RulesError` if a band does not fit the game."""
    bands = [band for pack in game.sources if pack.name in packs for band in bands_of(pack)]
    return [case for band in bands for case in cases_in(game, band, seed)]


def bands_of(pack: PackSource) -> Sequence[Band]:
    return read_manifest(pack.files[MANIFEST], f"{pack.root}/{MANIFEST}").bands


def looks(most: int) -> list[int]:
    """The counts of games after which a verdict may be given."""
    doubled = (FIRST_LOOK << step for step in range(most.bit_length()))
    return [*(games for games in doubled if games < most), most]


def verdict(wins: int, games: int, band: Band, looks: int, cases: int) -> Verdict:
    """By exact binomial tests, with the chance of error shared out over all that are made.

    Any case could raise a false alarm, at either end. A false `inside` is one case's own.
    """
    alarm, assurance = FALSE_ALARMS / (2 * looks * cases), FALSE_ALARMS / looks
    too_few = statistics.at_most(wins, games, band.low)
    too_many = statistics.at_least(wins, games, band.high)
    if min(too_few, too_many) < alarm:
        return "outside"
    is_above = band.low == 0 or statistics.at_least(wins, games, band.low) < assurance
    is_below = band.high == 1 or statistics.at_most(wins, games, band.high) < assurance
    return "inside" if is_above and is_below else "undecided"


def check(cases: Sequence[Case], most: int) -> Steps[None]:
    """Gives each case its verdict. Raises `RulesError` if the rules refuse one's setup."""
    stops = looks(most)
    for games in stops:
        undecided = [case for case in cases if case.verdict == "undecided"]
        for case in undecided:
            case.run.games = games
        yield Step(f"Checking {len(undecided)} of {len(cases)}", [case.run for case in undecided])
        for case in undecided:
            with _at(case.run.game, case.band.span):
                case.run.raise_refusal()
            wins = case.run.tally.wins[case.seat]
            case.verdict = verdict(wins, case.run.ended, case.band, len(stops), len(cases))


def cases_in(game: Game, band: Band, seed: int) -> Iterator[Case]:
    counts = [count for cell in band.players for count in _players(game, cell)]
    counts = list(dict.fromkeys(counts)) or [game.default_players]
    choices = [
        [chosen for cell in cells for chosen in _settings(game, name, cell)]
        for name, cells in band.settings
    ]
    with _at(game, band.span):
        if len(counts) * math.prod(map(len, choices)) > MOST_SETUPS:
            raise SettingsError(f"This band covers over {MOST_SETUPS:,} setups.")
    bots = tuple(band.bot.text.split(",")) if band.bot else ("search",)
    for players, *chosen in product(counts, *choices):
        assert isinstance(players, int)
        with _at(game, band.bot.span if band.bot else band.span):
            bots_by_seat(bots, players)
        seat = band.seat.text if band.seat else "1"
        with _at(game, band.seat.span if band.seat else band.span):
            if seat not in map(str, range(1, players + 1)):
                raise SettingsError(f"With {players} playing, there is no seat {seat}.")
        settings = {k: v for one in chosen if isinstance(one, dict) for k, v in one.items()}
        yield Case(band, int(seat) - 1, Run(game, Plan(players, seed, settings, bots=bots), 0))


def _players(game: Game, cell: Cell) -> Sequence[int]:
    text = folded(cell.text)
    if text == EACH:
        return range(game.min_players, game.max_players + 1)
    with _at(game, cell.span):
        count = int(text) if text.isdecimal() and len(text) < 9 else cell.text
        return [count_players(game.program.rules, count)]


def _settings(game: Game, name: Cell, cell: Cell) -> list[dict[str, Any]]:
    setting = next((s for s in game.settings.values() if folded(s.name) == folded(name.text)), None)
    values = values_of(setting) if setting and folded(cell.text) == EACH else ()
    with _at(game, cell.span if setting else name.span):
        return [game.settle({name.text: value}) for value in values or [cell.text]]


@contextlib.contextmanager
def _at(game: Game, span: Span) -> Iterator[None]:
    try:
        yield
    except SettingsError as error:
        raise RulesError([Diagnostic("bad-manifest", str(error), span)], game.files) from None
