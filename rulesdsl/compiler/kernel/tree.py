"""The search tree: a hash table of sequences of moves, whatever world they were made in."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, mulhi
from rulesdsl.compiler.kernel.chance import GOLDEN, scramble
from rulesdsl.compiler.kernel.layout import L
from rulesdsl.compiler.kernel.memory import MOST_NODES, NODES, OPTIONS
from rulesdsl.compiler.kernel.policy import NAME, NODE, ODDS, choice_at, habitual_move
from rulesdsl.compiler.kernel.scratch import clear

# Registers.
SLOTS = 40
FREE_SLOTS = 41
DEVIATION = 42
"""How far a reward usually is from the mean, in sixteenths. Exploration is in proportion."""

# A node.
PATH = 0
"""A hash of the moves that lead to it. 0 marks a free slot."""
VISITS = 1
TOTAL = 2
"""Of the rewards of the seat that made the last move."""
ROOT_OF_VISITS = 3
"""The square root, in sixteenths."""
NODE_WORDS = 4

ROOT = 1
"""The path of no moves."""
EXPLORATION = 9
"""The constant of PUCT, in halves of a `DEVIATION`."""


def clear_tree(playouts: int) -> None:
    M[SLOTS] = min(2 * playouts + 16, MOST_NODES)
    M[FREE_SLOTS] = M[SLOTS] * 3 // 4
    clear(L.arena_end - NODES, M[SLOTS] * NODE_WORDS)


def path_after(path: int, name: int) -> int:
    return scramble(path + name * GOLDEN) | 1


def slot_for(path: int) -> int:
    """The path's node, or the free slot where it would go."""
    slot = mulhi(path, M[SLOTS])
    while True:
        node = L.arena_end - NODES + slot * NODE_WORDS
        if M[node + PATH] == path or M[node + PATH] == 0:
            return node
        slot = slot + 1 if slot + 1 < M[SLOTS] else 0


def visit(path: int) -> int:
    """Counts a visit to the path's node, which is made if need be. 0 if the table is full."""
    node = slot_for(path)
    if not M[node + PATH]:
        if not M[FREE_SLOTS]:
            return 0
        M[FREE_SLOTS] -= 1
        M[node + PATH] = path
        M[node + ROOT_OF_VISITS] = 16
    M[node + VISITS] += 1
    root = M[node + ROOT_OF_VISITS]
    while root * root < 256 * M[node + VISITS]:
        root += 1
    M[node + ROOT_OF_VISITS] = root
    return node


def mean_of(total: int, visits: int) -> int:
    """In sixteenths."""
    return total // visits * 16 + total % visits * 16 // visits


def select_move(parent: int, count: int, odds: int, is_root: int) -> int:
    """PUCT over the moves that `weigh_moves` has listed, with a prior that is a quarter habit."""
    visits = total = 0
    for index in range(count):
        choice = choice_at(index)
        # The real question's moves go by their place: a hidden thing has no name of its own.
        if is_root:
            M[choice + NAME] = index
        node = M[choice + NODE] = slot_for(path_after(M[parent + PATH], M[choice + NAME]))
        visits += M[node + VISITS]
        total += M[node + TOTAL]
    if not visits:
        return habitual_move(odds)
    untried = mean_of(total, visits) + (2 * M[DEVIATION] if is_root else 0)
    urge = M[DEVIATION] * EXPLORATION // 8 * (M[parent + ROOT_OF_VISITS] // 4)
    best = 0
    highest = -(1 << 30)
    for index in range(count):
        choice = choice_at(index)
        node = M[choice + NODE]
        prior = (M[choice + ODDS] << 12) // odds + (3 << 12) // count
        worth = mulhi(urge, prior << 17) * 2 // (M[node + VISITS] + 1)
        worth += mean_of(M[node + TOTAL], M[node + VISITS]) if M[node + VISITS] else untried
        if worth > highest:
            best = index
            highest = worth
    return best


def root_move(index: int) -> int:
    return slot_for(path_after(ROOT, index))


def most_visited() -> int:
    """Of the real question's moves; the greater total breaks a tie."""
    best = 0
    for index in range(1, M[OPTIONS]):
        node = root_move(index)
        rival = root_move(best)
        lead = M[node + VISITS] - M[rival + VISITS]
        if lead > 0 or (lead == 0 and M[node + TOTAL] > M[rival + TOTAL]):
            best = index
    return best


def is_decided(playouts_left: int) -> int:
    """Whether another move is most unlikely to overtake the most visited."""
    first = second = 0
    for index in range(M[OPTIONS]):
        visits = M[root_move(index) + VISITS]
        second = max(second, min(first, visits))
        first = max(first, visits)
    return first - second > playouts_left * 3 // 4
