"""Damages text as a careless hand, a bad merge or a faulty disk might."""

from __future__ import annotations

import random
import re
from typing import Any

_TOKEN = re.compile(r'"[^"\n]*"|\w+|[=!<>+-]=|\S')
_WORDS = r"""
if else then and or not where may secretly choose chooses asking let while whenever require answer
this it none yes no thing player players zone list bag of in to from kind var setting verb query
event extend override on before modify until stop do cancel result copies parent owner active title
gives number text flag every game ( ) [ ] { } , . : = += == - * / % | # ## " ' \ & ! ? ; --- <<
0 -1 1000000000 99999999999 1.5 1e9 "" "{" "{this}" "{it.title}" null ~ .inf
"""
STRANGERS = (
    *_WORDS.split(),
    *("for each", "if able", "instead of", "up to", "../x.csv", "!!binary", "%YAML 1.1"),
    *("\x00", "\x1b[2J", "\t", "\r", "\u2028", "\u202e", "\ufeff", "\xa0", "é", "²", "٣", "龍"),
)
ODD_VALUES: tuple[Any, ...] = (
    *(None, True, -1, 0, 2, 2**70, 1.5, float("inf"), "", "x", "²", "\ud800", "\x1b[2J", "../x"),
    *([], {}, [[]], [None], [0, "1"], {"": {}}, {"roll": [0]}, {"script": 1}, {"deck": [[1]]}),
    *({"identify": ["deck", -1, "Low"]}, {"identify": ["deck", 0, "Low"]}, {"resample": [1, "1"]}),
)


def mutated(text: str, chance: random.Random) -> str:
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        change = chance.choice([_tokens, _tokens, _tokens, _lines, _indentation, _characters])
        text = change(text, chance) if text.strip() else text
    return text


def _tokens(text: str, chance: random.Random) -> str:
    tokens = list(_TOKEN.finditer(text))
    at = chance.randrange(len(tokens))
    start, end = tokens[at].span()
    alike = [t[0] for t in tokens if t[0][0].isalpha() == tokens[at][0][0].isalpha()]
    other = chance.randrange(len(tokens))
    stretch = text[tokens[other].start() : tokens[min(other + 3, len(tokens) - 1)].end()]
    stranger, own = chance.choice(STRANGERS), tokens[at][0]
    new = chance.choice(
        ["", stranger, f"{stranger} {own}", f"{own} {own}", f"({stretch})", stretch]
        + [chance.choice(alike)] * 4
    )
    return text[:start] + new + text[end:]


def _lines(text: str, chance: random.Random) -> str:
    lines = text.split("\n")
    at, other = (chance.randrange(len(lines)) for _ in range(2))
    borrowed = lines[at].removesuffix(lines[at].lstrip()) + lines[other].lstrip()
    lines[at : at + chance.choice([0, 1, 1, 3])] = chance.choice(
        [[], [borrowed], [borrowed], lines[other : other + 3], [" ".join(lines[at : at + 2])]]
    )
    return "\n".join(lines)


def _indentation(text: str, chance: random.Random) -> str:
    lines = text.split("\n")
    at, shift = chance.randrange(len(lines)), chance.choice(["  ", " ", "\t", "", ""])
    stretch = slice(at, at + chance.choice([1, 1, 2, 5]))
    lines[stretch] = [shift + line if shift else line.removeprefix("  ") for line in lines[stretch]]
    return "\n".join(lines)


def _characters(text: str, chance: random.Random) -> str:
    at = chance.randrange(len(text))
    rest = "" if chance.random() < 0.1 else text[at + chance.choice([0, 1]) :]
    return text[:at] + chance.choice(["", "s", " ", chance.choice(STRANGERS)]) + rest


def mutated_data(data: Any, chance: random.Random) -> Any:
    """JSON data with one part replaced, doubled or left out."""
    if not data or not isinstance(data, list | dict) or chance.random() < 0.1:
        if isinstance(data, str) and chance.random() < 0.5:
            return mutated(data, chance)
        return chance.choice(ODD_VALUES)
    changed: Any = data.copy()
    key = chance.choice(list(data) if isinstance(data, dict) else range(len(data)))
    match chance.randrange(10):
        case 0:
            del changed[key]
        case 1 if isinstance(data, dict):
            changed[mutated(key, chance)] = changed.pop(key)
        case 1:
            changed.insert(key, chance.choice([changed[key], *ODD_VALUES]))
        case _:
            changed[key] = mutated_data(changed[key], chance)
    return changed
