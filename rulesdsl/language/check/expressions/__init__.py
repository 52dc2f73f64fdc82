"""Gives values their meaning and their types."""
