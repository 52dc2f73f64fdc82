felt: "#2b2f3a"

table:
  - row:
      - for each: players
        title: "{title}: {sides of}"
        color: this
        grow: 2
        mat: []
  - grid: cells
    color: "#c9b58a"
    tint: side at
    holds: stone
