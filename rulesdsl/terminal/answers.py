"""Finds the move that a player means by what they typed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence

from rulesdsl.diagnostics.suggest import closest
from rulesdsl.engine.names import folded
from rulesdsl.engine.questions import Move


class Unclear(ValueError):
    """The answer names no move, or several. The message is for the player."""


def exact_move(answer: str, moves: Sequence[Move]) -> Move | None:
    """The move with this number in the list, or else with this id or label."""
    if number := re.fullmatch(r"(\d{1,9})[.)]?", answer):
        return moves[int(number[1]) - 1] if 1 <= int(number[1]) <= len(moves) else None
    typed = folded(answer)
    return next((move for move in moves if typed in (folded(move.id), folded(move.label))), None)


def partly_named_move(answer: str, moves: Sequence[Move], commands: Iterable[str]) -> Move:
    """The one move whose id has all these words, whole. Raises `Unclear`."""
    typed = _words(answer)
    is_named = any(word.isalpha() for word in typed)
    found = [move for move in moves if is_named and typed <= _words(move.id)]
    if len(found) == 1:
        return found[0]
    if found:
        choices = ", ".join(f"{move.index + 1}) {move.id}" for move in found[:8])
        raise Unclear(f"That fits several moves: {choices}{', ...' * (len(found) > 8)}")
    meant = is_named and closest(answer, [*commands, *(move.id for move in moves)])
    numbers = f"a number from 1 to {len(moves)}" if moves[1:] else "1"
    advice = f'Did you mean "{meant}"?' if meant else f"Type {numbers}, or help."
    raise Unclear(f'"{answer[:60]}" is not a move here. {advice}')


def _words(text: str) -> set[str]:
    letters = unicodedata.normalize("NFKD", folded(text))
    return set(re.findall(r"\w+", "".join(c for c in letters if not unicodedata.combining(c))))
