"""Misspells each word of the villain files, and counts how often `check` names the right one.

    python tools/misspell.py [--every N] [--seed S] [--verbose]

A typo drops, doubles, changes or swaps a letter. It is caught if `check` fails at its line; for
a name that the line declares, anywhere. It is mended if a message there offers the right word.
A name that nothing uses can get only a warning.
Typos that make a word the file could mean anyway (`books` for `book`) are drawn again.
"""

from __future__ import annotations

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.host.packs.reading import gather
from rulesdsl.language.check.checker import check
from rulesdsl.language.model.english import plurals
from rulesdsl.language.model.symbols import Routine
from rulesdsl.language.packs.loader import parse_packs
from rulesdsl.language.syntax.lines import mask_text, split_comment
from rulesdsl.language.syntax.parser import parse

VILLAINS = ("ares.rules", "cheetah.rules", "circe.rules")


@dataclass
class Typo:
    file: str
    line: int
    word: str
    typed: str
    source: str
    declares: bool
    used: bool
    errors: list[Diagnostic]

    @property
    def verdict(self) -> str:
        here = [e for e in self.errors if self.declares or e.line == self.line]
        if not here:
            return "a new name that nothing uses" if self.declares and not self.used else "missed"
        if all(problem.severity == "warning" for problem in here):
            return "only warned of"
        offered = re.compile(
            rf"`[^`]*\b({self.word}|{self.typed if self.declares else self.word})\b[^`]*`"
        )
        return "mended" if any(offered.search(e.help or "") for e in here) else "caught"


def mistype(word: str, rng: random.Random) -> str:
    while True:
        at, letter = rng.randrange(len(word)), rng.choice("abcdefghijklmnopqrstuvwxyz")
        typed = rng.choice(
            [
                word[:at] + word[at + 1 :],
                word[:at] + word[at] + word[at:],
                word[:at] + letter + word[at + 1 :],
                word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :],
            ]
        )
        if typed and typed not in (word, *plurals(word)) and word not in plurals(typed):
            return typed


def typos(every: int, seed: int) -> Iterator[Typo]:
    rng = random.Random(seed)
    (pack,), _ = parse_packs(gather(["amazons"]))
    rules, _ = check([pack])
    symbols = [
        *rules.definitions,
        *rules.variables,
        *rules.routines,
        *(s for _, s in rules.references),
    ]
    spans = {s.span: s for s in symbols}
    used = {symbol for span, symbol in rules.references if span != symbol.span}
    for name in VILLAINS:
        file, lines = f"{pack.root}/{name}", pack.files[name].split("\n")
        others = [
            x for x in pack.lines if x.span.file != file and not x.source.startswith("scenario")
        ]
        for number, line in enumerate(lines, 1):
            for match in re.finditer(r"[^\W\d][\w']*", mask_text(split_comment(line)[0])):
                if line[match.start() : match.end()] != match[0]:
                    continue
                typed = mistype(match[0], rng)
                if rng.randrange(every):
                    continue
                changed = line[: match.start()] + typed + line[match.end() :]
                parsed, errors = parse(
                    "\n".join([*lines[: number - 1], changed, *lines[number:]]), file
                )
                errors += check([replace(pack, lines=others + parsed)])[1]
                declared = [
                    symbol
                    for span, symbol in spans.items()
                    if (span.file, span.line) == (file, number)
                    and span.column <= match.start() + 1 < span.end
                    and (isinstance(symbol, Routine) or symbol.name == match[0])
                ]
                errors = [e for e in errors if e.severity == "error" or e.line == number]
                is_used = any(symbol in used for symbol in declared)
                yield Typo(
                    name, number, match[0], typed, changed.strip(), bool(declared), is_used, errors
                )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="try one word in so many")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="show those that are not mended")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for typo in typos(options.every, options.seed):
        counts[typo.verdict] += 1
        if options.verbose and typo.verdict in ("caught", "missed"):
            print(f"{typo.verdict}: {typo.word} as {typo.typed}: {typo.source}")
            for error in typo.errors[:2]:
                print(f"    {Path(error.file).name}:{error.line}: {error.message} {error.help}")
    print(
        f"{counts.total()} typos: " + ", ".join(f"{n} {what}" for what, n in counts.most_common())
    )
    return 1 if counts["missed"] else 0


if __name__ == "__main__":
    sys.exit(main())
