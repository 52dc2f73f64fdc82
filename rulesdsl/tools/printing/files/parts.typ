// Draws the parts of parts.py. A pack's text arrives as JSON strings, which are never markup.

#let kit = json("kit.json")
#let options = json(bytes(sys.inputs.options))
#let thrifty = options.low_ink
#let (card-width, card-height) = (63mm, 88mm)
#let token-side = 18mm
#let faint = rgb("#b9b3a6")

#let styled(body) = {
  set document(title: kit.title, author: "rulesdsl", date: none)
  set text(font: "Libertinus Serif", size: 10pt, lang: kit.language, fill: rgb("#1d1c1a"))
  set par(leading: 0.5em, spacing: 0.75em)
  set enum(spacing: 0.6em)
  body
}

#let solid(paint) = if thrifty { white } else { rgb(paint.color) }
#let ink(paint) = rgb(if thrifty { paint.line } else { paint.ink })
#let tint(paint) = if thrifty { white } else { rgb(paint.color).lighten(82%) }
#let caps(words) = text(size: 7pt, tracking: 0.04em, upper(words))

// An icon's outline and colour have been held to their patterns by the reader of looks.
#let icon(path, color, size, edge: "none") = box(image(
  bytes(
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'><path fill-rule='evenodd' d='"
      + path + "' fill='" + color + "' stroke='" + edge + "'/></svg>",
  ),
  format: "svg", width: size, height: size,
))

#let rich(runs) = for run in runs {
  if type(run) == str { run } else {
    box(baseline: 0.14em, icon(run.path, run.color, 0.95em, edge: "#00000055"))
    sym.wj + sym.space.nobreak.narrow
  }
}

#let picture(name, width, height) = box(
  width: width, height: height, clip: true,
  image(read(name, encoding: none), width: width, height: height, fit: "cover"),
)

#let stats(said, paint) = if said.stats.len() > 0 {
  let count = said.stats.len()
  let words = said.stats.flatten().filter(run => type(run) == str).map(str.split).flatten()
  let is-wide = count == 4 or words.any(word => word.len() > 8)
  let columns = calc.min(count, if is-wide { 2 } else { 3 })
  grid(
    columns: (1fr,) * columns, align: center + horizon, inset: 1.1mm, stroke: 0.4pt + rgb(paint.line),
    ..said.stats.map(((label, value)) => {
      set par(leading: 0.3em, spacing: 1.1mm)
      par(caps(label))
      par(text(size: 1.15em, weight: "bold", rich(value)))
    }),
  )
}

#let lookup(found) = block(breakable: false, above: 3.5mm, below: 3.5mm, {
  par(caps(found.title))
  table(
    columns: found.rows.first().len(), align: center + horizon, stroke: 0.4pt + faint, inset: 0.45em,
    ..for (y, row) in found.rows.enumerate() {
      row.enumerate().map(((x, cell)) => if x > 0 and y > 0 { strong(cell) } else { cell })
    },
  )
})

#let words(said, numbered: false) = {
  for (label, value) in said.facts {
    par(strong(label + if value.len() > 0 { ": " }) + rich(value))
  }
  if said.note != "" { par(emph(said.note)) }
  for found in said.grids { lookup(found) }
  for rule in said.rules {
    let opening = if rule.opening != "" { strong(rule.opening + ": ") }
    if numbered and opening != none and rule.steps.len() > 1 {
      block(sticky: true, above: 3.5mm, opening)
      block(below: 3.5mm, enum(indent: 2mm, ..rule.steps.map(rich)))
    } else {
      par(opening + rule.steps.map(rich).join(" "))
    }
  }
}

// The largest of these sizes at which `make` fits the room; else the last.
#let fitting(sizes, width, height, make) = {
  let fits = size => measure(make(size), width: width).height <= height
  let size = sizes.find(fits)
  make(if size == none { sizes.last() } else { size })
}

// Cards

#let card-rows(card, size) = (
  block(width: 100%, inset: (top: 3.8mm, bottom: 2mm), grid(
    columns: (auto, 1fr), align: center + horizon,
    if card.corner.len() > 0 {
      box(fill: white, inset: 1mm, radius: 1mm, text(size: 14pt, weight: "bold", rich(card.corner)))
    },
    text(size: if card.title.len() > 24 { size } else { 12.5pt }, weight: "bold", fill: ink(card.paint), card.title),
  )),
  block(width: 100%, fill: white, inset: 2mm, radius: (bottom: 2mm), {
    set text(size: size)
    words(card.text)
    stats(card.text, card.paint)
  }),
  block(width: 100%, inset: (top: 1.3mm, bottom: 2.8mm), align(center, text(fill: ink(card.paint), caps(card.footer)))),
)

