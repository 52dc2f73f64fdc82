felt: "#22384d"

things:
  red: {icon: flame}
  blue: {icon: drop}
  green: {icon: leaf}
  yellow: {icon: sun}
  Olympus: {icon: bolt, color: "#6f7fb0"}
  Delphi: {icon: columns, color: "#6f9478"}
  Troy: {icon: tower, color: "#ab7a52"}

cards:
  card:
    color: color
    icon: color
    corner: "{cost}"
    middle: "{multicolored?}any color"
    foot: ["<sword> {attack}", "<shield> {defense}"]
  unit:
    foot: ["<sword> {attack of}", "<shield> {defense of}"]
    badges: ["{space.area}", "{damage?} damage"]
    holds: gear
  hero:
    foot: ["<sword> {attack of}", Hero, "<shield> {defense of}"]
  soldier:
    middle: [Soldier, "{multicolored?}any color"]
  equipment:
    foot: ["<sword> +{attack}", Equipment, "<shield> +{defense}"]

table:
  - row:
      - grow: 7
        column:
          - for each: others
            grid: spaces
            title: "{title}'s side"
            tint: area
            label: "{area} {title}"
            holds: {things: units of, at: space}
            as: card
          - for each: me
            track: lead of
            title: The counter
            from: -7
            to: 7
            icon: bolt
            color: gold
            marks: {-7: They win, 7: You win}
          - for each: me
            grid: spaces
            title: Your side
            tint: area
            label: "{area} {title}"
            holds: {things: units of, at: space}
            as: card
      - grow: 2
        column:
          - for each: others
            title: "{title}"
            color: this
            mat:
              - row:
                  - {show: hand, as: fan}
                  - {show: markers of, as: token}
          - {show: free markers, title: Markers on the board, as: token}
          - row:
              - {show: deck, title: Deck, as: pile}
              - {show: discards, title: Discards, as: pile}
              - {show: announced, title: Paying for, as: tile}
  - for each: me
    title: "{title}"
    color: this
    mat:
      - row:
          - show: hand
          - {show: markers of, title: Markers, as: token}
