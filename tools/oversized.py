"""Packs that are far too big, too deep or endless, each with the words that must refuse it.

A case without words is within the limits, however odd: it must work.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

GAME = 'game "Big":\n  players: 2\nvar n: number\n'
END = 'everyone wins because "done"'
ENDLESS = "too many steps"
STALLED = "has not ended after"
Files = dict[str, str]


@dataclass(frozen=True)
class Case:
    """`make` gives the files of the folder `big`, or only the text of its rules."""

    make: Callable[[], str | Files]
    refusal: str = ""
    commands: tuple[str, ...] = ("check",)

    def write(self, parent: Path) -> Path:
        made = self.make()
        files = {"game.rules": made} if isinstance(made, str) else made
        for path, text in ({"pack.yaml": "name: big\n", "game.rules": game()} | files).items():
            file = parent / "big" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8")
        return parent / "big"


def game(declarations: str = "", play: str = "") -> str:
    body = "".join(f"  {line}\n" for line in [*play.splitlines(), END])
    return f"{GAME}{declarations}\non play:\n{body}"


def lines(count: int, pattern: str) -> str:
    """`pattern` so many times, with `@` as the number from 0, and `$` as the next."""
    return "".join(
        pattern.replace("@", str(i)).replace("$", str(i + 1)) + "\n" for i in range(count)
    )


def nested(count: int, pattern: str, core: str) -> str:
    """`pattern` inside itself, at its `_`."""
    for level in range(count):
        core = pattern.replace("@", str(level)).replace("_", core)
    return core


def staircase(count: int, pattern: str, core: str) -> str:
    steps = [*lines(count, pattern).splitlines(), core]
    return "".join(" " * depth + step + "\n" for depth, step in enumerate(steps))


def cards(copies: int, fields: str = "") -> str:
    return f"kind card:\n  rank: number = 1\n{fields}\ncard Ace:\n  copies: {copies}\n"


def table(rows: int, columns: int) -> str:
    heading = "  | n / n | " + " | ".join(map(str, range(columns))) + " |\n"
    return "query cell:\n" + heading + lines(rows, "  | @ |" + " 1 |" * columns)


def checked(make: Callable[[], str | Files], refusal: str) -> Case:
    return Case(make, refusal)


def run(make: Callable[[], str | Files], refusal: str = "") -> Case:
    return Case(make, refusal, ("play", "simulate"))


def everywhere(make: Callable[[], str | Files], refusal: str) -> Case:
    return Case(make, refusal, ("play", "test", "simulate", "interpret"))


ALIAS_BOMB = "name: big\nx0: &x0 [a, a]\n" + lines(40, "x$: &x$ [*x@, *x@]")
DECK = cards(5000) + "zone deck of card\non setup: put cards in deck\n"
HEAVY = "query heavy: count((1 to 100000) where it > n)\n"
SEVERAL = "verb tie (a: number) " + " ".join(f"(x{i}: number)" for i in range(9)) + ": n = a\n"
WORDY = "query (a: number) by (b: number): a + b\nquery by (a: number): a\n"

CASES = {
    # Files.
    "a large file": checked(lambda: "# " + "x" * 1_000_000, "over 1,000,000 bytes"),
    "many files": checked(lambda: {f"{i}.rules": "" for i in range(2001)}, "2000 files"),
    "a YAML alias bomb": checked(lambda: {"pack.yaml": ALIAS_BOMB}, "alias"),
    "deep YAML": checked(lambda: {"pack.yaml": "name: " + "[" * 100_000}, "deep"),
    "packs that require each other": checked(
        lambda: {
            "pack.yaml": "name: big\nrequires: {other: any}\n",
            "../other/pack.yaml": "name: other\nrequires: {big: any}\n",
        },
        "cannot require each other",
    ),
    "a wide sheet": checked(
        lambda: {
            "pack.yaml": "name: big\nsheets: {a.csv: card}\n",
            "a.csv": "name," + lines(50_000, "c@").replace("\n", ","),
        },
        "200 columns",
    ),
    # Lines.
    "10,000 brackets": checked(
        lambda: game(play="n = " + nested(10_000, "(_)", "1")), "10000 characters"
    ),
    "1,000 brackets": checked(lambda: game(play="n = " + nested(1000, "(_)", "1")), "too-complex"),
    "a long sum": checked(lambda: game(play="n = 1" + " + n" * 2000), "too-complex"),
    "deep blocks": checked(lambda: game(play=staircase(1000, "if n == 0:", "n = 1")), "24"),
    "a wide table": checked(lambda: game(table(2, 1000)), "60 rows and columns"),
    "a long table": checked(lambda: game(table(5000, 2)), "60 rows and columns"),
    "a full table": run(lambda: game(table(59, 59), "n = cell")),
    "many ways to read a line": checked(lambda: game(SEVERAL, "tie" + " 1" * 38), "too many ways"),
    "many such lines": checked(
        lambda: game(SEVERAL, lines(2000, "tie" + " 1" * 38)), "too many ways"
    ),
    "many wordy lines": checked(
        lambda: game(WORDY, lines(2000, "n = 1" + " by 1" * 19)), "too many ways"
    ),
    "many unknown words": checked(
        lambda: game(lines(2000, "var known@: number"), lines(3000, "n = knwon@")),
        "after 100 errors",
    ),
    # Chains.
    "a chain of else if": checked(
        lambda: game(play="if n < 0: n = 1\n" + lines(3000, "else if n == @: n = 2")), "in a row"
    ),
    "90 else if": run(lambda: game(play="if n < 0: n = 1\n" + lines(90, "else if n == @: n = 2"))),
    "a chain of choices": checked(
        lambda: game(play=lines(3000, "player 1 chooses x@ from 1 to 2")), "in a row"
    ),
    "18 choices": run(lambda: game(play=lines(18, "player 1 chooses x@ from 1 to 2"))),
    "a chain of verbs": run(
        lambda: game(lines(3000, "verb v@: v$") + "verb v3000: require n == 0", "v0 if able"),
        "100 deep",
    ),
    "a chain of queries": checked(
        lambda: game(lines(3000, "query q@: q$") + "query q3000: 1", "n = q0"), "too long a chain"
    ),
    "a chain of deep queries": checked(
        lambda: game(
            lines(100, "query q@: " + nested(14, "1 + (_)", "q$")) + "query q100: 1", "n = q0"
        ),
        "too long a chain",
    ),
    "a chain of typed queries": run(
        lambda: game(lines(3000, "query q@ gives number: q$") + "query q3000: 1", "n = q0"),
        "100 deep",
    ),
    "a chain of kinds": checked(
        lambda: game("kind k0\n" + lines(900, "kind k$ is a k@")), "20 deep"
    ),
    "a chain of kinds, backward": checked(
        lambda: game(lines(900, "kind k@ is a k$") + "kind k900\n"), "20 deep"
    ),
    "a chain of fields": checked(
        lambda: game(cards(1, lines(900, "  f@: number = f$") + "  f900: number = 1")),
        "in a chain",
    ),
    "a chain of copies": checked(
        lambda: game(
            lines(900, "kind k@\nk@ T@:\n  copies: if T$ in (every k$) then 1 else 2")
            + "kind k900\nk900 T900"
        ),
        "in a chain",
    ),
    # Sizes.
    "a billion copies": checked(lambda: game(cards(1_000_000_000)), "things"),
    "copies for each of each": checked(
        lambda: game(
            cards(1, lines(5, "  f@: number")) + lines(5, "  copy for each f@: 1 to 1000")
        ),
        "things",
    ),
    "a huge grid": checked(lambda: game("kind spot:\n  grid: 100000 by 100000"), "grid"),
    "many grids": checked(
        lambda: game(lines(500, "kind spot@:\n  grid: 50 by 50")), "10,000 things"
    ),
    "many zones": checked(lambda: game(cards(9000, lines(50, "  zone z@ of card"))), "zones"),
    "a huge state": checked(lambda: game(cards(5000, "  var seen: list of card")), "state"),
    "many fields of many things": checked(
        lambda: game(cards(9000, lines(4000, "  f@: number = 1"))), "fields"
    ),
    "long lists in many things": checked(
        lambda: game(cards(9000, "  others: list of card = cards")), "before the game"
    ),
    "wide bags in many things": checked(
        lambda: game(cards(9000, "  cost: bag of card = 1 this"), "n = count(sum(cards.cost))"),
        "before the game",
    ),
    "a list that doubles": checked(
        lambda: game(
            cards(1, "  f0: list of number = 1, 2\n" + lines(40, "  f$: list of number = f@, f@"))
        ),
        "before the game",
    ),
    "long titles": checked(
        lambda: game(
            cards(9000, f'  t: text = "{"x" * 9000}"\n  title: "{"{t}" * 1000}"'),
        ),
        "1,000 characters",
    ),
    "nested where in a field": checked(
        lambda: game(
            "var big: list of number = (a for each a in 1 to 999 for each b in 1 to 999 "
            "for each c in 1 to 999 for each d in 1 to 999 where a < 0)"
        ),
        "before the game",
    ),
    "many maps": checked(
        lambda: game(
            lines(10, "kind p@\np@ P@:\n  copies: 900\nkind r@:\n  ends: link of p@"),
            lines(10, "n = distance from P@ to P@"),
        ),
        "places",
    ),
    "nested keys": checked(
        lambda: game(play="n = " + nested(9, "count(1 to n with most (_))", "it")), "4 deep"
    ),
    "nested if able": checked(
        lambda: game(play=staircase(10, "for each i in 1 to 2 if able:", "require n == 0")),
        "4 deep",
    ),
    "many wide bags": checked(
        lambda: game(cards(9000), lines(3000, "n = count(@ Ace)")), "A bag counts"
    ),
    "many kinds": checked(lambda: game(lines(5000, "kind k@")), "1,000 kinds"),
    "many verbs": checked(lambda: game(lines(10_000, "verb v@: v$")), "5,000 verbs"),
    "a chain of things": run(
        lambda: game("kind t:\n  next: t\n" + lines(4000, "t T@: next: T$") + "t T4000: next: none")
    ),
    "2,000 reactions": run(lambda: game("event e\n" + lines(2000, "on e: n += @"), "e")),
    "10,000 reactions": checked(
        lambda: game("event e\n" + lines(10_000, "on e: n += @"), "e"), "with its reactions"
    ),
    "many fields": checked(lambda: game(cards(1, lines(9000, "  f@: flag"))), "5,000 fields"),
    "a deep circle of verbs": Case(
        lambda: game(
            lines(24, "verb v@:\n" + staircase(21, " repeat 2 times:", " v$")) + "verb v24: v0",
            "v0",
        ),
        "deep",
        ("play", "simulate"),
    ),
    "1,000 whenever": run(lambda: game(lines(1000, "whenever n == $: n = 0"), "n = 1000")),
    # Play.
    "a verb that calls itself": everywhere(lambda: game("verb spin: spin", "spin"), "100 deep"),
    "a deep verb that calls itself": everywhere(
        lambda: game("verb spin:\n" + staircase(22, " repeat 2 times:", " spin"), "spin"),
        "100 deep",
    ),
    "two reactions that feed each other": everywhere(
        lambda: game("event ping\nevent pong\non ping: pong\non pong: ping", "ping"), "100 deep"
    ),
    "two whenever that feed each other": everywhere(
        lambda: game("whenever n == 1: n = 2\nwhenever n == 2: n = 1", "n = 1"), "never settles"
    ),
    "an endless loop": everywhere(lambda: game(play="repeat: n = 1 - n"), ENDLESS),
    "calls that double": run(
        lambda: game(lines(60, "verb v@:\n  v$\n  v$") + "verb v60: n = 1 - n", "v0"), ENDLESS
    ),
    "queries that double": run(
        lambda: game(lines(35, "query q@: q$ + q$") + "query q35: n", "n = q0"), ENDLESS
    ),
    "looking ahead at 18 choices": run(
        lambda: game(play=lines(18, "player 1 chooses x@ from 1 to 9") + "require n == 1"), ENDLESS
    ),
    "a huge range": run(lambda: game(play="n = count((1 to 1000000000) where it < n)"), ENDLESS),
    "a huge list": run(lambda: game(play="let all = 1 to 1000000000\nn = count(all)"), "too long"),
    "a huge choice": run(lambda: game(play="player 1 chooses x from 1 to 1000000000"), "too long"),
    "nested where": run(
        lambda: game(DECK, "n = " + nested(5, "count(deck where _ > n)", "it.rank")), ENDLESS
    ),
    "a loop over a large zone": run(
        lambda: game(DECK, "repeat: n = count(deck where it.rank > 0)"), ENDLESS
    ),
    "a loop of shuffles": run(lambda: game(DECK, "repeat: shuffle deck"), ENDLESS),
    "a loop of secret moves": run(
        lambda: game(
            DECK + "zone hand of card:\n  seen by: nobody\nzone pit of card:\n  seen by: nobody\n",
            "put cards in hand\nrepeat:\n  reveal Ace\n  put Ace in pit\n  put Ace in hand",
        ),
        "too many",
    ),
    "a loop over many reactions": run(
        lambda: game("event e\n" + lines(1500, "on e: n = (n + @) % 7"), "repeat: e"), ENDLESS
    ),
    "a loop of messages": Case(lambda: game(play='repeat: say "{n}"'), "too much", ("play",)),
    "a loop of long messages": Case(
        lambda: game(DECK, 'repeat: say "{deck}"'), "too much", ("play",)
    ),
    "a loop of costly messages": Case(
        lambda: game(HEAVY, 'repeat: say "{heavy}"'), "too much", ("play",)
    ),
    "costly viewers": run(
        lambda: game(
            HEAVY + cards(500) + "zone pit of card:\n  seen by: players where heavy > 0",
            "repeat: put cards in pit",
        ),
        ENDLESS,
    ),
    "a game that never ends": everywhere(
        lambda: game(play="repeat: player 1 chooses x from 1 to 2"), STALLED
    ),
}
