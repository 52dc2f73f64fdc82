"""One window in which to write, check, play, balance and share a pack."""
