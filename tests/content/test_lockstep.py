"""The example packs agree with OpenSpiel, and the comparison notices when they do not."""

import shutil

import pytest

import rulesdsl
from rulesdsl.resources import bundled

pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")

import lockstep


@pytest.mark.parametrize("pack", lockstep.GAMES)
def test_random_games_agree(pack):
    tally = lockstep.lockstep(rulesdsl.load(pack), lockstep.GAMES[pack], range(10))
    assert tally.mismatches == []
    assert tally.endings.total() == 10


@pytest.mark.parametrize(
    ("pack", "rule", "broken", "noticed"),
    [
        ("connect-four", ">= 4", ">= 5", "the pack goes on"),
        ("hearts", "where it.suit != hearts", "where it.penalty == 0", "moves"),
        ("hearts", "then 13", "then 12", "returns"),
        ("liars-dice", " or it == 6", "", "returns"),
        ("goofspiel", "with most it.bid", "with least it.bid", "returns"),
        ("hanabi", "if card.rank == 5", "if card.rank == 4", "moves"),
    ],
)
def test_a_changed_rule_is_noticed(tmp_path, pack, rule, broken, noticed):
    folder = shutil.copytree(bundled("content") / pack, tmp_path / pack)
    rules = folder / "game.rules"
    rules.write_text(rules.read_text("utf-8").replace(rule, broken), "utf-8")
    game, pair = rulesdsl.load(folder), lockstep.GAMES[pack]
    # A wild six decides only about one game in eight. Play stops at the first that tells.
    tallies = (lockstep.lockstep(game, pair, range(seed, seed + 1)) for seed in range(40))
    assert any(noticed in mismatch for tally in tallies for mismatch in tally.mismatches)
