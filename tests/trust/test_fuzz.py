"""A short, seeded run of tools/fuzz.py, and proof that its checks can fail."""

import dataclasses
from collections import Counter

import fuzz
import pytest
from fuzzing import properties, samples

from rulesdsl.language.check.load import analyse_sources
from rulesdsl.runtime import hidden


@pytest.mark.parametrize(
    ("target", "inputs", "expected"),
    [
        ("rules", 150, {"refused", "passed check"}),
        ("large", 3, {"refused"}),
        ("commands", 1, {"ran"}),
        ("looks", 5, {"passed check"}),
        ("manifests", 60, {"refused", "passed check"}),
        ("sheets", 60, {"refused", "passed check"}),
        ("saves", 60, {"refused", "restored"}),
        ("programs", 2, {"played"}),
        ("versions", 1, {"alike"}),
        ("secrets", 1, {"alike"}),
    ],
)
def test_no_input_gives_an_error_of_ours(target, inputs, expected):
    assert expected <= set(Counter(fuzz.fuzz(target, number) for number in range(inputs)))


def test_the_samples_are_sound_before_they_are_damaged():
    for files in [*samples.rule_packs(), *samples.large_packs(), samples.SHEETS]:
        analyse_sources([("sample", files)]).checked()


def secrets(old="", new=""):
    files = samples.SECRETS | {"game.rules": samples.SECRETS["game.rules"].replace(old, new)}
    return properties.compiled(analyse_sources([("sample", files)]))


def test_a_changed_meaning_is_noticed():
    with pytest.raises(AssertionError, match="digests differ"):
        properties.runs_alike(secrets(), [secrets("1 to 3", "1 to 4")], seed=0, games=2)


def test_a_resampled_view_that_differs_is_noticed(monkeypatch):
    monkeypatch.setattr(
        hidden, "resample", lambda _, at, *__, **___: dataclasses.replace(at, question=None)
    )
    with pytest.raises(AssertionError, match="view differs"):
        properties.plays(secrets(), seed=0)
