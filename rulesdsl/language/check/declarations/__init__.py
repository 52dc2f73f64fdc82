"""Reads what a pack declares."""
