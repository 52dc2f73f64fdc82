"""Versions of packs, and the ranges that `requires` asks for."""

from __future__ import annotations

import operator
import re

Version = tuple[int, ...]

_NUMBERS = r"[0-9]{1,9}(?:\.[0-9]{1,9}){0,2}"
_BOUND = re.compile(rf"(>=|<=|==|!=|>|<|\^|) *({_NUMBERS})(?:[ ,]+|$)")
_COMPARE = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "==": operator.eq,
    "!=": operator.ne,
}
_ANY = ("", "any", "*")


def is_version(text: str) -> bool:
    return re.fullmatch(_NUMBERS, text) is not None


def is_range(text: str) -> bool:
    return text in _ANY or re.fullmatch(f"(?:{_BOUND.pattern})++", text) is not None


def satisfies(version: str, wanted: str) -> bool:
    """A bare `1.2` (or `^1.2`) means that version or a later one with the same first number."""
    have = _numbers(version)
    return all(
        _COMPARE[sign](have, _numbers(bound))
        if sign in _COMPARE
        else have >= _numbers(bound) and have[0] == _numbers(bound)[0]
        for sign, bound in _BOUND.findall(wanted)
    )


def _numbers(text: str) -> Version:
    return (*map(int, text.split(".")), 0, 0)[:3]
