name: champions
version: 1.0.0
language: 2
description: "Champions: Hills of Glory, a skirmish for two to four commanders on a small field. Unofficial, with cards of our own."
