name: olympus
version: 1.0.0
language: 2
description: Fight for Olympus, a duel of Greek heroes across six facing spaces. Unofficial, with cards of our own.
