"""Bots that play any game. docs/bots.md is the manual."""

from rulesdsl.bots.bot import Bot, make_bot

__all__ = ["Bot", "make_bot"]
