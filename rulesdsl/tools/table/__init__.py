"""Lays out a position for one seat, in parts that a browser can draw."""
