"""Numbers the moves, and finds the move or the command that a player means by what they typed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from rulesdsl.diagnostics.suggest import closest
from rulesdsl.runtime.names import folded
from rulesdsl.runtime.questions import Move

COMMANDS = {
    "table": ("", "show the table again"),
    "log": ("", "all that has happened"),
    "look": ("NAME", "what a card or another thing does; or a move, by its number"),
    "why": ("[WORD]", "the rule behind each change since your last move, or each with WORD in it"),
    "hint": ("", "the move that a bot would make"),
    "undo": ("", "take back your last move"),
    "save": ("[FILE]", "say where the game is kept, or keep it in FILE from now on"),
    "help": ("[WORD]", "how to play, and this list; or what a word of the game means"),
    "quit": ("", "stop for now; the game is kept"),
}
"""What may follow each, and what it does."""
_OTHER_NAMES = {"?": "help", "h": "help", "q": "quit", "exit": "quit", "u": "undo", "rules": "look"}
_MOST_LISTED = 8


class Unclear(ValueError):
    """The answer names no move, or several. The message is for the player."""


class Command(NamedTuple):
    name: str
    argument: str


class Menu:
    """A move that is itself a number has that number, so that typing 2 never plays a 3.

    The others count on from the highest such, or from 1.
    """

    def __init__(self, moves: Sequence[Move]) -> None:
        own = {m: int(m.id) for m in moves if re.fullmatch(r"0|-?[1-9][0-9]{0,9}", m.id)}
        spare = count(max([0, *own.values()]) + 1)
        self.numbers = {move: own[move] if move in own else next(spare) for move in moves}

    def read(self, answer: str) -> Move | Command:
        """Raises `Unclear`."""
        found = self.exactly(answer) or command_in(answer)
        if found:
            return found
        match self.with_words(answer):
            case [move]:
                return move
            case []:
                raise Unclear(f'"{answer[:60]}" is not a move here. {self._advice(answer)}')
            case moves:
                listed = ", ".join(f"{self.numbers[m]}) {m.id}" for m in moves[:_MOST_LISTED])
                more = ", ..." if moves[_MOST_LISTED:] else ""
                raise Unclear(f"That fits several moves: {listed}{more}")

    def exactly(self, answer: str) -> Move | None:
        """The move with this number, or else with this id or label."""
        if typed := re.fullmatch(r"(-?\d{1,12})[.)]?", answer):
            return next((m for m, number in self.numbers.items() if number == int(typed[1])), None)
        name = folded(answer)
        return next((m for m in self.numbers if name in (folded(m.id), folded(m.label))), None)

    def with_words(self, answer: str) -> list[Move]:
        """The moves whose ids have all these words, whole."""
        return [move for move in self.numbers if has_words(move.id, answer)]

    def _advice(self, answer: str) -> str:
        names = [*COMMANDS, *(move.id for move in self.numbers)]
        if _is_name(answer) and (meant := closest(answer, names)):
            return f'Did you mean "{meant}"?'
        low, high = min(self.numbers.values()), max(self.numbers.values())
        if high - low >= len(self.numbers):
            return "Type a number of the list, or help."
        return f"Type {low if low == high else f'a number from {low} to {high}'}, or help."


def command_in(answer: str) -> Command | None:
    """With words that it has no use for, a command's name is taken for part of a move's."""
    word, _, rest = answer.removeprefix("/").partition(" ")
    name = _OTHER_NAMES.get(word.lower(), word.lower())
    if name not in COMMANDS or (rest and not COMMANDS[name][0]):
        return None
    return Command(name, rest.strip())


def help_lines() -> list[str]:
    return [
        "Type a move's number, or words that only that move has. Or:",
        *(f"  {f'{name} {takes}':13}{does}" for name, (takes, does) in COMMANDS.items()),
        "If a move has the name of a command, write / before the command.",
    ]


def has_words(text: str, typed: str) -> bool:
    """Whether a text has all the typed words, whole. Numbers alone name nothing."""
    return _is_name(typed) and _words(typed) <= _words(text)


def _is_name(text: str) -> bool:
    return any(not word.isdigit() for word in _words(text))


def _words(text: str) -> set[str]:
    letters = unicodedata.normalize("NFKD", folded(text))
    return set(re.findall(r"\w+", "".join(c for c in letters if not unicodedata.combining(c))))
