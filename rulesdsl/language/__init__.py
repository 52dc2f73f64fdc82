"""From text to a checked game."""
