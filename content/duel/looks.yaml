felt: "#43301f"

icons:
  log: M3 15L16 3c3-1 6 2 5 5L9 21c-4 1-7-2-6-6zm4 .5a1.8 1.8 0 100 3.6 1.8 1.8 0 000-3.6z
  bricks: M1 4h10v4.5H1zm12 0h10v4.5H13zM6 10h12v4.5H6zm-5 6h10v4.5H1zm12 0h10v4.5H13z
  rock: M2 18L5 8l8-4 7 4 3 10-8 3z
  flask: M8.5 1h7v2h-1v6L21 20c.5 1.5-.5 3-2 3H5c-1.5 0-2.5-1.5-2-3L9.5 9V3h-1z
  scroll: M6 2h13a3 3 0 013 3v2h-4v12a3 3 0 01-3 3H4a3 3 0 01-3-3v-2h5zm3 5v1.5h6V7zm0 4v1.5h6V11z
  laurel: M11 22C4 20 0 13 3 4c3 2 4 5 3 8 3 1 5 5 5 10zm2 0c7-2 11-9 8-18-3 2-4 5-3 8-3 1-5 5-5 10z
  pyramid: M12 2l12 19H0z
  bowl: M2 11h20c0 5-3 7-6 8l1 3H7l1-3c-3-1-6-3-6-8zM19 1l3 2-6 6.5h-4z
  plumb: M11 1h2v10l4 5-5 7-5-7 4-5z
  balance: M11 2h2v2h8l3 10H16l2.5-8H13v14h5v2H6v-2h5V6H5.5L8 14H0L3 4h8z

things:
  coin: {icon: coin, color: yellow}
  wood: {icon: log, color: "#6b4a22"}
  clay: {icon: bricks, color: "#c8602e"}
  stone: {icon: rock, color: "#70767e"}
  glass: {icon: flask, color: "#4fb3d9"}
  papyrus: {icon: scroll, color: "#e3c98c"}
  brown: {icon: house}
  grey: {icon: tower}
  blue: {icon: columns}
  green: {icon: gear}
  yellow: {icon: coin}
  red: {icon: sword}
  purple: {icon: crown}
  globe: {icon: ring, color: green}
  mortar: {icon: bowl, color: green}
  pendulum: {icon: plumb, color: green}
  quill: {icon: leaf, color: green}
  scales: {icon: balance, color: green}
  sundial: {icon: sun, color: green}
  wheel: {icon: gear, color: green}

cards:
  asset:
    corner: "{cost}"
    middle:
      - "{produces}"
      - "{produces_one_of}"
      - "{discounts}=1"
      - "{symbol}"
      - "{shields?}<shield>"
      - "{points?}<laurel>"
  card:
    color: color
    icon: color
    corner: ["{cost}", "<link> {chain}"]
  wonder: {color: "#b4873a", icon: pyramid, style: wide}
  token: {color: "#2d7a4b"}

table:
  - row:
      - for each: me
        title: "{title}"
        color: this
        grow: 2
        mat:
          - values: ["<coin> Coins: {coins}", "<laurel> Points: {victory points of}", "{symbols of}"]
          - {text: "Coins lost as the conflict pawn nears: {threats.loss}", size: small}
          - {show: plans, title: Wonders to build, size: small}
          - {show: city, title: City, as: chip, size: small}
      - grow: 5
        column:
          - for each: me
            track: lead of
            title: Conflict
            from: -9
            to: 9
            icon: sword
            color: red
            marks:
              -9: You lose
              -6: 10<laurel>
              -3: 5<laurel>
              -1: 2<laurel>
              1: 2<laurel>
              3: 5<laurel>
              6: 10<laurel>
              9: You win
          - size: small
            row:
              - {show: board, title: "Progress tokens: take one for two science symbols alike", as: tile, grow: 3}
              - {show: discards, title: Discards, as: pile}
          - {show: offer, title: Wonders to draft, size: large}
          - {grid: slots, title: "Age {era}", style: bare, span: 2, holds: pile, as: tile}
      - for each: others
        title: "{title}"
        color: this
        grow: 2
        mat:
          - values: ["<coin> Coins: {coins}", "<laurel> Points: {victory points of}", "{symbols of}"]
          - {text: "Coins lost as the conflict pawn nears: {threats.loss}", size: small}
          - {show: plans, title: Wonders to build, size: small}
          - {show: city, title: City, as: chip, size: small}

ending:
  - row:
      - for each: players
        title: "{title}"
        color: this
        grow: 1
        mat:
          - text:
              - "Cards: {points on cards of}"
              - "Wonders: {points on wonders of}"
              - "Progress tokens: {points on tokens of}"
              - "Coins: {points for coins of}"
              - "Conflict: {points for conflict of}"
          - values: "<laurel> {victory points of} in all"
