name: liars-dice
version: 1.0.0
language: 2
description: One round of Liar's Dice. An example of secret values.
