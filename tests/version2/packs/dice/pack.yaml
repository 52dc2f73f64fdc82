name: dice
version: 1.0.0
language: 2
