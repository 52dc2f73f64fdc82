// Draws the parts of a scene. The server has already decided what each one shows.

import { h } from "./dom.js";
import { drawMap } from "./map.js";
import { faces, icon, mark, painted, rich, thing } from "./things.js";

const CROWDED_TRACK = 21; // A longer one numbers only every fifth step.
const LONGEST_TRACK = 42;

/** The things in each pile, for looking through it. */
export const piles = new WeakMap();

const caption = (part, ...more) =>
  (part.title.length > 0 || more.some(Boolean)) && h(".caption", null, rich(part.title), more);

/** Another player's cards: small backs, and by name those that are known all the same. */
function closedFan(part) {
  const backs = part.things.filter((face) => face.back).map((face) => thing(face));
  const known = part.things.filter((face) => !face.back).map((face) => thing(face, "chip"));
  const fan = h(".backs", { role: "img", "aria-label": `${backs.length} hidden` }, backs, h("b.count", null, backs.length));
  return h(".zone", null, caption(part), h(".spread.closed", null, fan, known));
}

const drawers = {
  row: (part, table) => h(".row", null, drawParts(part.parts, table)),
  column: (part, table) => h(".column", null, caption(part), drawParts(part.parts, table)),

  mat(part, table) {
    const isTurn = part.seat !== undefined && part.seat === table.toMove;
    const isReadable = part.face?.rules !== undefined;
    const heading = h(
      isReadable ? "h2.face" : "h2",
      { "data-key": part.key, ...(isReadable && { role: "button", tabindex: 0, title: "Read all its rules" }) },
      part.badge && h("span.token", painted(part.badge.color), mark(part.badge)),
      h("span", null, rich(part.title)),
      part.seat !== undefined && h("small", null, table.roleOf(part.seat)),
      isTurn && h("span.turn", null, "to move"),
      isReadable && h("small.more", { "aria-hidden": "true" }, "i"),
    );
    if (isReadable) faces.set(heading, part.face);
    const hasHeading = part.title.length > 0 || part.badge;
    const inside = h(".column", null, drawParts(part.parts, table));
    return h(`section.mat.${isTurn ? "moving" : ""}`, null, hasHeading && heading, inside);
  },

  own(part, table) {
    const moment = ([when, steps]) => h(".moment", null, h(".caption", null, when), h("ul", null, steps.map((step) => h("li", null, step))));
    const counters = part.parts.length > 0 && h(".row", null, drawParts(part.parts, table));
    return h(".own.column", null, counters, part.rules.map(moment));
  },

  text: (part) => h(".text", null, caption(part), part.lines.map((line) => h("p", null, rich(line)))),
  values: (part) =>
    h(".values", null, caption(part), part.lines.map((line) => h("span.value", null, rich(line)))),

  show(part) {
    if (part.as !== "pile") {
      if (part.as === "fan" && part.things.some((face) => face.back)) return closedFan(part);
      const shape = part.as === "fan" ? "card" : part.as;
      const things = part.things.map((face) => thing(face, shape));
      const spread = h(`.spread.as-${part.as}`, { "--count": part.count }, things.length ? things : h(`.${shape}.gap`));
      return h(`.zone.of-${part.as}`, null, caption(part), spread);
    }
    const top = part.count ? thing(part.things.at(-1), "tile") : h(".tile.gap");
    const pile = h(`.pile.${part.count > 1 ? "deep" : ""}`, null, top, h("b.count", null, part.count));
    if (part.things.some((face) => face.title)) piles.set(pile, part);
    return h(".zone.of-pile", null, caption(part), pile);
  },

  track(part) {
    const { value, from, to } = part;
    const length = to - from + 1;
    const meter = { role: "meter", "aria-valuenow": value, "aria-valuemin": from, "aria-valuemax": to };
    const step = (number) =>
      h(
        `.step.${number === value ? "at" : (number - value) * number <= 0 ? "passed" : ""}`,
        { class: from < 0 && number === 0 ? "zero" : length > CROWDED_TRACK && number % 5 !== 0 && "minor" },
        h("span.number", null, number === value && part.icon ? icon(part.icon) : Math.abs(number)),
        part.marks[number] && h("span.mark", null, rich(part.marks[number])),
      );
    const steps =
      length > LONGEST_TRACK
        ? h(".bar", { "--share": (value - from) / (to - from) })
        : Array.from({ length }, (_, index) => step(from + index));
    const label = part.title.filter((run) => typeof run === "string").join("");
    const reading = h("b", null, ` ${from < 0 ? Math.abs(value) : value}`);
    return h(
      `.track.${Object.keys(part.marks).length ? "marked" : ""}`,
      { "--steps": Math.min(length, LONGEST_TRACK) },
      caption(part, reading),
      h(".steps", { ...meter, "aria-label": label }, steps),
    );
  },

  grid(part) {
    const cells = part.cells.filter((cell) => part.style !== "bare" || cell.holds.length);
    if (!cells.length) return h(".nothing");
    const top = Math.max(...cells.map((cell) => cell.row));
    const columns = Math.max(...part.cells.map((cell) => cell.column)) + part.span - 1;
    const cell = (one) =>
      h(
        ".cell",
        {
          "data-key": one.key,
          "data-move": one.move || null,
          title: one.title,
          "--column": one.column,
          "--row": top - one.row + 1,
          "--tint": one.tint?.color,
        },
        one.label.length > 0 && h("span.label", null, rich(one.label)),
        one.holds.map((face) => thing(face)),
      );
    const grid = h(`.cells.${part.style}`, { "--span": part.span }, cells.map(cell));
    const shape = { "--columns": columns, "--rows": top, "--span": part.span };
    return h(`.grid.of-${part.style}`, shape, caption(part), grid);
  },

  map: drawMap,
};

/** `table` has `toMove`, and `roleOf(seat)`. */
export function drawParts(parts, table) {
  return parts.map((part) => {
    const node = drawers[part.part](part, table);
    for (const [name, value] of Object.entries(painted(part.color))) node.style.setProperty(name, value);
    if (part.move) node.dataset.move = part.move;
    if (part.size) node.classList.add(part.size);
    if (part.grow) {
      node.style.setProperty("--grow", part.grow);
      node.classList.add("grows");
    }
    return node;
  });
}
