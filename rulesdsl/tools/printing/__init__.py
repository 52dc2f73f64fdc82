"""Pages of cards, mats and rules."""
