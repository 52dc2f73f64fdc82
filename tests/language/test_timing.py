"""When a reaction applies, in each version of the language."""

import pytest
from small_packs import analysed, playing, problems_of, said, said_in

import rulesdsl
from rulesdsl.runtime.building import game_of

START = """\
var n: number
event start of round
event bell rings
kind unit:
  active: this in field
zone field of unit
verb hit (amount: number): n += amount
verb destroy (unit): remove unit from play
"""
THREE_HITS = ("start of round", "put units in field", "repeat 3 times: hit 1")
SUMMONER = "unit Summoner:\n  on destroy (victim): put Late in field\n"
LATE = "unit Late:\n  on destroy (victim): n += 1\n"
KILLER = "unit Killer:\n  on bell rings: remove Ringer from play\n"
RINGER = "unit Ringer:\n  on bell rings: n += 1\n"
SUMMON = ("put (Pawn, Summoner) in field", "destroy Pawn")
RING = ("put units in field", "bell rings")

# The rules, what is played, and `n` in versions 1 and 2. None is a rule fault.
DIFFERENCES = {
    "once per": ("instead of hit (a):\n  once per round\n  n += 100\n", THREE_HITS, 100, 102),
    "require": ("instead of hit (a):\n  require n > 0\n  n += 100\n", THREE_HITS, 0, 201),
    "let, then require": (
        "instead of hit (a):\n  let m = n\n  require m > 0\n  n += 100\n",
        THREE_HITS,
        0,
        201,
    ),
    "let, then require, in a whenever": (
        "whenever n > 0:\n  let m = n\n  require m == 2\n  n += 100\n",
        THREE_HITS,
        None,
        103,
    ),
    "let, then once per, in a whenever": (
        "whenever n > 0:\n  let m = n\n  once per round\n  n += 100 * m\n",
        THREE_HITS,
        None,
        103,
    ),
    "a failed require spends no once": (
        "instead of hit (a):\n  once per round\n  require n == 1\n  n += 100\n",
        THREE_HITS,
        0,
        102,
    ),
    "each shield once": (
        "unit Shield:\n  copies: 2\n  instead of hit (a):\n    once per round\n    n += 100\n",
        THREE_HITS,
        100,
        201,
    ),
    "doubling": ("instead of hit (a):\n  hit a\n  hit a\n", THREE_HITS, None, 6),
    "two doublers": (
        "unit Echo:\n  copies: 2\n  instead of hit (a): hit (2 * a)\n",
        THREE_HITS,
        None,
        12,
    ),
    "doubling through a verb": (
        "verb twice: repeat 2 times: hit 1\ninstead of hit (a): twice\n",
        THREE_HITS,
        None,
        6,
    ),
    "doubling that stops early": (
        "instead of hit (a):\n  hit 2\n  stop if n > 0\n  hit 50\n",
        THREE_HITS,
        None,
        6,
    ),
    "two lasting doublers": (
        "verb boost:\n  until bell rings:\n    instead of hit (a): hit (2 * a)\n",
        ("boost", "boost", "hit 1", "bell rings", "hit 1"),
        None,
        5,
    ),
    "arriving late": ("unit Pawn\n" + SUMMONER + LATE, SUMMON, 1, 0),
    "leaving early": (KILLER + RINGER, RING, 0, 1),
    "its own end": (
        "unit Martyr:\n  on destroy (victim): n += 1\n",
        ("put units in field", "destroy Martyr"),
        0,
        1,
    ),
    "arriving by a whenever": (
        "var rung: flag\non bell rings: rung = yes\n"
        "whenever rung and no field: put Ringer in field\n" + RINGER,
        ("bell rings",),
        1,
        0,
    ),
    "an until that starts late": (
        "on bell rings:\n  until start of round:\n    on bell rings: n += 1\n",
        ("bell rings", "bell rings"),
        3,
        1,
    ),
    "dying together": (
        "verb bury (dead: list of unit): remove dead from play\n"
        "unit Mourner:\n  copies: 2\n  on bury (dead): n += count(dead) - 1\n",
        ("put units in field", "bury field"),
        0,
        2,
    ),
}
SAME = {
    "a condition in the heading": ("instead of hit (a) if n > 0: n += 100\n", THREE_HITS, 201),
    "a later require": (
        "instead of hit (a):\n  n += 10\n  require n < 0\n  n += 1\n",
        THREE_HITS,
        30,
    ),
    "a let after a whenever's require": (
        "whenever n > 0:\n  require n == 2\n  let m = n\n  n += 50 * m\n",
        THREE_HITS,
        103,
    ),
    "another value": ("instead of hit 1: hit 5\n", THREE_HITS, 15),
    "cancel": ("instead of hit (a): cancel\non hit (a): n += 100\n", THREE_HITS, 0),
    "arriving too late to matter": (
        "unit Pawn\n" + RINGER + "on bell rings: put Ringer in field\n",
        ("bell rings",),
        0,
    ),
    "another unit comes": ("unit Pawn\non bell rings: put Pawn in field\n" + RINGER, RING, 1),
    "setting up": ("on setup: put units in field\nunit Scout:\n  on setup: n += 1\n", (), 1),
    "limits that are reset": (
        "unit Monk:\n  copies: 2\n  on bell rings:\n    once per round\n    n += 1\n",
        (*RING, "reset the limits of (first of field)", "bell rings"),
        3,
    ),
}


