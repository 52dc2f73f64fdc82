"""Runs the shared suite of the bundled packs with many more games than CI does.

python tools/soak.py [PACK…] [--games N] [--slow-games N]
"""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

import pytest

from rulesdsl.host.packs.find import bundled_packs

SUITE = Path(__file__).resolve().parent.parent / "tests" / "content" / "test_bundled_packs.py"


class OnlyPacks:
    def __init__(self, packs: list[str]) -> None:
        self.packs = packs

    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        items[:] = [item for item in items if item.callspec.params["pack"] in self.packs]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("packs", nargs="*", metavar="PACK", help="default: all bundled packs")
    parser.add_argument(
        "--games", type=int, default=10_000, help="on WebAssembly, for each set-up (10000)"
    )
    parser.add_argument(
        "--slow-games", type=int, default=20, help="on the interpreter, for each check (20)"
    )
    options = parser.parse_args()
    if unknown := set(options.packs) - set(bundled_packs()):
        parser.error(f"not a bundled pack: {', '.join(sorted(unknown))}")
    if min(options.games, options.slow_games) < 1:
        parser.error("the counts must be at least 1")
    os.environ["SOAK_FAST_GAMES"] = str(options.games)
    os.environ["SOAK_SLOW_GAMES"] = str(options.slow_games)
    only = OnlyPacks(options.packs or list(bundled_packs()))
    return pytest.main([str(SUITE), "-v", "-m", "long or not long"], [only])


if __name__ == "__main__":
    sys.exit(main())
