"""An add-on removes, retitles and replaces the things of a game."""

import pytest
from small_packs import analysed, playing, problems_of, said_in

BOX = playing(
    """\
kind place:
  size: number = 1
place Gate, Market "Old Market"
place Tower:
  size: 3
  var bells: number
  on setup: say "The tower stands."
kind road:
  ends: link of place
road "High Road":
  ends: Gate, Market
kind boss
kind card:
  inside: boss
  place: place = Gate
boss Ogre:
  card Raid:
    copy for each place: places
  card Roar:
    copies: 2
    say "Roar!"
  on setup: say "Ogre wakes."
boss Imp:
  card Prank
scenario "the tower is tall":
  then: Tower.size == 3 and bells == 0
scenario "the gate is not":
  then: Gate.size == 1
""",
    'say "{places} / {places.size joined by ""} / {bosses.cards}"',
    "do card for each card",
)
OPENING = ["The tower stands.", "Ogre wakes."]


def box(*add_ons):
    return next(line for line in said_in(BOX, *add_ons) if " / " in line)


@pytest.mark.parametrize(
    "add_on",
    [
        "remove place Tower",
        "override place Tower:\n  copies: 0",
        "replace every place\nplace Gate, Market",
        "replace every place\ntable of place:\n  | name | copies |\n"
        '  | Gate | |\n  | "Old Market" | 1 |\n  | Tower | 0 |',
    ],
)
def test_a_thing_goes_with_its_rules_and_the_scenarios_that_name_it(add_on):
    assert said_in(BOX, add_on) == [
        "Ogre wakes.",
        "Gate, Old Market / 11 / Raid, Raid, Roar, Roar, Prank",
        *["Roar!"] * 2,
    ]
    assert [s.name for s in analysed(BOX, add_on).rules.scenarios] == ["the gate is not"]


@pytest.mark.parametrize(
    ("add_on", "cards"),
    [
        ("remove boss Ogre", "Prank"),
        ("remove card Raid, Prank", "Roar, Roar"),
        ("override boss Ogre:\n  remove card Raid", "Roar, Roar, Prank"),
        ("override boss Ogre:\n  override card Raid:\n    copies: 0", "Roar, Roar, Prank"),
        ("extend boss Imp:\n  card Spare:\n    copies: 0\nremove boss Ogre", "Prank"),
        (
            "override boss Ogre:\n  card Roar\n  card Stomp\n  replace every card",
            "Roar, Stomp, Prank",
        ),
    ],
)
def test_cards(add_on, cards):
    assert box(add_on).endswith(f" / {cards}")


def test_a_whole_new_map_and_cards_that_follow_it():
    add_on = """\
replace every place
replace every road
place Gate "Lion Gate", Dock
place Tower
road Quay:
  ends: Gate, Dock
on setup: say "{neighbours of Gate}"
"""
    assert said_in(BOX, add_on)[:4] == [
        *OPENING,
        "Dock",
        "Lion Gate, Tower, Dock / 111 / Raid, Raid, Raid, Roar, Roar, Prank",
    ]


def test_each_rule_that_needs_a_thing_is_blamed():
    problems = problems_of(BOX, "remove place Gate")
    lines = BOX.split("\n")
    assert [(p.code, lines[p.line - 1].strip()) for p in problems] == [
        ("removed", "ends: Gate, Market"),
        ("removed", "place: place = Gate"),
    ]
    assert {problem.notes[0].span[:2] for problem in problems} == {("p1/game.rules", 1)}


def test_titles():
    add_on = (
        'override place Market "Agora"\non setup: say "{"Old Market".size} {"Agora" == Market}"'
    )
    assert said_in(BOX, add_on)[2:4] == ["1 yes", box().replace("Old Market", "Agora")]
    exchanged = 'override place Market "Gate"\noverride place Gate "Old Market":\n  size: 2'
    assert box(exchanged).startswith("Old Market, Gate, Tower / 213")


def test_a_later_pack_may_define_the_name_again_or_change_what_is_gone():
    assert box("remove place Tower", "place Tower:\n  size: 9").startswith(
        "Gate, Old Market, Tower / 119"
    )
    assert box("extend place Tower:\n  on setup: bells += 1", "remove place Tower").startswith(
        "Gate, Old Market /"
    )


@pytest.mark.parametrize(
    ("add_on", "code", "words"),
    [
        ("remove place Towr", "nothing-to-override", "Tower"),
        ("remove plase Tower", "unknown-kind", "place"),
        ("remove every place", "bad-declaration", "replace every"),
        ("replace every card", "misplaced", "override boss"),
        ("replace every player", "misplaced", "cannot be replaced"),
        ('override place Market "Tower"', "duplicate", "Tower"),
        ('override place Market ""', "bad-declaration", "empty"),
        ("replace every road\nplace Tower", "duplicate", "override place"),
        ("replace every place\nplace Gate, Market, Gate", "duplicate", "Gate"),
        ("remove place Tower\non setup: Tower.bells = 1", "removed", "`p1` removes"),
        ('remove place Tower\nscenario "s":\n  then: Tower.size == 3', "removed", "Tower"),
        ("override place Tower:\n  copies: 1 - 1", "out-of-range", "copies: 0"),
    ],
)
def test_mistakes(add_on, code, words):
    (problem,) = problems_of(BOX, add_on)
    assert (problem.code, problem.file) == (code, "p1/game.rules")
    assert words in f"{problem.message} {problem.help}"


def test_changing_what_a_required_pack_has_removed_is_an_error():
    (problem,) = problems_of(BOX, "remove place Tower", "override place Tower:\n  size: 5")
    assert (problem.code, problem.file) == ("removed", "p2/game.rules")


def test_a_verb_may_still_start_with_remove():
    rules = 'kind boss\nkind gem:\n  inside: boss\nverb remove gem (gem): say "gone"\n'
    rules += "boss Ogre:\n  gem Ruby\n  remove gem Ruby\n"
    assert said_in((1, playing(rules, "do Ogre"))) == ["gone"]
