name: hex
version: 1.0.0
language: 2
description: Hex on a board of 11 by 11, with no swap. An example of hex grids and connected groups.
