felt: "#4a2c22"

table:
  - for each: others
    title: "{title}"
    color: this
    mat:
      - {values: "Rolled: {dice}", size: huge}
  - if: quantity
    title: The bid
    mat:
      - {text: "At least {quantity} showing {face}. Sixes are wild.", size: large}
  - for each: me
    title: "{title}"
    color: this
    mat:
      - {values: "Rolled: {dice}", size: huge}
