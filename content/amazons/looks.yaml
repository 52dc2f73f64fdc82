# How the browser's table shows the game. The layout names no villain: any villain's mat, cubes and
# counters come from its rules.

felt: "#3a2a24"

icons:
  helmet: M12 1C6 1 4 5.5 4 10v9l6 4v-9L6.5 12.5V10L11 11v5h2v-5l4.5-1v2.5L14 14v9l6-4v-9c0-4.5-2-9-8-9z
  anchor: M12 1a3 3 0 00-1.2 5.7V8H7v2.4h3.8v9C8 19 6 17.5 5.2 15.5L7.5 15 2 11.5V17l1-.6C4.5 20.5 8 22 12 23c4-1 7.5-2.5 9-6.6l1 .6v-5.5L16.5 15l2.3.5c-.8 2-2.8 3.5-5.6 3.9v-9H17V8h-3.8V6.7A3 3 0 0012 1z
  amphora: M8 1h8v2l-1.5 1v2c3 1 5 3 5 6 0 4-3.5 7-5.5 9l1.5 2h-7l1.5-2c-2-2-5.5-5-5.5-9 0-3 2-5 5-6V4L8 3z
  obelisk: M12 0l3 4 1.5 15h-9L9 4zM5 20.5h14V23H5z
  paw: M12 11c3 0 4 3 6 5 3 3 1 7-2 6.5C14 22 13 21.5 12 21.5s-2 .5-4 1C5 23 3 19 6 16c2-2 3-5 6-5zM8.5 1.5a2.5 3.5 0 100 7 2.5 3.5 0 000-7zM15.5 1.5a2.5 3.5 0 100 7 2.5 3.5 0 000-7zM2.8 7.5a2.3 3 0 100 6 2.3 3 0 000-6zM21.2 7.5a2.3 3 0 100 6 2.3 3 0 000-6z
  snout: M12 4C5 4 1 7.5 1 12s4 8 11 8 11-3.5 11-8-4-8-11-8zM8 8.5a2 3.5 0 110 7 2 3.5 0 010-7zM16 8.5a2 3.5 0 110 7 2 3.5 0 010-7z
  cave: M0 22C2 10 6 3 12 3s10 7 12 19h-7c0-6-2-10-5-10s-5 4-5 10z

things:
  sword: {icon: sword, color: red}
  footprint: {icon: boot, color: green}
  book: {icon: book, color: blue}
  star: {icon: star, color: yellow}
  warrior: {icon: shield}
  servant: {icon: flame}
  corrupted: {icon: eye}
  blessing: {icon: leaf}
  lycanthrope: {icon: moon}
  wounded: {icon: cross}
  hunter: {icon: arrow}
  wolf: {icon: paw}
  pig: {icon: snout}
  beacon: {icon: bolt}
  blockade: {icon: fence, color: "#7c2320"}
  Palace: {icon: crown}
  Market: {icon: coin}
  Barracks: {icon: helmet}
  Harbor: {icon: anchor}
  Beach: {icon: sun}
  Watchtower: {icon: tower}
  Woods: {icon: tree}
  Lodge: {icon: house}
  Falls: {icon: drop}
  Pass: {icon: mountain}
  Caves: {icon: cave}
  Temple: {icon: columns}
  Arena: {icon: sword}
  Vineyard: {icon: amphora}
  Monument: {icon: obelisk}

cards:
  piece: {color: color, style: plain}
  barrier: {color: brown, style: plain}
  hero: {color: player}
  villain: {color: figure color of, icon: skull}
  action: {color: gold, corner: ["{cost of}", "+{surcharge on?}"]}
  card: {color: "#5b2a56", icon: skull, foot: "{location.title}"}
  hero_card:
    color: "#9a3b2e"
    middle: "{shows}"
    badges: "{counts twice?}×2"
  relic:
    color: teal
    icon: gem
    foot: "{location.title}"

table:
  - row:
      - grow: 4
        column:
          - values: ["{villain.title}: <heart> {health}", "Round {round}", "Slot {slot?}"]
          - {track: defense, title: <shield> Defense, to: 20, color: blue}
          - map: locations
            label: "{starred?} <star>"
            roads: barrier
            holds:
              - {things: standing villains, at: true lair of}
              - heroes at
              - pieces
              - {things: discovered, at: location}
            at:
              Palace: 48 33
              Market: 31 34
              Barracks: 62 27
              Harbor: 15 27
              Beach: 11 45
              Watchtower: 19 11
              Woods: 48 19
              Lodge: 37 9
              Falls: 61 9
              Pass: 75 33
              Caves: 86 13
              Temple: 92 42
              Arena: 52 50
              Vineyard: 30 51
              Monument: 74 51
            coast: [10 6, 22 3, 31 5, 38 2.5, 56 3, 68 2.5, 73 5, 84 4, 93 10, 97 20, 95 29, 98 40,
                    95 50, 86 53, 79 58, 64 57, 55 59, 38 59, 25 58, 19 54, 7 53, 3 44, 7 37, 9 33, 4 28,
                    3 18, 8 13]
          - row:
              - for each: party
                title: "{title} · {location.title}"
                color: player
                grow: 2
                mat:
                  - row:
                      - {show: face_up, title: Face up, as: tile}
                      - {show: face_down, title: Face down, as: fan}
                      - {show: card, title: "Slot {slot}", as: tile}
                      - {show: plan, title: Plan, as: tile}
                      - {show: hand, title: Hand, as: tile}
                      - {show: gear, title: Relics, as: chip, size: small}
                      - {own: this, size: small}
                  - {text: "{text}", size: small}
      - grow: 3
        column:
          - for each: villains in the game
            title: "{title}"
            color: "#7a2f6f"
            mat:
              - {track: health of, title: <heart> Health, to: full health of, color: red}
              - {text: "{stage_in_play.title}: {stage_in_play.text}"}
              - {values: ["Attack: {attack costs of}", "+{attack surcharge of?}"], if: other_villain}
              - {show: actions on the mat of, as: line}
              - own: this
          - {show: every piece, where: active, title: On the map, as: chip}
          - {show: every barrier, where: active, title: On roads, as: chip}
          - size: small
            row:
              - {show: villain_deck, title: Villain deck, as: pile}
              - {show: villain_discards, title: Used, as: pile}
              - {show: resolving, title: Now, as: tile}
              - {show: other_villain.deck of, title: "{other_villain.title}", as: pile, if: other_villain}
              - {show: other_villain.discards of, title: Used, as: pile, if: other_villain}
              - {show: hero_deck, title: Hero deck, as: pile}
              - {show: hero_discards, title: Used, as: pile}
