"""A language, compiler and engine for tabletop game rules."""
