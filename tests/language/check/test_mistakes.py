"""Realistic mistakes, each made in a small correct game. Snapshots show what the author reads."""

import re
from pathlib import Path

import pytest
from syrupy.extensions.amber import AmberSnapshotExtension

from rulesdsl.diagnostics.formats import render
from rulesdsl.language.check.load import analyse_sources

HERE = Path(__file__).parent
GAME = (HERE / "keep.rules").read_text("utf-8")
RAID = "deploy 1 goblin at Hall"
START = "  on start of round:\n"
CARD = '  card "Night Raid":\n'
END = 'scenario "a troll'


def effect(text):
    return RAID, text.replace("\n", "\n    ")


def top(text):
    return END, f"{text}\n\n{END}"


def inside(text):
    return CARD, "  " + text.replace("\n", "\n  ") + "\n" + CARD


MISTAKES = {
    "misspelt emblem": ("unknown-word", "cost: 3 books", "cost: 3 bok"),
    "misspelt verb": ("unknown-word", *effect("deplyo 1 goblin at Hall")),
    "misspelt place": ("unknown-word", *effect("deploy 1 goblin at Hal")),
    "small letter": ("unknown-word", *effect("deploy 1 goblin at hall")),
    "capital letter": ("unknown-word", *effect("Deploy 1 goblin at Hall")),
    "wrong preposition": ("no-such-phrase", *effect("deploy 1 goblin in Hall")),
    "no amount": ("no-such-phrase", *effect("deploy goblin at Hall")),
    "no place": ("no-such-phrase", *effect("deploy 1 goblin")),
    "number as a word": ("unknown-word", *effect("deploy two goblins at Hall")),
    "article": ("unknown-word", *effect("deploy 1 goblin at yonder Hall")),
    "slots swapped": ("wrong-type", *effect("deploy 1 Hall at goblin")),
    "emblem for a place": ("wrong-type", *effect("deploy 1 goblin at sword")),
    "unknown verb": ("unknown-word", *effect("summon 1 goblin")),
    "two places": ("no-effect", *effect("deploy 1 goblin at Hall and Gate")),
    "two places with a comma": ("no-effect", *effect("deploy 1 goblin at Hall, Gate")),
    "sum in a slot": ("no-effect", *effect("deploy 1 + defense goblins at Hall")),
    "full stop": ("syntax", *effect("deploy 1 goblin at Hall.")),
    "value as a statement": ("no-effect", *effect("goblin at Hall")),
    "comparison as a statement": ("no-effect", *effect("defense == 3")),
    "verb as a value": ("not-a-value", *effect("if lose 1 defense: lose 2 defense")),
    "number as a condition": ("wrong-type", *effect("lose 1 defense if goblin at Hall")),
    "thing as a condition": ("wrong-type", *effect("lose 1 defense if lair")),
    "list compared with a number": ("wrong-type", *effect("lose 1 defense if deck > 2")),
    "unlike things compared": ("wrong-type", *effect("lose 1 defense if lair == goblin")),
    "one equals sign": ("syntax", *effect("if defense = 3: lose 1 defense")),
    "text for a number": ("wrong-type", *effect('defense = "3"')),
    "changing a fixed field": ("not-changeable", *effect("villain.health -= 1")),
    "changing a setting": ("not-changeable", *effect("villain = Ogre")),
    "changing a query": ("not-changeable", *effect("goblin at Hall = 2")),
    "adding to a thing": ("wrong-type", *effect("lair += Gate")),
    "misspelt field read": ("unknown-field", *effect("lose villain.helth defense")),
    "field of a number": ("wrong-type", *effect("lose defense.size defense")),
    "field without its dot": ("unknown-word", *effect("lose ends defense")),
    "it outside where": ("unknown-word", *effect("deploy 1 goblin at it")),
    "lists joined by a sign": ("wrong-type", *effect("lair = first of ((Hall, Gate) + lair)")),
    "a sign for without": ("wrong-type", *effect("lair = first of (places - lair)")),
    "loop left with no answer": (
        "no-answer",
        *top("query luck:\n  repeat:\n    stop repeating if defense == 0\n    answer 3"),
    ),
    "misspelt for": ("unknown-word", *effect("deploy 1 goblin at place fro each place")),
    "misspelt each": ("unknown-word", *effect("deploy 1 goblin at place for eahc place")),
    "misspelt if": ("unknown-word", *effect("lose 1 defense iff defense == 3")),
    "misspelt where": (
        "unknown-word",
        *effect("lose 1 defense for each place wehre any troll at it"),
    ),
    "where on one thing": ("wrong-type", *effect("lose 1 defense if any lair where yes")),
    "for each over one thing": ("wrong-type", *effect("for each spot in lair: lose 1 defense")),
    "for each with from": ("no-such-phrase", *effect("for each spot from places: lose 1 defense")),
    "stray else": ("misplaced", *effect("lose 1 defense\nelse: lose 2 defense")),
    "repeat without times": ("no-such-phrase", *effect("repeat 3:\n  lose 1 defense")),
    "stop repeating outside a loop": ("misplaced", *effect("stop repeating")),
    "cancel in an effect": ("misplaced", *effect("cancel")),
    "answer in an effect": ("misplaced", *effect("answer 3")),
    "unknown period": ("unknown-word", *effect("once per turn\nlose 1 defense")),
    "choice by nobody": ("misplaced", *effect("choose spot from places\nlair = spot")),
    "choice by a hero": ("wrong-type", *effect("Ada chooses spot from places\nlair = spot")),
    "misspelt option": ("misplaced", *effect('player 1 chooses:\n  optoin "Hold"')),
    "option outside a menu": ("misplaced", *effect('option "Hold":\n  lose 1 defense')),
    "chance in a condition of a list": (
        "impure",
        *effect("lose 1 defense for each place where roll 6 > 3"),
    ),
    "say without quotes": ("unknown-word", *effect("say hello")),
    "misspelt name in a message": ("unknown-word", *effect('say "{defence} is left"')),
    "unclosed quote": ("syntax", *effect('say "hello')),
    "unclosed bracket": ("syntax", *effect("lose (1 + 2 defense")),
    "decimal": ("syntax", *effect("lose 1.5 defense")),
    "division by zero": ("division-by-zero", *effect("lose (1 / 0) defense")),
    "wrong kind for a zone": ("wrong-type", *effect("put Ada in deck")),
    "misspelt title": ("unknown-word", *effect('do "Night Riad"')),
    "title without quotes": ("unknown-word", *effect("do Night Raid")),
    "misspelt field": ("unknown-field", "    place: Tower", "    plcae: Tower"),
    "unknown field": ("unknown-field", "    copies: 2", "    rarity: 2"),
    "missing field": ("missing-field", "    place: Tower\n", ""),
    "field twice": ("duplicate", "    copies: 2", "    place: Gate"),
    "field with equals": ("not-changeable", "  health: 8", "  health: 8\n  health = 9"),
    "number too high": ("out-of-range", "health: 8", "health: 80"),
    "number too low": ("out-of-range", "health: 8", "health: 0"),
    "word for a number": ("unknown-word", "health: 8", "health: eight"),
    "cost without emblem": ("wrong-type", "cost: 3 books", "cost: 3"),
    "cost in obstacles": ("wrong-type", "cost: 3 books", "cost: 3 goblins"),
    "cost with and": ("wrong-type", "cost: 3 books", "cost: 3 books and 1 star"),
    "cost mixing comma and or": ("ambiguous", "cost: 3 books", "cost: 1 sword, 1 book or 2 stars"),
    "no copies": ("out-of-range", "copies: 2", "copies: -1"),
    "a billion copies": ("limit", "copies: 2", "copies: 1000000000"),
    "copies that vary": ("not-constant", "copies: 2", "copies: defense"),
    "two values": ("extra-value", "  health: 8", "  health:\n    8\n    9"),
    "missing colon": ("syntax", "  action Rout:", "  action Rout"),
    "misspelt kind": ("unknown-word", "  action Rout:", "  acton Rout:"),
    "misspelt kind at the top": ("unknown-word", "villain Ogre:", "vilain Ogre:"),
    "name of two words": ("bad-declaration", "  action Rout:", "  action Rout Them:"),
    "thing twice": ("duplicate", *inside('card "Night Raid":\n  place: Gate')),
    "card outside its villain": ("misplaced", *top("card Lost:\n  place: Gate")),
    "place inside a villain": ("misplaced", *inside("hero Bea:\n  gives: 1 star")),
    "statement in a villain": ("misplaced", *inside("lose 1 defense")),
    "statement at the top": ("unknown-word", *top("lose 1 defense")),
    "misspelt event": ("unknown-word", START, "  on start of rond:\n"),
    "unknown event": ("unknown-word", START, "  on dawn:\n"),
    "when for on": ("unknown-word", START, "  when start of round:\n"),
    "slot name without brackets": ("unknown-word", *inside("before lose n defense: cancel")),
    "modify on a verb": ("wrong-reaction", *inside("modify lose (n) defense: result += 1")),
    "on for a query": ("wrong-reaction", *inside("on (obstacle) at (place): lose 1 defense")),
    "reaction to a built-in": ("wrong-reaction", *inside("on put (card) in deck: lose 1 defense")),
    "change under modify": ("impure", *inside("modify goblin at (place): defense -= 1")),
    "changing a slot under on": ("not-changeable", *inside("on lose (n) defense: n += 1")),
    "change in a query": ("impure", *top("## Doc.\nquery doom:\n  defense -= 1\n  defense")),
    "query without an answer": (
        "no-answer",
        *top("## Doc.\nquery doom:\n  if defense > 3: answer 1"),
    ),
    "query that uses itself": ("circular", *top("## Doc.\nquery doom: doom + 1")),
    "slot without a type": ("bad-type", *top("verb heal (n) defense: defense += n")),
    "verb twice": ("duplicate", *top("verb lose (n: number) defense: defense -= n")),
    "event with a rule": ("unexpected-block", *top("event dusk: lose 1 defense")),
    "misspelt type": ("unknown-kind", *top("var doom: numbr")),
    "variable without a type": ("bad-type", *top("var doom: 3")),
    "variable out of range": ("out-of-range", "to 20 = 20", "to 20 = 25"),
    "zone without a kind": ("bad-declaration", *top("zone hoard")),
    "misspelt zone property": ("unknown-field", "  ordered: yes", "  orderd: yes"),
    "kind of itself": ("circular", *top("kind imp is an imp")),
    "override of nothing": ("nothing-to-override", *top("override villain Orge:\n  health: 3")),
    "extend that changes a field": ("duplicate", *top("extend villain Ogre:\n  health: 3")),
    "road with one end": ("out-of-range", "ends: Gate, Tower", "ends: Gate"),
    "ragged table": ("bad-table", "health: 8", "health:\n    | players | 1 | 2 |\n    | | 8 |"),
    "too many players": ("out-of-range", "players: 1 to 4", "players: 1 to 40"),
    "misspelt section": ("unknown-word", "  given:", "  gievn:"),
    "misspelt setting": ("unknown-field", "    villain: Ogre", "    vilain: Ogre"),
    "scenario without then": ("missing-block", "  then:\n    defense == 19\n", ""),
    "one equals sign under then": ("misplaced", "defense == 19", "defense = 19"),
    "variable with no type": ("bad-type", *inside("var rage = 3\non end of round: rage += 1")),
    "kind inside a thing": ("misplaced", *inside("kind stage")),
    "at for on": ("unknown-word", START, "  at start of round:\n"),
    "false for no": ("unknown-word", *effect("lose 1 defense if false")),
    "sum as a statement": ("no-effect", *effect("defense - 1")),
    "is for equals": ("no-such-phrase", *effect("lose 1 defense if lair is Gate")),
    "verb in a slot": ("not-a-value", *effect("lose start of round defense")),
    "several places for a card": ("wrong-type", "    place: Tower", "    place: Tower, Gate"),
    "unused obstacle": ("unused", *inside("obstacle bat")),
    "unused variable": ("unused", *inside("var grudge: number")),
    "event that nothing raises": ("unused", *inside("event dusk\non dusk: lose 1 defense")),
    "obstacle that nothing places": ("never-placed", "deploy 1 troll at Gate", "lose 1 defense"),
    "empty deck": ("empty-deck", *top("villain Imp:\n  health: 2")),
    "cost that nothing pays": (
        "never-payable",
        *top("emblem moon\nextend villain Ogre:\n  action Howl:\n    cost: 2 moons"),
    ),
    "condition beyond a track": ("never-true", *effect("deploy 1 goblin at Hall if defense > 20")),
    "two things at once": (
        "never-true",
        *effect("deploy 1 goblin at Hall if lair == Gate and lair == Hall"),
    ),
    "a thing in brackets": ("ambiguous", *inside("on deploy (n) (troll) at Gate: lose 1 defense")),
    "override inside a thing": (
        "misplaced",
        *inside("override verb lose (n: number) defense: stop"),
    ),
    "override of a var": ("bad-declaration", *top("override var defense: number")),
    "reaction to a thing": ("no-such-phrase", *inside("on Gate: lose 1 defense")),
    "small words in a heading": (
        "no-such-phrase",
        *inside("on the end of each round: lose 1 defense"),
    ),
    "a for 1": ("no-such-phrase", *effect("deploy a goblin at Hall")),
    "the before a name": ("no-such-phrase", *effect("deploy 1 goblin at the Hall")),
    "per for for each": ("unknown-word", *effect("lose 1 defense per place")),
    "there is": ("unknown-word", *effect("lose 1 defense if there is goblin at Hall")),
    "unknown place in a field": ("unknown-word", "place: Tower", "place: Cellar"),
    "repeat until": ("no-such-phrase", *effect("repeat until defense < 5: lose 1 defense")),
    "track without var": ("bad-declaration", *inside("track doom from 0 to 12")),
    "secret var": ("bad-declaration", *inside("secret var hideout: place")),
    "changing a field of a list": ("not-changeable", *effect("places.cubes = none")),
    "dash in a cell": ("syntax", *top("table of place:\n  | name | cubes |\n  | Moat | - |")),
    "a second lair": ("hides", *inside("var lair: place")),
    "a second query": (
        "hides",
        *top(
            "query odds: 1\non setup: lose odds defense\n"
            "extend villain Ogre:\n  query odds: 2\n  on setup: lose odds defense"
        ),
    ),
    "all heroes for those in play": (
        "not-in-play",
        *top(
            "kind ally:\n  active: this in allies\nally Bo\nsetting allies: list of ally = Bo\n"
            "on end of round: lose 1 defense for each ally"
        ),
    ),
    "reaction on a card": ("always-active", *effect("on end of round: lose 1 defense")),
    "require after a change": (
        "late-require",
        "    remove 1 goblin at lair\n",
        "    remove 1 goblin at lair\n    require lair == Gate\n"
        "  on end of round if can do Rout: lose 1 defense\n",
    ),
    "secret number in a var": (
        "open-secret",
        *effect("player 1 secretly chooses bid from 0 to 3\ndefense = bid"),
    ),
    "misspelt name that nothing uses": (
        "unused",
        *effect("lose 1 defense for each plce in places"),
    ),
    "doubled last letter": ("unknown-word", *effect("deploy 1 goblinn at Hall")),
    "counting down": ("empty-range", *effect("lose n defense for each n in 3 to 1")),
    "line after stop": ("unreachable", *effect("stop\ndeploy 1 goblin at Hall")),
}


