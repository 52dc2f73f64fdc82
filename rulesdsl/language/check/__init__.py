"""Gives the syntax tree its meaning: names, phrases, types and the schema."""
