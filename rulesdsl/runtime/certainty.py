"""Keeps made-up values from a player.

A table is drawn from a new deal of all that the seat does not know, so that no rule can give a
secret away. What is worked out from that deal would be false. So it is worked out in several
deals, and only what is the same in all of them is shown.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from rulesdsl.diagnostics.record import Span
from rulesdsl.runtime.log import Entry
from rulesdsl.runtime.messages import UNKNOWN
from rulesdsl.runtime.runner import Position, Runner

DEALS = 16

Line = tuple[Span, str]

_WORDS = re.compile(r"-?\w+|.")
_GAP = re.compile(r"\?(?: ?\?)+")


def deals(runner: Runner) -> range:
    """Their numbers, for `Runner.as_known_to`."""
    return range(DEALS if runner.program.links.has_secrets else 1)


def table_lines(runner: Runner, position: Position, seat: int) -> list[str]:
    """The game's `show the table to`. Words that vary become `?`, and lines that may lack go."""

    def drawn(deal: int) -> list[Line]:
        said: list[Entry] = []
        with runner.as_known_to(position, seat, said, deal) as machine:
            machine.call("show_table", seat)
        told = ((entry.site.span, entry.texts[seat]) for entry in said if entry.kind == "say")
        return [(span, text) for span, text in told if text is not None]

    lines = drawn(0)
    for deal in deals(runner)[1:] if lines else ():
        if (other := drawn(deal)) != lines:
            lines = list(_common_lines(lines, other))
    return [text for _, text in lines]


def _common_lines(lines: Sequence[Line], other: Sequence[Line]) -> Iterable[Line]:
    ours, theirs = ([span for span, _ in each] for each in (lines, other))
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    for here, there, size in matcher.get_matching_blocks():
        for (span, text), (_, rival) in zip(lines[here : here + size], other[there:], strict=False):
            yield span, text if text == rival else _common_words(text, rival)


def _common_words(text: str, other: str) -> str:
    words = _WORDS.findall(text)
    edits = SequenceMatcher(None, words, _WORDS.findall(other)).get_opcodes()
    parts = ("".join(words[i:j]) if tag == "equal" else UNKNOWN for tag, i, j, _, _ in edits)
    return _GAP.sub(UNKNOWN, "".join(parts))
