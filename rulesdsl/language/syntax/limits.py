"""Sizes past which source is refused, so that no later stage runs out of stack or time."""

MAX_LINE_LENGTH = 10_000
MAX_BLOCK_DEPTH = 24
MAX_VALUE_DEPTH = 48
MAX_TAILS = 6
MAX_ATOMS = 40
MAX_NUMBER = 1_000_000_000
MAX_ERRORS = 100
