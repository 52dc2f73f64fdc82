name: amazons
version: 1.1.0
language: 2
description: An unofficial Challenge of the Amazons, in which heroes defend their island together.
starters: [villain, hero]
balance:
  - wins: 40 to 70%
    players: each
    set:
      villain: each
      difficulty: normal
  - wins: under 5%
    bot: random
    players: each
    set:
      villain: each
