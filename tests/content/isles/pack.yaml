name: isles
language: 2
description: A map of 20 other locations, with three decks of its own, all from sheets.
requires:
  amazons: "1.0"
sheets:
  locations.csv: {kind: location, replace: yes, columns: {Star: starred}}
  roads.csv: {kind: road, replace: yes}
  relics.csv: {kind: relic, replace: yes}
  cheetah-artifacts.csv: {kind: artifact, inside: villain Cheetah, replace: yes}
  ares-cards.csv:
    kind: card
    inside: villain Ares
    replace: yes
    columns: {Locations: copy for each location}
  cheetah-cards.csv:
    kind: card
    inside: villain Cheetah
    replace: yes
    columns: {Locations: copy for each location}
  circe-cards.csv:
    kind: card
    inside: villain Circe
    replace: yes
    columns: {Locations: copy for each location}
