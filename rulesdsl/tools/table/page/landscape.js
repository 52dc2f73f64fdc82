// Paints the ground of a map: sea, shore, regions and their scenery.

import { svg } from "./dom.js";
import { outline } from "./things.js";

/** @import {Badge, Point} from "./types" */
/**
 * @typedef {object} Ground All in hundredths of the map's width.
 * @property {number} height
 * @property {Point[]} coast
 * @property {(Badge & {at: Point | null})[]} regions
 * @property {{at: Point, tint: Badge | null}[]} places
 * @property {Point[][]} roads
 */

const WIDTH = 100;

/** @param {Point} from @param {Point} to @param {number} share @returns {Point} */
export const between = ([x, y], [toX, toY], share) => [
  x + (toX - x) * share,
  y + (toY - y) * share,
];
/** @param {Point} from @param {Point} to */
const distance = ([x, y], [toX, toY]) => Math.hypot(toX - x, toY - y);

/** The same point always bends the same way, so that borders still meet. @param {Point} point */
function bent([x, y]) {
  const across = 0.7 * Math.sin(y * 0.55 + x * 0.13) + 0.3 * Math.sin(y * 1.5 + x * 0.9);
  const down = 0.7 * Math.sin(x * 0.47 + y * 0.2) + 0.3 * Math.sin(x * 1.3 - y * 0.8);
  return `${(x + across).toFixed(2)} ${(y + down).toFixed(2)}`;
}

/** @param {Point[]} corners */
function ragged(corners) {
  const points = corners.flatMap((corner, index) => {
    const next = corners[(index + 1) % corners.length];
    const length = Math.min(200, Math.ceil(distance(corner, next) * 1.5));
    return Array.from({ length }, (_, step) => bent(between(corner, next, step / length)));
  });
  return points.length ? `M${points.join("L")}Z` : "";
}

/** @param {Point} middle @param {number} radius @returns {Point[]} */
const around = ([x, y], radius) =>
  Array.from({ length: 12 }, (_, hour) => [
    x + radius * Math.cos((hour * Math.PI) / 6),
    y + radius * Math.sin((hour * Math.PI) / 6),
  ]);

/** The ground that is nearer to one place than to any other. @param {Point} at @param {Ground} ground */
function surroundings(at, { places, height }) {
  /** @type {Point[]} */
  let corners = [
    [-5, -5],
    [WIDTH + 5, -5],
    [WIDTH + 5, height + 5],
    [-5, height + 5],
  ];
  for (const other of places) {
    /** @param {Point} point */
    const side = (point) => distance(point, at) ** 2 - distance(point, other.at) ** 2;
    corners = corners.flatMap((corner, index, before) => {
      const next = before[(index + 1) % before.length];
      const [here, there] = [side(corner), side(next)];
      const cut = here * there < 0 ? [between(corner, next, here / (here - there))] : [];
      return here <= 0 ? [corner, ...cut] : cut;
    });
  }
  return corners;
}

/** Each place and road stands on land, whatever the coast says. @param {Ground} ground */
function shores({ coast, places, roads }) {
  const radius = coast.length > 2 ? 3.5 : 7;
  const onRoads = roads.flatMap(([from, to]) => {
    const length = Math.ceil(distance(from, to) / radius);
    return Array.from({ length }, (_, step) => between(from, to, step / length));
  });
  const inland =
    coast.length > 2 ? [] : roads.slice(0, 200).flatMap((road) => triangles(road, roads));
  const patches = [
    ...places.map(({ at }) => around(at, radius + 1)),
    ...onRoads.slice(0, 400).map((at) => around(at, radius)),
  ];
  return [coast, ...inland, ...patches].map(ragged).filter(Boolean);
}

/** The land between a road and each that it meets. @param {Point[]} road @param {Point[][]} roads */
const triangles = (road, roads) =>
  roads
    .slice(0, roads.indexOf(road))
    .map((other) => [...new Set([...road, ...other])])
    .filter((corners) => corners.length === 3);

/** @param {Ground} ground */
function scenery({ height, places, roads }) {
  const taken = roads.flatMap(([from, to]) =>
    [0.2, 0.35, 0.5, 0.65, 0.8].map((share) => between(from, to, share)),
  );
  return Array.from({ length: Math.min(600, Math.round(height * 4.5)) }, (_, index) => {
    /** @type {Point} */
    const point = [((index * 0.754878) % 1) * WIDTH, ((index * 0.56984) % 1) * height];
    const nearest = places.reduce((a, b) =>
      distance(a.at, point) < distance(b.at, point) ? a : b,
    );
    const isFree =
      distance(nearest.at, point) > 5 && taken.every((other) => distance(other, point) > 3);
    const transform = `translate(${point[0] - 1.1} ${point[1] - 1.1}) scale(0.095)`;
    const plant = nearest.tint ? nearest.tint.icon : index % 3 === 0 && "tree";
    return isFree && plant && svg("path", { d: outline(plant), transform });
  });
}

/** @param {Ground} ground */
export function landscape(ground) {
  const { height, regions, places } = ground;
  const outlines = shores(ground);
  const land = () => outlines.map((d) => svg("path", { d }));
  const areas = regions.map(({ title, color }) => {
    const own = places.filter((place) => place.tint?.title === title);
    const d = own.map((place) => ragged(surroundings(place.at, ground))).join("");
    return [
      svg("path", { class: "border", d }),
      svg("path", { class: "region", d, "--color": color }),
    ];
  });
  return svg(
    "svg",
    {
      class: "ground",
      viewBox: `0 0 ${WIDTH} ${height}`,
      preserveAspectRatio: "none",
      "aria-hidden": "true",
    },
    svg("clipPath", { id: "shore" }, land()),
    ["deep", "shallow", "sand"].map((ring) => svg("g", { class: ring }, land())),
    svg(
      "g",
      { "clip-path": "url(#shore)" },
      svg("rect", { class: "meadow", width: WIDTH, height }),
      areas,
      svg("g", { class: "scenery", "fill-rule": "evenodd" }, places.length > 0 && scenery(ground)),
    ),
    regions.map(({ title, at }) => at && svg("text", { x: at[0], y: at[1] }, title)),
  );
}
