name: goofspiel
version: 1.0.0
language: 2
description: Goofspiel, the game of sealed bids. An example of simultaneous choices.
