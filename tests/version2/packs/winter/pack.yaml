name: winter
version: 1.0.0
language: 2
requires:
  grove: "1.0"
sheets:
  glades.csv: {kind: glade, replace: yes}
