// Changes the table into its next picture: only what differs, in motion, and marked as new.

import { all } from "./dom.js";
import { maps } from "./map.js";
import { subjects } from "./things.js";

/** @template Value @param {WeakMap<Element, Value>} known @param {Element} old @param {Element} fresh */
function carry(known, old, fresh) {
  const value = known.get(fresh);
  if (value) known.set(old, value);
  else known.delete(old);
}

/** @param {ChildNode} old @param {Node} fresh */
function becomes(old, fresh) {
  if (
    !(old instanceof HTMLElement && fresh instanceof HTMLElement && old.tagName === fresh.tagName)
  ) {
    if (!old.isEqualNode(fresh)) old.replaceWith(fresh);
    return;
  }
  if (old.matches(".picture") && fresh.matches(".picture")) return; // Its map fills it in.
  for (const name of old.getAttributeNames())
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  carry(subjects, old, fresh);
  carry(maps, old, fresh);
  fillWith(old, [...fresh.childNodes]);
}

/** @param {Element} parent @param {Node[]} nodes */
function fillWith(parent, nodes) {
  const olds = [...parent.childNodes];
  for (const old of olds.slice(nodes.length)) old.remove();
  for (const [index, node] of nodes.entries()) {
    if (olds[index]) becomes(olds[index], node);
    else parent.append(node);
  }
}

/**
 * Puts new parts on the table, calls `settle`, and lets each thing glide from where it was.
 * @param {HTMLElement} board @param {Node[]} nodes @param {boolean} glide @param {() => void} settle
 */
export function redraw(board, nodes, glide, settle) {
  if (board.querySelector(".curtain")) board.replaceChildren();
  for (const motion of board.getAnimations({ subtree: true })) motion.cancel();
  const before = glide && board.firstChild ? whereabouts(board) : null;
  fillWith(board, nodes);
  settle();
  for (const [title, now] of before ? whereabouts(board) : []) {
    const earlier = before?.get(title) ?? [];
    const left = earlier.filter((old) => !now.some(isAt(old)));
    for (const spot of now.filter((one) => !earlier.some(isAt(one)))) {
      const old = left.shift();
      const start = old
        ? { translate: `${old.x - spot.x}px ${old.y - spot.y}px` }
        : { scale: 1.5, opacity: 0 };
      spot.node.animate([{ ...start, zIndex: 5, offset: 0 }], {
        duration: 320,
        easing: "ease-out",
      });
    }
  }
}

/** @typedef {{node: HTMLElement, x: number, y: number}} Spot */

/** @param {Spot} one @returns {(other: Spot) => boolean} */
const isAt = (one) => (other) => Math.abs(one.x - other.x) + Math.abs(one.y - other.y) < 3;

/** @param {HTMLElement} board */
function whereabouts(board) {
  /** @type {Map<string | undefined, Spot[]>} */
  const found = new Map();
  for (const node of all(board, ".face")) {
    const { x, y } = node.getBoundingClientRect();
    found.set(node.dataset.title, [...(found.get(node.dataset.title) ?? []), { node, x, y }]);
  }
  return found;
}

/** What can change on the table, each with a name that stays and with what it shows now. @param {HTMLElement} board */
function watched(board) {
  return all(board, ".value, .track, .place, .crossing, .cell, .spread > .face").map((node) => {
    const mat = node.closest(".mat")?.querySelector(".heading")?.getAttribute("data-key");
    const side = all(board, ".grid").indexOf(/** @type {HTMLElement} */ (node.closest(".grid")));
    const words = (node.querySelector(".caption") ?? node).textContent?.replace(/[-+−\d]/g, "");
    const name = node.dataset.title ?? node.dataset.key ?? words;
    const things = all(node, ".face").map((face) => face.title);
    return {
      node,
      name: `${mat} ${side} ${name}`,
      shows: node.dataset.value ?? `${things} ${node.textContent}`,
    };
  });
}

/** @param {HTMLElement} board */
export const snapshot = (board) => new Map(watched(board).map(({ name, shows }) => [name, shows]));

/** Marks what differs from a snapshot; a track also says by how much. @param {HTMLElement} board @param {Map<string, string>} before */
export function markChanges(board, before) {
  for (const { node, name, shows } of before.size ? watched(board) : []) {
    if (before.get(name) === shows || node.matches(".cell:not(:has(.face))")) continue;
    node.classList.add("changed");
    const change = Number(shows) - Number(before.get(name));
    if (change)
      node
        .querySelector(".caption")
        ?.setAttribute("data-change", change > 0 ? `+${change}` : `−${-change}`);
  }
}

/** Outlines what a log line names, and scrolls to it. A place wins, since pieces stand at many. @param {HTMLElement} board @param {string} text */
export function pointAt(board, text) {
  const named = all(board, "[data-title]").filter((node) =>
    text.includes(node.dataset.title ?? ""),
  );
  const places = named.filter((node) => node.matches(".place"));
  const shown = places.length ? places : named;
  for (const node of shown) node.classList.add("named");
  shown[0]?.scrollIntoView({ block: "nearest" });
}
