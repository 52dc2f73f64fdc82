"""Puts a game's rules into words."""
