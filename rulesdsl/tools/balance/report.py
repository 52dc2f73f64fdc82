"""Sums up watched runs as JSON, from which the summary and the page are drawn."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

from rulesdsl.runtime.bot_driver import BotName
from rulesdsl.runtime.game import Game
from rulesdsl.tools.balance import statistics, usage
from rulesdsl.tools.balance.observations import Notes
from rulesdsl.tools.balance.recorder import clock_of, tracks_of
from rulesdsl.tools.balance.scheduler import Run
from rulesdsl.tools.balance.setups import Factor

Json = dict[str, Any]

MOST_REPLAYS = 4
FEWEST_READINGS = 5
"""A track's course is given for as long as so many games were still under way."""


def report(factors: Sequence[Factor], runs: Sequence[Run]) -> Json:
    """The form is in docs/balance.md. A win is the first seat's, which is a team's too."""
    game, plan = runs[0].game, runs[0].plan
    played = [run for run in runs if run.tally.games]
    groups, whole = _groups(runs), all_notes(runs)
    reasons = sum((run.tally.reasons for run in played), Counter[str]())
    clock = clock_of(game)
    varied = {factor.name for factor in factors}
    fixed = game.defaults | plan.settings | {"players": plan.players}
    digests = " ".join(run.tally.digest for run in runs)
    return {
        "title": game.title,
        "packs": [pack.name for pack in game.sources],
        "bots": [str(BotName.read(bot)) for bot in plan.bots],
        "seed": plan.seed,
        "fixed": {name: value for name, value in fixed.items() if name not in varied},
        "cooperative": _is_cooperative(played, whole),
        "games": sum(run.tally.games for run in played),
        "draws": sum(run.tally.draws for run in played),
        "stalls": sum(run.tally.stalls for run in played),
        "faults": sum(run.tally.faults for run in played),
        "overall": _wins(played),
        "by": {factor.name: _by(factor, played) for factor in factors},
        "crossed": [
            _crossed(rows, columns, played)
            for rows, columns in combinations([f for f in factors if not f.is_list], 2)
        ],
        "seats": _seats(played) if whole.contested else [],
        "length": {"decisions": _spread(whole.lengths)}
        | ({clock.name: _spread(whole.rounds)} if clock else {}),
        "endings": [
            {"reason": reason, "games": games}
            | statistics.rate(games, reasons.total()).json("rate")
            for reason, games in sorted(reasons.items(), key=lambda item: (-item[1], item[0]))
        ],
        "clock": clock.name if clock else "decision",
        "tracks": _tracks(game, whole),
        "early": usage.early_cutoff(whole),
        "effects": usage.effects(game, groups, whole),
        "unused": usage.unused(game, whole) if whole.lengths else [],
        "refused": dict(Counter(run.refusal for run in runs if run.refusal is not None)),
        "digest": hashlib.sha256(digests.encode()).hexdigest()[:32],
    }


def side_of(runs: Sequence[Run], seat: int) -> str:
    """Whose wins a seat's are, in words. The runs must have notes."""
    is_team = any(run.plan.players > 1 for run in runs) and _is_cooperative(runs, all_notes(runs))
    return "the team" if is_team else f"player {seat + 1}"


def _is_cooperative(runs: Sequence[Run], whole: Notes) -> bool:
    win_together = not whole.contested and any(run.tally.wins[0] for run in runs)
    always_lose = bool(whole.lengths) and all(run.tally.losses == run.ended for run in runs)
    return win_together or always_lose


