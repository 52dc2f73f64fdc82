// Draws one thing, as a card, a tile, a chip, a token or a line; and texts with icons in them.

import { h, svg } from "./dom.js";

/** @import {Badge, Face, Rich, Shape, Subject} from "./types" */
/** @import {Children} from "./dom.js" */

/** @type {Record<string, string>} */
let outlines = {};
/** @type {(name: string) => Promise<string>} */
let fetchPicture;
/** @type {Map<string, string | Promise<void>>} */
const pictures = new Map();

/** @param {Record<string, string>} icons @param {typeof fetchPicture} picture */
export function useArt(icons, picture) {
  outlines = icons;
  fetchPicture = picture;
  pictures.clear();
}

/** @param {string} name */
export const outline = (name) => outlines[name];

/** What each element that can be read is about. @type {WeakMap<Element, Subject>} */
export const subjects = new WeakMap();

/** Lets a click, a tap or a key open an element. @param {HTMLElement} node @param {Subject} subject */
export function readable(node, subject) {
  node.classList.add("readable");
  node.role = "button";
  // A button's name must hold the text that it shows, so a label is added to that.
  if (node.ariaLabel) node.append(h("span.unseen", null, ` ${node.ariaLabel}`));
  node.ariaLabel = null;
  node.tabIndex = 0;
  subjects.set(node, subject);
  return node;
}

/** @param {string} name @param {string} [label] */
export function icon(name, label) {
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
  const path = svg("path", { d: outlines[name], "fill-rule": "evenodd" });
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", ...meaning }, path);
}

/** @param {string} name */
function picture(name) {
  const known = pictures.get(name);
  if (!known) {
    const arrive = (/** @type {string} */ url) => {
      pictures.set(name, url);
      for (const image of document.images) if (image.dataset.picture === name) image.src = url;
    };
    pictures.set(
      name,
      fetchPicture(name).then(arrive, () => {}),
    );
  }
  return h("img", { alt: "", "data-picture": name, src: typeof known === "string" && known });
}

/**
 * A color, and an ink that has enough contrast on it. A middling color is darkened, for white ink.
 * @param {string | null} [color]
 */
export function painted(color) {
  if (!color) return {};
  const parts = [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
  const [red, green, blue] = parts.map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
  const light = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  if (light > 0.26) return { "--color": color, "--ink": "#1b140d" };
  const share = Math.min(1, 0.17 / light) ** 0.47;
  return { "--color": `rgb(${parts.map((part) => Math.round(part * share))})`, "--ink": "#fff" };
}

/** @param {number} seat @param {string} [color] */
export const disc = (seat, color) =>
  h("span.token", { ...painted(color), role: "img", "aria-label": `Player ${seat + 1}` }, seat + 1);

/** @param {string} title */
function initials(title) {
  const parts = title.split(/\s+/).map((word) => [...word]);
  const capitals = parts.filter(([first]) => first !== first?.toLowerCase());
  const words = capitals.length ? capitals : parts;
  return words.length > 1
    ? words[0][0] + words[words.length - 1][0]
    : words[0].slice(0, 2).join("");
}

/** What tells a thing from others without its color. @param {Partial<Badge>} badge */
export const mark = (badge) =>
  badge.icon ? icon(badge.icon) : (badge.symbol ?? initials(badge.title ?? "?"));

/** @param {Partial<Badge>} thing */
export const counted = ({ count, title = "" }) =>
  count && count > 1 ? `${count} × ${title}` : title;

/** @param {Rich} runs */
export const plain = (runs) =>
  runs
    .map((run) => (typeof run === "string" ? run : counted(run)))
    .join("")
    .trim();

/** @param {Rich} runs */
export const rich = (runs) =>
  runs.map((run) => {
    if (typeof run === "string") return run;
    if (!run.title) return run.icon && icon(run.icon, run.icon);
    const title = counted(run);
    const props = { title, role: "img", "aria-label": title, ...painted(run.color) };
    return h(
      "span.run",
      props,
      run.count && h("b", null, run.count),
      h("span.pip", null, mark(run)),
    );
  });

/** @param {string} name @param {Rich[]} [lines] */
export const slot = (name, lines) =>
  lines &&
  h(
    `span.${name}`,
    null,
    lines.map((line) => h("span.entry", null, rich(line))),
  );

/** @param {Face} face */
const wordsOn = (face) => face.rules ?? face.text;

/** A long word makes a title smaller. @param {string} title */
function unbroken(title) {
  const letters = Math.max(...title.split(/[\s-]/).map((word) => word.length));
  return h("span", { "--letters": letters }, title);
}

/** @param {Face} face */
const card = (face) => [
  h(".name", null, unbroken(face.title)),
  h(
    ".art",
    null,
    face.picture ? picture(face.picture) : face.icon && icon(face.icon),
    slot("corner", face.corner),
    slot("middle", face.middle),
    slot("badges", face.badges),
  ),
  h(".words", null, wordsOn(face)),
  face.holds &&
    h(
      ".holds",
      null,
      face.holds.map((inner) => drawn(inner, "chip")),
    ),
  slot("foot", face.foot),
];

/** @type {Record<Shape, (face: Face) => Children>} */
const shapes = {
  card,
  tile: card,
  token: (face) => [mark(face), (face.count ?? 0) > 1 && h("b.many", null, face.count)],
  chip: (face) => [
    !face.middle &&
      (face.icon || face.symbol || face.style === "plain") &&
      h("span.pip", null, mark(face)),
    h("span.name", null, counted(face)),
    slot("middle", face.middle),
  ],
  line: (face) => [
    h("span.name", null, face.title),
    slot("corner", face.corner),
    slot("middle", face.middle),
    slot("foot", face.foot),
    slot("badges", face.badges),
    h("span.words", null, wordsOn(face)),
  ],
};

/** A thing that is only shown. @param {Face} face @param {Shape} [shape] */
export function drawn(face, shape = face.as ?? "card") {
  const props = { "data-key": face.key, ...painted(face.color) };
  if (face.back) {
    const name = h("span", null, shape === "token" ? "?" : face.back.replace(/^an? /, ""));
    return h(
      `.${shape}.back`,
      { ...props, title: face.back },
      face.picture ? picture(face.picture) : name,
    );
  }
  const isWordless = shape === "token" || face.style === "plain";
  return h(
    `.${shape}.face.${face.style ?? "framed"}.${wordsOn(face) ? "wordy" : ""}`,
    {
      ...props,
      "data-title": face.title,
      title: counted(face),
      ...(isWordless && { role: "img", "aria-label": counted(face) }),
    },
    shapes[shape](face),
  );
}

/** @param {Face} face @returns {Subject} */
export const subjectOf = (face) =>
  face.back
    ? { title: face.back, note: "It is hidden from you." }
    : { title: face.title, face, about: face.about, holds: face.holds };

/** A thing that can be read. @param {Face} face @param {Shape} [shape] */
export const thing = (face, shape) => readable(drawn(face, shape), subjectOf(face));
