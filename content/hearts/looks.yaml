felt: "#1d5c3c"

icons:
  club: M12 1a5 5 0 00-4 8 5.2 5.2 0 102.8 7.6C10.6 19.5 9.5 21.5 8 23h8c-1.5-1.5-2.6-3.5-2.8-6.4A5.2 5.2 0 1016 9a5 5 0 00-4-8z
  diamond: M12 1c2.5 4 5.5 8 9 11-3.5 3-6.5 7-9 11-2.5-4-5.5-8-9-11 3.5-3 6.5-7 9-11z
  spade: M12 1C8 6.5 2 9.5 2 14.5a4.7 4.7 0 008.9 2C10.7 19.5 9.5 21.5 8 23h8c-1.5-1.5-2.7-3.5-2.9-6.5a4.7 4.7 0 008.9-2C22 9.5 16 6.5 12 1z

things:
  clubs: {icon: club, color: black}
  diamonds: {icon: diamond, color: "#c62828"}
  spades: {icon: spade, color: black}
  hearts: {icon: heart, color: "#c62828"}
  Two: {symbol: 2}
  Three: {symbol: 3}
  Four: {symbol: 4}
  Five: {symbol: 5}
  Six: {symbol: 6}
  Seven: {symbol: 7}
  Eight: {symbol: 8}
  Nine: {symbol: 9}
  Ten: {symbol: 10}
  Jack: {symbol: J}
  Queen: {symbol: Q}
  King: {symbol: K}
  Ace: {symbol: A}

cards:
  card:
    style: plain
    color: suit
    icon: suit
    corner: ["{rank}", "{suit}"]

table:
  - row:
      - for each: others
        title: "{title}"
        color: this
        grow: 1
        mat:
          - row:
              - values: "<heart> Points: {points}"
              - {show: hand, as: fan}
  - column:
      - row:
          - values: ["Passing {passing}", "{leader} leads"]
      - row:
          - {show: trick, empty: shown, size: huge}
  - for each: me
    title: "{title}"
    color: this
    mat:
      - row:
          - values: "<heart> Points: {points}"
          - {show: passed, as: chip}
      - {show: hand, as: fan, size: huge}
