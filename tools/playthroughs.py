"""Records one game of each bundled pack as text, so that a change to its rules shows as a diff.

    python tools/playthroughs.py [PACK ...]

The tests play each game again, and compare. Read the diff before you commit it.
"""

from __future__ import annotations

import random
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import rulesdsl
from rulesdsl.host.packs.find import bundled_packs

FOLDER = Path(__file__).resolve().parent.parent / "tests" / "content" / "playthroughs"
SETTINGS = {"amazons-fan": {"villain": "Medusa"}}
SEED = 1
MOST_DECISIONS = 200
MOST_OPTIONS = 12
TABLE_EVERY = 40


def record(pack: str) -> str:
    return "".join(f"{line}".rstrip() + "\n" for line in _lines(pack))


def _lines(pack: str) -> Iterator[str]:
    state, chance = (
        rulesdsl.load(pack).new(seed=SEED, settings=SETTINGS.get(pack)),
        random.Random(SEED),
    )
    yield f"{state.game.title}: random moves, as a referee sees them."
    yield f"Players: {state.players}. Seed: {SEED}. Settings: {state.settings}"
    while True:
        made = len(state.history)
        for line in state.log(None, since=made):
            if line.kind == "say" and line.moves == made:
                yield f"    {line.text}"
        if made % TABLE_EVERY == 0 or state.over:
            yield from ("", *(f"  | {line}" for line in state.table(0)), "")
        if state.result:
            yield f"{state.result}"
            return
        if made == MOST_DECISIONS:
            yield "The game goes on."
            return
        assert state.to_move is not None
        moves = state.legal_moves()
        move = moves[int(chance.random() * len(moves))]
        labels = [f"[{m.label}]" if m is move else m.label for m in moves]
        if len(moves) > MOST_OPTIONS:
            labels = [f"[{move.label}]", f"or {len(moves) - 1} others"]
        asked = f"{made + 1}. Player {state.to_move + 1}: {state.prompt} {' / '.join(labels)}"
        yield from textwrap.wrap(asked, 120, subsequent_indent="      ")
        state.apply(move)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in sys.argv[1:] or bundled_packs():
        (FOLDER / f"{name}.txt").write_text(record(name), "utf-8", newline="\n")
