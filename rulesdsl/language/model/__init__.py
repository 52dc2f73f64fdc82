"""A checked game: its types, symbols and typed rules."""
