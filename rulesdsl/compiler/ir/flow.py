"""Keeps track of the paths that reach the end of code that is being written."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.facts import Facts, merge

_MOST_FACTS = 160
"""Each branch copies them all, so the oldest are dropped to keep long functions linear."""


@dataclass(slots=True, eq=False)
class Path:
    """One way to get here: by falling off the end of `tail`, or by the break `jump`."""

    facts: Facts
    tail: list[ir.Stmt]
    jump: ir.Break | None = None


class Flow:
    """Paths stay apart until a statement needs them joined. Until then, each can be sent somewhere
    else, which is how a test that a path has already decided gets skipped.

    All of `paths` leave from the last statement of `out`, or there is one, and its tail is `out`.
    With no paths, nothing gets here.
    """

    def __init__(self) -> None:
        self.out: list[ir.Stmt] = []
        self.paths = [Path({}, self.out)]
        self._arrivals: dict[int, list[Path]] = {}
        self._labels = 0

    def label(self) -> int:
        self._labels += 1
        self._arrivals[self._labels] = []
        return self._labels

    def join(self) -> Facts:
        """Makes one path of all, ready for the next statement."""
        first = self.paths[0]
        if first.tail is not self.out or len(self.paths) > 1:
            for other in self.paths[1:]:
                merge(first.facts, other.facts)
            self.paths = [Path(first.facts, self.out)]
        if len(first.facts) > _MOST_FACTS:
            for local in list(first.facts)[: -_MOST_FACTS // 2]:
                del first.facts[local]
        return first.facts

    def enter(self, facts: Facts) -> list[ir.Stmt]:
        """Starts a nested list of statements."""
        self.out = []
        self.paths = [Path(facts, self.out)]
        return self.out

    def send(self, paths: list[Path], label: int) -> None:
        for path in paths:
            if path.jump is None:
                path.jump = ir.Break(label)
                path.tail.append(path.jump)
            path.jump.label = label
        self._arrivals[label] += paths

    def leave(self, label: int) -> None:
        """Breaks to the label."""
        self.send(self.paths, label)
        self.paths = []

    def arrivals(self, label: int) -> list[Path]:
        return self._arrivals.pop(label)

    def close(self, label: int, start: int) -> None:
        """Puts the statements from `start` on in a block, if anything breaks to its label."""
        if arrivals := self.arrivals(label):
            body = self.out[start:]
            self.out[start:] = [ir.Block(label, body)]
            self.paths = arrivals + self.paths
            for path in chain(self.paths, *self._arrivals.values()):
                if path.tail is self.out:
                    path.tail = body

    def open(self) -> Opening:
        return Opening(self.label(), len(self.out), self.out[-1] if self.out else None, self.paths)

    def finish(self, opening: Opening) -> None:
        """Closes a block, taking in the statement before it if that now breaks to its end."""
        start = opening.start
        if start and (
            self.out[start - 1] is not opening.previous
            or any(
                path.tail is not self.out and path in self._arrivals[opening.label]
                for path in opening.paths
            )
        ):
            start -= 1
        self.close(opening.label, start)


@dataclass(frozen=True, slots=True)
class Opening:
    label: int
    start: int
    previous: ir.Stmt | None
    paths: list[Path]
