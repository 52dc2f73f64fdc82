import random
from collections import Counter

import pytest

from rulesdsl.language.packs.bands import Band, read_percents
from rulesdsl.tools.balance import bands, statistics
from rulesdsl.tools.balance.observations import Exposure


def test_wilsons_interval():
    assert statistics.rate(81, 263).json("rate") == {"rate": 0.308, "low": 0.2553, "high": 0.3662}
    assert statistics.rate(0, 20).json("rate") == {"rate": 0, "low": 0, "high": 0.1611}


def test_binomial_tails():
    assert statistics.at_most(2, 10, 0.5) == pytest.approx(56 / 1024)
    assert statistics.at_least(9, 10, 0.5) == pytest.approx(11 / 1024)
    assert statistics.at_least(1, 10, 0) == 0 == statistics.at_most(9, 10, 1)


def test_weights_move_the_rate_and_widen_the_interval():
    weighted = statistics.weighted_rate([(50, 50, 1), (0, 200, 0.25)])
    assert weighted.value == pytest.approx(0.5)
    assert weighted.low == pytest.approx(statistics.rate(80, 160).low)


def binomial(chance, games, share):
    return sum(chance.random() < share for _ in range(games))


def final_verdict(chance, share):
    stops, wins, played = bands.looks(200), 0, 0
    for games in stops:
        wins, played = wins + binomial(chance, games - played, share), games
        found = bands.verdict(wins, games, Band(None, 0.4, 0.6), len(stops), 1)
        if found != "undecided":
            break
    return found


def test_a_band_seldom_errs_at_its_edge_and_catches_what_is_far_off():
    chance = random.Random(1)
    edge = Counter(final_verdict(chance, 0.4) for _ in range(400))
    assert edge["outside"] <= 20 and edge["inside"] <= 20
    assert {final_verdict(chance, share) for share in (0.2, 0.8) for _ in range(20)} == {"outside"}


def test_an_effects_interval_holds_when_two_seats_share_one_win():
    chance, missed = random.Random(2), 0
    for _ in range(400):
        wins = binomial(chance, 100, 0.5)
        found = statistics.effect([{Exposure(1, 1, 1, 0): wins, Exposure(1, 0, 1, 1): 100 - wins}])
        missed += not found.low <= 0 <= found.high
    assert 8 <= missed <= 32


def test_an_easy_setup_does_not_flatter_its_things():
    def group(had, lacked, tenths):
        return {
            Exposure(1, 1, 0, 0): had * tenths,
            Exposure(1, 0, 0, 0): had * (10 - tenths),
            Exposure(0, 0, 1, 1): lacked * tenths,
            Exposure(0, 0, 1, 0): lacked * (10 - tenths),
        }

    assert statistics.effect([group(9, 1, 9), group(1, 9, 1)]).value == pytest.approx(0)


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("40 to 60%", (0.4, 0.6)),
        ("40%..60%", (0.4, 0.6)),
        ("Under 5%", (0, 0.05)),
        ("over 90", (0.9, 1)),
        ("60 to 40", None),
        ("101", None),
        ("nan", None),
    ],
)
def test_percentages(text, ends):
    assert read_percents(text) == ends
