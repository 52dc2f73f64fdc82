"""Environments for any pack: PettingZoo's, and many games at once. They need the `rl` extra."""

try:
    from rulesdsl.rl.batch import BatchEnv
    from rulesdsl.rl.environment import GameEnv, env
except ModuleNotFoundError as error:
    if (error.name or "").startswith("rulesdsl"):
        raise
    raise ModuleNotFoundError(
        f"rulesdsl.rl needs the `rl` extra ({error.name} is not installed). "
        'In a clone of rulesdsl, run: pip install ".[rl]"',
        name=error.name,
    ) from None

__all__ = ["BatchEnv", "GameEnv", "env"]
