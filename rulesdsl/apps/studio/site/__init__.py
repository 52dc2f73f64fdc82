"""Writes the studio, or one game, as files for any web host."""
