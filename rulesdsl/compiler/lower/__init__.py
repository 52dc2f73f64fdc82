"""Turns a checked game into the IR."""
