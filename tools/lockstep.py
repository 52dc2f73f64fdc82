"""Plays the example packs move for move against OpenSpiel, and reports each difference.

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
COLORS = {"R": "red", "Y": "yellow", "G": "green", "W": "white", "B": "blue"}


class Pair:
    """Translates between OpenSpiel's game and the pack. The seed picks the variant."""

    name = ""
    ordered = False
    """Whether both list the moves in the same order."""

    def load(self, seed: int) -> Any:
        return pyspiel.load_game(self.name)

    def settings(self, seed: int) -> dict[str, Any]:
        return {}

    def deal(self, theirs: Any, chance: random.Random) -> tuple[dict[str, Any], list[int]]:
        """Settles all chance: the pack's script, and OpenSpiel's outcomes in their order."""
        return {}, []

    def move_id(self, theirs: Any, action: int) -> str:
        raise NotImplementedError

    def pick(self, theirs: Any, chance: random.Random) -> int:
        return int(chance.choice(theirs.legal_actions()))

    def returns(self, result: rulesdsl.Result) -> list[float]:
        """Winners share 1, and losers share -1."""
        seats, won = range(len(result.scores)), len(result.winners)
        lost = len(seats) - won
        return [0 if result.drawn else 1 / won if n in result.winners else -1 / lost for n in seats]

    def winners(self, returns: list[float]) -> list[int]:
        return [
            seat for seat, value in enumerate(returns) if value == max(returns) and any(returns)
        ]


class ConnectFour(Pair):
    name = "connect_four"
    ordered = True

    def move_id(self, theirs: Any, action: int) -> str:
        return str(action + 1)


class Hex(Pair):
    name = "hex"
    ordered = True

    def move_id(self, theirs: Any, action: int) -> str:
        return str(theirs.action_to_string(action))


class Hearts(Pair):
    name = "hearts"

    def deal(self, theirs: Any, chance: random.Random) -> tuple[dict[str, Any], list[int]]:
        direction, cards = chance.choice(theirs.legal_actions()), chance.sample(range(52), 52)
        passing = DIRECTIONS[theirs.action_to_string(direction)]
        dealing = theirs.child(direction)
        by_hand = [self.move_id(dealing, card) for seat in range(4) for card in cards[seat::4]]
        return {"random": [passing], "deck": [by_hand]}, [direction, *cards]

    def move_id(self, theirs: Any, action: int) -> str:
        rank, suit = theirs.action_to_string(action)
        return f"{RANKS[rank]} of {SUITS[suit]}"

    def returns(self, result: rulesdsl.Result) -> list[float]:
        return [26 - score for score in result.scores]


class LiarsDice(Pair):
    def load(self, seed: int) -> Any:
        return pyspiel.load_game("liars_dice", {"numdice": 1 + seed % 5})

    def settings(self, seed: int) -> dict[str, Any]:
        return {"dice_each": 1 + seed % 5}

    def deal(self, theirs: Any, chance: random.Random) -> tuple[dict[str, Any], list[int]]:
        faces = chance.choices(range(6), k=2 * theirs.get_game().get_parameters()["numdice"])
        return {"roll": [face + 1 for face in faces]}, faces

    def move_id(self, theirs: Any, action: int) -> str:
        text: str = theirs.action_to_string(action)
        return text if text == "Liar" else f"Bid {text.replace('-', ' showing ')}"

    def pick(self, theirs: Any, chance: random.Random) -> int:
        """Low bids, so that many are true."""
        actions = theirs.legal_actions()
        return int(chance.choice([*actions[:4], actions[-1]]))


class Goofspiel(Pair):
    ordered = True

    def load(self, seed: int) -> Any:
        return pyspiel.load_game_as_turn_based("goofspiel", {"players": 2 + seed % 2})

    def deal(self, theirs: Any, chance: random.Random) -> tuple[dict[str, Any], list[int]]:
        prizes = chance.sample(range(13), 13)
        return {"prizes": [[f"{prize + 1} of diamonds" for prize in prizes]]}, prizes

    def move_id(self, theirs: Any, action: int) -> str:
        return f"{action + 1} of {('spades', 'hearts', 'clubs')[theirs.current_player()]}"


class Hanabi(Pair):
    def load(self, seed: int) -> Any:
        return pyspiel.load_game("hanabi", {"players": 2 + seed % 4})

    def deal(self, theirs: Any, chance: random.Random) -> tuple[dict[str, Any], list[int]]:
        ranks = (0, 0, 0, 1, 1, 2, 2, 3, 3, 4)
        cards = chance.sample([5 * color + rank for color in range(5) for rank in ranks], 50)
        colors = list(COLORS.values())
        return {"deck": [[f"{colors[card // 5]} {card % 5 + 1}" for card in cards]]}, cards

    def move_id(self, theirs: Any, action: int) -> str:
        verb, *rest = theirs.action_to_string(action).strip("()").split()
        if verb != "Reveal":
            return f"{verb} card {int(rest[0]) + 1}"
        seat = (theirs.current_player() + int(rest[1])) % theirs.num_players()
        return f"Tell Player {seat + 1}: {COLORS.get(rest[3], rest[3])}"

    def pick(self, theirs: Any, chance: random.Random) -> int:
        """Random play soon burns the fuses. So this peeks, and mostly plays what fits."""

        def worth(action: int) -> float:
            if not theirs.action_to_string(action).startswith("(Play"):
                return chance.random()
            after = str(theirs.child(action))
            return 2 if after.split("\n")[0] == lives else chance.random() - 0.05

        lives = str(theirs).split("\n")[0]
        return int(max(theirs.legal_actions(), key=worth))

    def returns(self, result: rulesdsl.Result) -> list[float]:
        return list(result.scores)

    def winners(self, returns: list[float]) -> list[int]:
        return [seat for seat, points in enumerate(returns) if points == 25]


GAMES = {
    "connect-four": ConnectFour(),
    "hearts": Hearts(),
    "liars-dice": LiarsDice(),
    "goofspiel": Goofspiel(),
    "hanabi": Hanabi(),
    "hex": Hex(),
}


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


def play_both(game: rulesdsl.Game, pair: Pair, seed: int, tally: Tally) -> None:
    chance = random.Random(seed)
    theirs = pair.load(seed).new_initial_state()
    script, outcomes = pair.deal(theirs, chance)
    players = theirs.num_players()
    ours = game.new(seed=seed, players=players, settings=pair.settings(seed), script=script)
    arrange = list if pair.ordered else sorted
    while not theirs.is_terminal():
        if theirs.is_chance_node():
            theirs.apply_action(outcomes.pop(0))
            continue
        tally.decisions += 1
        actions = {pair.move_id(theirs, action): action for action in theirs.legal_actions()}
        compare("player", theirs.current_player(), ours.to_move)
        compare("moves", arrange(actions), arrange(move.id for move in ours.legal_moves()))
        action = pair.pick(theirs, chance)
        ours.apply(pair.move_id(theirs, action))
        theirs.apply_action(action)
    if ours.result is None:
        raise Mismatch("OpenSpiel has ended the game, and the pack goes on")
    returns = theirs.returns()
    compare("returns", returns, pair.returns(ours.result))
    compare("winners", pair.winners(returns), ours.result.winners)
    tally.endings[ours.result.reason] += 1


def lockstep(game: rulesdsl.Game, pair: Pair, seeds: range) -> Tally:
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
