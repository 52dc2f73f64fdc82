"""Finds the problems that show only in a whole, checked game."""
