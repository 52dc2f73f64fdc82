felt: "#33392a"

things:
  melee: {icon: sword, color: "#8c3b2f"}
  magic: {icon: bolt, color: purple}
  ranged: {icon: arrow, color: "#2f6f5c"}
  combat: {icon: sword, color: red}
  tactics: {icon: flag, color: blue}
  sorcery: {icon: flame, color: purple}
  trickery: {icon: moon, color: "#4a5560"}
  faith: {icon: sun, color: gold}

cards:
  commander: {color: gold, icon: crown, middle: "{specializations}", holds: abilities}
  ability: {color: gold}
  unit:
    color: you
    icon: reach
    corner: ["Level {level}", "{you}"]
    middle: "{attack of}{reach}"
    foot: ["<boot>{move of}", "<shield>{defense of}", "<heart>{life}"]
    badges: ["{damage?} damage", "{conditions}", "{defending?}<shield> defends"]
  specialty:
    color: type
    icon: type
    corner: "<bolt> {needs}"
    foot: "{type.title}"

table:
  - row:
      - grow: 5
        column:
          - grid: cells
            title: "Round {round?}"
            color: "#6f8a4a"
            label: "{title}"
            holds: occupant
            as: tile
      - grow: 5
        column:
          - for each: others
            title: "{title} · {edge of} edge"
            color: this
            size: small
            mat:
              - row:
                  - values: ["<star> {points} of 24 points", "<bolt> {power} power"]
                  - {show: banner, as: chip}
              - row:
                  - {show: hand, title: Hand, as: fan}
                  - {show: camp, title: Starting area, as: chip}
                  - {show: casting, title: Taking effect, as: chip}
          - row:
              - {for each: tiers, show: offer, title: "Stack: {stack.count}", as: tile, empty: shown}
            size: small
          - row:
              - {for each: schools, title: "{title}: {stack.count} cards", color: this, size: small, mat: []}
            size: small
          - for each: me
            title: "{title} · {edge of} edge"
            color: this
            mat:
              - {track: points, title: <star> Points, to: 24, color: gold}
              - {track: power, title: <bolt> Power, to: 6, color: purple}
              - row:
                  - {show: banner, as: chip}
                  - {show: banner.abilities, as: chip}
                  - values: "Actions used this round: {spent}"
              - row:
                  - {show: camp, title: Starting area}
                  - {show: hand, title: Hand}
                  - {show: casting, title: Taking effect}
