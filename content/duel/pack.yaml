name: duel
version: 1.0.0
language: 2
description: An unofficial version of 7 Wonders Duel, the base game, for two players.
