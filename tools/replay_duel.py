"""Replays recorded games of 7 Wonders Duel through the `duel` pack, and reports each difference.

    python tools/replay_duel.py FILE

FILE has one game to a line, as JSON with `deal`, `steps` and `result`. This script only translates
between the record's words and the pack's: it holds no rules. A game is followed as far as its first
mismatch. A line that is not a game counts as a mismatch.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jsonschema

import rulesdsl
from rulesdsl.diagnostics.text import printable

VERBS = {"Draft": "draft", "Take": "token", "Destroy": "destroy", "Revive": "revive"}
"""The record's word for a move, by the first word of the pack's question."""


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _list(items: Any, count: int | None = None, *, or_null: bool = False) -> dict[str, Any]:
    length = {"minItems": count, "maxItems": count} if count else {}
    return {"type": ["array", "null"] if or_null else "array", "items": items, **length}


TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
RECORD = jsonschema.Draft202012Validator(
    _object(
        deal=_object(
            tokens=_list(TEXT, 5),
            wonders=_list(TEXT, 8),
            ages=_list(_list(TEXT, 20), 3),
            library=_list(TEXT, 3, or_null=True),
        ),
        steps=_list(
            _object(
                player=NUMBER, legal=_list(TEXT), move=TEXT, coins=_list(NUMBER, 2), pawn=NUMBER
            )
        ),
        result=_object(
            winner={"enum": [0, 1, None]}, victory=TEXT, scores=_list(NUMBER, 2, or_null=True)
        ),
    )
)


class Mismatch(Exception):
    """The record and the pack disagree."""


@dataclass
class Tally:
    games: int = 0
    decisions: int = 0
    mismatches: list[str] = field(default_factory=list)


def script_of(deal: dict[str, Any]) -> dict[str, list[list[str]]]:
    """The pack's shuffles that give a recorded deal."""
    first, second, third = deal["ages"]
    guilds = [name for name in third if name.endswith(" Guild")]
    return {
        "wonder_deck": [deal["wonders"]],
        "spare_tokens": [deal["tokens"], deal["library"] or []],
        "deck": [first, second, [name for name in third if name not in guilds], third],
        "guild_deck": [guilds],
    }


def recorded_name(prompt: str, move: str) -> str:
    """How a record writes the move that has this id."""
    asked = prompt.split()[0]
    if asked in VERBS:
        return f"{VERBS[asked]} {move}"
    word, _, rest = move.partition(" ")
    if word == "Player":
        return f"start {int(rest) - 1}"
    return f"wonder {rest}" if " with " in rest else f"{word.lower()} {rest}"


def compare(what: str, recorded: object, played: object) -> None:
    if recorded != played:
        raise Mismatch(f"{what}: the record has {recorded}, the pack has {played}")


def follow_step(state: rulesdsl.State, step: dict[str, Any]) -> None:
    if state.over:
        raise Mismatch("the record goes on, but the pack has ended the game")
    view = state.view(None)
    coins = [thing["variables"]["coins"] for thing in view["things"] if thing["kind"] == "player"]
    compare("player", step["player"], state.to_move)
    compare("coins", step["coins"], coins)
    compare("pawn", step["pawn"], view["variables"]["pawn"])
    moves = {recorded_name(state.prompt, move.id): move for move in state.legal_moves()}
    legal = set(step["legal"])
    compare("moves that the other lacks", sorted(legal - set(moves)), sorted(set(moves) - legal))
    if step["move"] not in moves:
        raise Mismatch(f"the move played, {step['move']!r}, is not legal")
    state.apply(moves[step["move"]])


def compare_result(state: rulesdsl.State, recorded: dict[str, Any]) -> None:
    result = state.result
    if result is None:
        raise Mismatch("the record stops, but the pack's game goes on")
    winner = recorded["winner"]
    compare("winners", [0, 1] if winner is None else [winner], result.winners)
    compare("victory", recorded["victory"], result.reason)
    compare("scores", recorded["scores"], result.scores if result.reason == "civilian" else None)


def read_record(line: str) -> Any:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise Mismatch(f"this line is not JSON ({error})") from None
    if problem := next(RECORD.iter_errors(record), None):
        raise Mismatch(f"this is not a game record: {problem.json_path}: {problem.message[-200:]}")
    return record


def replay(lines: Iterable[str]) -> Tally:
    game, tally = rulesdsl.load("duel"), Tally()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        tally.games += 1
        where = f"line {number}"
        try:
            record = read_record(line)
            state = game.new(seed=0, script=script_of(record["deal"]))
            for index, step in enumerate(record["steps"], 1):
                where = f"line {number}, decision {index}"
                tally.decisions += 1
                follow_step(state, step)
            where = f"line {number}, result"
            compare_result(state, record["result"])
        except (Mismatch, rulesdsl.ScriptError, rulesdsl.RulesError) as error:
            tally.mismatches.append(f"{where}: {error}")
    return tally


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Replays recorded games through the duel pack.")
    parser.add_argument("file", type=Path, help="one game to a line, as JSON")
    path = parser.parse_args(arguments).file
    try:
        data = path.read_bytes()
        text = data.decode(json.detect_encoding(data))
    except (OSError, UnicodeDecodeError) as error:
        parser.error(f"cannot read {path}: {error}")
    if not text.strip():
        parser.error(f"{path} has no games in it")
    tally = replay(text.splitlines())
    for mismatch in tally.mismatches:
        print(printable(mismatch).encode("ascii", "backslashreplace").decode())
    print(f"{tally.games} games, {tally.decisions} decisions, {len(tally.mismatches)} mismatches")
    return 1 if tally.mismatches else 0


if __name__ == "__main__":
    sys.exit(main())
