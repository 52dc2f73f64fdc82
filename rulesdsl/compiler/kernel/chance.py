"""The game's generator, and the bots' own.

All of the game's is part of the save format: docs/saves.md specifies it, and tests pin it.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, below, emit, mulhi, shr
from rulesdsl.compiler.kernel.layout import BOT_GENERATOR, COURSE, GENERATOR, OUTCOME, Channel

GOLDEN = 0x9E3779B9


def scramble(word: int) -> int:
    """MurmurHash3's finalizer: a one-to-one hash of a word."""
    word = (word ^ shr(word, 16)) * 0x85EBCA6B
    word = (word ^ shr(word, 13)) * 0xC2B2AE35
    return word ^ shr(word, 16)


def seed_generator(low: int, high: int) -> None:
    """Gives each seed of 64 bits its own state, and none the state of all zeros."""
    first = scramble(low + GOLDEN)
    second = scramble((first ^ high) + GOLDEN)
    third = scramble(second + GOLDEN)
    M[GENERATOR] = first
    M[GENERATOR + 1] = second
    M[GENERATOR + 2] = third
    M[GENERATOR + 3] = scramble((third ^ first) + GOLDEN)


def random_below(count: int) -> int:
    """From 0 to `count - 1`, without bias: xoshiro128** and Lemire's multiply-and-reject."""
    while True:
        a = M[GENERATOR]
        b = M[GENERATOR + 1]
        c = M[GENERATOR + 2] ^ a
        d = M[GENERATOR + 3] ^ b
        M[GENERATOR] = a ^ d
        M[GENERATOR + 1] = b ^ c
        M[GENERATOR + 2] = c ^ (b << 9)
        M[GENERATOR + 3] = (d << 11) | shr(d, 21)
        word = b * 5
        word = ((word << 7) | shr(word, 25)) * 9
        low = word * count
        # The second bound is 2**32 % count, worked out within 31 bits.
        if not below(low, count) or low >= (1 << 30) % count * 2 % count * 2 % count:
            return mulhi(word, count)


def roll(sides: int) -> int:
    M[OUTCOME] = random_below(sides)
    emit(Channel.CHANCE, 0, sides, 0)
    return M[OUTCOME] + 1


def pick(items: int) -> int:
    if M[items] == 0:
        return 0
    M[OUTCOME] = random_below(M[items])
    emit(Channel.CHANCE, 0, M[items], items)
    return M[items + 1 + M[OUTCOME]]


def seed_bots(low: int, high: int) -> None:
    M[BOT_GENERATOR] = scramble(scramble(high + GOLDEN) ^ low)
    M[COURSE] = 0


def bot_below(count: int) -> int:
    """From 0 to `count - 1`, by the bots' generator: PCG with one word of state."""
    word = M[BOT_GENERATOR] * 747796405 + 2891336453
    M[BOT_GENERATOR] = word
    return mulhi((shr(word, shr(word, 28) + 4) ^ word) * 277803737, count)
