// The rulebook, mats, tracks, boards and tokens, for printing on one side.

#import "paper.typ": *
#show: styled
#set page(
  width: paper-width, height: paper-height, margin: (x: 13mm, top: 13mm, bottom: 16mm),
  footer: context text(size: 8pt, kit.title + h(1fr) + counter(page).display()),
)
#show heading: set text(size: 13pt, fill: rgb("#28536b"))
#let text-width = paper-width - 26mm

#text(size: 24pt, weight: "bold", kit.title)
#for line in kit.about { par(emph(line)) }

#for section in kit.rulebook {
  if section.title != "" { heading(section.title) } else { line(length: 100%, stroke: faint) }
  for (at, (title, paragraphs)) in section.entries.enumerate() {
    if section.style == "terms" {
      par(hanging-indent: 4mm, strong(title + ": ") + paragraphs.map(rich).join(" "))
      continue
    }
    let number = if section.style == "phases" { str(at + 1) + ". " }
    if title != "" { block(sticky: true, above: 3.5mm, text(size: 11pt, strong(number + title))) }
    if section.style == "steps" { enum(..paragraphs.map(rich)) } else {
      for paragraph in paragraphs { par(rich(paragraph)) }
    }
  }
}

#for found in kit.boards.filter(found => found.shape == "map" and found.places.len() <= 24) {
  block(breakable: false, above: 6mm, {
    if kit.labels.Board != "" { heading(kit.labels.Board) }
    board(found, scale: text-width / (found.width * 1mm))
  })
}

#if not options.only_rules {
  let is-small = found => found.groups.len() + found.text.grids.len() == 0 and found.picture == "" and found.text.rules.len() < 4
  let whole = (found, width) => context mat(found, breakable: measure(mat(found), width: width).height > paper-height - 30mm)
  // The few lines of an add-on's rulebook need no page of their own.
  let has-book = kit.rulebook.any(section => section.style == "phases") or kit.boards.len() > 0
  if kit.mats.len() + kit.tracks.len() > 0 { if has-book { pagebreak() } else { v(5mm) } }
  for found in kit.mats.filter(found => not is-small(found)) { whole(found, text-width) + v(3mm) }
  for pair in kit.mats.filter(is-small).chunks(2) {
    grid(columns: (1fr, 1fr), gutter: 5mm, ..pair.map(found => whole(found, text-width / 2 - 2.5mm)))
    v(2mm)
  }
  for found in kit.tracks { v(3mm) + track(found, side: 17.8mm) }

  for found in kit.boards {
    for (row, (y, bottom)) in found.cuts.last().windows(2).enumerate() {
      for (column, (x, end)) in found.cuts.first().windows(2).enumerate() {
        let within = (x: (x + end) / 2, y: (y + bottom) / 2, across: (end - x) / 2, down: (bottom - y) / 2)
        let (width, height) = ((end - x) * 1mm, (bottom - y) * 1mm)
        page(flipped: true, margin: 0mm, footer: none, place(center + horizon, box(width: width, height: height, align(left + top, {
          place(box(width: width, height: height, clip: true, place(dx: -x * 1mm, dy: -y * 1mm, board(found, within: within))))
          crop-marks(width, height, (0mm, width), (0mm, height))
          let name = kit.labels.Board + " " + numbering("A", column + 1) + str(row + 1)
          place(dx: 3mm, dy: height + 2mm, text(size: 8pt, name))
        }))))
      }
    }
  }

  let tokens = for found in kit.tokens { (token(found),) * found.count }
  let (columns, rows) = (how-many-fit(paper-width - 10mm, token-side), how-many-fit(paper-height - 10mm, token-side))
  for items in (tokens + ()).chunks(columns * rows) {
    sheet(items, token-side, token-side, columns, calc.ceil(items.len() / columns))
  }
}
