"""Tests packs: their scenarios, and random games under their invariants."""
