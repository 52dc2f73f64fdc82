"""docs/saves.md is a promise: a change that fails here breaks people's saved games."""

import hashlib
import json
import os

import pytest
from small_games import CARDS, DICE, dealt, played, zone
from small_packs import game_from, write_pack

import rulesdsl
from rulesdsl.runtime import saves
from rulesdsl.runtime.seeds import game_seed, normal_seed

WORD = 2**32


class Generator:
    """The manual's description, in plain Python."""

    def __init__(self, seed):
        def mix(x):
            x = (x + 0x9E3779B9) % WORD
            x = (x ^ x >> 16) * 0x85EBCA6B % WORD
            x = (x ^ x >> 13) * 0xC2B2AE35 % WORD
            return x ^ x >> 16

        s0 = mix(seed % WORD)
        s1 = mix(s0 ^ seed // WORD)
        self.s = [s0, s1, mix(s1), mix(mix(s1) ^ s0)]

    def next(self):
        def rotl(x, k):
            return (x << k | x >> 32 - k) % WORD

        s = self.s
        result, t = rotl(s[1] * 5 % WORD, 7) * 9 % WORD, (s[1] << 9) % WORD
        s[2] ^= s[0]
        s[3] ^= s[1]
        s[1] ^= s[2]
        s[0] ^= s[3]
        s[2] ^= t
        s[3] = rotl(s[3], 11)
        return result

    def below(self, n):
        while (product := self.next() * n) % WORD < WORD % n:
            pass
        return product // WORD


def test_the_model_is_xoshiro128_star_star():
    generator = Generator(0)
    generator.s = [1, 2, 3, 4]
    assert [generator.next() for _ in range(4)] == [11520, 0, 5927040, 70819200]


@pytest.mark.parametrize("seed", [0, 1, 2**32, 2**64 - 1])
def test_chance_is_as_specified(seed):
    rules = """\
game "Chance":
  players: 1
on play:
  repeat 30 times:
    let big = roll 900000000
    let item = random (1 to 7)
    say "{big} {item}"
  everyone wins because "done"
"""
    model = Generator(seed)
    expected = [f"{model.below(900_000_000) + 1} {model.below(7) + 1}" for _ in range(30)]
    assert [line.text for line in game_from(rules).new(seed=seed).log(0)] == expected


def test_the_shuffle_is_as_specified():
    model = Generator(5)
    deck = ["Ant", "Bee", "Cat", "Dog", "Eel", "Fly", "Gnu", "Hen", "Jay", "Wolf", "Wolf", "Wolf"]
    for i in range(len(deck) - 1, 0, -1):
        j = model.below(i + 1)
        deck[i], deck[j] = deck[j], deck[i]
    assert zone(game_from(CARDS).new(seed=5), "deck") == deck[:6]


def test_seeds_are_as_specified():
    def hashed(text):
        return int(hashlib.sha256(text.encode()).hexdigest()[:16], 16)

    assert normal_seed(-255) == hashed("seed -ff")
    assert normal_seed(2**64) == hashed("seed 10000000000000000")
    assert game_seed(26, 3) == hashed("games 1a") + 3
    assert game_seed(26, WORD) == game_seed(26, 0)


def test_resampling_is_pinned():
    state = dealt("Play Ant", "Take Ant", "Burn", "Pass", "Plan", "Cat").resample(2, seed=1)
    assert zone(state, "deck") == ["Wolf", "Wolf", "Jay", "Cat", "Dog"]


def test_a_save_opens_after_the_pack_has_gone(tmp_path):
    state = played(rulesdsl.load(write_pack(tmp_path, DICE)).new(seed=-3), "Roll", "Roll")
    state.notes["bots"] = {"1": "random"}
    text = state.save()
    (tmp_path / "game.rules").unlink()
    again = rulesdsl.restore(text)
    assert again.save() == text and again.notes == state.notes
    assert played(again, "Roll").view(None) == played(state, "Roll").view(None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_save_survives_windows(encoding):
    state = dealt("Draw")
    again = rulesdsl.restore(state.save().replace("\n", "\r\n").encode(encoding))
    assert again.view(None) == state.view(None)


def resealed(text, **changes):
    content = json.loads(text) | changes
    del content["checksum"]
    return json.dumps(content | {"checksum": saves.checksum(content)})


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "is empty"),
        (lambda text: text[: len(text) // 2], "is cut off"),
        (lambda text: text[:-3], "is cut off"),
        (lambda text: text.replace('"Draw"\n', '"Pass"\n'), "edited or damaged"),
        (lambda text: text.replace('"players": 3,', '"players": 3'), "edited or damaged"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "newer rulesdsl"),
        (lambda text: "[" * 100_000, "not a saved game"),
        (lambda text: b"\xff\xd8\xff\xe0", "not a saved game"),
        (lambda text: "{}", "not a saved game"),
        (lambda text: resealed(text, players=9), "cannot be set up"),
        (lambda text: resealed(text, seed="x"), "damaged"),
        (lambda text: resealed(text, packs=[{"name": 1}]), "damaged"),
        (lambda text: resealed(text, moves=["Draw", "Fly"]), "Step 2"),
        (lambda text: resealed(text, moves=[7]), "Step 1"),
        (lambda text: resealed(text, moves=[{"resample": [8, "1"]}]), "Step 1"),
        (lambda text: resealed(text, moves=[{"identify": [[], {}, None]}]), "Step 1"),
        (lambda text: resealed(text, moves=[{"script": {"deck": [[[]]]}}]), "Step 1"),
    ],
)
def test_a_bad_save_is_explained(damage, message):
    with pytest.raises(rulesdsl.RulesError, match=message) as raised:
        rulesdsl.restore(damage(dealt("Draw").save()), file="game.json")
    assert raised.value.diagnostics[0].file == "game.json"


def test_a_save_replays_under_new_rules_as_far_as_it_fits():
    text = played(game_from(DICE).new(), "Roll", "Pass", "Roll").save()
    steps = rulesdsl.replay(text, game=game_from(DICE.replace('"Pass"', '"Wait"')))
    assert [len(next(steps).history) for _ in range(2)] == [0, 1]
    with pytest.raises(rulesdsl.RulesError, match="Step 2"):
        next(steps)


def test_a_full_disk_leaves_the_older_save(tmp_path, monkeypatch):
    state, path = dealt(), tmp_path / "game.json"
    state.write_save(path)

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError):
        played(state, "Draw").write_save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert rulesdsl.restore(path.read_bytes()).history == []
