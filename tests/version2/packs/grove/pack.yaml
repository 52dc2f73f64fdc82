name: grove
version: 1.0.0
language: 2
requires: dice
