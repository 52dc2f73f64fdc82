"""All that the core has of threads: it starts none, but a caller's threads may share a game."""

from threading import Lock, RLock

__all__ = ["Lock", "RLock"]
