// Draws the parts of a scene. The table has already decided what each one shows.

import { h } from "./dom.js";
import { drawMap } from "./map.js";
import {
  counted,
  drawn,
  icon,
  mark,
  painted,
  plain,
  readable,
  rich,
  subjectOf,
  thing,
} from "./things.js";

/** @import {Part, PartOf, Parts} from "./types" */
/** @typedef {{toMove: number | null, roleOf: (seat: number) => string}} Seats */

const CROWDED_TRACK = 12; // In a narrow place, a longer one numbers only every fifth step.
const LONGEST_TRACK = 42;
const CELLS_ON_A_PHONE = 8; // So many fit side by side at the size of a finger.

/** @param {Part} part @param {import("./dom.js").Child} [more] */
const caption = (part, more) =>
  (part.title.length > 0 || more) && h(".caption", null, rich(part.title), more);

/** @param {Part} part @param {string} [fallback] */
const subjectFor = (part, fallback = "") => ({
  title: plain(part.title) || fallback,
  about: part.about,
});

/** Another player's cards: small backs, and by name those that are known all the same. @param {PartOf<"show">} part */
function closedFan(part) {
  const backs = part.things.filter((face) => face.back).map((face) => drawn(face, "card"));
  const known = part.things.filter((face) => !face.back).map((face) => thing(face, "chip"));
  const fan = h(
    ".backs",
    { "aria-label": `${backs.length} hidden` },
    backs,
    h("b.count", null, backs.length),
  );
  readable(fan, { ...subjectFor(part, "Hidden"), note: `Hidden from you: ${backs.length}.` });
  return h(".zone", null, caption(part), h(".spread.closed", null, fan, known));
}

/** @param {PartOf<"show">} part */
function pile(part) {
  const top = part.things.at(-1);
  const heap = h(
    `.pile.${part.count > 1 ? "deep" : ""}`,
    null,
    top ? drawn(top, "tile") : h(".tile.gap"),
    h("b.count", null, part.count),
  );
  const holds = part.things.filter((face) => !face.back).reverse();
  const note = `It holds ${part.count}${holds.length < part.count ? ", face down" : ""}.`;
  return readable(h(".zone.of-pile", null, caption(part), heap), {
    ...subjectFor(part, "A pile"),
    holds,
    note,
  });
}

/**
 * Hexes turned by 30 degrees, so that their columns stand upright; if a phone then has larger cells.
 * @param {{column: number, row: number}[]} cells @param {number} width In cells, as they lie.
 */
function turnedUpright(cells, width) {
  const left = Math.min(...cells.map(({ column }) => column));
  const columns = Math.max(...cells.map(({ column }) => column)) - left + 1;
  const top = Math.max(...cells.map(({ column, row }) => 2 * row + column));
  if (width <= Math.max(columns, CELLS_ON_A_PHONE)) return null;
  return {
    shape: { "--upright-columns": columns },
    /** @param {{column: number, row: number}} cell */
    placeOf: ({ column, row }) => ({
      "--upright-column": column - left + 1,
      "--upright-row": top - 2 * row - column + 1,
    }),
  };
}

