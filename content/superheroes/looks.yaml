felt: "#1f2747"

cards:
  trait:
    middle: ["{strength?}<sword>", "{speed?}<bolt>", "{vitality?}<heart>"]
  power: {color: red, icon: flame}
  weakness: {color: "#5a6470", icon: drop}
  costume: {color: purple, icon: shield}
  technology: {color: teal, icon: gear}
  location: {color: green, icon: tower}
  incident: {color: orange, icon: star}
  reaction: {color: blue, icon: arrow, foot: Reaction}
  adversary:
    color: black
    icon: skull
    corner: ["{worth}<star>", "({sort})"]
    middle: ["{strength}<sword>", "{speed}<bolt>", "{vitality}<heart>"]
    foot: "At {haunts.title}"

table:
  - row:
      - for each: others
        title: "{title}"
        color: this
        grow: 2
        mat:
          - row:
              - values: ["<star> {renown} Renown", "<sword><bolt><heart> {statistics of}"]
              - {show: hand, as: fan}
          - {show: kit, as: chip, size: small}
  - size: large
    row:
      - {show: hero_deck, title: Hero deck, as: pile, move: Hero deck}
      - {show: world_deck, title: World deck, as: pile, move: World deck}
      - {show: discards, title: Discards, as: pile}
      - row:
          - for each: row
            column:
              - show: this
              - {show: heroes at, as: token}
      - {show: pending, title: "Pending"}
      - if: foe
        title: "A fight for {stakes} Renown"
        color: red
        mat:
          - values: "{team}: <sword> {Strength.heroic} <bolt> {Speed.heroic} <heart> {Vitality.heroic}"
          - values: "{foe.title}: <sword> {Strength.enemy} <bolt> {Speed.enemy} <heart> {Vitality.enemy}"
  - for each: me
    title: "{title}"
    color: this
    mat:
      - row:
          - values: ["<star> {renown} Renown", "<sword><bolt><heart> {statistics of}"]
          - {show: kit, as: chip}
      - show: hand
