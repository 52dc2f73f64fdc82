"""Each sentence here was read beside its rule."""

import re
from pathlib import Path

import pytest
from small_packs import said

from rulesdsl.language.check.load import analyse_sources
from rulesdsl.language.wording.wording import Wording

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


def test_the_first_of_a_maps_places_goes_by_its_number():
    road = "kind road:\n  ends: link of place\nroad Lane: ends: Gate, Tower\n"
    text = in_english(f"{road}card Horn: guard first of (places where it has room)\n")
    assert text == "Guard the lowest-numbered place with room."


def in_english(definition):
    files = {"pack.yaml": "name: keep", "game.rules": GAME + definition}
    rules = analyse_sources([("keep", files)]).checked()
    last = max(rules.definitions, key=lambda made: made.span.line)
    return "\n".join(Wording(rules).face(last.things[0]).rules)


def test_copies_with_titles_of_their_own_are_each_called_by_theirs():
    kind = 'kind flag_card is a card:\n  home: place\n  title: "Flag of {home}"\n'
    thing = "flag_card Flag:\n  copy for each home: Gate, Tower\n  put this in market\n"
    assert in_english(kind + thing) == "Put Flag of Gate in the market."


WORDING = """\
kind piece
piece wolf "Wolf"
piece ox "Ox"
extend kind place:
  var pieces: bag of piece
extend kind card:
  artist: text = "Ann"
  toll: number = 0
var camp: place
query (piece) at (place): place.pieces[piece]
query draws: 2
verb add (amount: number) (piece) at (place): place.pieces[piece] += amount
verb swap (old: piece) for (new: piece): add 1 new at Gate
verb tidy: camp = none
wording:
  every place: "the {title}"
  camp: "the enemy camp"
  not camp: "the enemy is not here"
  add (n) (piece) at (place): "place {n piece} at {place}"
  swap (old) for (new): "turn all {plural old} into {a new}, {draws} times"
  (who) gains (amount) coins: "{who gains} {amount coins}"
  before (who) gains (amount) coins: "when {who} would be paid {amount coins}"
  modify price of (card): "{card} costs {change coins}"
  not (place) has room: "{place} is full"
  card.artist: none
  card.toll: "Pay {value coins} to pass."
  tidy: none
"""


@pytest.mark.parametrize(
    ("rule", "english"),
    [
        ("add 1 wolf at camp", "Place 1 Wolf at the enemy camp."),
        ("add 2 ox at Tower", "Place 2 Oxen at the High Tower."),
        ("swap wolf for ox", "Turn all Wolves into an Ox, 2 times."),
        (
            "add (2 * count(market)) ox at Gate",
            "Place 2 Oxen at the Gate for each card in the market.",
        ),
        (
            "player 1 gains (ox at Gate / 3) coins",
            "Player 1 gains 1 coin for every 3 Oxen at the Gate.",
        ),
        (
            "add 1 ox at place for each place where wolf at place >= 2",
            "Place 1 Ox at each place with at least 2 Wolves.",
        ),
        (
            "player 1 gains (highest(0, count(places where any ox at it) - 1)) coins",
            "Player 1 gains 1 coin for each place with an Ox, not counting the first such place.",
        ),
        (
            "let pen = first of (places where any ox at it)\n  guard pen if pen != none",
            "Find the first place with an Ox. If there is one, guard that place.",
        ),
        ("add 1 ox at camp if camp != none", "If the enemy is here, place 1 Ox at the enemy camp."),
        ("night falls if not Gate has room", "If the Gate is full, night falls."),
        ("modify price of this: result -= 1", "Horn costs 1 fewer coin."),
        (
            "modify price of (card) if card in market: result += 2",
            "Each card in the market costs 2 more coins.",
        ),
        ("toll: 1", "Pay 1 coin to pass."),
        ("tidy\n  night falls", "Night falls."),
        (
            "player 1 chooses card from (top 3 of market where it.price > 1)\n"
            "  put card under market",
            "Player 1 chooses a card whose price is more than 1 among the top 3 cards of the "
            "market. Put that card under the market.",
        ),
        (
            "before player 1 gains (amount) coins:\n    once per game\n    guard Gate\n    cancel",
            "Once per game, when player 1 would be paid coins: Instead, guard the Gate.",
        ),
        (
            "var reborn: flag\n  on night falls:\n    if not reborn:\n"
            "      reborn = yes\n      guard Gate",
            "Once per game, when night falls: Guard the Gate.",
        ),
        (
            "var awake: flag\n  on night falls: awake = yes\n  guard Gate if awake",
            "If Awake is marked, guard the Gate.\nWhen night falls: Mark Awake.",
        ),
        (
            'var seen: number\n  on night falls:\n    seen += 1\n    say "{seen}"\n    guard Gate',
            "When night falls: Guard the Gate.",
        ),
    ],
)
def test_rules_in_the_games_wording(rule, english):
    assert in_english(f"{WORDING}card Horn:\n  {rule}\n") == english


