felt: "#23303f"
seats: [red, yellow]

table:
  - row:
      - for each: players
        title: "{title}"
        color: this
        grow: 1
        mat: []
  - grid: cells
    style: holes
    color: "#2463c4"
    holds: disc
    marked: is in a line
    moves: "{column}"
