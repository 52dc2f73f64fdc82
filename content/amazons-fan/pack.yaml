name: amazons-fan
version: 1.0.0
language: 1
description: More villains and heroes for Challenge of the Amazons, all our own.
requires:
  amazons: ">=1.0"
sheets:
  talos-cards.csv:
    kind: card
    inside: villain Talos