#let art(card, width, height) = block(
  width: width, height: height, fill: tint(card.paint), radius: (top: 2mm), clip: true,
  align(center + horizon, if card.picture != "" and not thrifty and height > 1mm {
    picture(card.picture, width, height)
  } else if height < 10mm {} else if card.motif.len() > 0 {
    let make = size => text(size: size, weight: "bold", fill: rgb(card.paint.line), rich(card.motif))
    let size = (28pt, 22pt, 16pt, 11pt).find(size => measure(make(size)).width < width - 2mm)
    if size != none { make(size) }
  } else if card.icon != "" {
    icon(card.icon, card.paint.line, calc.min(height - 4mm, if thrifty { 10mm } else { 22mm }))
  } else {
    text(size: calc.min(height * 0.7, 60pt), weight: "bold", fill: rgb(card.paint.line).lighten(45%), card.title.first())
  }),
)

#let framed(paint, bleed, body) = box(
  width: card-width + 2 * bleed, height: card-height + 2 * bleed, fill: solid(paint), inset: bleed, {
    if thrifty {
      place(dx: 2mm, dy: 2mm, rect(width: 100% - 4mm, height: 100% - 4mm, radius: 2mm, stroke: 0.8pt + rgb(paint.line)))
    }
    body
  },
)

// A card whose text cannot fit says so with a <too-long> mark, and is printed again without it.
#let front(card, number, bleed: 0mm) = context {
  let width = card-width - 5mm
  let room = size => card-height - card-rows(card, size).map(row => measure(row, width: width).height).sum()
  let wishes = ((10.5pt, 24mm), (9.5pt, 20mm), (8.5pt, 14mm), (7.5pt, 5mm), (7pt, 0mm))
  let size = wishes.find(((size, least)) => room(size) >= least)
  if size == none [#metadata(number) <too-long>]
  let size = if size == none { 7pt } else { size.first() }
  let (head, body, foot) = card-rows(card, size)
  framed(card.paint, bleed, pad(x: 2.5mm, stack(head, art(card, width, calc.max(0mm, room(size))), body, foot)))
}

#let back(side, bleed: 0mm) = if side.picture != "" and not thrifty {
  picture(side.picture, card-width + 2 * bleed, card-height + 2 * bleed)
} else {
  framed(side.paint, bleed, pad(6mm, block(
    width: 100%, height: 100%, radius: 2mm, inset: 3mm, stroke: if not thrifty { 1pt + ink(side.paint) },
    align(center + horizon, {
      if side.icon != "" and not thrifty { block(below: 5mm, icon(side.icon, side.paint.ink, 20mm)) }
      text(size: if side.title.len() > 30 { 10pt } else { 16pt }, weight: "bold", fill: ink(side.paint), side.title)
    }),
  )))
}

// Mats, tracks and tokens

#let track(found, side: 11mm) = block(breakable: found.cells.len() > 61, width: 100%, {
  let edge = rgb(found.paint.line)
  block(sticky: true, below: 1.5mm, strong(rich(found.title)) + if found.note != "" { h(2mm) + text(size: 9pt, emph(found.note)) })
  if found.cells.len() == 0 {
    rect(width: 60mm, height: 16mm, radius: 2mm, stroke: (paint: edge, dash: "dashed"))
  }
  let width = if found.cells.any(((label, _)) => label.len() > 3) { 30mm } else { side }
  layout(room => grid(
    columns: (width,) * calc.clamp(calc.floor((room.width + 0.6mm) / (width + 0.6mm)), 1, if found.cells.len() == 20 { 10 } else { 21 }), gutter: 0.6mm,
    ..found.cells.enumerate().map(((at, (label, mark))) => box(
      width: width, height: side, radius: 1mm,
      fill: tint(found.paint), stroke: (if at == found.start { 2pt } else { 0.4pt }) + edge,
      align(center + horizon, {
        set par(leading: 0.3em)
        text(size: if width > side { 8pt } else { side * 0.36 }, weight: "bold", label)
        if mark.len() > 0 { linebreak() + text(size: 8pt, rich(mark)) }
      }),
    )),
  ))
})

#let inner-box(part) = grid.cell(
  fill: tint(part.paint), inset: (left: 3mm, rest: 2mm), stroke: (left: 1.2mm + rgb(part.paint.color)), {
    set text(size: 9.5pt)
    par(strong({
      if part.icon != "" { rich(((path: part.icon, color: part.paint.line),)) }
      part.title
    }))
    words(part.text)
    stats(part.text, part.paint)
  },
)

#let mat(found, breakable: false) = block(width: 100%, breakable: breakable, stroke: 1pt + rgb(found.paint.line), {
  block(width: 100%, fill: solid(found.paint), inset: 3mm, below: 0mm, sticky: true, {
    set text(fill: ink(found.paint))
    grid(
      columns: (auto, 1fr, auto), align: horizon,
      if found.icon != "" { pad(right: 2mm, icon(found.icon, ink(found.paint).to-hex(), 6mm)) },
      text(size: 16pt, weight: "bold", found.title), caps(found.kind),
    )
  })
  block(width: 100%, inset: 3mm, above: 0mm, {
    let said = words(found.text, numbered: true) + stats(found.text, found.paint)
    if found.picture == "" or thrifty { said } else {
      grid(columns: (1fr, auto), gutter: 3mm, said, picture(found.picture, 40mm, 50mm))
    }
    for (name, boxes) in found.groups {
      block(sticky: true, above: 4.5mm, below: 1.5mm, caps(name))
      grid(columns: (1fr,) * 3, gutter: 2mm, ..boxes.map(inner-box))
    }
    for each in found.tracks { v(1mm) + track(each, side: 10mm) }
  })
})

