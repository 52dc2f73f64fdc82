"""Intervals and tests for win rates. docs/balance.md names each method."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from rulesdsl.tools.balance.observations import Exposure

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    """A share, or a difference of two, with its 95% interval."""

    value: float
    low: float
    high: float

    def json(self, name: str) -> dict[str, float]:
        return {name: round(self.value, 4), "low": round(self.low, 4), "high": round(self.high, 4)}


def rate(wins: float, games: float) -> Estimate:
    """With Wilson's interval. Of no games, nothing is known."""
    if not games:
        return Estimate(0.0, 0.0, 1.0)
    centre = (wins + Z * Z / 2) / (games + Z * Z)
    half = Z * math.sqrt(wins * (games - wins) / games + Z * Z / 4) / (games + Z * Z)
    low, high = centre - half if wins else 0.0, centre + half if wins < games else 1.0
    return Estimate(wins / games, low, high)


def weighted_rate(parts: Sequence[tuple[int, int, float]]) -> Estimate:
    """From the wins, games and weight of each part. The interval is for Kish's effective size."""
    total = math.fsum(games * weight for _, games, weight in parts)
    if not total:
        return rate(0, 0)
    size = total * total / math.fsum(games * weight * weight for _, games, weight in parts)
    return rate(size * (math.fsum(wins * weight for wins, _, weight in parts) / total), size)


def paired_change(pairs: Mapping[tuple[bool, bool], int]) -> Estimate:
    """The first's win rate less the second's, with Agresti and Min's interval."""
    games = sum(pairs.values())
    gained, lost = pairs.get((True, False), 0), pairs.get((False, True), 0)
    size = games + 2
    centre = (gained - lost) / size
    half = Z * math.sqrt(gained + lost + 1 - (gained - lost) ** 2 / size) / size
    value = (gained - lost) / max(games, 1)
    return Estimate(value, max(centre - half, -1.0), min(centre + half, 1.0))


def at_most(wins: int, games: int, chance: float) -> float:
    """The exact probability of so few wins."""
    if wins >= games or chance <= 0:
        return 1.0
    if chance >= 1:
        return 0.0
    whole, win, loss = math.lgamma(games + 1), math.log(chance), math.log1p(-chance)
    return math.fsum(
        math.exp(whole - math.lgamma(k + 1) - math.lgamma(games - k + 1) + k * win + rest * loss)
        for k, rest in zip(range(wins + 1), range(games, -1, -1), strict=False)
    )


def at_least(wins: int, games: int, chance: float) -> float:
    return at_most(games - wins, games, 1 - chance)


def effect(groups: Iterable[Mapping[Exposure, int]]) -> Estimate | None:
    """How much more often the sides that had a thing won than those that lacked it.

    Sides are compared only within a group of like games. The seats of one game win and lose
    together or against each other, so the variance takes each game as one observation.
    """
    covariance = spread = variance = 0.0
    for group in groups:
        games, total = sum(group.values()), summed(group)
        if not total.had or not total.lacked or games < 2:
            continue
        sides = total.had + total.lacked
        share, mean = total.had / sides, (total.had_won + total.lacked_won) / sides
        spread += total.had * total.lacked / sides
        for game, count in group.items():
            score = (1 - share) * (game.had_won - game.had * mean)
            score -= share * (game.lacked_won - game.lacked * mean)
            covariance += count * score
            variance += count * score * score * games / (games - 1)
    if not variance:
        return None
    value, half = covariance / spread, Z * math.sqrt(variance) / spread
    return Estimate(value, max(value - half, -1.0), min(value + half, 1.0))


def summed(games: Mapping[Exposure, int]) -> Exposure:
    return Exposure(*(sum(game[i] * count for game, count in games.items()) for i in range(4)))


def stands_out(estimate: Estimate, among: int) -> bool:
    """Whether it differs from 0 by more than chance gives any of so many, 19 times in 20."""
    half = max(estimate.high - estimate.value, estimate.value - estimate.low)
    return abs(estimate.value) > half / Z * NormalDist().inv_cdf(1 - 0.025 / among)


def quantile(counts: Counter[int], share: float) -> int:
    left = share * counts.total()
    for value in sorted(counts):
        left -= counts[value]
        if left <= 0:
            return value
    return 0