@pytest.mark.parametrize(
    ("rule", "english"),
    [
        (
            'price: 4\n  text: "Pay {price}, for {number 1 coins} or {number 2 coins}."\n'
            "  player 1 gains 1 coin\n  on night falls: player 2 gains 7 coins",
            "Pay 4, for 1 coin or 7 coins.",
        ),
        (
            'night falls\n  on night falls if Gate.guards > 3:\n    text: "Past {number 1}, '
            '{this} pays {number 2}."\n    player 1 gains 5 coins',
            "Night falls.\nPast 3, Horn pays 5.",
        ),
        ('text:\n    "One,",\n      "two."\n    "Three."\n  night falls', "One, two.\nThree."),
        ("text: none\n  night falls", ""),
    ],
)
def test_an_authors_text_replaces_what_is_made(rule, english):
    assert in_english(f"card Horn:\n  {rule}\n") == english


def worded(*packs):
    sources = [
        (f"p{n}", {"pack.yaml": f"name: p{n}" + "\nrequires: p0" * n, "a.rules": text})
        for n, text in enumerate(packs)
    ]
    return Wording(analyse_sources(sources).checked())


def face(wording, title):
    return wording.face(next(thing for thing in wording.rules.things if thing.title == title))


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        ("override card Horn: guard Tower", ("Guard High Tower.",)),
        (
            "extend card Horn:\n  on night falls: guard Gate",
            ("Toot.", "When night falls: Guard Gate."),
        ),
        ('override card Horn: text: "Honk."', ("Honk.",)),
    ],
)
def test_a_text_does_not_outlive_its_rule(change, lines):
    assert (
        face(worded(GAME + 'card Horn:\n  text: "Toot."\n  night falls', change), "Horn").rules
        == lines
    )


def test_a_comment_is_not_printed_beside_the_rule_that_it_repeats():
    wording = worded(
        GAME + "## Gain 4 coins.\ncard Inn: player 1 gains 4 coins\n## Cosy.\ncard Hut"
    )
    assert face(wording, "Inn").text == ["Player 1 gains 4 coins."]
    assert face(wording, "Hut").text == ["Cosy."]


def test_a_rule_that_reads_like_code_asks_for_a_sentence():
    rule = "card Dial: Gate.guards = position of this in market % 3"
    wording = worded(f"{GAME}## Turn the dial.\n{rule}\ncard Horn: night falls")
    (warning,) = wording.warnings(wording.rules.definitions)
    assert (warning.code, warning.span.line) == ("needs-text", GAME.count("\n") + 2)
    assert face(wording, "Dial").text == ["Turn the dial."]


def test_a_rule_that_prints_nothing_needs_no_sentence():
    wording = worded(f'{GAME}card Dial:\n  on night falls if Gate.guards % 2 == 0: say "Tick"')
    assert wording.warnings(wording.rules.definitions) == []


def test_a_wording_that_multiplies_comes_to_an_end():
    words = 'query near (p: place): p\nwording: near (p): "' + "{p} " * 20 + '"\n'
    wording = worded(f"{GAME}{words}card Echo: guard {'(near ' * 10}Gate{')' * 10}")
    assert len(wording.warnings(wording.rules.definitions)) == 1
    assert len(face(wording, "Echo").rules[0]) < 101_000


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('wording: gaurd (place): "x"', "The game has no `gaurd (place)`."),
        ('wording: card.prise: "x"', "`card` has no field `prise`."),
        ('wording: guard (place): "{plcae}"', "plcae"),
        ('wording: guard (place): "{2 place}"', "A slot cannot be written like this."),
        ("wording: guard (place): 3", "Text in quotes is needed here."),
        ('wording: language: "German"', "A language is given by its code"),
        ('card Horn:\n  text: "{number 2}"\n  Gate.guards = 1', "has 1 number."),
        ('teaching: help "Which": "x"', "No question starts like this."),
        ('teaching: gaol: "x"', "This is no entry of `teaching`."),
        ('teaching: term markt "Market": "x"', "The game has no `markt`."),
    ],
)
def test_a_mistake_in_wording_is_an_error_on_its_line(lines, message):
    files = {"pack.yaml": "name: keep", "game.rules": GAME + lines}
    (problem,) = analyse_sources([("keep", files)]).diagnostics
    assert message in problem.message and problem.span.line > GAME.count("\n")


def test_the_manuals_example_reads_as_it_says():
    page = (Path(__file__).parents[3] / "docs" / "wording.md").read_text("utf-8")
    rules, text = re.search(r"```rules\n(.*?)```.*?```text\n(.*?)```", page, re.S).groups()
    game = 'game "Keep":\n  players: 1\non play: everyone wins because "done"\n'
    assert list(face(worded(game + rules), "Muster").rules) == text.splitlines()


@pytest.mark.parametrize("gain", [2, 5])
def test_a_rule_can_show_a_things_text_to_those_who_know_the_thing(gain):
    rules = (
        "kind card\nvar coins: number\nzone deck of card:\n  seen by: nobody\n"
        "verb gain (amount: number) coins: coins += amount\nquery mine: text of Mine\n"
        f"## Gain 2 coins.\ncard Mine: gain {gain} coins\n## It does nothing.\ncard Dud\n"
    )
    shown = 'say "{mine} {text of Dud}"', "do Mine", "put cards in deck", "shuffle deck"
    lines = said(rules, *shown, 'say "{text of (top of deck)}"')
    assert lines == [f"Gain {gain} coins. It does nothing.", "?"]
