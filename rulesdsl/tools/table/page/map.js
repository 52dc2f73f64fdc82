// Draws a map: land, regions and roads as one picture, with the places and their pieces on top.

import { h, svg } from "./dom.js";
import { icon, outline, painted, rich, thing } from "./things.js";

const WIDTH = 100;
const MARGIN = 7;
let drawn = { plan: "", picture: null };

export function drawMap(part) {
  const { places, roads, regions, coast } = part;
  const height = Math.max(20, ...places.map(({ at }) => at[1] + MARGIN), ...coast.map(([, y]) => y + 2));
  const where = ([x, y]) => ({ "--x": `${x}%`, "--y": `${(100 * y) / height}%` });
  const ends = (road) => road.ends.map((end) => places[end].at);
  const ground = { height, coast, regions, places: places.map(({ at, tint }) => ({ at, tint })), roads: roads.map(ends) };
  const plan = JSON.stringify(ground);
  if (drawn.plan !== plan) drawn = { plan, picture: landscape(ground) };
  const place = (one) =>
    h(
      ".place",
      { "data-key": one.key, "data-title": one.title, ...where(one.at), ...painted(one.tint?.color) },
      h("span.site", null, one.icon && icon(one.icon)),
      h("span.label", { title: one.tint?.title }, one.title, rich(one.label)),
      h(".pieces", null, one.holds.map((face) => thing(face))),
    );
  const road = (one) => {
    const props = { "data-key": one.key, title: one.title, ...where(between(...ends(one), 0.5)) };
    return h(".crossing", props, one.holds.map((face) => thing(face)));
  };
  const picture = drawn.picture.cloneNode(true);
  const board = h(".land", null, picture, roads.map(road), places.map(place));
  return h(".map", { "--shape": WIDTH / height }, board);
}

const between = ([x, y], [toX, toY], share) => [x + (toX - x) * share, y + (toY - y) * share];
const distance = ([x, y], [toX, toY]) => Math.hypot(toX - x, toY - y);

/** The same point always bends the same way, so that borders still meet. */
function bent([x, y]) {
  const across = 0.7 * Math.sin(y * 0.55 + x * 0.13) + 0.3 * Math.sin(y * 1.5 + x * 0.9);
  const down = 0.7 * Math.sin(x * 0.47 + y * 0.2) + 0.3 * Math.sin(x * 1.3 - y * 0.8);
  return `${(x + across).toFixed(2)} ${(y + down).toFixed(2)}`;
}

function ragged(corners) {
  const points = corners.flatMap((corner, index) => {
    const next = corners[(index + 1) % corners.length];
    const length = Math.min(200, Math.ceil(distance(corner, next) * 1.5));
    return Array.from({ length }, (_, step) => bent(between(corner, next, step / length)));
  });
  return points.length ? `M${points.join("L")}Z` : "";
}

/** The ground that is nearer to one place than to any other. */
function surroundings(at, places, height) {
  let corners = [[-5, -5], [WIDTH + 5, -5], [WIDTH + 5, height + 5], [-5, height + 5]];
  for (const other of places) {
    const side = (point) => distance(point, at) ** 2 - distance(point, other.at) ** 2;
    corners = corners.flatMap((corner, index) => {
      const next = corners[(index + 1) % corners.length];
      const [here, there] = [side(corner), side(next)];
      const cut = here * there < 0 ? [between(corner, next, here / (here - there))] : [];
      return here <= 0 ? [corner, ...cut] : cut;
    });
  }
  return corners;
}

function scenery({ height, places, roads, regions }) {
  const taken = [
    ...roads.flatMap((road) => [0.2, 0.35, 0.5, 0.65, 0.8].map((share) => between(...road, share))),
    ...regions.flatMap(({ at }) => (at ? [-4, 0, 4].map((dx) => [at[0] + dx, at[1] - 1]) : [])),
  ];
  return Array.from({ length: Math.min(600, Math.round(height * 4.5)) }, (_, index) => {
    const point = [((index * 0.754878) % 1) * WIDTH, ((index * 0.56984) % 1) * height];
    const nearest = places.reduce((a, b) => (distance(a.at, point) < distance(b.at, point) ? a : b));
    const isFree = distance(nearest.at, point) > 5 && taken.every((other) => distance(other, point) > 3);
    const transform = `translate(${point[0] - 1.1} ${point[1] - 1.1}) scale(0.095)`;
    return isFree && nearest.tint?.icon && svg("path", { d: outline(nearest.tint.icon), transform });
  });
}

function landscape(ground) {
  const { height, coast, regions, places, roads } = ground;
  const shore = coast.length > 2 ? ragged(coast) : `M0 0H${WIDTH}V${height}H0Z`;
  const region = ({ title, color }) => {
    const own = places.filter((place) => place.tint?.title === title);
    const d = own.map((place) => ragged(surroundings(place.at, places, height))).join("");
    return [svg("path", { class: "border", d }), svg("path", { class: "region", d, "--color": color })];
  };
  const name = ({ title, at }) => at && svg("text", { x: at[0], y: at[1] }, title);
  const ways = roads.map(([from, to]) => `M${from}L${to}`).join("");
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${height}`, "aria-hidden": "true" },
    svg("clipPath", { id: "shore" }, svg("path", { d: shore })),
    ["deep", "shallow", "sand"].map((ring) => svg("path", { class: ring, d: shore })),
    svg(
      "g",
      { "clip-path": "url(#shore)" },
      regions.map(region),
      svg("g", { class: "scenery", "fill-rule": "evenodd" }, places.length > 0 && scenery(ground)),
    ),
    regions.map(name),
    ["verge", "way"].map((layer) => svg("path", { class: layer, d: ways })),
  );
}
