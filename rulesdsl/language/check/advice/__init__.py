"""Explains a mistake in the author's words."""
