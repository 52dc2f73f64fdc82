felt: "#1c2248"

things:
  red: {icon: flame, color: red}
  yellow: {icon: sun, color: gold}
  green: {icon: leaf, color: green}
  white: {icon: star, color: grey}
  blue: {icon: drop, color: blue}

cards:
  card:
    style: plain
    color: color
    icon: color
    corner: ["{rank}", "{color}"]

table:
  - row:
      - for each: others
        title: "{title}"
        color: this
        mat:
          - show: hand
  - row:
      - {track: hints, title: Hints, to: 8, icon: eye, grow: 2}
      - {track: fuses, title: Fuses, to: 3, icon: bolt, grow: 1}
  - row:
      - {show: deck, title: Deck, as: pile}
      - {for each: every color, show: firework, title: "{title}", as: pile, empty: shown}
  - for each: me
    title: "{title}"
    color: this
    mat:
      - {show: hand, as: card, size: large}
  - {show: discards, title: Discards, as: chip}
