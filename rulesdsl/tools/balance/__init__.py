"""Plays many games on many cores, and says what they show: reports, bands and tuning."""
