"""Finds groups and paths on a map.

`ways` is a table by place. Each entry is the address of a count of words, and then of a pair for
each way out: the place that it leads to, and its link or 0. `bars` is a table by thing in the work
area: what a path may not use has `BARRED`, and a place that a search has reached, its steps plus 1.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M
from rulesdsl.compiler.kernel.layout import FUEL, THING, L
from rulesdsl.compiler.kernel.scratch import clear, scratch

BARRED = -1
FAR = 1_000_000
FRAME = 3
"""A step of a longest path: its place, how many words of its ways are done, and what it used up."""


def bar_none() -> int:
    M[FUEL] -= L.things // 64
    bars = scratch((FRAME + 1) * (L.things + 2))
    clear(bars, L.things + 1)
    return bars


def bar_these(bars: int, things: int, mark: int) -> None:
    for item in range(things + 1, things + 1 + M[things]):
        if M[item]:
            M[bars + M[item]] = mark


def bar_all_but(bars: int, things: int, first: int, end: int) -> None:
    """Of the things with an index from `first` up to `end`, leaves only those in a list."""
    for index in range(first, end):
        M[bars + index] = BARRED
    bar_these(bars, things, 0)


def flood(ways: int, bars: int, source: int) -> None:
    if M[bars + source]:
        return
    head = bars + L.things + 1
    tail = head + 1
    M[head] = source
    M[bars + source] = 1
    while head < tail:
        place = M[head]
        head += 1
        M[FUEL] -= 1
        way = M[ways + place] + 1
        end = way + M[way - 1]
        while way < end:
            if M[bars + M[way]] == 0 and M[bars + M[way + 1]] == 0:
                M[bars + M[way]] = M[bars + place] + 1
                M[tail] = M[way]
                tail += 1
            way += 2


def find_group(ways: int, bars: int, start: int, first: int, end: int, result: int) -> None:
    flood(ways, bars, start)
    M[result] = 0
    for index in range(first, end):
        if M[bars + index] > 0:
            M[result] += 1
            M[result + M[result]] = THING + index


def find_distance(ways: int, bars: int, start: int, goal: int) -> int:
    """Where it starts, a path is never barred."""
    M[bars + start] = 0
    flood(ways, bars, goal)
    return M[bars + start] - 1 if M[bars + start] else FAR


def find_path(ways: int, bars: int, start: int, goal: int, result: int) -> None:
    steps = find_distance(ways, bars, start, goal)
    M[result] = 0 if steps == FAR else steps
    place = start
    for step in range(M[result]):
        way = M[ways + place] + 1
        while M[bars + M[way]] != steps - step or M[bars + M[way + 1]]:
            way += 2
        place = M[way]
        M[result + 1 + step] = place


def find_longest(ways: int, bars: int, first: int, end: int, by_links: int, most: int) -> int:
    """How many links, or else places, the longest path has that uses none of them twice.

    A path of links may start or end at a barred place. It gives up when the fuel is gone.
    """
    longest = 0
    for index in range(first, end):
        if longest < most and (by_links or M[bars + index] == 0):
            found = longest_from(ways, bars, THING + index, by_links, most)
            longest = found if found > longest else longest
    return longest


def longest_from(ways: int, bars: int, start: int, by_links: int, most: int) -> int:
    frames = bars + L.things + 1
    depth = longest = tries = 0
    M[frames] = start
    M[frames + 1] = 0
    M[frames + 2] = 0 if by_links else start
    M[bars + M[frames + 2]] = 0 if by_links else BARRED
    while depth >= 0:
        frame = frames + FRAME * depth
        exits = M[ways + M[frame]]
        length = depth if by_links else depth + 1
        longest = length if length > longest else longest
        is_stopped = by_links and depth > 0 and M[bars + M[frame]] != 0
        if M[frame + 1] >= M[exits] or is_stopped or longest >= most or M[FUEL] < 0:
            M[bars + M[frame + 2]] = 0
            depth -= 1
        else:
            way = exits + 1 + M[frame + 1]
            M[frame + 1] += 2
            used = M[way + 1] if by_links else M[way]
            tries += 1
            M[FUEL] -= tries % 8 == 0
            if used and M[bars + used] == 0:
                M[bars + used] = BARRED
                depth += 1
                M[frame + FRAME] = M[way]
                M[frame + FRAME + 1] = 0
                M[frame + FRAME + 2] = used
    return longest
