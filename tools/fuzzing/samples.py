"""Small, sound packs to damage. They are small so that many inputs fit in a run."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MANIFEST = {"pack.yaml": "name: sample\n"}
VERSION_2 = {"pack.yaml": "name: sample\nlanguage: 2\n"}
Files = dict[str, str]

SHEETS = {
    "pack.yaml": """\
name: sample
version: 1.2.0
language: 1
description: "Cards from sheets."
requires: {}
sheets:
  cards.csv:
    kind: card
    inside: beast Bear
  rare.yaml: {kind: card, inside: beast Bear}
""",
    "game.rules": """\
game "Sheets":
  players: 1
kind beast
beast Bear
kind card:
  inside: beast
  price: number from 0 to 9 = 1
  friends: list of beast
  wild: flag
  motto: text = ""
var food: number
on play:
  do card for each card in Bear.cards
  everyone wins because "fed"
""",
    "cards.csv": '''\
name,title,copies,price,friends,wild,motto,effect,# note
Forage,,3,,Bear,TRUE,,food += 1,cheap
Raid,Raid the Mill,1,4,,no,"Quick, ""now""","if food > 0:
  food += price",
''',
    "rare.yaml": """\
- name: Long Winter
  doc: 'Cold.'
  friends: [Bear]
  copy for each price: 1, 2
  effect: |
    if food > 0:
      food -= 1
""",
}

SECRETS = MANIFEST | {
    "game.rules": """\
game "Secrets":
  players: 2 to 3
kind card
card Low: copies: 4
card High: copies: 4
setting rounds: number from 1 to 5 = 3
setting favourites: list of card = Low
zone deck of card:
  seen by: nobody
  ordered: yes
on play:
  put cards in deck
  repeat rounds times:
    shuffle deck
    player 1 chooses n from 1 to 3
    say "{cards left} {n}"
    remove (random favourites) from play if roll 6 > n
  everyone wins because "done"
query cards left: count(deck)
"""
}


@cache
def rule_packs() -> list[Files]:
    """Each example of the manual, as a whole game, and the packs that test the language."""
    packs = [SECRETS]
    for page in ("language.md", "scenarios.md"):
        text = (ROOT / "docs" / page).read_text("utf-8")
        for rules in re.findall(r"```rules\n(.*?)```", text, re.DOTALL):
            if not re.search(r"(?m)^game ", rules):
                rules += 'game "Sample":\n  players: 2\non play: everyone wins because "done"\n'
            packs.append(MANIFEST | {"game.rules": rules})
    return packs


@cache
def large_packs() -> list[Files]:
    folders = [
        ROOT / "tests/language/meaning",
        ROOT / "content/connect-four",
        ROOT / "content/hearts",
    ]
    return [
        MANIFEST
        | {
            file.name: file.read_text("utf-8")
            for file in sorted([*folder.glob("*.rules"), *folder.glob("looks.yaml")])
        }
        for folder in folders
    ]
