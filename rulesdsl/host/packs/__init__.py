"""Finds packs on the disk, and reads them."""
