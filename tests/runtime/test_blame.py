"""A rule fault names the author's line first, and every line of a loop."""

import pytest
from small_packs import analysed, playing

import rulesdsl
from rulesdsl.runtime.building import game_of

GAME = playing(
    """\
kind place:
  var guards: number from 0 to 3
place Gate
kind boss
var lair: place
event night falls
event alarm
verb post (n: number) guards at (place):
  player 1 may "Wait": say "waiting"
  arm n at place #call
verb arm (n: number) at (place):
  say "arming"
  place.guards += n #verb
on alarm: arm 9 at Gate #alarm
""",
    'player 1 may "Begin": say "begun"',
    "night falls",
)


def marks(*packs):
    """The comments on the lines that the fault names, in order."""
    game = game_of(analysed(*packs))
    with pytest.raises(rulesdsl.RuleFault) as caught:
        state = game.new(seed=1)
        while not state.over:
            state.apply(state.legal_moves()[0])
    fault = caught.value.revealed()
    (problem,) = fault.diagnostics
    assert (fault.file, fault.line) == problem.span[:2]
    spans = [problem.span, *(note.span for note in problem.notes)]
    return [game.source_line(span.file, span.line).partition("#")[2] for span in spans]


@pytest.mark.parametrize(
    ("add_on", "expected"),
    [
        ("on night falls: post 1 guards at lair #mine", ["mine", "verb"]),
        ("boss Ogre:\n  on night falls: post 7 guards at Gate #mine", ["mine", "verb"]),
        ("verb raid: post 7 guards at Gate #mine\non night falls: raid", ["mine", "verb"]),
        ("on night falls: post (1 / Gate.guards) guards at Gate #mine", ["mine"]),
        ("on night falls: alarm #mine", ["verb", "alarm"]),
        (
            "on post (n) guards at (place): lair.guards = 1 #mine\n"
            "on night falls: post 1 guards at Gate",
            ["mine"],
        ),
    ],
)
def test_a_fault_inside_the_verb_of_a_game(add_on, expected):
    assert marks(GAME, add_on) == expected


def test_a_thing_in_the_game_itself_is_named_first_too():
    assert marks(GAME + "boss Ogre:\n  on night falls: arm 7 at Gate #mine") == ["mine", "verb"]


@pytest.mark.parametrize(
    "rules",
    [
        "event a\nevent b\nevent c\non a: b #1\non b: c #2\non c: a #3\non night falls: a",
        "var n: number\nwhenever n == 1: n = 2 #1\nwhenever n == 2: n = 3 #2\n"
        "whenever n == 3: n = 1 #3\non night falls: n = 1",
        "query a gives number: b #1\nquery b: c #2\nquery c: a + d #3\nquery d: 1\n"
        "on night falls: Gate.guards = a",
    ],
)
def test_a_loop_names_every_line_in_it(rules):
    assert sorted(marks(GAME, rules)) == ["1", "2", "3"]
