"""Times `export --to pdf`: of a bundled game, and of add-ons with ever more cards, all different.

python tools/bench_export.py [CARDS...]
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def seconds(pack: str | Path, out: Path) -> float:
    """The CPU time of the whole command."""
    before = os.times()
    words = ["export", str(pack), "--to", "pdf", "--out", str(out)]
    subprocess.run([sys.executable, "-m", "rulesdsl", *words], check=True, capture_output=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def add_on(folder: Path, cards: int) -> Path:
    folder.mkdir()
    (folder / "pack.yaml").write_text("name: many\nlanguage: 2\nrequires: amazons\n")
    card = '  card "Card {0}":\n    location: Palace\n    deploy {0} servants at lair\n'
    card += "    advance corrupted toward Palace\n"
    rules = "extend villain Ares:\n" + "".join(card.format(n + 1) for n in range(cards))
    (folder / "cards.rules").write_text(rules)
    return folder


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print(f"amazons: {seconds('amazons', Path(scratch, 'out')):.1f} s")
        for cards in map(int, sys.argv[1:] or (120, 1200)):
            pack = add_on(Path(scratch, str(cards)), cards)
            print(f"{cards:,} cards: {seconds(pack, Path(scratch, 'out')):.1f} s")


if __name__ == "__main__":
    main()
