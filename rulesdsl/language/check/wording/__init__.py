"""Reads what a pack says to people: `text:`, `wording:` and `teaching:`."""
