// What the two PDFs share: the paper, and sheets to cut up.

#import "parts.typ": *

#let (paper-width, paper-height) = if options.paper == "letter" { (215.9mm, 279.4mm) } else { (210mm, 297mm) }
#let bleed = options.bleed * 1mm

// Lines that point at the cuts from outside an area.
#let crop-marks(width, height, across, down) = {
  let (gap, length, stroke) = (0.8mm, 3mm, 0.3pt + black)
  for x in across {
    for y in (-gap - length, height + gap) { place(dx: x, dy: y, line(angle: 90deg, length: length, stroke: stroke)) }
  }
  for y in down {
    for x in (-gap - length, width + gap) { place(dx: x, dy: y, line(length: length, stroke: stroke)) }
  }
}

// The grid stands in the middle of the paper, so that it is its own mirror image.
#let sheet(items, width, height, columns, rows, bleed: 0mm, mirrored: false) = page(margin: 0mm, footer: none, {
  let (across, down) = (width + 2 * bleed, height + 2 * bleed)
  let cuts = (count, step) => range(count).map(at => (at * step + bleed, (at + 1) * step - bleed)).flatten().dedup()
  place(center + horizon, box(width: columns * across, height: rows * down, align(left + top, {
    for (at, item) in items.enumerate() {
      let column = calc.rem(at, columns)
      place(dx: (if mirrored { columns - 1 - column } else { column }) * across, dy: calc.quo(at, columns) * down, item)
    }
    crop-marks(columns * across, rows * down, cuts(columns, across), cuts(rows, down))
  })))
})

#let how-many-fit(room, size) = calc.max(1, calc.floor((room - 8mm) / size))
