import re

import pytest
from click.testing import CliRunner

import rulesdsl
from rulesdsl.authoring.faces import face_of
from rulesdsl.authoring.prose import describe
from rulesdsl.check.load import analyse_sources
from rulesdsl.cli.main import main
from rulesdsl.packs.find import bundled_packs

GAME = """\
game "Keep":
  players: 2
kind place:
  var guards: number from 0 to 99
place Gate, Tower "High Tower"
kind card:
  price: number = 1
zone market of card
extend kind player:
  var coins: number
event night falls
## Pays <i>well</i>.
verb (who: player) gains (amount: number) coins: who.coins += amount
query price of (card): card.price
on play:
  do card for each card
  night falls
  everyone loses because "dawn"
"""


@pytest.mark.parametrize(
    ("rule", "english"),
    [
        ("player 1 gains 1 coin", "Player 1 gains 1 coin."),
        (
            "player gains (1 + Gate.guards) coins for each player",
            "For each player, the player gains (1 plus Gate's guards) coins.",
        ),
        (
            "Tower.guards += 2 if Gate.guards >= 3",
            "If Gate's guards is at least 3, add 2 to High Tower's guards.",
        ),
        (
            "on night falls: place.guards -= 1 for each place where place != Gate",
            "At night falls: for each place where it is not Gate, reduce the place's guards by 1.",
        ),
        (
            "modify price of this if no market: result = 0",
            "If the market is empty: price of Horn becomes 0.",
        ),
        (
            "before player 2 gains (amount) coins: cancel if amount > 2",
            "Before player 2 gains some coins: if the amount is more than 2, that does not happen.",
        ),
        ("verb blow: Gate.guards = 1", "“blow” means: Gate's guards becomes 1."),
        ('on night falls: say "Boo"', ""),
        (
            "Gate.guards = 9 - (Tower.guards - 1) * 2",
            "Gate's guards becomes 9 minus (High Tower's guards minus 1) times 2.",
        ),
    ],
)
def test_rules_in_english(rule, english):
    files = {"pack.yaml": "name: keep", "game.rules": f"{GAME}card Horn:\n  {rule}\n"}
    rules = analyse_sources([("keep", files)]).checked()
    assert describe(rules.kinds["card"].definitions[0], rules) == english


def docs(*words):
    return CliRunner().invoke(main, ["docs", *map(str, words)])


@pytest.fixture
def keep(tmp_path):
    (tmp_path / "pack.yaml").write_text("name: keep")
    card = 'card "<img src=x onerror=alert(1)>":\n  copies: 2\n  player 1 gains 7 coins\n'
    (tmp_path / "game.rules").write_text(GAME + card)
    return tmp_path


def test_the_pages_have_the_words_and_the_cards_as_text(keep):
    assert docs(keep, "--out", keep / "out").exit_code == 0
    reference, cards = ((keep / f"out/{n}.html").read_text("utf-8") for n in ("reference", "cards"))
    assert "Pays &lt;i&gt;well&lt;/i&gt;." in reference and str(keep) not in reference
    assert cards.count("&lt;img src=x") == cards.count("Player 1 gains 7 coins.") == 2
    assert "guards<i>: number from 0 to 99" in reference
    assert "<img" not in reference + cards


def test_only_our_own_pages_are_written_over(keep):
    assert docs(keep, "-o", keep).exit_code == docs(keep, "-o", keep).exit_code == 0
    (keep / "cards.html").write_text("mine")
    assert docs(keep, "-o", keep).exit_code == 1 and (keep / "cards.html").read_text() == "mine"


@pytest.mark.parametrize("pack", bundled_packs())
def test_every_bundled_rule_has_words(pack):
    rules = rulesdsl.load(pack).program.rules
    for definition in rules.definitions:
        face = face_of(definition.things[0], rules)
        text = " ".join([*face.rules, *(value for _, value in face.facts)])
        assert not re.search(r"[=<>{}]|\bNone\b|no entry", text), definition
        assert not re.search(r"\b(an?|any|no|the) (an?|the) ", text), text
        assert face.rules or not definition.effect, definition
