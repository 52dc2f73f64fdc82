name: amazons-fan
version: 1.1.0
language: 2
description: More villains and heroes for Challenge of the Amazons, all our own.
requires:
  amazons: ">=1.1"
sheets:
  talos-cards.csv:
    kind: card
    inside: villain Talos
balance:
  - wins: 40 to 70%
    players: each
    set:
      villain: [Charon, Charybdis, Chimera, Eris, Magpie, Medusa, Phobos, Shade, Siren, Talos]
      difficulty: normal
  - wins: under 5%
    bot: random
    players: each
    set:
      villain: [Charon, Charybdis, Chimera, Eris, Magpie, Medusa, Phobos, Shade, Siren, Talos]
