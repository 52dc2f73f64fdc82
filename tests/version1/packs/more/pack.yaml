name: more
version: 1.0.0
language: 1
description: An add-on with a sheet.
requires:
  keep: ">=1.0, <2"
sheets:
  cards.csv:
    kind: card
    inside: villain Ogre