def analysed(source):
    files = {"pack.yaml": "name: keep\nversion: 1.0.0\nlanguage: 1\n", "keep.rules": source}
    return analyse_sources([("keep", files)])


def test_the_game_itself_is_clean():
    assert analysed(GAME).diagnostics == []


@pytest.mark.parametrize("name", MISTAKES)
def test_one_mistake_gets_one_message(name, snapshot):
    code, old, new = MISTAKES[name]
    assert GAME.count(old) == 1
    found = analysed(GAME.replace(old, new))
    shown = render(found.diagnostics, "text", found.sources, False)
    assert shown == snapshot(extension_class=AmberSnapshotExtension)
    assert len(found.diagnostics) == 1
    assert code in ("syntax", found.diagnostics[0].code)


@pytest.mark.parametrize(
    "line",
    ['obstacle goblin "Goblin', "osbtacle goblin", "obstacle cave goblin", "obstacle a-goblin"],
)
def test_the_plural_of_a_thing_that_failed_is_no_further_mistake(line):
    assert len(analysed(GAME.replace('obstacle goblin "Goblin"', line)).diagnostics) == 1


@pytest.mark.parametrize(
    ("right", "wrong"),
    [(START, START[1:]), (CARD, CARD[1:]), ("  when:", " when:"), (END, f" {END}")],
)
def test_a_stray_heading_is_one_mistake_and_its_fix_puts_it_back(right, wrong):
    (found,) = analysed(GAME.replace(right, wrong)).diagnostics
    assert found.fix + wrong.lstrip() == right


def test_independent_mistakes_come_in_one_run():
    names = [
        "misspelt emblem",
        "misspelt verb",
        "misspelt event",
        "number too high",
        "misspelt field",
    ]
    source = GAME.replace("lair = (top", "lair = ((top")
    for name in names:
        source = source.replace(*MISTAKES[name][1:])
    assert len(analysed(source).diagnostics) == len(names) + 1


def test_every_code_has_an_entry_in_the_manual():
    root = HERE.parents[2]
    source = "".join(
        path.read_text("utf-8") for path in (root / "rulesdsl/language/check").rglob("*.py")
    )
    codes = set(
        re.findall(r'(?:mistake|unknown|misspelt|warning|Diagnostic)\(\s*"([a-z-]+)"', source)
    )
    manual = (root / "docs/diagnostics.md").read_text("utf-8")
    assert len(codes) > 30
    assert [code for code in sorted(codes) if f"`{code}`" not in manual] == []
