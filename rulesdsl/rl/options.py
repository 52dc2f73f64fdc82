"""The complaints that both environments make of their options."""

from __future__ import annotations

from rulesdsl.runtime.arguments import whole_number
from rulesdsl.runtime.game import Game


def check_options(environment: type, game: object, **counts: object) -> None:
    if not isinstance(game, Game):
        name = environment.__name__
        raise TypeError(f"`{name}` takes what `rulesdsl.load` gives. `env` takes a pack.")
    if any((whole_number(count) or 0) < 1 for count in counts.values()):
        raise ValueError(f"`{'` and `'.join(counts)}` are whole numbers, at least 1.")


def too_many_moves(count: int) -> ValueError:
    return ValueError(f"This question has {count} moves. Pass `actions={count}` or more.")
