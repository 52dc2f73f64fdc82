"""Sets a test of a printed Challenge of the Amazons: can a reader run the villain from it alone?

python tools/paper_trial.py FOLDER [--new] [--seed S]

FOLDER/reader has the PDFs and ten positions, and FOLDER/answers.md what the engine makes of each.
With --new, the villain is the one that `rulesdsl new` writes.
"""

from __future__ import annotations

import argparse
import random
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import rulesdsl
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Thing

POSITIONS = 10
CARDS_SHOWN = 9
TASK = """\
# Ten positions

You have only the PDFs in this folder. In each position a round is about to start. Work out

- A: the position after the villain's turn (Start of Round), and then
- B: the position after the End of Round, if every hero passes in between and uses no ability.

For each of A and B, give the villain's location, Defense, every piece on the map by location, and
the roads that hold a Blockade; or say that the game is lost. Set-up is long done: the map holds
only what is listed. Say so wherever the printed text left you in doubt.
"""
REPORT = """
verb report (moment: text):
  say "> {moment}: the villain is at {lair}. Defense {defense}."
  say ">   {location}: {location.pieces}" for each location where any location.pieces
  say ">   {road.barrier} on {road}" for each road where road.barrier != none

setting position: number = 1
instead of strategize together: report "A"
instead of battle begins: stop
instead of take actions: stop
before the island falls: say "> Defense reaches 0 in the {phase}: the heroes lose."
late on end of round:
  report "B"
  the game is drawn because "reported"
"""


@dataclass
class Position:
    villain: Thing
    players: int
    lair: Thing
    pieces: Counter[tuple[Thing, Thing]]
    closed: list[Thing]
    deck: list[Thing]
    """From the top."""


def things(rules: Rules, kind: str) -> list[Thing]:
    return rules.things_of(rules.kinds[kind])


def named_on(card: Thing) -> Thing:
    place = card.values[card.kind.all_fields()["location"]]
    assert isinstance(place, Thing)
    return place


def draw(rules: Rules, villain: Thing, chance: random.Random) -> Position:
    inside = [thing for child in villain.definition.children for thing in child.things]
    deck = [thing for thing in inside if thing.kind is rules.kinds["card"]]
    chance.shuffle(deck)
    obstacles = [thing for thing in inside if thing.kind is rules.kinds["obstacle"]]
    warrior, places = things(rules, "piece")[0], things(rules, "location")
    pieces = Counter((chance.choice(places), chance.choice(obstacles)) for _ in range(4))
    pieces[chance.choice(places), obstacles[0]] += 2
    for place in (chance.choice(places), chance.choice([named_on(deck[0]), chance.choice(places)])):
        pieces[place, warrior] += chance.randint(1, 3)
    closed = chance.sample(things(rules, "road"), chance.randint(0, 2))
    return Position(villain, chance.randint(1, 5), chance.choice(places), pieces, closed, deck)


def in_words(number: int, position: Position) -> str:
    by_place = sorted(position.pieces.items(), key=lambda item: item[0][0].index)
    cards = (f"{card.title} ({named_on(card).title})" for card in position.deck[:CARDS_SHOWN])
    lines = [
        f"\n## Position {number}\n",
        f"- {position.villain.title}, at the {position.lair.title}. Players: {position.players}.",
        "- Defense 20. All heroes are at the Palace.",
        *(f"- {place.title}: {count} × {piece.title}" for (place, piece), count in by_place),
        *(f"- A Blockade on {road.title}" for road in position.closed),
        f"- The villain deck has {len(position.deck)} cards. From the top: {', '.join(cards)}, …",
    ]
    return "\n".join(lines) + "\n"


def as_rules(number: int, position: Position) -> str:
    own = position.villain.definition.name
    lines = [
        "location.pieces = none for each location",
        f'lair = "{position.lair.title}"',
        *(
            f"deploy {count} {own + '.' if piece.definition.home else ''}{piece.definition.name}"
            f' at "{place.title}"'
            for (place, piece), count in position.pieces.items()
        ),
        *(f'deploy blockade on "{road.title}"' for road in position.closed),
        *(
            f'put (villain.cards where it.title == "{card.title}" and '
            f'it.location == "{named_on(card).title}") in villain_deck'
            for card in reversed(position.deck)
        ),
    ]
    return f"\nbefore play if position == {number}:\n" + "".join(f"  {line}\n" for line in lines)


def answer(game: rulesdsl.Game, number: int, position: Position) -> str:
    settings = {"villain": position.villain.title, "position": number}
    state = game.new(players=position.players, settings=settings, seed=1)
    while not state.over:
        state.apply(state.legal_moves()[0])
    said = [line.text[2:] for line in state.log(0) if line.text.startswith("> ")]
    return f"\n## Position {number}\n\n```\n" + "\n".join(said) + "\n```\n"


def run(*words: object) -> None:
    subprocess.run([sys.executable, "-m", "rulesdsl", *map(str, words)], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--new", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    reader, chance = given.folder / "reader", random.Random(given.seed)
    with tempfile.TemporaryDirectory() as scratch:
        packs = ["amazons", *[f"{scratch}/gorgon"] * given.new]
        if given.new:
            run("new", "amazons", "villain", "Gorgon", "--into", packs[-1])
        for pack in packs:
            run("export", pack, "--to", "pdf", "--out", reader)
        rules = rulesdsl.load(*packs).program.rules
        own = "gorgon" if given.new else "amazons"
        villains = [thing for thing in things(rules, "villain") if thing.definition.pack == own]
        positions = {
            number: draw(rules, villains[number % len(villains)], chance)
            for number in range(1, POSITIONS + 1)
        }
        trial = Path(scratch, "trial")
        trial.mkdir()
        (trial / "pack.yaml").write_text(f"name: trial\nlanguage: 2\nrequires: {own}\n")
        staging = "".join(as_rules(*entry) for entry in positions.items())
        (trial / "trial.rules").write_text(REPORT + staging, "utf-8")
        game = rulesdsl.load(*packs, trial)
        answers = "".join(answer(game, *entry) for entry in positions.items())
    task = TASK + "".join(in_words(*entry) for entry in positions.items())
    (reader / "positions.md").write_text(task, "utf-8")
    (given.folder / "answers.md").write_text(f"# The engine's answers\n{answers}", "utf-8")
    print(f"Give the reader {reader}, and keep {given.folder / 'answers.md'}.")


if __name__ == "__main__":
    main()
