"""What is noted of watched games. Notes add up in any order, and do not grow with the games."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from rulesdsl.language.model.symbols import Thing

OPTION = -1
"""A subject is a thing's index, or the site of a menu's option times this."""


class Exposure(NamedTuple):
    """In one game, how many sides had a thing and how many of them won; and the same without it."""

    had: int
    had_won: int
    lacked: int
    lacked_won: int


class Example(NamedTuple):
    """Game `number` of the run with this index."""

    run: int
    number: int


class Cause(NamedTuple):
    """A line that raises or lowers a track, for the thing or the rule that is its `subject`."""

    track: str
    rises: bool
    subject: str
    file: str
    line: int


@dataclass
class Notes:
    """Only games that reached their end are noted."""

    lengths: Counter[int] = field(default_factory=Counter)
    """Games by their decisions, to three digits."""
    rounds: Counter[int] = field(default_factory=Counter)
    contested: int = 0
    """Games that some seats won and others lost."""
    offered: Counter[int] = field(default_factory=Counter)
    """By subject, the games in which it was offered."""
    chosen: Counter[int] = field(default_factory=Counter)
    present: Counter[int] = field(default_factory=Counter)
    """By thing, the games in which it was active or in a zone."""
    by_seat: Counter[tuple[int, Exposure]] = field(default_factory=Counter)
    """Games by thing, and by the seats that chose it or passed it over."""
    by_table: Counter[tuple[int, Exposure]] = field(default_factory=Counter)
    """The same, with all other seats in place of those that passed it over."""
    by_team: Counter[tuple[int, Exposure]] = field(default_factory=Counter)
    turned_up: Counter[tuple[int, int | None, bool]] = field(default_factory=Counter)
    """Games by thing, the `stage` at which it first left the decks, and the team's win. Only those
    count in which it lay in a deck after the set-up."""
    samples: Counter[tuple[int, bool, int]] = field(default_factory=Counter)
    """By track, the win and the time: how many values were read. `sums` has their sum."""
    sums: Counter[tuple[int, bool, int]] = field(default_factory=Counter)
    credit: Counter[tuple[Cause, int]] = field(default_factory=Counter)
    """By cause and time: how far the track was moved, after the set-up."""
    endings: Counter[tuple[str, int]] = field(default_factory=Counter)
    """Games by reason and length. `examples` has the first of each."""
    examples: dict[tuple[str, int], Example] = field(default_factory=dict)

    def add(self, other: Notes) -> None:
        self.contested += other.contested
        for part in fields(self):
            if isinstance(counts := getattr(self, part.name), Counter):
                counts.update(getattr(other, part.name))
        for key, example in other.examples.items():
            self.examples[key] = min(example, self.examples.get(key, example))


class Measure(NamedTuple):
    """A yes or no about one game: whether `seat` won.

    With `thing`, whether a seat that chose it won; or, with `taken`, whether any seat chose it.
    """

    seat: int = 0
    thing: int = 0
    taken: bool = False

    def of(self, wins: Sequence[int], notes: Notes) -> bool | None:
        """From the notes of that game alone. None if the question did not come up."""
        if not self.thing:
            return bool(wins[self.seat])
        sides = next((sides for thing, sides in notes.by_seat if thing == self.thing), None)
        if self.taken:
            return None if sides is None else bool(sides.had)
        return bool(sides.had_won) if sides and sides.had == 1 else None


def subject_of(thing: Thing) -> int:
    """Copies count as one thing, even if they differ in a field."""
    return (thing.copies[0] if thing.copies else thing).index


def stage(decisions: int) -> int:
    """The first power of 2 above a count of decisions."""
    return 1 << decisions.bit_length()


def rounded(count: int) -> int:
    return round(count, min(0, 3 - len(str(count))))
