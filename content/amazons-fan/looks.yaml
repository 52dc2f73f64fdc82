# An icon for each villain's pieces. A piece with none shows its initials.

things:
  blaze: {icon: flame}
  boulder: {icon: mountain}
  echo: {icon: ring}
  flood: {icon: wave}
  gate: {icon: coin}
  omen: {icon: eye}
  panic: {icon: bolt}
  quarrel: {icon: sword}
  serpent: {icon: link}
  statue: {icon: pawn}
  thief: {icon: gem}
  wisp: {icon: moon}
