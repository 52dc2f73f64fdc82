import os
import pickle

import pytest
from small_games import DICE, played
from small_packs import write_pack

import rulesdsl
from rulesdsl.host import cache


@pytest.fixture
def pack(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESDSL_CACHE", str(tmp_path / "cache"))
    return write_pack(tmp_path / "pack", DICE)


def wins_with_two_fives(game):
    return played(game.new(script={"roll": [5, 5]}), "Roll", "Pass", "Roll").over


def entry():
    (path,) = cache.cache_folder().glob("programs/*.program")
    return path


def test_a_second_load_does_not_compile(pack, monkeypatch):
    rulesdsl.load(pack)
    monkeypatch.setattr("rulesdsl.compiler.lower.compiler.compile_rules", None)
    assert wins_with_two_fives(rulesdsl.load(pack))


def test_an_edit_is_noticed(pack, tmp_path):
    assert wins_with_two_fives(rulesdsl.load(pack))
    write_pack(tmp_path / "pack", DICE.replace("50 = 10", "50 = 11"))
    assert not wins_with_two_fives(rulesdsl.load(pack))


def test_another_version_of_ours_does_not_use_the_entry(pack, monkeypatch):
    sources = rulesdsl.load(pack).sources
    assert cache.DISK.fetch_program(sources)
    monkeypatch.setattr(cache, "_fingerprint", lambda: b"newer")
    assert cache.DISK.fetch_program(sources) is None


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-99], lambda b: b.replace(b"Pass", b"Pess")]
)
def test_a_damaged_entry_is_rebuilt(pack, damage):
    sources = rulesdsl.load(pack).sources
    entry().write_bytes(damage(entry().read_bytes()))
    assert cache.DISK.fetch_program(sources) is None
    assert wins_with_two_fives(rulesdsl.load(pack)) and cache.DISK.fetch_program(sources)


def test_an_entry_can_run_no_code(pack, tmp_path):
    class Trick:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    rulesdsl.load(pack)
    body = pickle.dumps(Trick())
    entry().write_bytes(cache._seal(entry().name, body) + body)
    assert wins_with_two_fives(rulesdsl.load(pack)) and not (tmp_path / "ran").exists()


def test_a_cache_that_cannot_be_written_is_no_error(pack, tmp_path):
    (tmp_path / "cache").write_text("A file is in the way.")
    assert wins_with_two_fives(rulesdsl.load(pack))


def test_webassembly_is_kept_too(pack, monkeypatch):
    first = rulesdsl.load(pack).builds
    assert first.fast and first.telling
    monkeypatch.setattr("rulesdsl.runtime.builds.binary_of", None)
    second = rulesdsl.load(pack).builds
    assert second.fast and second.telling
