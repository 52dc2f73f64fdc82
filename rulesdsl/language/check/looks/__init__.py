"""Reads a pack's `looks.yaml`, which says how the browser's table shows the game."""