#let token(found, bleed: 0mm) = box(
  width: token-side + 2 * bleed, height: token-side + 2 * bleed, inset: bleed + 1mm, clip: true,
  fill: solid(found.paint), stroke: 0.3pt + faint,
  if found.picture != "" and not thrifty {
    place(center + horizon, picture(found.picture, token-side + 2 * bleed, token-side + 2 * bleed))
  } else {
    set par(leading: 0.25em, spacing: 0.8mm)
    align(center + horizon, {
      let shape = if found.icon != "" { found.icon } else if thrifty { "M3 3h18v18H3z" }
      if shape != none and found.title.len() <= 22 {
        let color = if thrifty and found.icon == "" { found.paint.color } else { ink(found.paint).to-hex() }
        par(icon(shape, color, if found.title == "" { 9mm } else { 6mm }))
      }
      let size = if found.title.len() <= 2 { 16pt } else { 7pt }
      if found.title != "" { par(text(size: size, weight: "bold", hyphenate: true, fill: ink(found.paint), found.title)) }
    })
  },
)

// Boards. At a `scale` below 1, a map's places shrink to their words.

#let spot(found, place-of, scale) = {
  let (paint, is-small) = (place-of.paint, scale < 1)
  let edge = 1pt + rgb(paint.line)
  let (width, height) = (found.across * 1mm, found.down * 1mm)
  set par(leading: 0.3em, spacing: 0.45em)
  if found.shape == "map" {
    box(
      width: if is-small { auto } else { width }, height: if is-small { auto } else { height },
      fill: white, stroke: edge, radius: if is-small { 1mm } else { 4mm }, inset: if is-small { 1mm } else { 2mm },
      align(center + top, {
        let is-long = place-of.title.len() > 14
        par(text(size: if is-small { 8pt } else if is-long { 9pt } else { 14pt }, weight: "bold", str(place-of.number) + " " + place-of.title))
        par(text(size: if is-small { 7pt } else { 10pt }, rich(place-of.label)))
        if is-small or is-long {} else if place-of.picture != "" and not thrifty {
          picture(place-of.picture, width - 6mm, 17mm)
        } else if place-of.icon != "" {
          v(2mm) + icon(place-of.icon, rgb(paint.line).lighten(55%).to-hex(), 14mm)
        }
      }),
    )
  } else {
    box(width: width, height: height, {
      let shape = if found.shape == "disc" {
        circle(radius: width * 0.45, fill: white, stroke: edge)
      } else if found.shape == "hex" {
        rotate(30deg, polygon.regular(vertices: 6, size: width * 2 / calc.sqrt(3), fill: tint(paint), stroke: edge))
      } else {
        rect(width: 100%, height: 100%, fill: tint(paint), stroke: edge)
      }
      place(center + horizon, shape)
      if place-of.picture != "" and not thrifty { place(center + horizon, picture(place-of.picture, width * 0.8, height * 0.8)) }
      place(center + horizon, text(size: if width > 40mm { 14pt } else { 8pt }, fill: rgb(paint.line), place-of.title))
    })
  }
}

// Only the places that reach into `within` are drawn, so that tiles cost no more than the board.
#let board(found, scale: 1, within: none) = box(width: found.width * scale * 1mm, height: found.height * scale * 1mm, {
  let at = (x, y) => (x * scale * 1mm, y * scale * 1mm)
  let has-coast = found.coast.len() > 2
  let (land, sea) = (rgb("#f1e7c9"), rgb("#d5e8ef"))
  let ground = if thrifty { none } else if has-coast { sea } else if found.shape == "disc" { solid(found.places.first().paint) } else if found.shape == "map" { land }
  place(rect(width: 100%, height: 100%, fill: ground))
  if has-coast {
    place(polygon(fill: if not thrifty { land }, stroke: 0.6pt + faint, ..found.coast.map(((x, y)) => at(x, y))))
  }
  for ends in found.roads {
    let (start, end) = ends.map(end => found.places.at(end)).map(each => at(each.x, each.y))
    place(line(start: start, end: end, stroke: (if thrifty { 1mm } else { 3mm }) * scale + rgb("#8a6a45")))
  }
  for each in found.places {
    if within == none or (
      calc.abs(each.x - within.x) < within.across + found.across and calc.abs(each.y - within.y) < within.down + found.down
    ) {
      let (x, y) = at(each.x, each.y)
      place(dx: x - 50mm, dy: y - 50mm, box(width: 100mm, height: 100mm, align(center + horizon, spot(found, each, scale))))
    }
  }
})
