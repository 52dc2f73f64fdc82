// Draws a map's places and roads, and moves them apart until no label covers a piece.

import { all, h, put, svg } from "./dom.js";
import { between, landscape } from "./landscape.js";
import { drawn, icon, painted, plain, readable, rich, subjectOf } from "./things.js";

/** @import {PartOf, Point, Spot} from "./types" */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const MARGIN = 7;
const PIXELS_A_PLACE = 11500; // A narrow map grows taller until each place has this much room.
const GAP = 2;
const ROUNDS = 120;

/** @type {WeakMap<Element, PartOf<"map">>} */
export const maps = new WeakMap();
/** @type {Map<string, SVGElement>} */
const grounds = new Map();

/** @param {PartOf<"map">} part */
const heightOf = ({ places, coast }) =>
  Math.max(20, ...places.map(({ at }) => at[1] + MARGIN), ...coast.map(([, y]) => y + 2));

/** @param {HTMLElement} node @param {Spot} spot @param {string[]} about */
function named(node, spot, about) {
  Object.assign(node.dataset, { key: spot.key, title: spot.title });
  return readable(node, { ...subjectOf(spot), about: [...(spot.about ?? []), ...about] });
}

/** @param {PartOf<"map">} part */
export function drawMap(part) {
  const places = part.places.map((place) => {
    const node = h(
      `.place.${place.marked ? "marked" : ""}`,
      painted(place.tint?.color),
      h(
        ".pieces",
        null,
        place.holds.map((face) => drawn(face)),
      ),
      h("span.site", null, place.icon && icon(place.icon)),
      h("span.label", null, place.title, plain(place.label) && " ", rich(place.label)),
    );
    return named(node, place, part.about);
  });
  const crossings = part.roads.map((road) => {
    const node = named(
      h(
        ".crossing",
        null,
        road.holds.map((face) => drawn(face)),
      ),
      road,
      [],
    );
    node.title = road.title;
    node.classList.toggle("empty", !road.holds.length);
    return node;
  });
  const node = h(
    ".map",
    { "--shape": 100 / heightOf(part) },
    h(".land", null, h(".picture"), crossings, places),
  );
  maps.set(node, part);
  return node;
}

/** Pushes boxes off each other by the shortest way, and keeps them inside. @param {Box[]} boxes @param {number} width @param {number} height */
function spread(boxes, width, height) {
  for (let round = 0, isClear = false; round < ROUNDS && !isClear; round++) {
    isClear = true;
    for (const [index, one] of boxes.entries()) {
      for (const other of boxes.slice(0, index)) {
        const across = one.x + one.width / 2 - other.x - other.width / 2;
        const down = one.y + one.height / 2 - other.y - other.height / 2;
        const wide = (one.width + other.width) / 2 + GAP - Math.abs(across);
        const deep = (one.height + other.height) / 2 + GAP - Math.abs(down);
        if (wide <= 0 || deep <= 0) continue;
        isClear = false;
        // A row that is wedged between the edges gives way up and down instead.
        const axis = wide < deep && round < ROUNDS / 2 ? "x" : "y";
        const push =
          ((axis === "x" ? wide : deep) / 2 + 0.3) * (Math.sign(axis === "x" ? across : down) || 1);
        one[axis] += push;
        other[axis] -= push;
      }
    }
    for (const box of boxes) {
      const [x, y] = [
        Math.max(0, Math.min(box.x, width - box.width)),
        Math.max(0, Math.min(box.y, height - box.height)),
      ];
      isClear &&= x === box.x && y === box.y;
      Object.assign(box, { x, y });
    }
  }
}

/** @param {PartOf<"map">} part @param {number} stretch */
function groundOf(part, stretch) {
  /** @param {Point} point @returns {Point} */
  const tall = ([x, y]) => [x, y * stretch];
  const places = part.places.map(({ at, tint }) => ({ at: tall(at), tint }));
  const ground = {
    height: heightOf(part) * stretch,
    coast: part.coast.map(tall),
    regions: part.regions.map((region) => ({ ...region, at: region.at && tall(region.at) })),
    places,
    roads: part.roads.map(({ ends }) => ends.map((end) => places[end].at)),
  };
  const plan = JSON.stringify(ground);
  if (grounds.size > 8) grounds.clear();
  const picture = grounds.get(plan) ?? landscape(ground);
  grounds.set(plan, picture);
  return picture;
}

/** @param {HTMLElement} land @param {PartOf<"map">} part */
function arrange(land, part) {
  const width = land.clientWidth || 1;
  const natural = (width * heightOf(part)) / 100;
  const height = Math.max(natural, (part.places.length * PIXELS_A_PLACE) / width);
  land.style.height = `${height}px`;
  const [places, crossings] = [all(land, ".place"), all(land, ".crossing")];
  const anchors = all(land, ".site").map((site) => site.offsetTop + site.offsetHeight / 2);
  /** @param {HTMLElement} node @param {Point} point @param {number} anchor */
  const boxAt = (node, [x, y], anchor) => ({
    node,
    x: x - node.offsetWidth / 2,
    y: y - anchor,
    width: node.offsetWidth,
    height: node.offsetHeight,
  });
  const boxes = part.places.map(({ at }, index) =>
    boxAt(
      places[index],
      [(at[0] * width) / 100, (at[1] * height) / heightOf(part)],
      anchors[index],
    ),
  );
  /** @param {number} index @returns {Point} */
  const site = (index) => [
    boxes[index].x + boxes[index].width / 2,
    boxes[index].y + anchors[index],
  ];
  spread(boxes, width, height);
  const stops = part.roads.map(({ ends }, index) =>
    boxAt(
      crossings[index],
      between(site(ends[0]), site(ends[1]), 0.5),
      crossings[index].offsetHeight / 2,
    ),
  );
  spread([...boxes, ...stops.filter((stop) => stop.width)], width, height);
  for (const { node, x, y } of [...boxes, ...stops])
    Object.assign(node.style, { left: `${x}px`, top: `${y}px` });
  const ways = part.roads.map(({ ends }, index) => {
    const stop = stops[index];
    const via = stop.width ? `L${stop.x + stop.width / 2} ${stop.y + stop.height / 2}` : "";
    return `M${site(ends[0])}${via}L${site(ends[1])}`;
  });
  const roads = ["verge", "way"].map((layer) => svg("path", { class: layer, d: ways.join("") }));
  const ground = groundOf(part, Math.round((10 * height) / natural) / 10);
  const [picture] = all(land, ".picture");
  if (picture.firstChild !== ground) put(picture, ground, svg("svg", { "aria-hidden": "true" }));
  if (picture.lastElementChild) put(picture.lastElementChild, roads);
}

/** Lays out each map, once it is in the page. @param {HTMLElement} board */
export function arrangeMaps(board) {
  for (const node of all(board, ".map")) {
    const part = maps.get(node);
    if (part) arrange(all(node, ".land")[0], part);
  }
}
