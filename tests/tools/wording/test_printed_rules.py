import re

import pytest
from click.testing import CliRunner

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.host.packs.find import bundled_packs
from rulesdsl.language.check.load import analyse_sources
from rulesdsl.tools.wording import expressions as wording
from rulesdsl.tools.wording.faces import face_of
from rulesdsl.tools.wording.prose import describe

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
query (place) has room: place.guards < 9
verb guard (place): place.guards += 1
on play:
  do card for each card
  night falls
  everyone loses because "dawn"
"""


@pytest.mark.parametrize(
    ("rule", "english"),
    [
        ("player 1 gains 1 coin", "Player 1 gains 1 coin."),
        ("player gains 2 coins for each player", "Each player gains 2 coins."),
        (
            "player 2 gains (1 + Gate.guards / 2) coins",
            "Player 2 gains coins equal to 1 plus Gate's guards divided by 2 (dropping fractions).",
        ),
        (
            "Tower.guards += 2 if Gate.guards >= 3",
            "If Gate's guards are at least 3, add 2 to High Tower's guards.",
        ),
        (
            "on night falls: place.guards -= 1 for each place where place != Gate",
            "When night falls: for each place that is not Gate, reduce the place's guards by 1.",
        ),
        (
            "modify price of this if no market: result = 0",
            "If the market is empty, set Horn's price to 0.",
        ),
        ("modify price of (card): result += 1", "Add 1 to each card's price."),
        (
            "modify price of (card) if card in market: result = result * 3",
            "If a card is in the market, multiply the card's price by 3.",
        ),
        ("modify (place) has room: result = no", "A place does not have room."),
        (
            "modify Gate has room: result = not result",
            "Gate has room exactly if Gate does not have room.",
        ),
        (
            "before player 2 gains (amount) coins: cancel if amount > 2",
            "Before player 2 gains coins: if the amount is more than 2, that does not happen.",
        ),
        (
            "instead of (who) gains (amount) coins: Gate.guards = lowest(Gate.guards, amount)",
            "When a who would gain coins: instead, limit Gate's guards to the amount.",
        ),
        (
            "on guard (place):\n    require place has room\n    once per game\n    night falls",
            "After guarding a place: if the place has room, once per game, night falls.",
        ),
        ("verb blow: Gate.guards = 1", "“Blow” means: set Gate's guards to 1."),
        ('on night falls: say "Boo"', ""),
        (
            "Gate.guards = 9 - (Tower.guards - 1) * 2",
            "Set Gate's guards to 9 minus (High Tower's guards minus 1) times 2.",
        ),
        (
            "night falls if any market and not (Gate has room and count(market) == 2)",
            "If the market is not empty and (Gate does not have room or there are not exactly 2 "
            "cards in the market), night falls.",
        ),
        (
            "night falls if all(place has room for each place)",
            "If there is no place that does not have room, night falls.",
        ),
        (
            "if any market:\n    night falls if Gate has room\n  else: guard Gate",
            "If the market is not empty, (if Gate has room, night falls); otherwise, guard Gate.",
        ),
        (
            'player 1 chooses:\n    option "{place}" for each place: guard place\n'
            '    option "Wait" if no market',
            "Player 1 chooses: guard one place; or (if the market is empty, “Wait”).",
        ),
        (
            "player 1 may choose place: guard place\n  night falls",
            "Player 1 may choose a place; if so, guard the place. Night falls.",
        ),
        (
            "until night falls:\n    modify price of this: result += result",
            "Until night falls, double Horn's price.",
        ),
    ],
)
def test_rules_in_english(rule, english):
    assert in_english(f"card Horn:\n  {rule}\n") == english


def in_english(definition):
    files = {"pack.yaml": "name: keep", "game.rules": GAME + definition}
    rules = analyse_sources([("keep", files)]).checked()
    return describe(max(rules.definitions, key=lambda made: made.span.line), rules)


def test_copies_with_titles_of_their_own_are_not_called_by_the_first():
    kind = 'kind flag_card is a card:\n  home: place\n  title: "Flag of {home}"\n'
    thing = "flag_card Flag:\n  copy for each home: Gate, Tower\n  put this in market\n"
    assert in_english(kind + thing) == "Put this flag card in the market."


def test_each_part_of_a_deep_rule_is_worded_once(monkeypatch):
    test = "any market"
    for _ in range(6):
        test = f"count(market where it.price > 0 and {test}) > 1"
    calls = []
    monkeypatch.setattr(wording, "_field", lambda *_: calls.append(1) or "its price")
    assert in_english(f"card Horn:\n  night falls if {test}\n").count("price") == len(calls) == 6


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


def test_a_mat_says_how_its_counters_start_and_has_what_an_add_on_gives_it(tmp_path):
    boss = "kind boss\nboss Ogre:\n  var rage: track from 0 to 5 = 2\n  on night falls: rage += 1\n"
    more = "extend boss Ogre:\n  on night falls: guard Gate\n"
    for name, needs, rules in (("keep", "", GAME + boss), ("more", "keep", more)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "pack.yaml").write_text(f"name: {name}\nrequires: {needs}")
        (tmp_path / name / "a.rules").write_text(rules)
    assert docs(tmp_path / "more", "-o", tmp_path).exit_code == 0
    page = (tmp_path / "cards.html").read_text("utf-8").replace("\u00a0", " ")
    assert "<dt>rage at first</dt><dd>2 (0 to 5)</dd>" in page and "guard Gate." in page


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
