// Changes the table into its next picture: only what differs, and with the things in motion.

import { piles } from "./parts.js";
import { faces } from "./things.js";

function becomes(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.nodeType === Node.TEXT_NODE) return old.data === fresh.data || (old.data = fresh.data);
  if (old.nodeName === "svg") return old.isEqualNode(fresh) || old.replaceWith(fresh);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const known of [faces, piles]) known.set(old, known.get(fresh));
  return fillWith(old, [...fresh.childNodes]);
}

function fillWith(parent, nodes) {
  const olds = [...parent.childNodes];
  olds.slice(nodes.length).forEach((old) => old.remove());
  nodes.forEach((node, index) => (olds[index] ? becomes(olds[index], node) : parent.append(node)));
}

/** Puts new parts on the table, calls `settle`, and lets each thing glide from where it was. */
export function redraw(board, nodes, glide, settle) {
  if (board.querySelector(".curtain")) board.replaceChildren();
  board.getAnimations({ subtree: true }).forEach((motion) => motion.finish());
  const before = glide ? whereabouts(board) : new Map();
  fillWith(board, nodes);
  settle();
  for (const [title, now] of glide ? whereabouts(board) : []) {
    const isAt = (one) => (other) => Math.abs(one.x - other.x) + Math.abs(one.y - other.y) < 3;
    const earlier = before.get(title) ?? [];
    const left = earlier.filter((old) => !now.some(isAt(old)));
    for (const spot of now.filter((one) => !earlier.some(isAt(one)))) {
      const old = left.shift();
      const start = old ? { translate: `${old.x - spot.x}px ${old.y - spot.y}px` } : { scale: 1.5, opacity: 0 };
      spot.node.animate([{ ...start, zIndex: 5, offset: 0 }], { duration: 320, easing: "ease-out" });
    }
  }
}

function whereabouts(board) {
  const found = new Map();
  for (const node of board.querySelectorAll(".face[data-title]")) {
    const { x, y } = node.getBoundingClientRect();
    found.set(node.dataset.title, [...(found.get(node.dataset.title) ?? []), { node, x, y }]);
  }
  return found;
}

/** Outlines what a log line names, and scrolls to it. A place wins, since pieces stand at many. */
export function pointAt(board, text) {
  const named = [...board.querySelectorAll("[data-title]")].filter((node) => text.includes(node.dataset.title));
  const places = named.filter((node) => node.matches(".place"));
  const shown = places.length ? places : named;
  shown.forEach((node) => node.classList.add("named"));
  shown[0]?.scrollIntoView({ block: "nearest" });
}
