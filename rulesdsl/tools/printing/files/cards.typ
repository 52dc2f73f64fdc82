// Each page of fronts is followed by its backs, for printing on both sides, turned on the long edge.

#import "paper.typ": *
#show: styled
#set page(width: paper-width, height: paper-height)

#let columns = how-many-fit(paper-width, card-width + 2 * bleed)
#let rows = how-many-fit(paper-height, card-height + 2 * bleed)
#let lay = sheet.with(bleed: bleed)
#let sides = for (number, card) in kit.cards.enumerate() {
  ((front(card, number, bleed: bleed), back(card.back, bleed: bleed)),) * card.count
}

#for cards in sides.chunks(columns * rows) {
  lay(cards.map(array.first), card-width, card-height, columns, rows)
  lay(cards.map(array.last), card-width, card-height, columns, rows, mirrored: true)
}
