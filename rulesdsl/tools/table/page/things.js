// Draws one thing, as a card, a tile, a chip, a token or a line; and texts with icons in them.

import { h, svg } from "./dom.js";

let outlines = {};
export const useIcons = (given) => (outlines = given);
export const outline = (name) => outlines[name];

/** The face that an element shows. */
export const faces = new WeakMap();

export function icon(name, label) {
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
  const path = svg("path", { d: outlines[name], "fill-rule": "evenodd" });
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", ...meaning }, path);
}

/** A color, and an ink that can be read on it. */
export function painted(color) {
  if (!color) return {};
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  const isLight = 0.3 * red + 0.59 * green + 0.11 * blue > 145;
  return { "--color": color, "--ink": isLight ? "#221a10" : "#fff" };
}

function initials(title) {
  const parts = title.split(/\s+/).map((word) => [...word]);
  const capitals = parts.filter(([first]) => first !== first?.toLowerCase());
  const words = capitals.length ? capitals : parts;
  return words.length > 1 ? words[0][0] + words.at(-1)[0] : words[0].slice(0, 2).join("");
}

/** What tells a thing from others without its color. */
export function mark(badge) {
  return badge.icon ? icon(badge.icon) : (badge.symbol ?? initials(badge.title ?? "?"));
}

export function rich(runs) {
  return (runs ?? []).map((run) => {
    if (typeof run === "string") return run;
    if (!run.title) return icon(run.icon, run.icon);
    const title = run.count ? `${run.count} ${run.title}` : run.title;
    const props = { title, role: "img", "aria-label": title, ...painted(run.color) };
    return h("span.run", props, run.count && h("b", null, run.count), h("span.pip", null, mark(run)));
  });
}

const slot = (name, lines) =>
  lines?.length > 0 && h(`.${name}`, null, lines.map((line) => h("span.entry", null, rich(line))));

/** A title that gets smaller before a long word of it would break. */
function unbroken(title) {
  const letters = Math.max(...title.split(/[\s-]/).map((word) => word.length));
  return letters > 7 ? h("span.long", { "--letters": Math.min(letters, 16) }, title) : h("span", null, title);
}

const shapes = {
  token: (face) => [
    mark(face),
    face.count > 1 && h("b.many", null, face.count),
  ],
  chip: (face) => [
    (face.icon || face.symbol || face.style === "plain") && h("span.pip", null, mark(face)),
    h("span.name", null, face.count > 1 && `${face.count} `, face.title),
    slot("middle", face.middle),
  ],
  line: (face) => [
    h("span.name", null, face.title),
    slot("corner", face.corner),
    h("span.words", null, face.text ?? face.rules),
  ],
  card: (face) => [
    h(".name", null, unbroken(face.title)),
    h(".art", null, face.icon && icon(face.icon), slot("corner", face.corner), slot("middle", face.middle)),
    h(".words", null, face.text ?? face.rules),
    face.holds && h(".holds", null, face.holds.map((inner) => thing(inner, "chip"))),
    slot("foot", face.foot),
    slot("badges", face.badges),
  ],
};
shapes.tile = shapes.card;

export function thing(face, shape = face.as ?? "card") {
  const props = { "data-key": face.key, ...painted(face.color) };
  if (face.back) {
    const name = h("span", null, shape === "token" ? "?" : face.back.replace(/^an? /, ""));
    return h(`.${shape}.back`, { ...props, title: face.back }, name);
  }
  const count = face.count > 1 ? `${face.count} ` : "";
  const node = h(
    `.${shape}.face.${face.style ?? "framed"}.${face.text || face.rules ? "wordy" : ""}`,
    {
      ...props,
      "data-title": face.title,
      title: [count + face.title, face.text ?? face.rules].filter(Boolean).join("\n"),
      role: "button",
      tabindex: 0,
      "aria-label": (shape === "token" || face.style === "plain") && count + face.title,
    },
    shapes[shape](face),
  );
  faces.set(node, face);
  return node;
}
