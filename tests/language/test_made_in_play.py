"""`create a copy of …`, from a pool with a limit."""

import pytest
from click.testing import CliRunner
from small_packs import analysed, make_pack, playing, problems_of, said

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.runtime.building import game_of

UNITS = """\
var n: number
event bell rings
zone field of unit
zone hand of unit:
  seen by: nobody
kind gem
gem ruby
kind unit:
  made in play: 3
  power: number = 1
  var damage: number
  var shield: number = power + n
  var loot: bag of gem = 1 ruby
  var foes: list of unit
kind beast is a unit:
  var fangs: number = 2
beast Wolf:
  on bell rings:
    once per game
    n += 1
  say "{this} howls."
unit Knight:
  copy for each power: 5, 6
unit Sapling:
  copies: 0
  made in play: 2
verb stir (unit): do unit
"""
PLAY = {
    "a kind has only those that exist": (
        ['say "{units} {count(units)} {copies of Wolf}"'],
        "Knight, Knight, Wolf 3 Wolf",
    ),
    "the effect": (["let twin = create a copy of Wolf in field", "stir twin"], "Wolf howls."),
    "reactions": (["create a copy of Wolf in field", "bell rings", 'say "{n}"'], "2"),
    "no reaction from the pool": (["bell rings", 'say "{n}"'], "1"),
    "the very sort": (["create a copy of (item 2 of units) in field", 'say "{field.power}"'], "6"),
    "a copy of a copy": (
        ["repeat 3 times: create a copy of (last of (Wolf, field)) in field", 'say "{field}"'],
        "Wolf, Wolf, Wolf",
    ),
    "a loop runs over those that there were": (
        ["create a copy of unit in field for each unit", 'say "{field.power}"'],
        "5, 6, 1",
    ),
    "one limit for the kind, and one for the token": (
        [
            "repeat 2 times: create a copy of u in field for each u in (Wolf, Knight) if able",
            "repeat 5 times: create a copy of Sapling in field if able",
            'say "{field}"',
        ],
        "Wolf, Knight, Wolf, Sapling, Sapling",
    ),
    "one that is used again starts afresh": (
        [
            "let old = create a copy of Wolf in field",
            "bell rings",
            "old.damage = 4",
            "old.fangs = 0",
            "old.loot += 2 ruby",
            "old.foes += Knight",
            "remove old from play",
            "let new = create a copy of Wolf in field",
            "bell rings",
            'say "{new == old} {new.damage} {new.fangs} {new.shield} {new.loot} {new.foes} {n}"',
        ],
        "yes 0 2 3 1 ruby none 3",
    ),
    "a name stands for it": (
        [
            "create a copy of Wolf in field",
            'say "{Wolf in field} {Wolf from field} {count(units)}"',
        ],
        "yes Wolf 4",
    ),
    "none": (["let twin = create a copy of (top of field) in field", 'say "{twin}"'], "none"),
}


@pytest.mark.parametrize("name", PLAY)
def test_copies(name):
    lines, expected = PLAY[name]
    assert said(UNITS, *lines) == [expected]


def test_a_pool_that_is_used_up():
    menu = (
        "repeat:",
        "  player 1 chooses:",
        '    option "Plant": create a copy of Sapling in hand',
    )
    state = game_of(analysed(playing(UNITS, *menu, '    option "Wait"'))).new()
    for _ in range(2):
        state.apply("Plant")
    assert [move.id for move in state.legal_moves()] == ["Wait"]
    assert [thing["title"] for thing in state.view(0)["things"]] == ["Knight", "Knight", "Wolf"]
    with pytest.raises(rulesdsl.RuleFault, match="no copy of Sapling left.*`if able`"):
        said(UNITS, "repeat 3 times: create a copy of Sapling in field")


def test_a_whenever_sees_it_come():
    rules = UNITS + 'whenever count(units) > 3:\n  say "crowded"\n  remove field from play\n'
    assert said(rules, "create a copy of Wolf in field") == ["crowded"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("  made in play: 3\n", "", "write `made in play: 5`"),
        ("made in play: 3", "made in play: 0", "At least 1"),
        ("made in play: 3", "made in play: n", "known before the game"),
        ("made in play: 3", "made in play: 9000", "spare copies"),
        ("kind gem", "kind gem:\n  made in play: 1", "none holds gems"),
    ],
)
def test_mistakes(old, new, words):
    rules = playing(UNITS.replace(old, new), "create a copy of Wolf in field")
    assert words in " ".join(f"{problem.message} {problem.help}" for problem in problems_of(rules))


def test_only_a_things_own_pool_is_printed(tmp_path):
    rules = playing(UNITS.replace("  copies: 0\n", ""), "create a copy of Wolf in field", "do Wolf")
    pack = make_pack(tmp_path / "grove", files={"game.rules": rules})
    CliRunner().invoke(main, ["docs", str(pack), "--out", str(tmp_path)])
    page = (tmp_path / "cards.html").read_text("utf-8")
    assert page.count(">Sapling<") == 3 * page.count(">Wolf<") > 0