def typical_games(runs: Sequence[Run]) -> list[tuple[Json, str]]:
    """For the commonest endings, a game of the median length, and its save."""
    whole = all_notes(runs)
    lengths: dict[str, Counter[int]] = {}
    for (reason, length), games in sorted(whole.endings.items()):
        lengths.setdefault(reason, Counter())[length] = games
    found = []
    for reason in sorted(lengths, key=lambda reason: -lengths[reason].total())[:MOST_REPLAYS]:
        index, number = whole.examples[reason, statistics.quantile(lengths[reason], 0.5)]
        plan, simulator = runs[index].plan, runs[index].simulator()
        moves = simulator.choices(number, plan.limit)
        about = {"reason": reason, "decisions": len(moves), "game": number}
        setup = {"players": plan.players, "settings": plan.settings}
        found.append((about | setup, simulator.replay(number, moves).save()))
    return found


def all_notes(runs: Sequence[Run]) -> Notes:
    whole = Notes()
    for notes in _groups(runs):
        whole.add(notes)
    return whole


def _groups(runs: Sequence[Run]) -> list[Notes]:
    return list({id(run.notes): run.notes for run in runs if run.notes}.values())


def _wins(runs: Sequence[Run], seat: int = 0) -> Json:
    wins, games = sum(run.tally.wins[seat] for run in runs), sum(run.ended for run in runs)
    row: Json = {"games": games, "wins": wins, **statistics.rate(wins, games).json("rate")}
    pairs = sum((run.pairs for run in runs), Counter[tuple[bool, bool]]())
    if pairs and seat == 0:
        now, before = (sum(n for won, n in pairs.items() if won[side]) for side in (0, 1))
        row["against"] = {
            "games": pairs.total(),
            "now": round(now / pairs.total(), 4),
            "before": round(before / pairs.total(), 4),
            **statistics.paired_change(pairs).json("change"),
        }
    return row


def _having(factor: Factor, value: Any) -> Callable[[Run], bool]:
    return lambda run: factor.applies(value, run.plan)


def _by(factor: Factor, runs: Sequence[Run]) -> list[Json]:
    """A long line-up has any one value more often, so its games weigh less in that value's rate."""
    rows = []
    for value in factor.values:
        having = list(filter(_having(factor, value), runs))
        rows.append({"value": value} | _wins(having))
        if factor.is_list:
            parts = [
                (r.tally.wins[0], r.ended, 1 / len(r.plan.settings[factor.name])) for r in having
            ]
            rows[-1] |= statistics.weighted_rate(parts).json("rate")
    return rows


def _crossed(rows: Factor, columns: Factor, runs: Sequence[Run]) -> Json:
    cells = [_by(columns, list(filter(_having(rows, value), runs))) for value in rows.values]
    return {"rows": rows.name, "columns": columns.name, "cells": cells}


def _seats(runs: Sequence[Run]) -> list[Json]:
    """`fair` is the mean of the seats' rates, which draws lower and shared wins raise."""
    tables = []
    for players in sorted({run.plan.players for run in runs if run.ended} - {1}):
        alike = [run for run in runs if run.plan.players == players]
        seats = [_wins(alike, seat) for seat in range(players)]
        fair = sum(seat["wins"] / seat["games"] for seat in seats) / players
        tables.append({"players": players, "fair": round(fair, 4), "seats": seats})
    return tables


def _spread(counts: Counter[int]) -> Json:
    marks = {"shortest": 0, "p10": 0.1, "median": 0.5, "p90": 0.9, "longest": 1}
    return {name: statistics.quantile(counts, share) for name, share in marks.items()} | {
        "counts": [list(item) for item in sorted(counts.items())]
    }


def _tracks(game: Game, whole: Notes) -> list[Json]:
    """Each point is the time, the mean, and how many readings it is of."""
    courses: dict[int, dict[str, list[list[float]]]] = {}
    for (track, won, time), readings in sorted(whole.samples.items()):
        if readings >= FEWEST_READINGS:
            mean = round(whole.sums[track, won, time] / readings, 2)
            course = courses.setdefault(track, {"won": [], "lost": []})
            course["won" if won else "lost"].append([time, mean, readings])
    tracks = tracks_of(game)
    return [
        {"name": tracks[track].name, **course}
        for track, course in courses.items()
        if len({point[1] for points in course.values() for point in points}) > 1
    ]
