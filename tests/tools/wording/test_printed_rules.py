"""Each sentence here was read beside its rule."""

import pytest

from rulesdsl.language.check.load import analyse_sources
from rulesdsl.tools.wording.wording import Wording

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
            "If Gate has at least 3 guards, add 2 to High Tower's guards.",
        ),
        (
            "on night falls: place.guards -= 1 for each place where place != Gate",
            "When night falls: For each place that is not Gate, reduce that place's guards by 1.",
        ),
        (
            "modify price of this if no market: result = 0",
            "If the market is empty, set Horn's price to 0.",
        ),
        ("modify price of (card): result += 1", "Add 1 to each card's price."),
        (
            "modify price of (card) if card in market: result = result * 3",
            "Multiply the price of each card in the market by 3.",
        ),
        ("modify (place) has room: result = no", "A place does not have room."),
        (
            "modify Gate has room: result = not result",
            "Gate has room exactly if Gate does not have room.",
        ),
        (
            "before player 2 gains (amount) coins: cancel if amount > 2",
            "Before player 2 gains coins: If the number of coins is more than 2, prevent it.",
        ),
        (
            "instead of (who) gains (amount) coins: Gate.guards = lowest(Gate.guards, amount)",
            "When a player would gain coins: Instead, limit Gate's guards to the number of coins.",
        ),
        (
            "on guard (place):\n    require place has room\n    once per game\n    night falls",
            "Once per game, after guarding a place, if that place has room: Night falls.",
        ),
        ("verb blow: Gate.guards = 1\n  blow", "Blow.\n“Blow” means: Set Gate's guards to 1."),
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
            "Player 1 chooses one: guard one place; or (if the market is empty, do nothing).",
        ),
        (
            "player 1 may choose place: guard place\n  night falls",
            "Player 1 may choose a place; if so, guard that place. Night falls.",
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
    last = max(rules.definitions, key=lambda made: made.span.line)
    return "\n".join(Wording(rules).face(last.things[0]).rules)


def test_copies_with_titles_of_their_own_are_each_called_by_theirs():
    kind = 'kind flag_card is a card:\n  home: place\n  title: "Flag of {home}"\n'
    thing = "flag_card Flag:\n  copy for each home: Gate, Tower\n  put this in market\n"
    assert in_english(kind + thing) == "Put Flag of Gate in the market."
