"""Turns the text of a rule file into a syntax tree."""
