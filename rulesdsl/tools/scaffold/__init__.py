"""Starts a new game, or a new thing for a game."""
