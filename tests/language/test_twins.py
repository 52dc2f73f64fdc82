"""`each of (a, b) has its own:` and `switched off:`."""

import pytest
from small_packs import analysed, playing, problems_of, said

from rulesdsl.runtime.building import game_of

BOSSES = """\
kind card:
  inside: boss
kind boss:
  active: this == boss or this == other_boss
  switched off: asleep
  var asleep: flag
setting boss: boss
setting other_boss: boss = Troll
kind blow
event night falls
event (blow) lands
each of (boss, other_boss) has its own:
  var health: track from 0 to 9 = 5
  zone deck of card
  blow Punch
  verb lose (amount: number) health: health -= amount
  query armour: 0
blow Kick
query health of (boss): health
query armour of (boss): armour
query deck of (boss): deck
verb hit (boss) with (blow): blow lands
verb wound (boss): lose 1 health
verb report: say "{health of Ogre} {health of Troll} {boss} {health}"
boss Ogre
boss Troll
"""


def troll(*lines):
    return BOSSES + "extend boss Troll:\n" + "".join(f"  {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("rules", "play", "told"),
    [
        (["on night falls: lose 2 health"], ["night falls"], "5 3"),
        (["on night falls: health = 99"], ["night falls"], "5 9"),
        (["on night falls: wound other_boss"], ["night falls"], "4 5"),
        (["before lose (n) health: n += 1"], ["wound Ogre", "wound Troll"], "4 3"),
        (["before night falls:", "  health -= 1", "  cancel"], ["night falls"], "5 4"),
        (["instead of night falls: health -= 1"], ["night falls"], "5 4"),
        (["whenever health == 4: health = 1"], ["wound Ogre", "wound Troll"], "4 1"),
        (["card Rest: health += 2"], ["do Rest"], "5 7"),
        (
            ["card Rest:", "  require health == 4", "  health = 8"],
            ["wound Troll", "do Rest if able"],
            "5 8",
        ),
        (["verb rest: health += 2"], ["rest"], "5 7"),
        (["on Punch lands: health -= 1"], ["hit Ogre with Punch"], "5 5"),
        (["on Punch lands: health -= 1"], ["hit Troll with Punch"], "5 4"),
        (["on Kick lands: health -= 1"], ["hit Ogre with Kick"], "5 4"),
        (
            ["modify armour: result = health"],
            ["health = armour of Ogre + armour of Troll - 2"],
            "3 5",
        ),
        (
            ["card Curse:", "  until night falls:", "    on Kick lands: health -= 1"],
            ["do Curse", "Kick lands"],
            "5 4",
        ),
        (
            ["card Rest", "on night falls: put Rest in deck"],
            ["night falls", "health = 2 * count(deck of Troll) + count(deck)"],
            "2 5",
        ),
        (["on night falls: health = 1"], ["Troll.asleep = yes", "night falls"], "5 5"),
        (["on wound this: health = 1"], ["Troll.asleep = yes", "wound Troll"], "5 4"),
        (
            ["card Rest:", "  on night falls: health = 1"],
            ["Troll.asleep = yes", "night falls"],
            "5 5",
        ),
        (["card Rest:", "  on night falls: health = 1"], ["night falls"], "5 1"),
    ],
)
def test_a_rule_speaks_for_its_own_thing_and_only_while_it_runs(rules, play, told):
    assert said(troll(*rules), *play, "report") == [f"{told} Ogre {told[0]}"]


def test_a_question_keeps_its_side_and_a_view_shows_both():
    rules = troll("on night falls:", '  player 1 may "Rest": health += 1')
    state = game_of(analysed(playing(rules, "night falls"))).new(seed=1).clone()
    state.apply("Rest")
    variables = state.view(0)["variables"]
    assert (variables["health"], variables["health of other_boss"]) == (5, 6)


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (
            "each of boss has its own:\n  var x: number",
            "Write `each of (FIRST, SECOND) has its own:`",
        ),
        ("each of (boss, other_bos) has its own:\n  var x: number", "`other_bos` is no variable"),
        ("each of (boss, boss) has its own:\n  var x: number", "two variables of one kind"),
        ("each of (other_boss, boss) has its own:\n  var x: number", "one such pair"),
        ("each of (boss, other_boss) has its own:\n  setting x: flag", "chosen once"),
    ],
)
def test_a_wrong_block_is_told_why(block, message):
    (problem,) = problems_of(playing(f"{BOSSES}{block}\n"))
    assert message in problem.message
