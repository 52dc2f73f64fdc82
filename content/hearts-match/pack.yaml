name: hearts-match
version: 1.0.0
language: 2
description: Hearts, hand after hand, until someone has 100 points. An example of a series.
requires:
  hearts: ">=1.0"
