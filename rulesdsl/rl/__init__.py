"""A PettingZoo environment for any pack. It needs the `rl` extra."""

from rulesdsl.rl.environment import GameEnv, env

__all__ = ["GameEnv", "env"]