def count(rules, lines, language):
    try:
        return int(said(START + rules, *lines, 'say "{n}"', language=language)[0])
    except rulesdsl.RuleFault:
        return None


def warned(rules, lines, language):
    found = problems_of((language, playing(START + rules, *lines)))
    return {problem.code for problem in found} - {"empty-deck"}


@pytest.mark.parametrize("name", DIFFERENCES)
def test_version_1_plays_as_before_with_a_warning(name):
    rules, lines, old, new = DIFFERENCES[name]
    assert [count(rules, lines, language) for language in (1, 2)] == [old, new]
    assert [warned(rules, lines, language) for language in (1, 2)] == [{"language-1"}, set()]


@pytest.mark.parametrize("name", SAME)
def test_what_cannot_differ_gets_no_warning(name):
    rules, lines, expected = SAME[name]
    assert [count(rules, lines, language) for language in (1, 2)] == [expected] * 2
    assert warned(rules, lines, 1) == set()


def test_the_order_of_definitions_does_not_matter():
    assert count("unit Pawn\n" + LATE + SUMMONER, SUMMON, 2) == 0
    assert count(RINGER + KILLER, RING, 2) == 1


@pytest.mark.parametrize(("language", "expected"), [(1, "100"), (2, "102")])
def test_an_add_on_follows_its_own_version(language, expected):
    game = playing(START, *THREE_HITS, 'say "{n}"')
    assert said_in((3 - language, game), (language, DIFFERENCES["once per"][0])) == [expected]


@pytest.mark.parametrize(
    ("reaction", "offered"),
    [
        ("instead of hit (a): cancel", False),
        ("instead of hit (a): require n > 0", True),
        ("instead of hit (a): hit (a + 1)", True),
        ("instead of hit (a): hit (a + 9)", False),
        ('instead of hit (a):\n  player 1 may "Dodge": cancel', True),
    ],
)
def test_looking_ahead_agrees_with_what_would_happen(reaction, offered):
    rules = START.replace(": n += amount", ":\n  require amount < 5\n  n += amount") + reaction
    menu = ("player 1 chooses:", '  option "Hit": hit 1', '  option "Wait"')
    state = game_of(analysed(playing(rules + "\n", *menu))).new(seed=1)
    assert [move.id for move in state.legal_moves()] == ["Hit"] * offered + ["Wait"]


def test_a_roll_call_does_not_tell_who_holds_a_hidden_card():
    rules = """\
game "T":
  players: 2
var n: number
kind card:
  active: this in (player 2).hand
card Blank
card Trap:
  on bell rings: n += 1
zone deck of card:
  seen by: nobody
extend kind player:
  zone hand of card:
    seen by: owner
verb bell rings:
  player 1 chooses pause from 1 to 2
  put (player 2).hand in deck
on play:
  put cards in deck
  shuffle deck
  deal 1 from deck to (player 2).hand
  bell rings
  everyone wins because "done"
"""
    game = game_of(analysed(rules))
    seen = set()
    for seed in range(16):
        state = game.new(seed=seed % 4).resample(0, seed)
        holds_trap = "Trap" in str(state.view(1)["zones"])
        state.apply(state.legal_moves()[0])
        seen.add((holds_trap, state.view(None)["variables"]["n"]))
    assert seen == {(False, 0), (True, 1)}