/** @type {{[Sort in keyof Parts]: (part: PartOf<Sort>, seats: Seats) => HTMLElement}} */
const drawers = {
  row: (part, seats) => h(".row", null, drawParts(part.parts, seats)),
  column: (part, seats) => h(".column", null, caption(part), drawParts(part.parts, seats)),

  mat(part, seats) {
    const isTurn = part.seat !== undefined && part.seat === seats.toMove;
    const role = part.seat === undefined ? "" : seats.roleOf(part.seat);
    const heading = h(
      ".heading",
      { "data-key": part.key },
      part.badge &&
        h("span.token", { ...painted(part.badge.color), "aria-hidden": "true" }, mark(part.badge)),
      h("span.title", null, rich(part.title)),
      role && h(role === "You" ? "span.you" : "small", null, role),
      isTurn && h("span.turn", null, "to move"),
      part.face && h("span.more", { "aria-hidden": "true" }, "i"),
    );
    readable(
      heading,
      part.face
        ? subjectOf(part.face)
        : { ...subjectFor(part), note: role === "You" ? "This is your seat." : role },
    );
    const inside = h(".column", null, drawParts(part.parts, seats));
    return h(
      `.mat.${isTurn ? "moving" : ""}.${role === "You" ? "mine" : ""}`,
      null,
      (part.title.length > 0 || part.badge) && heading,
      inside,
    );
  },

  own(part, seats) {
    const moments = part.rules.map(([when, steps]) =>
      h(
        ".moment",
        null,
        h(".caption", null, when),
        h(
          "ul",
          null,
          steps.map((step) => h("li", null, step)),
        ),
      ),
    );
    return h(
      ".own.column",
      null,
      part.parts.length > 0 && h(".row", null, drawParts(part.parts, seats)),
      moments,
    );
  },

  text: (part) =>
    h(
      ".text",
      null,
      caption(part),
      part.lines.map((line) => h("p", null, rich(line))),
    ),

  values(part) {
    const values = part.lines.map((line, index) => {
      const value = h("span.value", null, h("span", null, rich(line)));
      return part.abouts[index].length
        ? readable(value, { title: plain(line), about: part.abouts[index] })
        : value;
    });
    return h(".values", null, caption(part), values);
  },

  show(part) {
    if (part.as === "pile") return pile(part);
    if (part.as === "fan" && part.things.some((face) => face.back)) return closedFan(part);
    const shape = part.as === "fan" ? "card" : part.as;
    const things = part.things.map((face) =>
      thing({ ...face, about: [...(face.about ?? []), ...part.about] }, shape),
    );
    const spread = h(`.spread.as-${part.as}`, null, things.length ? things : h(`.${shape}.gap`));
    return h(`.zone.of-${part.as}`, null, caption(part), spread);
  },

  track(part) {
    const { value, from, to } = part;
    const length = to - from + 1;
    /** @param {number} number */
    const step = (number) =>
      h(
        `.step.${number === value ? "at" : (number - value) * number <= 0 ? "passed" : ""}`,
        {
          class:
            from < 0 && number === 0
              ? "zero"
              : length > CROWDED_TRACK && number % 5 !== 0 && "minor",
        },
        h("span.number", null, number === value && part.icon ? icon(part.icon) : Math.abs(number)),
        part.marks[number] && h("span.mark", null, rich(part.marks[number])),
      );
    const steps =
      length > LONGEST_TRACK
        ? h(".bar", { "--share": (value - from) / (to - from) })
        : Array.from({ length }, (_, index) => step(from + index));
    const reading = from < 0 && value > 0 ? `+${value}` : `${value}`.replace("-", "−");
    const track = h(
      `.track.${Object.keys(part.marks).length ? "has-marks" : ""}`,
      {
        class: length > 2 * CROWDED_TRACK && "dense",
        "--steps": Math.min(length, LONGEST_TRACK),
        "data-value": value,
      },
      caption(part, h("b", null, ` ${reading}`)),
      h(".steps", { "aria-hidden": "true" }, steps),
    );
    return readable(track, {
      ...subjectFor(part, "A track"),
      note: `It stands at ${reading}, and runs from ${from} to ${to}.`,
    });
  },

  grid(part) {
    const shown = part.cells.filter((cell) => part.style !== "bare" || cell.holds.length);
    if (!shown.length) return h(".nothing");
    const top = Math.max(...shown.map((cell) => cell.row));
    // Each row of hexes lies half a cell to the right of the one below.
    const [span, isHexes] = part.style === "hexes" ? [2, true] : [part.span, false];
    const across = shown.map(({ column, row }) => (isHexes ? 2 * column + row : column));
    const left = Math.min(...across);
    const columns = Math.max(...across) - left + span;
    const upright = isHexes ? turnedUpright(shown, columns / 2) : null;
    const cells = shown.map((cell, index) => {
      const isCard = cell.holds.some((face) => face.as !== "token");
      const about = [...(cell.about ?? []), ...part.about];
      const node = h(
        `.cell.${cell.marked ? "marked" : ""}`,
        {
          "data-key": cell.key,
          "data-move": cell.move || null,
          "--column": across[index] - left + 1,
          "--row": top - cell.row + 1,
          "--tint": cell.tint?.color,
          ...upright?.placeOf(cell),
        },
        cell.label.length > 0 && h("span.label", null, rich(cell.label)),
        cell.holds.map((face) =>
          isCard ? thing({ ...face, about: [...(face.about ?? []), ...about] }) : drawn(face),
        ),
      );
      if (isCard) return node;
      const label = plain(cell.label);
      const title = label.includes(cell.title) ? cell.title : label || cell.title;
      node.ariaLabel = [title, ...cell.holds.map(counted)].join(", ");
      return readable(node, { title, about, holds: cell.holds, note: cell.text });
    });
    const shape = { "--columns": columns, "--rows": top, "--span": span, ...upright?.shape };
    return h(
      `.grid.of-${part.style}.${upright ? "turnable" : ""}`,
      shape,
      caption(part),
      h(`.cells.${part.style}`, null, cells),
    );
  },

  map: drawMap,
};

/** @template {keyof Parts} Sort @param {Sort} sort @param {PartOf<Sort>} part @param {Seats} seats */
const drawPart = (sort, part, seats) => drawers[sort](part, seats);

/** @param {Part[]} parts @param {Seats} seats @returns {HTMLElement[]} */
export function drawParts(parts, seats) {
  return parts.map((part) => {
    const node = drawPart(part.part, part, seats);
    for (const [name, value] of Object.entries(painted(part.color)))
      node.style.setProperty(name, value);
    if (part.move) {
      node.dataset.move = part.move;
      if (!node.matches(".readable, :has(.readable)")) readable(node, subjectFor(part, part.move));
    }
    if (part.size) node.classList.add(part.size);
    if (part.grow) {
      node.style.setProperty("--grow", `${part.grow}`);
      node.classList.add("grows");
    }
    return node;
  });
}
