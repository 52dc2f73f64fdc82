felt: "#22405e"

things:
  diamonds: {icon: gem, color: gold}
  spades: {icon: sword, color: black}
  hearts: {icon: heart, color: "#c62828"}
  clubs: {icon: leaf, color: green}

cards:
  card:
    style: plain
    color: suit
    icon: suit
    corner: ["{worth}", "{suit}"]

table:
  - row:
      - for each: others
        title: "{title}"
        color: this
        grow: 1
        mat:
          - values: "<star> Points: {score of}"
          - {show: hand, as: fan, size: small}
  - row:
      - {show: prizes, title: Prizes, as: pile}
      - {show: at_stake, title: At stake, empty: shown, size: large}
      - {show: bids, title: Last bids}
  - for each: me
    title: "{title}"
    color: this
    mat:
      - values: "<star> Points: {score of}"
      - {show: hand, as: fan, size: huge}
