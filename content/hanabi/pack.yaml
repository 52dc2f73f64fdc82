name: hanabi
version: 1.0.0
language: 2
description: Hanabi, in which you see every hand but your own. An example of hints.
