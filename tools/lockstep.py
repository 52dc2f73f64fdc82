"""Plays Connect Four and Hearts move for move against OpenSpiel, and reports each difference.

    python tools/lockstep.py [--games N] [--seed S] [PACK ...]

Moves are random. At every step both must ask the same player and offer the same moves, and at the
end they must give the same result.
"""

from __future__ import annotations

import argparse
import random
import sys
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pyspiel

import rulesdsl

RANK_NAMES = "Two Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace"
RANKS = dict(zip("23456789TJQKA", RANK_NAMES.split(), strict=True))
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
DIRECTIONS = {"No Pass": "nowhere", "Left": "left", "Across": "across", "Right": "right"}


class ConnectFour:
    """Translates between OpenSpiel's game and the pack."""

    name = "connect_four"
    ordered = True

    def deal(self, theirs: Any, chance: random.Random) -> dict[str, Any]:
        return {}

    def move_id(self, theirs: Any, action: int) -> str:
        return str(action + 1)

    def returns(self, result: rulesdsl.Result) -> list[int]:
        return [0 if result.drawn else 1 if seat in result.winners else -1 for seat in (0, 1)]


class Hearts:
    """Translates between OpenSpiel's game and the pack."""

    name = "hearts"
    ordered = False

    def deal(self, theirs: Any, chance: random.Random) -> dict[str, Any]:
        """Plays out OpenSpiel's chance, and gives the script that makes the pack's the same."""
        direction = chance.choice(theirs.legal_actions())
        passing = DIRECTIONS[theirs.action_to_string(direction)]
        theirs.apply_action(direction)
        dealt = []
        while theirs.is_chance_node():
            action = chance.choice(theirs.legal_actions())
            dealt.append(self.move_id(theirs, action))
            theirs.apply_action(action)
        by_hand = [card for seat in range(4) for card in dealt[seat::4]]
        return {"random": [passing], "deck": [by_hand]}

    def move_id(self, theirs: Any, action: int) -> str:
        rank, suit = theirs.action_to_string(action)
        return f"{RANKS[rank]} of {SUITS[suit]}"

    def returns(self, result: rulesdsl.Result) -> list[int]:
        return [26 - score for score in result.scores]


GAMES: dict[str, ConnectFour | Hearts] = {"connect-four": ConnectFour(), "hearts": Hearts()}


class Mismatch(Exception):
    """OpenSpiel and the pack disagree."""


@dataclass
class Tally:
    decisions: int = 0
    endings: Counter[str] = field(default_factory=Counter)
    mismatches: list[str] = field(default_factory=list)


def compare(what: str, theirs: object, ours: object) -> None:
    if theirs != ours:
        raise Mismatch(f"{what}: OpenSpiel has {theirs}, the pack has {ours}")


def play_both(game: rulesdsl.Game, pair: ConnectFour | Hearts, seed: int, tally: Tally) -> None:
    chance = random.Random(seed)
    theirs = pyspiel.load_game(pair.name).new_initial_state()
    ours = game.new(seed=seed, script=pair.deal(theirs, chance))
    arrange = list if pair.ordered else sorted
    while not theirs.is_terminal():
        tally.decisions += 1
        actions = {pair.move_id(theirs, action): action for action in theirs.legal_actions()}
        compare("player", theirs.current_player(), ours.to_move)
        compare("moves", arrange(actions), arrange(move.id for move in ours.legal_moves()))
        move = chance.choice(list(actions))
        theirs.apply_action(actions[move])
        ours.apply(move)
    if ours.result is None:
        raise Mismatch("OpenSpiel has ended the game, and the pack goes on")
    returns = theirs.returns()
    compare("returns", returns, pair.returns(ours.result))
    best = [seat for seat, value in enumerate(returns) if value == max(returns)]
    compare("winners", best if any(returns) else [], ours.result.winners)
    tally.endings[ours.result.reason] += 1


def lockstep(game: rulesdsl.Game, pair: ConnectFour | Hearts, seeds: range) -> Tally:
    tally = Tally()
    for seed in seeds:
        try:
            play_both(game, pair, seed, tally)
        except Mismatch as mismatch:
            tally.mismatches.append(f"seed {seed}: {mismatch}")
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description="Plays packs move for move against OpenSpiel.")
    parser.add_argument("packs", nargs="*", metavar="PACK", help=" or ".join(GAMES))
    parser.add_argument("--games", type=int, default=1000, help="for each pack (default 1000)")
    parser.add_argument("--seed", type=int, default=0, help="of the first game (default 0)")
    options = parser.parse_args()
    if set(options.packs) - set(GAMES):
        parser.error(f"PACK must be {' or '.join(GAMES)}")
    if options.games < 1 or options.seed < 0:
        parser.error("--games must be at least 1, and --seed at least 0")
    failed = False
    for pack in options.packs or GAMES:
        seeds = range(options.seed, options.seed + options.games)
        tally = lockstep(rulesdsl.load(pack), GAMES[pack], seeds)
        for mismatch in tally.mismatches:
            print(f"{pack}, {mismatch}")
        endings = ", ".join(f"{count} {reason}" for reason, count in tally.endings.most_common())
        print(
            f"{pack}: {options.games} games ({endings}), {tally.decisions} decisions, "
            f"{len(tally.mismatches)} mismatches"
        )
        failed |= bool(tally.mismatches)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
