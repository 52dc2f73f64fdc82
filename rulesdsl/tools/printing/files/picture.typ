// One of the pictures that Tabletop Simulator needs.

#import "parts.typ": *
#show: styled
#set page(width: auto, height: auto, margin: 0mm, fill: white)

#{
  let wanted = options.wanted
  let at = wanted.at("number")
  if wanted.sort == "sheet" {
    grid(
      columns: (card-width,) * wanted.columns, rows: (card-height,) * wanted.rows,
      ..wanted.cards.map(number => front(kit.cards.at(number), number)),
    )
  } else if wanted.sort == "back" {
    back(kit.cards.at(at).back)
  } else if wanted.sort == "token" {
    scale(200%, reflow: true, token(kit.tokens.at(at)))
  } else {
    let whole = if wanted.sort == "board" { board(kit.boards.at(at)) } else if wanted.sort == "mat" {
      box(width: if kit.mats.at(at).groups.len() > 0 { 184mm } else { 110mm }, mat(kit.mats.at(at)))
    } else {
      box(width: 230mm, inset: 4mm, track(kit.tracks.at(at), side: 19mm))
    }
    context {
      let size = measure(whole)
      let longest = calc.max(size.width, size.height)
      scale(calc.min(1, options.longest * 1mm / longest) * 100%, reflow: true, box(width: size.width, whole))
    }
  }
}
